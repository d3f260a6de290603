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
            - "!**/internal/{provider,plugin}/**"
          deny:
            - pkg: github.com/hashicorp/terraform-plugin
              desc: domain packages take plain Go or cty
        the-command-line-stays-at-the-edge:
          files:
            - "**/internal/**"
            - "!**/internal/cli/**"
          deny:
            - pkg: github.com/urfave/cli
              desc: domain packages take plain Go or cty
        # Each package imports only from the layers below its own. A rule names one layer, and those that may import it.
        only-from-above-provider:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli}/**"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/provider
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/cli
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-review:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,testing}/**"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/review
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-install:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/install
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-audit:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/audit
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-change:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/change
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-snapshot:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-deployment:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/deployment
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-lock:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/lock
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-patch:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/patch
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-graph:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,graph,explain,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/graph
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/explain
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-eval:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,graph,explain,eval,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/eval
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-module:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,graph,explain,eval,module,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/module
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-function:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,graph,explain,eval,module,function,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/function
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-plugin:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,graph,explain,eval,module,function,plugin,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/plugin
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-facts:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,graph,explain,eval,module,function,plugin,facts,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/facts
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-value:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,graph,explain,eval,module,function,plugin,facts,value,probe,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/value
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/probe
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-network:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,graph,explain,eval,module,function,plugin,facts,value,probe,network,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/network
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        only-from-above-addrs:
          files:
            - "**/internal/**"
            - "!**/internal/{provider,cli,review,install,audit,change,snapshot,deployment,lock,patch,graph,explain,eval,module,function,plugin,facts,value,probe,network,addrs,diag,testing}/**"
            - "!$test"
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/addrs
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal/diag
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
        the-system-imports-nothing-above-it:
          list-mode: lax
          files:
            - "**/internal/system/**"
            - "!$test"
          allow:
            - github.com/terraformproviderguard/terraform-provider-guard/internal/system
          deny:
            - pkg: github.com/terraformproviderguard/terraform-provider-guard/internal
              desc: it is in a higher layer; see the map in CONTRIBUTING.md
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
