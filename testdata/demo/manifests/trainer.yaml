apiVersion: batch/v1
kind: Job
metadata:
  name: trainer
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        example.com/pool: training
      containers:
        - name: trainer
          image: registry.example.com/trainer:1.0.0
          resources:
            limits:
              nvidia.com/gpu: 8
