# How accelerators show on a Node, and how their faults do. Names may hold one `*`; a label is `key` or `key=value`.
#
#   resources      extended resources that stand for its devices
#   hardware       labels that say that the hardware is there, with or without a device plugin
#   unadvertised   labels under which hardware without a resource is intended
#   draDrivers     drivers that publish its devices in ResourceSlices
#   product, driver   labels that name the model and the driver's version
#   count          labels that count the node's devices
#   states         labels that report an operation: the values that mean `failed`, and those that mean `busy`
#   faultTaints    taints that mark a fault
#   singleShare    labels under which the kubelet refuses a container that asks for more than one device
#   plugin         what advertises the devices

vendors:
  # NVIDIA/k8s-device-plugin v0.20.0, NVIDIA/gpu-operator v26.7.0, NVIDIA/mig-parted v0.15.0, NVIDIA/NVSentinel
  - name: NVIDIA GPU
    resources: [nvidia.com/*]
    notDevices: [nvidia.com/hostdev]
    hardware:
      - nvidia.com/gpu.present=true
      - feature.node.kubernetes.io/pci-10de.present=true
      - feature.node.kubernetes.io/pci-03*_10de.present=true
      - cloud.google.com/gke-accelerator=nvidia*
      - kubernetes.azure.com/accelerator=nvidia
      - accelerator=nvidia*
      - k8s.amazonaws.com/accelerator=nvidia*
      - cluster-api/accelerator=nvidia*
      - karpenter.k8s.aws/instance-gpu-manufacturer=nvidia
      - eks.amazonaws.com/instance-gpu-manufacturer=nvidia
      - karpenter.azure.com/sku-gpu-manufacturer=nvidia
    unadvertised:
      - nvidia.com/gpu.workload.config=vm-*
      - nvidia.com/gpu.deploy.operands=false
      - cloud.google.com/gke-gpu-dra-driver
    draDrivers: [gpu.nvidia.com]
    product:
      - nvidia.com/gpu.product
      - cloud.google.com/gke-accelerator
      - karpenter.k8s.aws/instance-gpu-name
      - eks.amazonaws.com/instance-gpu-name
      - karpenter.azure.com/sku-gpu-name
    driver: [nvidia.com/cuda.driver-version.full, nvidia.com/cuda.driver.major]
    count: [karpenter.k8s.aws/instance-gpu-count, eks.amazonaws.com/instance-gpu-count, karpenter.azure.com/sku-gpu-count]
    states:
      - label: nvidia.com/gpu-driver-upgrade-state
        what: the driver upgrade
        failed: [upgrade-failed]
        busy: &upgrading
          - cordon-required
          - wait-for-jobs-required
          - pod-deletion-required
          - drain-required
          - node-maintenance-required
          - post-maintenance-required
          - pod-restart-required
          - validation-required
          - uncordon-required
      - {label: nvidia.com/mig.config.state, what: the MIG configuration, failed: [failed], busy: [pending, rebooting]}
      - {label: nvidia.com/gpu.product, what: the MIG configuration, failed: ['*-MIG-INVALID']}
      - {label: nvidia.com/cc.mode.state, what: the change of confidential computing mode, failed: [failed]}
      - label: dgxc.nvidia.com/nvsentinel-state
        what: the health check by NVSentinel
        failed: [quarantined, drain-failed, remediation-failed]
        busy: [draining, drain-succeeded, remediating, remediation-succeeded]
    faultTaints: [nvidia.com/gpu-xid-error]
    singleShare: [nvidia.com/gpu.sharing-strategy=mps]
    plugin: the NVIDIA GPU Operator, or the NVIDIA driver and device plugin

  # ROCm/k8s-device-plugin, ROCm/gpu-operator v1.5.1. A bare pci-1002 also matches desktop graphics.
  - name: AMD GPU
    resources: [amd.com/*]
    notDevices: [amd.com/nic, amd.com/vnic]
    hardware:
      - feature.node.kubernetes.io/amd-gpu=true
      - feature.node.kubernetes.io/amd-gpu-*=true
      - feature.node.kubernetes.io/amd-vgpu=true
      - feature.node.kubernetes.io/pci-1200_1002.present=true
      - karpenter.k8s.aws/instance-gpu-manufacturer=amd
    draDrivers: [gpu.amd.com]
    product: [amd.com/gpu.product-name, amd.com/gpu.family]
    driver: [amd.com/gpu.driver-version]
    states:
      - {label: 'metricsexporter.amd.com.gpu.*.state', what: the health check of a GPU, failed: [unhealthy]}
    faultTaints: [amd-gpu-unhealthy]
    plugin: the AMD GPU Operator, or the amdgpu driver and ROCm device plugin

  # HabanaAI/habanalabs-k8s-device-plugin, intel/intel-resource-drivers-for-kubernetes
  - name: Intel Gaudi
    resources: [habana.ai/*]
    hardware:
      - feature.node.kubernetes.io/pci-*1da3.present=true
      - intel.feature.node.kubernetes.io/gaudi=true
    draDrivers: [gaudi.intel.com]
    plugin: the Intel Gaudi Base Operator, or the habanalabs driver and device plugin

  # intel/intel-device-plugins-for-kubernetes v0.36.0. PCI labels would also match integrated graphics.
  - name: Intel GPU
    resources: [gpu.intel.com/i915, gpu.intel.com/xe]
    hardware: [intel.feature.node.kubernetes.io/gpu=true]
    draDrivers: [gpu.intel.com]
    product: [gpu.intel.com/product, gpu.intel.com/family]
    count: [gpu.intel.com/device.count]
    plugin: the Intel GPU device plugin

  - name: Intel NPU
    resources: [npu.intel.com/accel]
    hardware: [intel.feature.node.kubernetes.io/npu=true]
    plugin: the Intel NPU device plugin

  # AI-Hypercomputer/xpk, kubernetes-sigs/dra-driver-google-tpu
  - name: Google TPU
    resources: [google.com/tpu]
    hardware: [cloud.google.com/gke-tpu-accelerator]
    unadvertised: [cloud.google.com/gke-tpu-dra-driver]
    draDrivers: [tpu.google.com]
    product: [cloud.google.com/gke-tpu-accelerator]
    count: [cloud.google.com/gke-accelerator-count]
    plugin: the TPU device plugin, which comes with a TPU node pool

  # aws-neuron/neuron-helm-charts. Its resources are views of the same chips.
  - name: AWS Neuron
    resources: [aws.amazon.com/neuron*]
    hardware: [node.kubernetes.io/instance-type=inf*, node.kubernetes.io/instance-type=trn*]
    draDrivers: [neuron.aws.com]
    product: [node.kubernetes.io/instance-type]
    plugin: the Neuron device plugin

  # Ascend/mind-cluster v26.1.0
  - name: Huawei Ascend
    resources: [huawei.com/Ascend*, huawei.com/npu*]
    hardware: [accelerator=huawei-*]
    product: [node.kubernetes.io/npu.chip.name, accelerator-type]
    driver: [huawei.com/driver.version]
    plugin: the Ascend device plugin

  # kubernetes/autoscaler 1.36.1, utils/gpu/gpu.go
  - name: DirectX GPU
    resources: [microsoft.com/directx]
    plugin: a DirectX device plugin

  # Network devices. Such a card is often there with no plugin by intent, so no label counts as hardware.
  # aws/karpenter-provider-aws v1.14.1, Mellanox/network-operator, k8snetworkplumbingwg/sriov-network-device-plugin
  - name: AWS EFA
    isNetwork: true
    resources: [vpc.amazonaws.com/efa]
    plugin: the EFA device plugin

  - name: RDMA or SR-IOV NIC
    isNetwork: true
    resources: [rdma/*, nvidia.com/hostdev, amd.com/nic, amd.com/vnic, intel.com/*sriov_netdevice, intel.com/sriov*]
    states:
      - {label: nvidia.com/ofed-driver-upgrade-state, what: the OFED driver upgrade, failed: [upgrade-failed], busy: *upgrading}
      - {label: network.nvidia.com/operator.mofed.wait, what: the OFED driver's start, busy: ['true']}
    plugin: the RDMA or SR-IOV device plugin

# Node conditions, by the status that is bad. An unknown name says nothing of its polarity, so none is guessed.
conditions:
  badWhenTrue:
    # The kubelet
    - MemoryPressure
    - DiskPressure
    - PIDPressure
    - NetworkUnavailable
    # kubernetes/node-problem-detector, config/
    - KernelDeadlock
    - ReadonlyFilesystem
    - XfsShutdown
    - CperHardwareErrorFatal
    - DiskBadBlock
    - KubeletUnhealthy
    - ContainerRuntimeUnhealthy
    - CorruptDockerOverlay2
    - Frequent*Restart
    - FrequentUnregisterNetDevice
    - NTPProblem
    # NVIDIA/NVSentinel, docs/INTEGRATIONS.md
    - Gpu*Watch
    - SysLogsXIDError
    - SysLogsSXIDError
    - SysLogsGPUFallenOff
    - NVSwitchFatalError
    - NVSwitchDown
    - DCGMError
    - CSPMaintenance
    # MicrosoftDocs/azure-aks-docs, node-problem-detector.md and gpu-health-monitoring.md
    - GPUMissing
    - XIDErrors
    - GPUXIDErrors
    - NVLinkStatusInactive
    - IBLinkFlapping
    - GPUClockThrottling
    - UnhealthyNvidiaDevicePlugin
    - FilesystemCorruptionProblem
    - KubeletProblem
    - ContainerRuntimeProblem
    - VMEventScheduled
    # GoogleCloudPlatform/container-engine-accelerators
    - XidCriticalError
    # ROCm/gpu-operator, docs/npd
    - AMDGPUProblem
    - AMDGPUXgmi
    # aws-neuron/neuron-helm-charts: despite its name, False is healthy
    - NeuronHealth
  # aws/eks-node-monitoring-agent v1.7.0
  badWhenFalse: [AcceleratedHardwareReady, KernelReady, StorageReady, NetworkingReady, ContainerRuntimeReady]
