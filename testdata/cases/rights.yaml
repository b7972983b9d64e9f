# What the installer's identity may do.
- name: role-grants-more-than-its-author-holds
  outcome: fails
  mentions: [escalate, pods]
  user: limited
  cluster:
    - &deployer
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: deployer}
      rules:
        - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [get, create, patch]}
        - {apiGroups: [''], resources: [configmaps, secrets], verbs: ['*']}
    - &binding {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: deployer}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deployer}, subjects: [{kind: User, name: limited}]}
  install:
    - {<<: *deployer, metadata: {name: app}, rules: [{apiGroups: [''], resources: [pods], verbs: [list]}]}
    - &app-binding {<<: *binding, metadata: {name: app}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: app}, subjects: [{kind: ServiceAccount, name: default}]}

- name: role-within-its-authors-rights
  outcome: works
  user: limited
  cluster: [*deployer, *binding]
  install: [{<<: *deployer, metadata: {name: app}, rules: [{apiGroups: [''], resources: [configmaps], verbs: [list]}]}, *app-binding]

- name: create-namespace-needs-the-right-even-if-it-exists
  outcome: fails
  mentions: [namespaces, --create-namespace]
  user: limited
  cluster: [*deployer, *binding]
  install_flags: [--create-namespace]
  chart: &settings {templates: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}]}

- name: helm-with-rights-in-one-namespace
  outcome: works
  user: limited
  cluster: [*deployer, *binding]
  chart: *settings
