name: KubeVirt ssp-operator
recognize:
  images: [ssp-operator, kubevirt-ssp-operator]
  versionEnv: OPERATOR_VERSION

lookups:
  openShift: {served: ClusterVersion.config.openshift.io}

rules:
  - id: openshift-infrastructure
    summary: From v0.13.0 to v0.16.1, ssp-operator exits at start unless it can read OpenShift's Infrastructure object.
    sources:
      - https://github.com/kubevirt/ssp-operator/blob/v0.14.1/internal/common/environment.go
      - https://github.com/kubevirt/hyperconverged-cluster-operator/pull/1870
    versions: '>=0.13.0, <0.16.2'
    needs:
      - object: {kind: Infrastructure.config.openshift.io, name: cluster}
    fix: >-
      Infrastructure (config.openshift.io) only comes with OpenShift. Elsewhere use ssp-operator v0.17.0 or later, or
      leave it out of the bundle: `kubectl apply -l name!=ssp-operator,name!=hyperconverged-cluster-cli-download`.
    confirm: kubectl get infrastructures.config.openshift.io cluster
    logs: ['(?i:\bssp\b).*no matches for kind \\?"Infrastructure\\?" in version \\?"config\.openshift\.io/v1']

  - id: inactive-off-openshift
    summary: Outside OpenShift, ssp-operator v0.16.2 starts in an inactive mode and does nothing.
    sources: ['https://github.com/kubevirt/ssp-operator/commit/f8e50b92']
    versions: '=0.16.2'
    when: ["product.version != ''", '!openShift']
    severity: warning
    knownIssue: {}
    fix: Use ssp-operator v0.17.0 or later.

  - id: openshift-templates
    summary: Before v0.13.0, ssp-operator watches kinds that only OpenShift serves.
    sources: ['https://github.com/kubevirt/ssp-operator/tree/v0.12.0/internal/operands']
    versions: '<0.13.0'
    when: ["product.version != ''"]
    severity: warning
    needs:
      - api: Template.template.openshift.io
      - api: SecurityContextConstraints.security.openshift.io
    fix: Outside OpenShift use ssp-operator v0.17.0 or later.
