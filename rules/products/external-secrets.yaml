name: External Secrets Operator
recognize:
  kinds: [ExternalSecret.external-secrets.io]

rules:
  - id: secret
    summary: Each ExternalSecret is synced into its target Secret, which by default has the same name.
    sources: ['https://github.com/external-secrets/external-secrets/tree/v2.9.0/apis/externalsecrets/v1']
    for: [ExternalSecret.external-secrets.io]
    when: ["!(spec.?target.?creationPolicy.orValue('') in ['Merge', 'None'])"]
    provides:
      objects:
        - {kind: Secret, name: "${spec.?target.?name.orValue(object.metadata.name)}"}
