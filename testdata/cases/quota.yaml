# The whole install against what a quota has left.
- name: quota-wants-limits
  outcome: fails
  mentions: [team, limits.cpu]
  patience: 3
  cluster: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {limits.cpu: '4'}}}]
  install: [{app: web}]

- name: quota-counts-helms-release-record
  outcome: fails
  mentions: [team, secrets]
  cluster: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {secrets: '1'}}}]
  chart: {templates: [{apiVersion: v1, kind: Secret, metadata: {name: token}}]}

- name: quota-of-another-scope
  outcome: works
  cluster: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: batch}, spec: {hard: {pods: '0'}, scopes: [Terminating]}}]
  install: [{app: web}]

- name: full-quota-is-given-back-by-recreate
  outcome: works
  patience: 30
  cluster: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {requests.memory: 100Mi}}}]
  release: {templates: [{app: web, container: &fills {resources: {requests: {memory: 100Mi}}}, spec: &recreate {strategy: {type: Recreate}}}]}
  chart: {templates: [{app: web, container: {<<: *fills, env: [{name: VERSION, value: '2'}]}, spec: *recreate}]}
