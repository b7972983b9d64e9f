# A template: `packaging/index` fills in the @PLACEHOLDERS@ for each release.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: precheck
spec:
  version: "@TAG@"
  homepage: "@REPOSITORY@"
  shortDescription: Tell whether an install will succeed
  description: |
    Reads manifests, a Helm chart or a kustomization, and tells whether the
    install will succeed on the cluster: whether every kind is served, every
    object admitted, and every pod scheduled and started. It changes nothing
    unless it is asked to probe host paths.
  platforms:
    - selector:
        matchLabels: { os: linux, arch: amd64 }
      uri: "@REPOSITORY@/releases/download/@TAG@/kube-precheck-linux-amd64.tar.gz"
      sha256: "@SHA256 kube-precheck-linux-amd64.tar.gz@"
      bin: kube-precheck
    - selector:
        matchLabels: { os: linux, arch: arm64 }
      uri: "@REPOSITORY@/releases/download/@TAG@/kube-precheck-linux-arm64.tar.gz"
      sha256: "@SHA256 kube-precheck-linux-arm64.tar.gz@"
      bin: kube-precheck
    - selector:
        matchLabels: { os: darwin, arch: amd64 }
      uri: "@REPOSITORY@/releases/download/@TAG@/kube-precheck-darwin-amd64.tar.gz"
      sha256: "@SHA256 kube-precheck-darwin-amd64.tar.gz@"
      bin: kube-precheck
    - selector:
        matchLabels: { os: darwin, arch: arm64 }
      uri: "@REPOSITORY@/releases/download/@TAG@/kube-precheck-darwin-arm64.tar.gz"
      sha256: "@SHA256 kube-precheck-darwin-arm64.tar.gz@"
      bin: kube-precheck
    - selector:
        matchLabels: { os: windows, arch: amd64 }
      uri: "@REPOSITORY@/releases/download/@TAG@/kube-precheck-windows-amd64.tar.gz"
      sha256: "@SHA256 kube-precheck-windows-amd64.tar.gz@"
      bin: kube-precheck.exe
