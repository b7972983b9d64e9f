# Does the cluster serve each kind, at the moment the installer sends it?
- name: group-not-served
  outcome: fails
  mentions: [Infrastructure, config.openshift.io]
  install: [{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster}}]

- name: group-served
  outcome: works
  cluster: [{crd: Infrastructure.config.openshift.io}]
  install: [{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster}, spec: {}}]

- name: kind-shares-a-core-name
  outcome: fails
  mentions: [serviceusage.cnrm.cloud.google.com]
  install: [{apiVersion: serviceusage.cnrm.cloud.google.com/v1beta1, kind: Service, metadata: {name: compute.googleapis.com}}]

- name: version-not-served
  outcome: fails
  mentions: [Widget, v1beta1, v1alpha2]
  cluster: [{crd: Widget.example.com, versions: [v1alpha2]}]
  install: [{apiVersion: example.com/v1beta1, kind: Widget, metadata: {name: w}}]

- name: version-served-but-not-preferred
  outcome: works
  cluster: [{crd: Widget.example.com, versions: [v1, v1alpha2]}]
  install: [{apiVersion: example.com/v1alpha2, kind: Widget, metadata: {name: w}}]

- name: removed-api
  outcome: fails
  mentions: [PodDisruptionBudget, '1.25']
  install: [{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 1}}]

- name: kind-in-wrong-case
  outcome: fails
  mentions: [Configmap, ConfigMap]
  install: [{apiVersion: v1, kind: Configmap, metadata: {name: settings}}]

- name: crd-and-resource-in-one-apply
  outcome: fails
  mentions: [Widget]
  install: [{crd: Widget.example.com}, &widget {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}]

- name: crd-in-chart-templates
  outcome: fails
  mentions: [Widget]
  chart: {templates: [{crd: Widget.example.com}, *widget]}

- name: crd-in-chart-crds
  outcome: works
  chart: {crds: [{crd: Widget.example.com}], templates: [*widget]}

- name: resource-in-post-install-hook
  outcome: works
  chart:
    templates:
      - {crd: Widget.example.com}
      - {app: wait, kind: Job, metadata: {annotations: {helm.sh/hook: post-install, helm.sh/hook-weight: '0'}}}
      - {apiVersion: example.com/v1, kind: Widget, metadata: {name: w, annotations: {helm.sh/hook: post-install, helm.sh/hook-weight: '1'}}}

- name: unserved-kind-only-in-test-hook
  outcome: works
  chart:
    templates:
      - {app: web}
      - {apiVersion: example.com/v1, kind: Widget, metadata: {name: w, annotations: {helm.sh/hook: test}}}

- name: helm-keeps-the-old-crd
  outcome: fails
  mentions: [Widget, v2]
  cluster: [{crd: Widget.example.com}]
  release: {templates: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}]}
  chart: {crds: [{crd: Widget.example.com, versions: [v1, v2]}], templates: [{apiVersion: example.com/v2, kind: Widget, metadata: {name: w}}]}

- name: aggregated-api-down-and-used
  outcome: fails
  mentions: [v1.things.example.com]
  cluster:
    - &dead-api
      apiVersion: apiregistration.k8s.io/v1
      kind: APIService
      metadata: {name: v1.things.example.com}
      spec: {group: things.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true, service: {name: gone, namespace: $NS}}
  install: [{apiVersion: things.example.com/v1, kind: Thing, metadata: {name: t}}]

- name: aggregated-api-down-and-unused
  outcome: works
  cluster: [*dead-api]
  install: [{app: web}]

- name: optional-rbac-for-another-platform
  outcome: works
  install:
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: operator}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: operator}, rules: [{apiGroups: [config.openshift.io], resources: [proxies], verbs: [get]}]}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: operator}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: operator}, subjects: [{kind: ServiceAccount, name: operator}]}
    - {app: operator, pod: {serviceAccountName: operator}}

- name: chart-needs-newer-kubernetes
  outcome: fails
  mentions: ['1.99']
  chart: {meta: {kubeVersion: '>=1.99.0'}, templates: [{app: web}]}
