name: Cilium
recognize:
  images: [cilium/cilium]

lookups:
  config: {get: ConfigMap, name: cilium-config}

variables:
  settings: "config == null ? {} : config.?data.orValue({})"

rules:
  - id: network
    summary: Cilium is the pod network, so nodes that only lack one become ready.
    sources: ['https://github.com/cilium/cilium/blob/v1.20.2/Documentation/installation/taints.rst']
    provides:
      nodeReadiness: true

  - id: apis
    summary: The operator creates the cilium.io CRDs, unless it is told to skip them.
    sources: ['https://github.com/cilium/charts']
    when: ["settings[?'skip-crd-creation'].orValue('') != 'true'"]
    provides:
      apiGroups: [cilium.io]

  - id: kernel
    summary: Cilium supports Linux 5.10 and later, and 4.18 on RHEL 8.10.
    sources: ['https://github.com/cilium/cilium/blob/v1.20.2/Documentation/operations/system_requirements.rst']
    versions: '>=1.20.0'
    severity: warning
    knownIssue:
      nodes: nodes.filter(n, n.kernel.matches('^([34][.]|5[.][0-9][.])') && !n.kernel.contains('.el8'))
    fix: Upgrade the nodes' kernel.
    confirm: kubectl get nodes -o wide

  - id: gateway-api
    summary: Cilium's Gateway API support stays off unless the Gateway API's CRDs are there when it starts.
    sources: ['https://docs.cilium.io/en/stable/network/servicemesh/gateway-api/gateway-api/']
    when: ["settings[?'enable-gateway-api'].orValue('') == 'true'"]
    needs:
      - api: Gateway.gateway.networking.k8s.io
    fix: Install the Gateway API's CRDs first, or `--set gatewayAPI.enabled=false`.
