name: KubeVirt
recognize:
  images: [virt-operator]
  kinds: [KubeVirt.kubevirt.io]
  versionEnv: KUBEVIRT_VERSION

rules:
  - id: control-plane-node
    summary: From v1.3.0 virt-api and virt-controller only run on nodes that are labelled as control plane.
    sources: ['https://github.com/kubevirt/kubevirt/blob/v1.9.0/pkg/virt-operator/resource/placement/placement.go']
    versions: '>=1.3.0'
    for: [KubeVirt.kubevirt.io]
    when:
      - '!spec.?infra.?nodePlacement.hasValue()'
      - >-
        !nodes.exists(n, 'node-role.kubernetes.io/control-plane' in n.labels
          || 'node-role.kubernetes.io/master' in n.labels)
    knownIssue:
      message: >-
        virt-api and virt-controller need a node labelled node-role.kubernetes.io/control-plane, and the cluster shows
        none
    fix: "Set `spec.infra.nodePlacement` in the KubeVirt resource, for example to `nodeSelector: {kubernetes.io/os: linux}`."
    confirm: kubectl get nodes -l node-role.kubernetes.io/control-plane

  - id: kvm
    summary: Virtual machines only start on nodes with /dev/kvm, unless emulation is on.
    sources: ['https://github.com/kubevirt/kubevirt/blob/v1.9.0/docs/software-emulation.md']
    for: [KubeVirt.kubevirt.io]
    when: ['!spec.?configuration.?developerConfiguration.?useEmulation.orValue(false)']
    severity: warning
    implies:
      kind: Deployment
      name: virt-launcher
      nodes: "nodes.exists(n, n.allocatable[?'devices.kubevirt.io/kvm'].orValue('0') != '0') ? [] : nodes"
      labelsItsNamespace: 'true'
      hostPaths:
        - {path: /dev/kvm, type: CharDevice}
    fix: >-
      Turn on hardware or nested virtualization, or set `spec.configuration.developerConfiguration.useEmulation` to
      true.
    confirm: ls -l /dev/kvm

  - id: apis
    summary: The operator creates the rest of KubeVirt's APIs, and its handler advertises the nodes' devices.
    sources:
      - https://github.com/kubevirt/kubevirt/blob/v1.9.0/pkg/virt-operator/resource/generate/components/crds.go
    for: [KubeVirt.kubevirt.io]
    provides:
      apiGroups: [kubevirt.io, snapshot.kubevirt.io, export.kubevirt.io, clone.kubevirt.io, pool.kubevirt.io,
        instancetype.kubevirt.io, migrations.kubevirt.io, backup.kubevirt.io, plugin.kubevirt.io]
      nodeLabels: [kubevirt.io/*]
      nodeResources: [devices.kubevirt.io/*]
