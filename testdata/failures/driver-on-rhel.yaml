# The DaemonSet that the GPU Operator makes for RHEL, on a node with no subscription.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: nvidia-driver-daemonset}
spec:
  selector: {matchLabels: {app: driver}}
  template:
    metadata: {labels: {app: driver}}
    spec:
      nodeSelector: {kubernetes.io/hostname: real-1}
      initContainers: [{name: k8s-driver-manager, image: 'lab.invalid/busybox:1', command: ['true']}]
      containers:
        - name: nvidia-driver-ctr
          image: lab.invalid/busybox:1
          volumeMounts: [{name: subscription-config-1, mountPath: /run/secrets/redhat.repo}]
      volumes: [{name: subscription-config-1, hostPath: {path: /etc/yum.repos.d/redhat.repo, type: File}}]
