# Logs that the lab cannot produce. They are model-written around the wording of each signature's source, with
# invented names. A log with a `signature` must give exactly one error, and one without must give none.

# The API server, the kubelet and programs
- name: stored-manifest-with-a-removed-api
  signature: stored-manifest-api
  mentions: [PodSecurityPolicy, helm mapkubeapis metrics -n ops]
  log: |
    $ helm upgrade metrics repo/metrics -n ops
    Error: UPGRADE FAILED: unable to build kubernetes objects from current release manifest: resource mapping not found for name: "metrics" namespace: "" from "": no matches for kind "PodSecurityPolicy" in version "policy/v1beta1"
    ensure CRDs are installed first
- name: dead-metrics-api-stops-helm
  signature: aggregated-api-down
  mentions: [v1beta1.metrics.k8s.io]
  log: 'Error: could not get apiVersions from Kubernetes: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: the server is currently unable to handle the request'
- name: dead-metrics-api-stops-kubectl
  signature: aggregated-api-down
  mentions: [API metrics.k8s.io, kubectl get apiservices]
  log: 'Error from server (ServiceUnavailable): the server is currently unable to handle the request (get pods.metrics.k8s.io)'
- name: older-helm-on-an-object-of-another-release
  signature: owned-by-another-release
  log: 'Error: rendered manifests contain a resource that already exists. Unable to continue with install: ClusterRole "web" in namespace "" exists and cannot be imported into the current release: invalid ownership metadata; annotation validation error: key "meta.helm.sh/release-name" must equal "a": current value is "b"'
- name: forbidden-list-is-no-missing-kind
  signature: forbidden
  log: 'failed to list leases.coordination.k8s.io: User "agent" cannot list resource "leases" in API group "coordination.k8s.io" at the cluster scope'
- name: chart-version-not-in-the-repository
  signature: chart-not-found
  mentions: [redis, 99.0.0]
  log: 'Error: INSTALLATION FAILED: chart "redis" matching 99.0.0 not found in charts index. (try ''helm repo update''): no chart version found for redis-99.0.0'
- name: conversion-webhook
  signature: conversion-webhook-down
  mentions: [Widget]
  log: 'Error from server: conversion webhook for example.com/v1beta1, Kind=Widget failed: Post "https://hook.ops.svc:443/convert?timeout=30s": service "hook" not found'
- name: policy-engine-denies-over-several-lines
  signature: webhook-denied
  mentions: [validate.policy.example.com, require-team]
  log: |
    Error from server: error when creating "web.yaml": admission webhook "validate.policy.example.com" denied the request:

    resource Deployment/shop/web was blocked due to the following policies

    require-team:
      check-label: 'validation error: label team is required. rule check-label failed at path /metadata/labels/team/'
- name: scc-refuses-a-fixed-user
  signature: security-context-constraints
  mentions: [runAsUser, ReplicaSet web-5d45c4cdc5]
  log: '2m Warning FailedCreate replicaset/web-5d45c4cdc5 Error creating: pods "web-5d45c4cdc5-" is forbidden: unable to validate against any security context constraint: [provider restricted-v2: .containers[0].runAsUser: Invalid value: 1001: must be in the ranges: [1000650000, 1000659999]]'
- name: critical-priority-without-a-quota
  signature: quota-scope
  mentions: [system-node-critical]
  log: 'Warning FailedCreate 9s daemonset-controller Error creating: insufficient quota to match these scopes: [{PriorityClass In [system-node-critical system-cluster-critical]}]'
- name: pods-refused-for-another-reason
  signature: pods-refused
  mentions: [node label selector conflicts]
  log: 'Warning FailedCreate 9s replicaset-controller Error creating: pods is forbidden: pod node label selector conflicts with its namespace node label selector'
- name: release-left-pending
  signature: release-busy
  mentions: [helm rollback web -n shop]
  log: |
    + helm upgrade --install --wait web ./chart --namespace shop
    Error: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress
- name: bad-quantity
  signature: unreadable-object
  mentions: [quantities must match]
  log: 'Error from server (BadRequest): error when creating "web.yaml": Deployment in version "v1" cannot be handled as a Deployment: quantities must match the regular expression'
- name: provisioner-lacks-rights
  signature: provisioning-failed
  mentions: [gp3, UnauthorizedOperation]
  log: |
    1m Warning FailedScheduling pod/db-0 0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims. preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.
    1m Warning ProvisioningFailed persistentvolumeclaim/data-db-0 failed to provision volume with StorageClass "gp3": rpc error: code = Internal desc = UnauthorizedOperation
- name: volume-attached-elsewhere
  signature: volume-in-use
  mentions: [pvc-1234, Recreate]
  log: |
    Warning FailedAttachVolume 4m attachdetach-controller Multi-Attach error for volume "pvc-1234" Volume is already used by pod(s) web-1
    Warning FailedMount 2m kubelet Unable to attach or mount volumes: unmounted volumes=[data]: timed out waiting for the condition
