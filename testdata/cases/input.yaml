# Text that kubectl reads differently from YAML 1.2, and charts that do not render.

- name: input-quoted-string-continues-at-the-margin
  outcome: works
  install: [{text: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  note: \"one\ntwo\"\n"}]

- name: input-tab-after-a-colon
  outcome: works
  install: [{text: "apiVersion: v1\nkind:\tConfigMap\nmetadata: {name: a}\n"}]

- name: input-tab-as-indentation
  outcome: fails
  mentions: [install.yaml]
  install: [{text: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n\tname: a\n"}]

- name: input-comment-after-the-separator
  outcome: works
  install: [{text: "--- # settings\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"}]

- name: input-text-after-the-separator
  outcome: fails
  mentions: ['---']
  install: [{text: "--- settings\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"}]

- name: input-alias-of-another-document
  outcome: fails
  mentions: [alias]
  diagnosis: {mentions: [unknown anchor]}
  install:
    - text: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: &labels {app: web}}\n"
    - text: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b, labels: *labels}\n"

- name: input-document-with-no-kind
  outcome: fails
  mentions: [kind]
  install: [{text: "apiVersion: v1\nmetadata: {name: a}\n"}]

- name: input-list-of-json
  outcome: works
  install: [{text: '{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}]}'}]

- name: input-template-that-was-not-rendered
  outcome: fails
  mentions: [not rendered]
  diagnosis: {mentions: [invalid map key]}
  install: [{text: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n"}]

- name: input-chart-lacks-a-required-value
  outcome: fails
  mentions: [set the host]
  chart: {templates: [{text: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ required \"set the host\" .Values.host }}}\n"}]}

- name: input-chart-asks-for-a-removed-api-first
  outcome: works
  chart:
    templates:
      - text: |
          apiVersion: {{ if .Capabilities.APIVersions.Has "policy/v1beta1" }}policy/v1beta1{{ else }}policy/v1{{ end }}
          kind: PodDisruptionBudget
          metadata: {name: web}
          spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
