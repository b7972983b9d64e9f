name: kube-prometheus
recognize:
  images: [prometheus-operator/prometheus-operator]

apiGroups: [monitoring.coreos.com]

rules:
  - id: kubernetes-version
    summary: kube-prometheus v0.18, which ships Prometheus Operator v0.92, is tested on Kubernetes 1.33 to 1.36.
    sources: ['https://github.com/prometheus-operator/kube-prometheus/blob/v0.18.0/README.md']
    when:
      - product.release == '0.92' && object.metadata.?labels[?'app.kubernetes.io/part-of'].orValue('') == 'kube-prometheus'
      - cluster.minor < 33 || cluster.minor > 36
    severity: warning
    knownIssue: {}
    fix: Choose a release that is tested on this Kubernetes version.
