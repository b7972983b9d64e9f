# Custom resources whose controllers make pods from templates that the resource holds.
#
#   kinds      Kind.group, each with the field that the paths below start from
#   each       a list or map with one item for each set of pods (default: that field itself)
#   name       what the set is called; `nameField` reads it from the item, and a map's key is its name
#   template   the pod template, from the item
#   replicas   CEL over `item` and `spec`: how many pods run at once

# argoproj/argo-rollouts, pkg/apis/rollouts/v1alpha1/types.go
- kinds: {Rollout.argoproj.io: spec}
  pods:
    - {template: template, replicas: 'item.?replicas.orValue(1)'}

# ray-project/kuberay, ray-operator/apis/ray/v1
- kinds: {RayCluster.ray.io: spec, RayJob.ray.io: spec.rayClusterSpec, RayService.ray.io: spec.rayClusterConfig}
  pods:
    - {name: head, template: headGroupSpec.template, replicas: '1'}
    - each: workerGroupSpecs
      nameField: groupName
      template: template
      replicas: >-
        item.?suspend.orValue(false) ? 0 : item.?numOfHosts.orValue(1) *
        math.least(math.greatest(item.?replicas.orValue(0), item.?minReplicas.orValue(0)), item.?maxReplicas.orValue(2147483647))

# kubeflow/trainer, pkg/apis/kubeflow.org/v1
- kinds:
    JAXJob.kubeflow.org: spec.jaxReplicaSpecs
    MPIJob.kubeflow.org: spec.mpiReplicaSpecs
    MXJob.kubeflow.org: spec.mxReplicaSpecs
    PaddleJob.kubeflow.org: spec.paddleReplicaSpecs
    PyTorchJob.kubeflow.org: spec.pytorchReplicaSpecs
    TFJob.kubeflow.org: spec.tfReplicaSpecs
    XGBoostJob.kubeflow.org: spec.xgbReplicaSpecs
  pods:
    - {each: '', template: template, replicas: 'item.?replicas.orValue(1)'}

# kubernetes-sigs/jobset, api/jobset/v1alpha2/jobset_types.go
- kinds: {JobSet.jobset.x-k8s.io: spec}
  pods:
    - each: replicatedJobs
      nameField: name
      template: template.spec.template
      replicas: item.?replicas.orValue(1) * item.template.spec.?parallelism.orValue(1)

# kubernetes-sigs/lws, api/leaderworkerset/v1/leaderworkerset_types.go. The size counts the leader,
# which takes the workers' template when it has none.
- kinds: {LeaderWorkerSet.leaderworkerset.x-k8s.io: spec.leaderWorkerTemplate}
  pods:
    - {name: leader, template: leaderTemplate, replicas: 'spec.?replicas.orValue(1)'}
    - name: worker
      template: workerTemplate
      replicas: 'spec.?replicas.orValue(1) * (item.?size.orValue(1) - (has(item.leaderTemplate) ? 1 : 0))'
