name: AMD GPU Operator
recognize:
  images: [amd-gpu-operator, rocm/gpu-operator]
  kinds: [DeviceConfig.amd.com]
  packages: [amd-gpu-operator]

apiGroups: [amd.com, kmm.sigs.x-k8s.io, nfd.k8s-sigs.io]

rules:
  - id: kernel-module-management
    summary: The operator watches Kernel Module Management's Module kind unless KMM_WATCH_ENABLED is false.
    sources: ['https://github.com/ROCm/gpu-operator/blob/v1.5.1/cmd/main.go']
    when: ["object.kind == 'Deployment' && env[?'KMM_WATCH_ENABLED'].orValue('true') != 'false'"]
    needs:
      - api: Module.kmm.sigs.x-k8s.io
    fix: Install Kernel Module Management (`--set kmm.enabled=true`), or set KMM_WATCH_ENABLED to false.
    confirm: kubectl get crd modules.kmm.sigs.x-k8s.io

  - id: gpus
    summary: The operator labels GPU nodes, and its device plugin advertises their GPUs.
    sources: ['https://github.com/ROCm/gpu-operator/blob/v1.5.1/helm-charts-k8s/values.yaml']
    for: [DeviceConfig.amd.com]
    provides:
      nodeLabels: [amd.com/*, beta.amd.com/*]
      nodeResources: [amd.com/*]
