name: KEDA
recognize:
  images: [kedacore/keda]

rules:
  - id: certificates
    summary: With --enable-cert-rotation the operator creates the Secret that the metrics server mounts.
    sources: ['https://github.com/kedacore/keda/blob/v2.20.2/cmd/operator/main.go']
    when: ["flags[?'enable-cert-rotation'].orValue('') == 'true'"]
    provides:
      objects:
        - {kind: Secret, name: "${flags[?'cert-secret-name'].orValue('kedaorg-certs')}"}
