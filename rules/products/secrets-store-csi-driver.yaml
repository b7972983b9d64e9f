name: Secrets Store CSI Driver
recognize:
  kinds: [SecretProviderClass.secrets-store.csi.x-k8s.io]

rules:
  - id: secrets
    summary: Once a pod mounts a SecretProviderClass, its secretObjects are synced into Secrets.
    sources:
      - https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/main/docs/book/src/topics/sync-as-kubernetes-secret.md
    for: [SecretProviderClass.secrets-store.csi.x-k8s.io]
    provides:
      objects:
        - {kind: Secret, name: "${spec.?secretObjects.orValue([]).map(it, it.?secretName.orValue(''))}"}
