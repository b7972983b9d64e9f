name: NVIDIA device plugin
recognize:
  images: [nvidia/k8s-device-plugin]
  labels: [app.kubernetes.io/name=nvidia-device-plugin]

rules:
  - id: gpus
    summary: The plugin advertises the node's GPUs, and its feature discovery labels the node.
    sources: ['https://github.com/NVIDIA/k8s-device-plugin/blob/v0.20.0/README.md']
    provides:
      nodeLabels: [nvidia.com/*]
      nodeResources: [nvidia.com/*]
