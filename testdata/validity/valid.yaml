# Each looks as if it broke a rule, and is valid.
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: with.dot, creationTimestamp: null, labels: {a.b/C_d: ''}, annotations: {Example.com/a: any text}}, data: {.a_B: null}}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: "YW\nI="}, stringData: {tls.key: ""}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: 'system:Any Name'}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: defaulted}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: a}]}
---
{apiVersion: v1, kind: Pod, metadata: {name: defaults}, spec: {containers: [{name: a, image: a, imagePullPolicy: '', ports: [{name: fifteen-letters, containerPort: 80, hostPort: 0}], livenessProbe: {grpc: {port: 80}}}], tolerations: [{operator: Exists}], volumes: [{name: a}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: amounts}, spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 0.1, example.com/a: 1}, limits: {cpu: 100m, example.com/a: 1000m}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: repeated-variable}, spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: claims}, spec: {selector: {matchLabels: {app: a}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}], template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /a}]}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: with-status}, status: {conditions: [{}]}, spec: {selector: {matchExpressions: [{key: app, operator: Exists}]}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: job-yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: cron-yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy}, spec: {schedule: '@every 5m', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None}}
---
{apiVersion: v1, kind: Service, metadata: {name: external}, spec: {type: ExternalName, externalName: example.com}}
---
{apiVersion: v1, kind: Service, metadata: {name: long-port-name}, spec: {ports: [{name: a-very-long-port-name, port: 80, nodePort: 0}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Kgears, plural: gears}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
