# Five workloads, of which each fails in its own way.
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: main, image: 'lab.invalid/busybox:1', envFrom: [{secretRef: {name: database}}]}]}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {app: worker}}
      template:
        metadata: {labels: {app: worker}}
        spec: {serviceAccountName: runner, containers: [{name: main, image: 'lab.invalid/busybox:1'}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: cache}
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: 'lab.invalid/busybox:1', command: [mkdir, /cache], securityContext: {readOnlyRootFilesystem: true}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: agent}
    spec:
      containers: [{name: main, image: 'lab.invalid/busybox:1', volumeMounts: [{name: socket, mountPath: /agent.sock}]}]
      volumes: [{name: socket, hostPath: {path: /run/agent.sock, type: Socket}}]
  - apiVersion: v1
    kind: Pod
    metadata: {name: trainer}
    spec: {nodeSelector: {pool: training}, containers: [{name: main, image: 'lab.invalid/busybox:1'}]}
