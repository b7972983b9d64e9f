# A Helm template with a secret in every place where one is found. Each value starts with "planted".
apiVersion: v1
kind: Secret
metadata: {name: database, annotations: {note: planted-in-annotation}}
stringData: {password: planted-in-secret, token: {{ .Values.token }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {dsn: planted-in-config-map}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {kubernetes.io/change-cause: planted-in-change-cause}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {note: planted-in-pod-annotation}}
    spec:
      containers:
        - name: crashing
          image: lab.invalid/busybox:1
          terminationMessagePolicy: FallbackToLogsOnError
          command: [sh, -c, 'echo "logged $KEY"; echo "exec /app: exec format error"; exit 1', planted-in-command]
          args: [--key, planted-in-argument]
          env: [{name: KEY, value: planted-in-env}, {name: TOKEN, value: {{ .Values.token }}}]
        - name: probed
          image: lab.invalid/busybox:1
          readinessProbe: {exec: {command: [sh, -c, 'echo planted-in-probe; exit 1']}, periodSeconds: 1}
