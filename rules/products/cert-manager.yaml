name: cert-manager
recognize:
  images: [cert-manager-controller, jetstack-cert-manager-controller]
  kinds: [Certificate.cert-manager.io]
  versionLabels: [app.kubernetes.io/version]

rules:
  - id: crds
    summary: The chart's default values render no CRDs, and cert-manager does not work without them.
    sources: ['https://github.com/cert-manager/cert-manager/blob/v1.21.1/deploy/charts/cert-manager/values.yaml']
    when: ["object.kind == 'Deployment'"]
    needs:
      - api: Certificate.cert-manager.io
    fix: Add `--set crds.enabled=true`, or apply the release's cert-manager.crds.yaml first.
    confirm: kubectl get crd certificates.cert-manager.io

  - id: gateway-api
    summary: With --enable-gateway-api the controller exits unless the Gateway API is served.
    sources: ['https://github.com/cert-manager/cert-manager/blob/v1.21.1/pkg/controller/context.go']
    when: ["flags[?'enable-gateway-api'].orValue('') == 'true'"]
    needs:
      - api: Gateway.gateway.networking.k8s.io
    fix: Install the Gateway API's CRDs first, or drop --enable-gateway-api.
    confirm: kubectl get crd gateways.gateway.networking.k8s.io
    logs: [the Gateway API CRDs do not seem to be present]

  - id: webhook-ca
    summary: The webhook creates the Secret of its own certificate authority.
    sources: ['https://github.com/cert-manager/cert-manager/tree/v1.21.1/deploy/charts/cert-manager/templates']
    provides:
      objects:
        - {kind: Secret, name: cert-manager-webhook-ca}

  - id: certificate-secret
    summary: Each Certificate is issued into the Secret that it names.
    sources: ['https://github.com/cert-manager/cert-manager/blob/v1.21.1/pkg/apis/certmanager/v1/types_certificate.go']
    for: [Certificate.cert-manager.io]
    provides:
      objects:
        - {kind: Secret, name: "${spec.?secretName.orValue('')}"}
