# Placement, where a kubelet, an installer or admission takes part. scripts/differential covers the hard rules.
- name: rollout-stalls-on-its-own-host-port
  outcome: fails
  mentions: ['8080', maxUnavailable]
  cluster: [&with-port {app: web, container: {ports: &port [{containerPort: 80, hostPort: 8080}]}}]
  settle: 2
  install: [{app: web, container: &changed {ports: *port, env: [{name: VERSION, value: '2'}]}}]

- name: recreate-frees-the-host-port
  outcome: works
  silent: ['8080']
  cluster: [{<<: *with-port, spec: &recreate {strategy: {type: Recreate}}}]
  settle: 2
  install: [{app: web, container: *changed, spec: *recreate}]

- name: daemon-set-upgrade-frees-the-host-port
  outcome: works
  silent: ['8080']
  cluster: [{<<: *with-port, kind: DaemonSet}]
  settle: 2
  install: [{app: web, kind: DaemonSet, container: *changed}]

- name: daemon-set-surge-meets-its-own-host-port
  outcome: fails
  mentions: ['8080']
  cluster: [{<<: *with-port, kind: DaemonSet}]
  settle: 3
  install: [{app: web, kind: DaemonSet, container: *changed, spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}]

- name: helm-upgrade-prunes-the-holder-of-a-host-port
  outcome: works
  silent: ['8080']
  release: {templates: [*with-port]}
  chart: {templates: [{<<: *with-port, app: frontend}]}

- name: pre-upgrade-hook-meets-the-running-release
  outcome: fails
  mentions: [migrate, '8080']
  release: {templates: [*with-port]}
  chart:
    templates: [*with-port, &hook {app: migrate, kind: Job, container: {ports: *port}, metadata: {annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}}]

- name: pre-install-hook-is-gone-before-the-rest
  outcome: works
  silent: ['8080']
  chart: {templates: [*with-port, *hook]}

- name: limit-range-of-the-install-makes-the-pod-too-big
  outcome: fails
  mentions: [memory]
  install:
    - {apiVersion: v1, kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type: Container, default: {memory: 9Ti}}]}}
    - {app: web}

- name: preemption-makes-room
  outcome: works
  warns: [preempted]
  nodes: [{name: pool-1, labels: {pool: a}}]
  cluster:
    - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
    - {app: tenant, pod: {nodeSelector: {pool: a}}, container: &big {resources: {requests: {memory: 40Gi}}}}
  install: [{app: web, pod: {nodeSelector: {pool: a}, priorityClassName: urgent}, container: *big}]

- name: daemon-set-tolerates-a-dead-node
  outcome: fails
  mentions: [dead-1]
  nodes: &dead [{name: dead-1, conditions: {Ready: Unknown}}]
  install: [{app: agent, kind: DaemonSet, pod: {tolerations: [{operator: Exists}]}}]

- name: daemon-set-passes-over-a-dead-node
  outcome: works
  silent: [dead-1]
  nodes: *dead
  install: [{app: agent, kind: DaemonSet}]

- name: gpu-taint-that-no-admission-plugin-tolerates
  outcome: fails
  mentions: [nvidia.com/gpu, gpu-1]
  nodes: [{name: gpu-1, allocatable: {nvidia.com/gpu: '1'}, taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}]
  install: [{app: trainer, container: {resources: {limits: {nvidia.com/gpu: 1}}}}]

- name: pinned-pod-ignores-a-cordon
  outcome: works
  silent: [cordoned]
  nodes: [{name: pool-1, unschedulable: true}]
  install: [{app: web, pod: {nodeName: pool-1}}]

- name: affinity-to-a-workload-of-the-same-install
  outcome: works
  silent: [affinity]
  install:
    - &follower
      app: cache
      pod: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}}
    - {app: web}

- name: affinity-to-a-workload-that-is-not-there
  outcome: fails
  mentions: [affinity, app=web]
  install: [*follower]

- name: spread-over-zones-that-no-node-has
  outcome: fails
  mentions: [topology.kubernetes.io/zone]
  install:
    - app: web
      pod: {topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]}
