name: Argo CD
recognize:
  images: [argoproj/argocd]

variables:
  # The oldest and the newest Kubernetes 1.x for each release.
  supported: "{'3.3': [32, 35], '3.4': [32, 35], '3.5': [33, 36]}[?product.release].orValue([0, 999])"

rules:
  - id: kubernetes-version
    summary: Each release is tested on a stated range of Kubernetes versions.
    sources: ['https://github.com/argoproj/argo-cd/blob/v3.5.1/docs/operator-manual/tested-kubernetes-versions.md']
    when: ['cluster.minor < supported[0] || cluster.minor > supported[1]']
    severity: warning
    knownIssue:
      message: it is tested on Kubernetes 1.${supported[0]} to 1.${supported[1]}, and the cluster runs 1.${cluster.minor}
    fix: Choose a release that is tested on this Kubernetes version.

  - id: secrets
    summary: An init container of the Redis pod creates Redis's password, and the server creates the first admin's.
    sources: ['https://github.com/argoproj/argo-cd/blob/v3.5.1/manifests/install.yaml']
    when: ["'redis-initial-password' in container.?command.orValue([]) + container.?args.orValue([])"]
    provides:
      objects:
        - {kind: Secret, name: argocd-redis}
        - {kind: Secret, name: argocd-initial-admin-secret}

  - id: namespace
    summary: The published manifests bind their cluster roles to service accounts in the namespace argocd.
    sources: ['https://github.com/argoproj/argo-cd/blob/v3.5.1/docs/getting_started.md']
    for: [ClusterRoleBinding.rbac.authorization.k8s.io]
    when:
      - object.metadata.name == 'argocd-application-controller' && product.namespace != 'argocd'
      - object.?subjects.orValue([]).all(s, s[?'namespace'].orValue('') == 'argocd')
    severity: warning
    knownIssue:
      message: >-
        its cluster roles are bound in the namespace argocd, so in ${product.namespace} it would have no rights over the
        cluster
    fix: Install with `-n argocd`, or change the namespace in the ClusterRoleBindings.
