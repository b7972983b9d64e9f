name: Intel Gaudi AI SW Tools Operator
recognize:
  images: [gaudi-ai-sw-tools-operator]
  packages: [gaudi-ai-sw-tools-operator]

lookups:
  clusterVersion: {get: ClusterVersion.config.openshift.io, name: version}

variables:
  # The history is newest first, and only a completed entry is a version that the cluster runs.
  releases: >-
    clusterVersion == null ? []
      : clusterVersion.?status.?history.orValue([]).filter(h, h.state == 'Completed').map(h, h.version)

rules:
  - id: openshift-4-16-0
    summary: >-
      One report says that gaudi-ai-sw-tools-operator 0.0.1 timed out installing on OpenShift 4.16.0 and installed on
      4.16.23. The cause is unknown, and the releases between them are untested.
    sources: ['https://github.com/intel/ai-containers/issues/518']
    versions: '=0.0.1'
    when: ["size(releases) > 0 && releases[0] == '4.16.0'"]
    severity: warning
    knownIssue: {}
    fix: >-
      Upgrade OpenShift to 4.16.23 or later. If the install times out, the cause is in the operator's pod:
      `kube-precheck diagnose -n NAMESPACE` finds it.
    confirm: kubectl get clusterversion version
    logs:
      - >-
        deployment \\?"?(?P<deployment>gaudi-ai-sw-tools-operator-controller-manager)\\?"? (?:not ready before
        timeout|exceeded its progress deadline)
