name: kube-precheck
description: Tell whether the Kubernetes installs in a repository will succeed
branding: { icon: check-circle, color: blue }

inputs:
  paths:
    description: Files, folders or charts to check, one a line. Empty means the installs in .precheck.yaml, else the repository.
  kube-version:
    description: Check against a bare cluster of this version, such as "1.34".
  snapshot:
    description: Check against this snapshot of a cluster. With neither this nor kube-version, the kubeconfig's cluster is used.
  fail-on:
    description: What fails the step besides errors, of "warning" and "unchecked", with commas between.
  sarif:
    description: Also write a SARIF report to this file.
  args:
    description: More arguments for `kube-precheck check`, one a line.

runs:
  using: composite
  steps:
    - name: Install kube-precheck
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
        GH_TOKEN: ${{ github.token }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/install"'
    - name: Check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_KUBE_VERSION: ${{ inputs.kube-version }}
        INPUT_SNAPSHOT: ${{ inputs.snapshot }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/check"'
