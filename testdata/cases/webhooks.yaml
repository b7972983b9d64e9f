# Webhooks that nothing answers.
- name: dead-webhook-guards-helms-release-record
  outcome: fails
  mentions: [guard.example.com]
  cluster:
    - &configuration
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: guard}
      webhooks:
        - &hook
          name: guard.example.com
          sideEffects: None
          admissionReviewVersions: [v1]
          clientConfig: {service: {name: guard, namespace: $NS}}
          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
          rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]
  chart: {templates: [{app: web}]}

- name: dead-webhook-whose-condition-does-not-hold
  outcome: works
  cluster: [{<<: *configuration, webhooks: [{<<: *hook, matchConditions: [{name: tls, expression: "object.metadata.name.endsWith('-tls')"}]}]}]
  install: [&token {apiVersion: v1, kind: Secret, metadata: {name: token}}]

- name: webhook-blocks-its-own-backend
  outcome: fails
  mentions: [guard.example.com]
  patience: 4
  install:
    - {<<: *configuration, webhooks: [{<<: *hook, rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}
    - &service {apiVersion: v1, kind: Service, metadata: {name: guard}, spec: {selector: {app: guard}, ports: [{port: 443}]}}
    - {app: guard}

- name: webhook-comes-after-what-it-guards
  outcome: works
  install: [*token, *service, {app: guard}, *configuration]

- name: dead-conversion-webhook
  outcome: fails
  mentions: [widgets.example.com, conversion]
  cluster: [{crd: Widget.example.com, versions: [v1, v2]}]
  shell: >-
    kubectl patch crd widgets.example.com --type merge -p '{"spec": {"conversion": {"strategy": "Webhook", "webhook":
    {"conversionReviewVersions": ["v1"], "clientConfig": {"service": {"name": "gone", "namespace": "default"}}}}}}'
  install: [{apiVersion: example.com/v2, kind: Widget, metadata: {name: w}}]
