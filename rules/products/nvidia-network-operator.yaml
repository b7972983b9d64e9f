name: NVIDIA Network Operator
recognize:
  images: [nvidia/cloud-native/network-operator, mellanox/network-operator]
  kinds: [NicClusterPolicy.mellanox.com]
  packages: [nvidia-network-operator]
  versionLabels: [app.kubernetes.io/version]

apiGroups: [mellanox.com, nfd.k8s-sigs.io]

variables:
  nicNodes: nodes.filter(n, n.labels[?'feature.node.kubernetes.io/pci-15b3.present'].orValue('') == 'true')
  # Before Node Feature Discovery has listed a node's PCI devices, the node may have such a card.
  candidates: >-
    size(nicNodes) > 0 ? nicNodes
      : nodes.filter(n, !n.labels.exists(k, k.startsWith('feature.node.kubernetes.io/pci-')))
  tolerations: >-
    spec.?tolerations.orValue([]) + [{'key': 'nvidia.com/gpu', 'operator': 'Exists', 'effect': 'NoSchedule'}]

rules:
  - id: rhel-subscription
    summary: On RHEL the OFED driver pods mount the node's subscription files, and do not start where one is missing.
    sources: ['https://github.com/Mellanox/network-operator/blob/v26.4.1/pkg/state/state_ofed.go']
    versions: '>=24.7.0'
    for: [NicClusterPolicy.mellanox.com]
    when: [has(spec.ofedDriver)]
    implies:
      kind: DaemonSet
      name: mofed
      nodes: candidates.filter(n, n.os == 'rhel' && n.runtime != 'cri-o')
      nodesAreGuessed: size(nicNodes) == 0
      tolerations: tolerations
      privileged: true
      hostPaths:
        - {path: /etc/pki/entitlement, type: Directory}
        - {path: /etc/yum.repos.d/redhat.repo, type: File}
        - {path: /etc/rhsm, type: Directory}
    fix: >-
      Register each node with `subscription-manager register`, or install the driver on the hosts and remove
      `spec.ofedDriver`. A repo config or a precompiled image does not remove these mounts.
    confirm: subscription-manager status

  - id: suse-subscription
    summary: On SLES the OFED driver pods mount the node's registration, and do not start where it is missing.
    sources: ['https://github.com/Mellanox/network-operator/blob/v26.4.1/pkg/state/state_ofed.go']
    versions: '>=24.7.0'
    for: [NicClusterPolicy.mellanox.com]
    when: [has(spec.ofedDriver)]
    implies:
      kind: DaemonSet
      name: mofed
      nodes: candidates.filter(n, n.os == 'sles')
      nodesAreGuessed: size(nicNodes) == 0
      tolerations: tolerations
      privileged: true
      hostPaths:
        - {path: /etc/zypp/credentials.d, type: Directory}
    fix: >-
      Register each node with `SUSEConnect --regcode CODE`, or install the driver on the hosts and remove
      `spec.ofedDriver`.
    confirm: SUSEConnect --status-text

  - id: devices
    summary: The operator labels nodes, and its device plugins advertise their RDMA and host devices.
    sources: ['https://github.com/Mellanox/network-operator/blob/v26.4.1/README.md']
    for: [NicClusterPolicy.mellanox.com]
    provides:
      nodeLabels: [network.nvidia.com/*]
      nodeResources: [rdma/*, nvidia.com/hostdev]
