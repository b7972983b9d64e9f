# GPU Operator v23.9.2, with a driver pod that waits for a node that is not ready.
apiVersion: v1
kind: Node
metadata: {name: gpu-1, labels: {nvidia.com/gpu.present: 'true', kubernetes.io/os: linux}}
spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}
status:
  capacity: &room {cpu: '8', memory: 8Gi, pods: '10', nvidia.com/gpu: '4'}
  allocatable: *room
  conditions: [{type: Ready, status: 'False'}, {type: DiskPressure, status: 'True'}]
---
apiVersion: nvidia.com/v1
kind: ClusterPolicy
metadata: {name: cluster-policy}
spec: {driver: {upgradePolicy: {autoUpgrade: true}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gpu-operator, labels: {app.kubernetes.io/component: gpu-operator, app.kubernetes.io/version: v23.9.2}}
spec:
  selector: {matchLabels: {app: gpu-operator}}
  template:
    metadata: {labels: {app: gpu-operator}}
    spec: {containers: [{name: gpu-operator, image: 'lab.invalid/busybox:1'}]}
---
apiVersion: v1
kind: Pod
metadata: {name: nvidia-driver-daemonset-k7w2m, labels: {app: nvidia-driver-daemonset}}
spec:
  containers: [{name: nvidia-driver-ctr, image: 'lab.invalid/busybox:1'}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [gpu-1]}]}]
