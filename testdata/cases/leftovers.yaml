# What earlier installs left behind.
- name: object-that-no-release-owns
  outcome: fails
  mentions: [settings, --take-ownership]
  cluster: [&settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}]
  chart: {templates: [*settings]}

- name: ownership-is-taken
  outcome: works
  cluster: [*settings]
  install_flags: [--take-ownership]
  chart: {templates: [*settings]}

- name: field-belongs-to-another-manager
  outcome: fails
  mentions: [tuner, --force-conflicts]
  release: {templates: [{<<: *settings, data: {level: info}}]}
  shell: >-
    kubectl patch -n $NS configmap settings --field-manager tuner -p '{"data": {"level": "debug"}}'
  chart: {templates: [{<<: *settings, data: {level: warn}}]}

- name: cluster-ip-taken
  outcome: fails
  mentions: [127.96.0.77, first]
  cluster: [{apiVersion: v1, kind: Service, metadata: {name: first}, spec: &address {clusterIP: 127.96.0.77, ports: [{port: 80}]}}]
  install: [{apiVersion: v1, kind: Service, metadata: {name: second}, spec: *address}]

- name: node-port-twice-in-one-install
  outcome: fails
  mentions: ['30081']
  install:
    - &first {apiVersion: v1, kind: Service, metadata: {name: first}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30081}]}}
    - {<<: *first, metadata: {name: second}}

- name: node-port-kept-by-its-service
  outcome: works
  cluster: [*first]
  install: [*first]

- name: crd-in-both-folders-of-a-chart
  outcome: fails
  mentions: [widgets.example.com]
  chart: {crds: [{crd: Widget.example.com}], templates: [{crd: Widget.example.com}]}
