# The Helm plugin. Helm 3 rejects the keys that Helm 4 added, and Helm 4 still reads this form.
name: precheck
version: 0.1.0
usage: tell whether an install or upgrade will succeed
description: |-
  Put "precheck" before "install" or "upgrade" in a Helm command to learn
  whether it would succeed. Nothing is installed. Needs kube-precheck on PATH.
platformCommand:
  - command: kube-precheck
    args: [helm]
