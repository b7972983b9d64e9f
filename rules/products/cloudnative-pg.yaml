name: CloudNativePG
recognize:
  kinds: [Cluster.postgresql.cnpg.io]

rules:
  - id: secrets
    summary: For each Cluster the operator creates the application's credentials and the certificates.
    sources: ['https://github.com/cloudnative-pg/cloudnative-pg/blob/v1.30.0/api/v1/cluster_types.go']
    for: [Cluster.postgresql.cnpg.io]
    provides:
      objects:
        - {kind: Secret, name: '${object.metadata.name}-app'}
        - {kind: Secret, name: '${object.metadata.name}-ca'}
        - {kind: Secret, name: '${object.metadata.name}-server'}
        - {kind: Secret, name: '${object.metadata.name}-replication'}
        - kind: Secret
          name: "${spec.?enableSuperuserAccess.orValue(false) ? object.metadata.name + '-superuser' : ''}"
