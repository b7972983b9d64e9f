# Only the compute group of Config Connector is served.
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeDisk
metadata: {name: store}
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata: {name: training}
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata: {name: training-logs}
