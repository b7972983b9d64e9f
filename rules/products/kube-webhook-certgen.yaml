name: kube-webhook-certgen
recognize:
  images: [kube-webhook-certgen]

rules:
  - id: secret
    summary: Its `create` Job makes the Secret that a webhook's pod mounts, as in the ingress-nginx chart.
    sources: ['https://github.com/kubernetes/ingress-nginx/tree/controller-v1.15.1/charts/ingress-nginx']
    when: ["'create' in container.?args.orValue([])"]
    provides:
      objects:
        - {kind: Secret, name: "${flags[?'secret-name'].orValue('')}"}
