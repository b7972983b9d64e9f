# Whether each claim binds.
- name: class-without-its-migrated-driver
  outcome: fails
  mentions: [gp2, ebs.csi.aws.com]
  patience: 4
  cluster: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: gp2, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}, provisioner: kubernetes.io/aws-ebs}]
  install:
    - &database
      app: database
      kind: StatefulSet
      container: {volumeMounts: [{name: data, mountPath: /data}]}
      spec: {volumeClaimTemplates: [&data {metadata: {name: data}, spec: &one-gi {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}

- name: fewer-volumes-than-replicas
  outcome: fails
  mentions: [data-database-1]
  patience: 6
  cluster: [{apiVersion: v1, kind: PersistentVolume, metadata: {name: $NS}, spec: &volume {capacity: {storage: 2Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /tmp}}}]
  install: [{<<: *database, spec: {replicas: 2, volumeClaimTemplates: [*data]}}]

- name: volume-on-a-node-that-the-pod-avoids
  outcome: fails
  mentions: [far-disk]
  patience: 4
  nodes: [{name: far-1}]
  cluster:
    - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
    - apiVersion: v1
      kind: PersistentVolume
      metadata: {name: far-disk}
      spec: {<<: *volume, storageClassName: local, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [far-1]}]}]}}}
  install:
    - &claim {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: files}, spec: {<<: *one-gi, storageClassName: local}}
    - {app: web, pod: {nodeSelector: {kubernetes.io/hostname: real-1}, volumes: &files [{name: v, persistentVolumeClaim: {claimName: files}}]}}

- name: class-is-only-a-name-on-both-sides
  outcome: works
  patience: 30
  install:
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: $NS}, spec: {<<: *volume, storageClassName: local}}
    - *claim
    - {app: web, pod: {volumes: *files}}
