# The provider's names and files are those that the Terraform and OpenTofu registries require.
# The same program is also released as guard, in archives from which it can be put on PATH.
version: 2
project_name: terraform-provider-guard

builds:
  - &provider
    id: provider
    binary: "{{ .ProjectName }}_v{{ .Version }}"
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64, arm]
    goarm: ["6"]
    ignore:
      - { goos: darwin, goarch: arm }
      - { goos: windows, goarch: arm }
  - <<: *provider
    id: command
    binary: guard

archives:
  - id: provider
    ids: [provider]
    formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]
  - id: command
    ids: [command]
    formats: [tar.gz]
    format_overrides: [{ goos: windows, formats: [zip] }]
    name_template: "guard_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  algorithm: sha256
  # The registries read this list, so it has only their files. The command's archives are signed one by one.
  ids: [provider]
  extra_files: &manifest
    # Without it, both registries assume protocol 5.
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  # The signature must be binary and detached, and the key RSA.
  - &signature
    id: provider
    artifacts: checksum
    stdin: '{{ envOrDefault "GPG_PASSPHRASE" "" }}'
    args: [--batch, --pinentry-mode, loopback, --passphrase-fd, "0", --output, "${signature}", --detach-sign, "${artifact}"]
  - <<: *signature
    id: command
    artifacts: archive
    ids: [command]

release:
  github:
    owner: terraformproviderguard
    name: terraform-provider-guard
  extra_files: *manifest

changelog:
  use: git
