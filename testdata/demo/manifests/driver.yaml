apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gpu-driver
spec:
  selector:
    matchLabels:
      app: gpu-driver
  template:
    metadata:
      labels:
        app: gpu-driver
    spec:
      nodeSelector:
        example.com/os: rhel
      containers:
        - name: driver
          image: registry.example.com/gpu-driver:1.0.0
          volumeMounts:
            - name: repositories
              mountPath: /etc/yum.repos.d/redhat.repo
              readOnly: true
      volumes:
        - name: repositories
          hostPath:
            path: /etc/yum.repos.d/redhat.repo
            type: File
