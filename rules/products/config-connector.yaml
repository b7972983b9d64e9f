name: Config Connector
recognize:
  kinds: ['*.cnrm.cloud.google.com']

lookups:
  installed: {served: '${object.kind}.${object.apiVersion.split("/")[0]}'}
  settings: {list: ConfigConnector.core.cnrm.cloud.google.com}
  contexts: {list: ConfigConnectorContext.core.cnrm.cloud.google.com}
  systemSets: {list: StatefulSet.apps, namespace: cnrm-system}

variables:
  isResource: "!object.apiVersion.startsWith('core.') && !object.apiVersion.startsWith('customize.core.')"
  scope: "'cnrm.cloud.google.com/scoped-namespace'"
  controllers: >-
    systemSets.filter(s,
      s.metadata.?labels[?'cnrm.cloud.google.com/component'].orValue(s.metadata.name).startsWith('cnrm-controller-manager')
      && s.metadata.?labels[?scope].orValue(product.namespace) == product.namespace)

rules:
  - id: controller-down
    summary: Config Connector's controller has no ready pod, so its resources would be stored and never acted on.
    sources: ['https://github.com/GoogleCloudPlatform/k8s-config-connector/tree/v1.155.1/operator/channels']
    for: ['*.cnrm.cloud.google.com']
    when:
      - isResource && installed
      # One that the install itself brings has no uid yet.
      - size(controllers) > 0
      - controllers.all(s, has(s.metadata.uid) && s.?status.?readyReplicas.orValue(0) == 0)
    knownIssue:
      message: >-
        its controller, StatefulSet cnrm-system/${controllers[0].metadata.name}, has no ready pod, so these resources
        would be stored and never acted on
    fix: >-
      Find out why with `kube-precheck diagnose -n cnrm-system`. Check the context too: these resources often belong
      on a separate management cluster.
    confirm: kubectl get statefulsets -n cnrm-system

  - id: no-context
    summary: In namespaced mode Config Connector runs no controller for a namespace without a ConfigConnectorContext.
    sources: ['https://github.com/GoogleCloudPlatform/k8s-config-connector/issues/506']
    for: ['*.cnrm.cloud.google.com']
    when:
      - isResource && installed
      - settings.exists(s, s.?spec.?mode.orValue('namespaced') == 'namespaced')
      - '!contexts.exists(c, c.metadata.namespace == product.namespace) && size(controllers) == 0'
    knownIssue:
      message: >-
        namespace ${product.namespace} has no ConfigConnectorContext, so no controller would act on these resources
    fix: >-
      Create the ConfigConnectorContext configconnectorcontext.core.cnrm.cloud.google.com in that namespace. Check the
      context too: these resources often belong on a separate management cluster.
    confirm: kubectl get configconnectorcontexts -A

  - id: unhealthy
    summary: Config Connector's operator reports that it is not healthy.
    sources: ['https://github.com/GoogleCloudPlatform/k8s-config-connector/tree/v1.155.1/operator/config/crd']
    for: ['*.cnrm.cloud.google.com']
    when:
      - isResource && installed
      - size(controllers) == 0 || controllers.exists(s, s.?status.?readyReplicas.orValue(0) > 0)
      - >-
        (settings + contexts.filter(c, c.metadata.namespace == product.namespace))
          .exists(s, !s.?status.?healthy.orValue(true))
    certain: size(controllers) == 0
    knownIssue:
      message: its operator reports that it is not healthy, so these resources may be stored and never acted on
    fix: >-
      Read `status.errors` in `kubectl get configconnectors,configconnectorcontexts -A -o yaml`. Check the context too:
      these resources often belong on a separate management cluster.

  - id: no-controller
    summary: Config Connector's kinds are served, but no controller for them was found in cnrm-system.
    sources: ['https://github.com/GoogleCloudPlatform/kubeflow-distribution/issues/104']
    for: ['*.cnrm.cloud.google.com']
    when:
      - isResource && installed
      - size(controllers) == 0 && size(settings) == 0
    severity: warning
    knownIssue: {}
    fix: >-
      Install Config Connector, or check the context: these resources often belong on a separate management cluster.
    confirm: kubectl get statefulsets -n cnrm-system
