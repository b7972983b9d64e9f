name: KServe
recognize:
  images: [kserve-controller]
  kinds: [InferenceService.serving.kserve.io]

lookups:
  config: {get: ConfigMap, name: inferenceservice-config}

variables:
  deploy: "config == null ? '' : config.?data.?deploy.orValue('')"

rules:
  - id: default-mode
    summary: In its default mode KServe installs, but rejects every InferenceService unless Knative Serving is there.
    sources: ['https://github.com/kserve/kserve/blob/v0.20.0/pkg/controller/v1beta1/inferenceservice/controller.go']
    when: ['deploy.matches(''"defaultDeploymentMode":\\s*"(Knative|Serverless)"'')']
    severity: warning
    needs:
      - api: Service.serving.knative.dev
    fix: Install Knative Serving, or set `defaultDeploymentMode` to Standard (RawDeployment in older releases).

  - id: knative-mode
    summary: KServe rejects an InferenceService in Knative mode unless Knative Serving is there.
    sources: ['https://github.com/kserve/kserve/blob/v0.20.0/pkg/controller/v1beta1/inferenceservice/controller.go']
    for: [InferenceService.serving.kserve.io]
    when:
      - object.metadata.?annotations[?'serving.kserve.io/deploymentMode'].orValue('') in ['Knative', 'Serverless']
    needs:
      - api: Service.serving.knative.dev
    fix: >-
      Install Knative Serving, or set the annotation serving.kserve.io/deploymentMode to Standard (RawDeployment in
      older releases).
    confirm: kubectl get crd services.serving.knative.dev
    logs: ['\bServerlessModeRejected\b']
