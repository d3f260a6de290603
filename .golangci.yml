version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - misspell
    - nilerr
    - nolintlint
    - predeclared
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      rules:
        plugin-sdk-stays-at-the-edge:
          files:
            - "**/internal/**"
            - "!**/internal/provider/**"
          deny:
            - pkg: github.com/hashicorp/terraform-plugin
              desc: domain packages take plain Go or cty
        domains-import-neither-door:
          files:
            - "**/internal/**"
            - "!**/internal/provider/**"
            - "!**/internal/cli/**"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/provider
              desc: the provider calls domain packages, never the reverse
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/cli
              desc: the command calls domain packages, never the reverse
            - pkg: github.com/urfave/cli
              desc: domain packages take plain Go or cty
        the-provider-does-not-import-the-command:
          files:
            - "**/internal/provider/**"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/cli
              desc: put what both need in a domain package
        the-command-does-not-import-the-provider:
          files:
            - "**/internal/cli/**"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/provider
              desc: put what both need in a domain package
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
