# Operators that need an API at run time. `reported` outcomes come from public reports and the operator's source,
# because its image cannot run in the lab.
- name: ssp-operator-on-plain-kubernetes
  outcome: fails
  reported: true
  mentions: [ssp-operator, Infrastructure, config.openshift.io]
  install: [{app: ssp-operator, container: {image: 'mirror.example.com/kubevirt/ssp-operator@sha256:522549d048596366f5dc3aa1f454b2e82e892bf9a38b87431b67a79602de715f', env: [{name: OPERATOR_VERSION, value: v0.13.2}]}}]

- name: ssp-operator-fixed-version
  outcome: works
  reported: true
  silent: [Infrastructure]
  install: [{app: ssp-operator, container: {image: 'quay.io/kubevirt/ssp-operator:v0.17.0'}}]

- name: operator-crashes-on-a-missing-kind
  outcome: fails
  unforeseeable: true
  mentions: [Infrastructure, config.openshift.io, OpenShift]
  install:
    - app: some-operator
      container:
        readinessProbe: {exec: {command: ['false']}}
        command: [sh, -c, 'echo "$LINE"; exit 1']
        env: [{name: LINE, value: '{"level":"error","msg":"start-up failed","error":"no matches for kind \"Infrastructure\" in version \"config.openshift.io/v1\""}'}]