- name: nfs-client-missing
  signature: mount-failed
  mentions: [share, nfs-common]
  log: 'Warning FailedMount 2m kubelet MountVolume.SetUp failed for volume "share" : mount failed: exit status 32 mount: bad option; for several filesystems (e.g. nfs, cifs) you might need a /sbin/mount.<type> helper program.'
- name: tainted-and-full-nodes
  signature: unschedulable
  mentions: ['dedicated: ml', toleration, add capacity]
  log: 'Warning FailedScheduling 1m default-scheduler 0/12 nodes are available: 2 node(s) had untolerated taint {dedicated: ml}, 10 Insufficient memory. preemption: 0/12 nodes are available: 12 No preemption victims found for incoming pod.'
- name: unhealthy-device
  signature: device-allocation
  mentions: [nvidia.com/gpu]
  log: 'Warning UnexpectedAdmissionError 1m kubelet Allocate failed due to no healthy devices present; cannot allocate unhealthy devices nvidia.com/gpu, which is unexpected'
- name: eviction
  signature: evicted
  mentions: [ephemeral-storage]
  log: 'Warning Evicted 3m kubelet The node was low on resource: ephemeral-storage. Threshold quantity: 2Gi, available: 1Gi.'
- name: no-pod-addresses-left
  signature: pod-network
  mentions: [address pool]
  log: 'Warning FailedCreatePodSandBox 1m kubelet Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "ab12": plugin type="bridge" failed (add): failed to allocate for range 0: no IP addresses available in range set: 10.1.0.1-10.1.0.254'
- name: private-image
  signature: image-pull
  mentions: [imagePullSecrets]
  silent: [Correct the name]
  log: |
    Warning Failed 2m (x4 over 3m) kubelet Failed to pull image "registry.example.com/web:2": failed to resolve reference "registry.example.com/web:2": failed to authorize: 401 Unauthorized
    Warning Failed 2m (x4 over 3m) kubelet Error: ErrImagePull
    Normal BackOff 9s (x9 over 3m) kubelet Back-off pulling image "registry.example.com/web:2"
- name: image-for-another-platform
  signature: image-pull
  mentions: [architecture]
  silent: [Correct the name]
  log: 'Warning Failed 2m kubelet Failed to pull image "web:2": rpc error: code = NotFound desc = failed to pull and unpack image "docker.io/library/web:2": no match for platform in manifest: not found'
- {name: program-for-another-architecture, signature: wrong-architecture, mentions: [/manager], log: 'exec /manager: exec format error'}
- name: described-oom-kill
  signature: out-of-memory
  mentions: [128Mi, worker-5d45c4cdc5-d89xk]
  log: |
    Name:         worker-5d45c4cdc5-d89xk
    Namespace:    shop
        State:          Waiting
          Reason:       CrashLoopBackOff
        Last State:     Terminated
          Reason:       OOMKilled
          Exit Code:    137
        Limits:
          memory:  128Mi
      ContainersReady   False
- name: operator-watches-a-missing-kind
  signature: missing-kind
  mentions: [ServiceMonitor, Prometheus Operator]
  log: |
    2026-02-03T08:15:20Z	INFO	setup	starting manager
    2026-02-03T08:15:21Z	ERROR	controller-runtime.source.EventHandler	if kind is a CRD, it should be installed before calling Start	{"kind": "ServiceMonitor.monitoring.coreos.com", "error": "no matches for kind \"ServiceMonitor\" in version \"monitoring.coreos.com/v1\""}
- name: informer-of-a-missing-kind
  signature: missing-kind
  mentions: [VolumeSnapshot, snapshot.storage.k8s.io]
  log: 'E0203 09:12:41.012544 1 reflector.go:138] factory.go:117: Failed to watch *v1.VolumeSnapshot: failed to list *v1.VolumeSnapshot: the server could not find the requested resource (get volumesnapshots.snapshot.storage.k8s.io)'
- name: operator-without-a-right-in-logfmt
  signature: forbidden
  mentions: ['system:serviceaccount:ops:agent', nodes]
  log: 'ts=2026-02-03T08:15:20Z level=error msg="list failed" err="nodes is forbidden: User \"system:serviceaccount:ops:agent\" cannot list resource \"nodes\" in API group \"\" at the cluster scope"'
