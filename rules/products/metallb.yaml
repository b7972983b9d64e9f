name: MetalLB
recognize:
  images: [metallb/controller]

rules:
  - id: memberlist
    summary: The controller creates the Secret that the speakers mount.
    sources: ['https://github.com/metallb/metallb/blob/v0.16.1/controller/main.go']
    provides:
      objects:
        - kind: Secret
          name: "${flags[?'ml-secret-name'].orValue(env[?'METALLB_ML_SECRET_NAME'].orValue('memberlist'))}"
