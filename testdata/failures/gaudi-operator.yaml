# OLM's objects after the install has timed out. The report gives no cause; here the image is absent.
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: global}
---
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata: {name: certified-operators}
status: {connectionState: {lastObservedState: READY}}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: gaudi}
spec: {name: gaudi-ai-sw-tools-operator, source: certified-operators, sourceNamespace: $NS}
status:
  state: AtLatestKnown
  installPlanRef: {name: install-x7k2p}
  currentCSV: gaudi-ai-sw-tools-operator.v0.0.1
  installedCSV: gaudi-ai-sw-tools-operator.v0.0.1
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata: {name: install-x7k2p}
spec: {clusterServiceVersionNames: [gaudi-ai-sw-tools-operator.v0.0.1]}
status: {phase: Complete}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: gaudi-ai-sw-tools-operator.v0.0.1}
spec:
  version: 0.0.1
  installModes: [{type: AllNamespaces, supported: true}]
  install: {spec: {deployments: [{name: gaudi-ai-sw-tools-operator-controller-manager}]}}
status:
  phase: Failed
  reason: InstallCheckFailed
  message: >-
    install failed: deployment gaudi-ai-sw-tools-operator-controller-manager not ready before timeout: deployment
    "gaudi-ai-sw-tools-operator-controller-manager" exceeded its progress deadline
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gaudi-ai-sw-tools-operator-controller-manager}
spec:
  selector: {matchLabels: {app: gaudi}}
  template:
    metadata: {labels: {app: gaudi}}
    spec: {containers: [{name: manager, image: 'lab.invalid/gaudi-ai-sw-tools-operator:0.0.1', imagePullPolicy: Never}]}
