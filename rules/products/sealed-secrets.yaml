name: Sealed Secrets
recognize:
  kinds: [SealedSecret.bitnami.com]

rules:
  - id: secret
    summary: Each SealedSecret is decrypted into a Secret of the same name.
    sources: ['https://github.com/bitnami-labs/sealed-secrets/blob/main/README.md']
    for: [SealedSecret.bitnami.com]
    provides:
      objects:
        - {kind: Secret, name: '${object.metadata.name}'}
