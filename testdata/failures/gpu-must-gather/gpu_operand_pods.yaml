# Model-written in the layout of the GPU Operator's must-gather.sh, and cut down to what is read.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: nvidia-driver-daemonset-h4n8q
      namespace: gpu-operator
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-driver-daemonset, controller: true}]
    spec: {nodeName: gpu-1, containers: [{name: nvidia-driver-ctr}]}
    status:
      phase: Pending
      containerStatuses: [{name: nvidia-driver-ctr, restartCount: 0, state: {waiting: {reason: PodInitializing}}}]
  - apiVersion: v1
    kind: Pod
    metadata: {name: plugin-q2x9z, namespace: gpu-operator}
    spec: {nodeName: gpu-1, containers: [{name: plugin}, {name: sidecar}]}
    status:
      phase: Running
      containerStatuses:
        - {name: plugin, restartCount: 7, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 2}}}