- {name: port-in-use, signature: port-in-use, mentions: ['9100'], log: 'level=error err="listen tcp :9100: bind: address already in use"'}
- {name: unknown-authority, signature: certificate-untrusted, mentions: [CA], log: 'FATAL Get "https://vault:8200": x509: certificate signed by unknown authority'}
- {name: unknown-host, signature: host-unresolved, mentions: [postgres], log: 'panic: dial tcp: lookup postgres on 10.96.0.10:53: no such host'}
- {name: database-down, signature: peer-unreachable, mentions: ['10.96.4.2:5432'], log: 'panic: dial tcp 10.96.4.2:5432: connect: connection refused'}
- {name: flag-of-a-newer-version, signature: bad-argument, mentions: [-leader-elect], log: 'flag provided but not defined: -leader-elect'}
- {name: heap-too-small, signature: program-out-of-memory, mentions: [OutOfMemoryError], log: 'java.lang.OutOfMemoryError: Java heap space'}
- {name: pod-stuck-for-long, signature: pod-stuck, mentions: [Pod web-0], log: 'shop   web-0   0/1   Init:0/1   0   41m'}
- name: unknown-refusal
  signature: installer-failed
  mentions: [a new kind of trouble]
  log: 'Error: INSTALLATION FAILED: a new kind of trouble'

# OLM
- {name: two-operator-groups, signature: olm-operator-group, mentions: [multiple], log: "Failed TooManyOperatorGroups csv created in namespace with multiple operatorgroups, can't pick one automatically"}
- {name: install-mode, signature: olm-install-mode, mentions: [OwnNamespace], log: 'UnsupportedOperatorGroupOwnNamespace InstallModeType not supported, cannot configure to watch own namespace'}
- name: catalog-missing-in-folded-yaml
  signature: olm-catalog
  mentions: [community]
  log: |
    status:
      conditions:
      - message: targeted catalogsource olm/community
          missing
        reason: UnhealthyCatalogSourceFound
      - message: 'constraints not satisfiable: no operators found from catalog community
          in namespace olm referenced by subscription db, subscription db exists'
- {name: wrong-channel, signature: olm-package, mentions: [channel fast of package db], log: 'ResolutionFailed constraints not satisfiable: no operators found in channel fast of package db in the catalog referenced by subscription db'}
- {name: orphan-csv, signature: olm-orphan, mentions: [db.v1.2.0], log: 'constraints not satisfiable: clusterserviceversion db.v1.2.0 exists and is not referenced by a subscription'}
- {name: owner-conflict, signature: olm-owner-conflict, mentions: [same APIs], log: 'InterOperatorGroupOwnerConflict intersecting operatorgroups provide the same apis'}
- {name: cluster-too-old, signature: olm-kube-version, mentions: [1.35.0], log: 'message: ''CSV version requirement not met: minKubeVersion (1.35.0) > server version (v1.34.3)'''}
- {name: bundle-not-unpacked, signature: olm-unpack, mentions: [DeadlineExceeded], log: 'bundle unpacking failed. Reason: DeadlineExceeded, and Message: Job was active longer than specified deadline'}
- {name: requirements-never-met, signature: olm-requirements, mentions: [requirementStatus], log: "RequirementsNotMetone or more requirements couldn't be found"}
- name: install-timeout-after-requirements-were-met
  signature: olm-timeout
  silent: [RequirementsNotMet]
  log: |
    RequirementsNotMetone or more requirements couldn't be found
    AllRequirementsMetall requirements found, attempting install
    InstallSucceededwaiting for install components to report healthy
    InstallCheckFailedinstall timeout

# Argo CD and Flux
- name: argo-without-a-crd
  signature: missing-kind
  mentions: [Certificate, cert-manager]
  log: |
    Phase:              Failed
    Message:            one or more synchronization tasks are not valid
    apps  Deployment  shop  web  Synced  Healthy  deployment.apps/web created
    cert-manager.io  Certificate  shop  web  OutOfSync  Missing  The Kubernetes API could not find cert-manager.io/Certificate for requested resource shop/web. Make sure the "Certificate" CRD is installed on the destination cluster.
- name: argo-controller-reports-at-level-info
  signature: namespace-missing
  mentions: [shop]
  log: 'time="2026-02-03T08:15:20Z" level=info msg="Sync operation to 1a2b failed: one or more objects failed to apply, reason: namespaces \"shop\" not found" application=web'
