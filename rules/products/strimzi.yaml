name: Strimzi
recognize:
  kinds: [Kafka.kafka.strimzi.io]

rules:
  - id: certificates
    summary: For each Kafka the operator creates the Secrets with the certificates of its two authorities.
    sources: ['https://github.com/strimzi/strimzi-kafka-operator/tree/1.2.0/api']
    for: [Kafka.kafka.strimzi.io]
    provides:
      objects:
        - {kind: Secret, name: '${object.metadata.name}-cluster-ca-cert'}
        - {kind: Secret, name: '${object.metadata.name}-clients-ca-cert'}
