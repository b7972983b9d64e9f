apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: gpu-driver
spec:
  selector:
    matchLabels:
      app: gpu-driver
  podMetricsEndpoints:
    - port: metrics
