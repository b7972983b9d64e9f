# Prints what ssp-operator v0.14.1 does outside OpenShift, and exits.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ssp-operator}
spec:
  selector: {matchLabels: {app: ssp-operator}}
  template:
    metadata: {labels: {app: ssp-operator}}
    spec:
      containers:
        - name: manager
          image: lab.invalid/busybox:1
          command: [sh, -c, 'echo "$LINE"; exit 1']
          readinessProbe: {exec: {command: ['false']}}
          env:
            - name: LINE
              value: '{"level":"error","msg":"unable to create controller","controller":"SSP","error":"no matches for kind \"Infrastructure\" in version \"config.openshift.io/v1\""}'
