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
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
