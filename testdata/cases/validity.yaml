# Objects that are invalid, or only look so to a plain dry run.
- name: helm-4-refuses-an-unknown-field
  outcome: fails
  mentions: [replica]
  chart: {templates: &typo [{app: web, spec: {replica: 2}}]}

- name: helm-client-side-drops-an-unknown-field
  outcome: works
  warns: [replica]
  install_flags: [--server-side=false]
  chart: {templates: *typo}

- name: server-side-apply-refuses-a-repeated-variable
  outcome: fails
  mentions: [env]
  install_flags: [--server-side]
  install: &repeated [{app: web, container: {env: [{name: A, value: a}, {name: A, value: b}]}}]

- name: client-side-apply-takes-a-repeated-variable
  outcome: works
  install: *repeated

- name: invalid-secret-in-a-new-namespace
  outcome: fails
  mentions: [tls.key]
  namespace: {absent: true}
  install:
    - &namespace {apiVersion: v1, kind: Namespace, metadata: {name: $NS}}
    - {apiVersion: v1, kind: Secret, type: kubernetes.io/tls, metadata: {name: tls}, stringData: {tls.crt: a}}

- name: pod-with-a-new-namespace-account-and-priority
  outcome: works
  namespace: {absent: true}
  install:
    - *namespace
    - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 10}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
    - {app: web, pod: {serviceAccountName: web, priorityClassName: urgent}}

- name: upgrade-replaces-a-probe-and-the-strategy
  outcome: works
  cluster: &before [{app: web, container: {livenessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 600}}}]
  install: &after [{app: web, spec: {strategy: {type: Recreate}}, container: {livenessProbe: {exec: {command: ['true']}}}}]

- name: client-side-helm-upgrade-replaces-a-probe
  outcome: works
  install_flags: [--server-side=false]
  release: {templates: *before}
  chart: {templates: *after}

- name: resource-uses-a-field-that-the-new-crd-adds
  outcome: works
  cluster: [{crd: Widget.example.com, spec: {type: object, properties: {size: {type: integer}}}}]
  install:
    - {crd: Widget.example.com, spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}}
    - {app: pause}
    - {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {colour: red}}

- name: resource-breaks-a-cel-rule-of-its-new-crd
  outcome: fails
  mentions: [min must not exceed max]
  chart:
    crds: &ranged
      - crd: Range.example.com
        spec:
          type: object
          required: [max]
          properties: {min: {type: integer}, max: {type: integer, default: 5}}
          x-kubernetes-validations: [{rule: self.min <= self.max, message: min must not exceed max}]
    templates: [{apiVersion: example.com/v1, kind: Range, metadata: {name: r}, spec: {min: 6}}]

- name: a-default-satisfies-the-new-crd
  outcome: works
  chart: {crds: *ranged, templates: [{apiVersion: example.com/v1, kind: Range, metadata: {name: r}, spec: {min: 5}}]}

- name: stateful-set-name-too-long-for-a-label
  outcome: fails
  mentions: [controller-revision-hash]
  diagnosis: {mentions: ['63']}
  install: [{app: db, kind: StatefulSet, metadata: {name: a-name-that-is-valid-for-the-set-but-not-for-its-pod-labels}}]

- name: the-same-name-suits-a-deployment
  outcome: works
  install: [{app: db, metadata: {name: a-name-that-is-valid-for-the-set-but-not-for-its-pod-labels}}]

- name: stateful-set-mounts-a-volume-that-it-lacks
  outcome: fails
  mentions: [data]
  install: [{app: db, kind: StatefulSet, container: {volumeMounts: [{name: data, mountPath: /data}]}}]

- name: install-relabels-its-namespace-as-privileged
  outcome: works
  namespace: {labels: {pod-security.kubernetes.io/enforce: restricted}}
  install:
    - {apiVersion: v1, kind: Namespace, metadata: {name: $NS, labels: {pod-security.kubernetes.io/enforce: privileged}}}
    - {app: web}

- name: pod-security-behind-a-new-service-account
  outcome: fails
  mentions: [restricted, web]
  namespace: {labels: {pod-security.kubernetes.io/enforce: restricted}}
  install: [{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}, {app: web, pod: {serviceAccountName: web}}]

- name: limit-range-refuses-the-pods
  outcome: fails
  mentions: [bounds, memory]
  cluster: [&bounds {apiVersion: v1, kind: LimitRange, metadata: {name: bounds}, spec: {limits: [{type: Container, max: {memory: 64Mi}}]}}]
  install: [&large {app: web, container: {resources: {limits: {memory: 128Mi}}}}]

- name: request-above-the-default-limit
  outcome: fails
  mentions: [memory]
  cluster: [*bounds]
  install: [{app: web, container: {resources: {requests: {memory: 128Mi}}}}]

- name: install-raises-the-limit-range
  outcome: works
  cluster: [*bounds]
  install: [{<<: *bounds, spec: {limits: [{type: Container, max: {memory: 128Mi}}]}}, *large]

- name: policy-refuses-the-pods
  outcome: fails
  mentions: [needs-team, every pod names its team]
  cluster: &needs-team
    - &policy
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: needs-team}
      spec:
        matchConstraints: &pods {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
        validations: [{expression: "'team' in object.metadata.labels", message: every pod names its team}]
    - &binding
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: needs-team}
      spec: {policyName: needs-team, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {policed: 'true'}}}}
  shell: &policy-starts sleep 1.5
  namespace: &policed {labels: {policed: 'true'}}
  install: [{app: web}]

- name: policy-selects-the-new-namespace
  outcome: fails
  mentions: [needs-team]
  cluster: *needs-team
  shell: *policy-starts
  namespace: {absent: true}
  install: [{apiVersion: v1, kind: Namespace, metadata: {name: $NS, labels: {policed: 'true'}}}, {app: web}]

- name: policy-only-refuses-the-stand-in-namespace
  outcome: works
  silent: [needs-team]
  cluster:
    - {<<: *policy, spec: {matchConstraints: *pods, validations: [{expression: "object.metadata.namespace != 'default'"}]}}
    - {<<: *binding, spec: {policyName: needs-team, validationActions: [Deny]}}
  shell: *policy-starts
  namespace: {absent: true}
  install: [*namespace, {app: web}]

- name: policy-only-refuses-the-stand-in-account
  outcome: works
  cluster:
    - {<<: *policy, spec: {matchConstraints: *pods, validations: [{expression: "object.spec.serviceAccountName != 'default'", message: no way}]}}
    - *binding
  shell: *policy-starts
  namespace: *policed
  install: [{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}, {app: web, pod: {serviceAccountName: web}}]
