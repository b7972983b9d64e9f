# A changed values file or patch means nothing alone, so the hooks check the whole repository.
- id: kube-precheck
  name: kube-precheck
  description: Tell whether the repository's installs will succeed. Builds kube-precheck from source.
  language: rust
  entry: kube-precheck check
  args: [--kube-version, "1.34", .]
  pass_filenames: false
  files: \.(ya?ml|json|tpl)$

- id: kube-precheck-system
  name: kube-precheck
  description: Tell whether the repository's installs will succeed. Uses the kube-precheck on PATH.
  language: system
  entry: kube-precheck check
  args: [--kube-version, "1.34", .]
  pass_filenames: false
  files: \.(ya?ml|json|tpl)$
