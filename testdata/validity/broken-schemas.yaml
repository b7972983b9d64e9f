# Each breaks its schema in one way.
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: boolean-data}, data: {a: true}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: number-label, labels: {a: 1}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: unknown-field}, spec: {}}
---
{apiVersion: v1, kind: Secret, metadata: {name: not-base64}, data: {a: hunter2!}}
---
{apiVersion: v1, kind: Pod, metadata: {name: number-variable}, spec: {containers: [{name: a, image: a, env: [{name: A, value: 1}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: bad-quantity}, spec: {containers: [{name: a, image: a, resources: {limits: {memory: 1GB}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: lower-case-enum}, spec: {containers: [{name: a, image: a, imagePullPolicy: always}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: string-for-list}, spec: {containers: [{name: a, image: a, command: a}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: quoted-replicas}, spec: {replicas: '1', selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: huge-replicas}, spec: {replicas: 3000000000, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: no-selector}, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: no-path-type}, spec: {rules: [{http: {paths: [{path: /, backend: {service: {name: a, port: {number: 80}}}}]}}]}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: no-verbs}, rules: [{apiGroups: [''], resources: [pods]}]}
