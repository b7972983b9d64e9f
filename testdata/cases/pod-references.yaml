# What a pod names, beyond the plain cases in references.yaml.
- name: projected-key-missing
  outcome: fails
  mentions: [settings, app.conf]
  patience: 5
  install:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {other.conf: ''}}
    - app: web
      container: {volumeMounts: [{name: v, mountPath: /v}]}
      pod: {volumes: [{name: v, projected: {sources: [{configMap: {name: settings, items: [{key: app.conf, path: a}]}}]}}]}

- name: volume-that-nothing-mounts
  outcome: works
  install: [{app: web, pod: {volumes: [{name: v, secret: {secretName: absent}}]}}]

- name: what-every-namespace-gets
  outcome: works
  namespace: {absent: true}
  install:
    - {apiVersion: v1, kind: Namespace, metadata: {name: $NS}}
    - {app: web, container: {env: [{name: CA, valueFrom: {configMapKeyRef: {name: kube-root-ca.crt, key: ca.crt}}}]}}

- name: bare-pod-before-its-service-account
  outcome: fails
  mentions: [runner]
  install:
    - {apiVersion: v1, kind: Pod, metadata: {name: once}, spec: {serviceAccountName: runner, containers: [{name: main, image: 'lab.invalid/busybox:1'}]}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: runner}}

- name: upgrade-drops-what-its-pods-still-need
  outcome: fails
  mentions: [settings]
  patience: 5
  release: {templates: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}]}
  chart: {templates: [{app: web, container: {envFrom: [{configMapRef: {name: settings}}]}, pod: {initContainers: [{name: slow, image: 'lab.invalid/busybox:1', command: [sleep, '1']}]}}]}

- name: release-namespace-only-in-templates
  outcome: fails
  mentions: [--create-namespace]
  namespace: {absent: true}
  chart: {templates: [{apiVersion: v1, kind: Namespace, metadata: {name: $NS}}, {app: web}]}