- {name: argo-project, signature: argo-project, mentions: [team-a, ClusterRole], log: 'resource rbac.authorization.k8s.io:ClusterRole is not permitted in project team-a'}
- {name: argo-path, signature: source-path, mentions: [apps/web], log: 'ComparisonError Failed to load target state: rpc error: code = Unknown desc = apps/web: app path does not exist'}
- {name: flux-source, signature: source-unreadable, mentions: [authentication required], silent: [hunter2], log: "fleet False False failed to checkout and determine revision: unable to clone 'https://ci:hunter2@git.example.com/fleet': authentication required"}
- {name: flux-sops, signature: sops-encrypted, mentions: [Secret/shop/db], log: 'Secret/shop/db is SOPS encrypted, configuring decryption is required for this secret to be reconciled'}
- {name: flux-build, signature: build-failed, mentions: [web.yaml], log: "kustomize build failed: accumulating resources: open web.yaml: no such file or directory"}
- {name: flux-dependency-missing, signature: dependency-missing, mentions: [flux-system/infra], log: "dependency 'flux-system/infra' not found"}
- {name: flux-dependency-waits, signature: dependency-not-ready, mentions: [flux-system/infra], log: "apps False False dependency 'flux-system/infra' is not ready"}
- name: flux-table-with-one-failure
  signature: missing-kind
  mentions: [ClusterIssuer]
  log: |
    NAME     REVISION            SUSPENDED  READY  MESSAGE
    apps                         False      False  dependency 'flux-system/configs' is not ready
    configs                      False      False  ClusterIssuer/letsencrypt dry-run failed: no matches for kind "ClusterIssuer" in version "cert-manager.io/v1"
    system   main@sha1:1a2b3c4d  False      True   Applied revision: main@sha1:1a2b3c4d
- name: flux-helm-timeout
  signature: timeout
  mentions: [web]
  log: 'Helm install failed for release shop/web with chart web@1.0.0: context deadline exceeded'

# A success counts only for what it is about.
- name: applied-again-after-the-crd
  log: |
    error: resource mapping not found for name: "w" namespace: "" from "all.yaml": no matches for kind "Widget" in version "example.com/v1"
    customresourcedefinition.apiextensions.k8s.io/widgets.example.com unchanged
    widget.example.com/w created
- name: another-object-is-applied-later
  signature: missing-kind
  log: |
    error: resource mapping not found for name: "web" namespace: "" from "all.yaml": no matches for kind "Widget" in version "example.com/v1"
    deployment.apps/web created
    deployment "web" successfully rolled out
- name: namespace-created-and-applied-again
  log: |
    Error from server (NotFound): error when creating "web.yaml": namespaces "shop" not found
    namespace/shop created
    deployment.apps/web created
- name: namespace-created-and-another-file-applied
  signature: namespace-missing
  log: |
    $ kubectl apply -f web.yaml
    Error from server (NotFound): error when creating "web.yaml": namespaces "shop" not found
    $ kubectl create namespace shop
    namespace/shop created
    $ kubectl apply -f db.yaml
    statefulset.apps/db created
- name: webhook-is-up-at-the-retry
  log: |
    $ kubectl apply -f issuer.yaml
    Error from server (InternalError): error when creating "issuer.yaml": Internal error occurred: failed calling webhook "hook.example.com": connection refused
    $ kubectl apply -f issuer.yaml
    issuer.example.com/main created
- name: another-release-is-deployed-later
  signature: timeout
  log: |
    $ helm install web ./web --wait
    Error: INSTALLATION FAILED: context deadline exceeded
    $ helm install db ./db
    NAME: db
    STATUS: deployed
- name: rollback-is-no-success
  signature: timeout
  log: |
    Error: UPGRADE FAILED: timed out waiting for the condition
    Rollback was a success! Happy Helming!
- name: pod-scheduled-and-started-in-the-end
  log: |
    Warning FailedScheduling 5m default-scheduler 0/3 nodes are available: 3 Insufficient cpu.
    Normal Scheduled 3m default-scheduler Successfully assigned shop/web-0 to node-4
    Warning FailedMount 3m kubelet MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found
    Normal Started 2m kubelet Started container web
- name: old-failure-listed-after-the-start
  log: |
    2m Normal Started pod/web-0 Started container web
    9m Warning FailedMount pod/web-0 MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found
- name: another-pod-starts
  signature: secret-missing
  log: |
    9m Warning FailedMount pod/web-0 MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found
    2m Normal Started pod/db-0 Started container db
- name: ready-pod-with-old-events
  log: |
    Name: web-0
    Namespace: shop
    Reason: OOMKilled
    ContainersReady True
    Warning Unhealthy 30m kubelet Readiness probe failed: HTTP probe failed with statuscode: 503
- name: optional-api-at-level-info
  log: |
    {"level":"info","msg":"no metrics","error":"no matches for kind \"ServiceMonitor\" in version \"monitoring.coreos.com/v1\""}
    I0203 09:12:41.012544 1 main.go:80] no matches for kind "Route" in version "route.openshift.io/v1", skipping
- name: probing-commands-of-a-script
  log: |
    Error from server (NotFound): namespaces "shop" not found
    Error from server (NotFound): secrets "tls" not found
    E0203 09:12:41.012544 2214 memcache.go:287] couldn't get resource list for metrics.k8s.io/v1beta1: the server is currently unable to handle the request
    Warning: would violate PodSecurity "restricted:latest": runAsNonRoot != true
    deployment.apps/web created
