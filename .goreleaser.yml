# The names and files here are those that the Terraform and OpenTofu registries demand.
version: 2
project_name: terraform-provider-guard

builds:
  - binary: "{{ .ProjectName }}_v{{ .Version }}"
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  algorithm: sha256
  extra_files: &manifest
    # Without it, both registries assume protocol 5.
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  # The signature must be binary and detached, and the key RSA.
  - artifacts: checksum
    stdin: '{{ envOrDefault "GPG_PASSPHRASE" "" }}'
    args: [--batch, --pinentry-mode, loopback, --passphrase-fd, "0", --output, "${signature}", --detach-sign, "${artifact}"]

release:
  github:
    owner: terraformproviderguard
    name: terraform-provider-guard
  extra_files: *manifest

changelog:
  use: git
