name: guard audit
description: Finds mistakes in Terraform and OpenTofu module calls and variables files, and annotates their lines.

inputs:
  directory:
    description: The root module, or with recursive the folder that contains the root modules.
    default: .
  review:
    description: >-
      Whether to review a change, and write that to the job's summary. With true, the base is that of the pull request,
      or else the default branch. Any other value is the revision to compare with.
    default: "false"
  recursive:
    description: Whether to audit every root module below the directory.
    default: "false"
  skip-uninstalled:
    description: Whether to skip modules that init has not installed, instead of failing.
    default: "false"
  download:
    description: Whether to have terraform or tofu download the modules and providers that are not installed.
    default: "false"
  providers:
    description: Whether to run the providers, and have them validate each resource. They get no credentials.
    default: "false"
  var-files:
    description: Variables files, one on each line, relative to the directory.
    default: ""
  engines:
    description: The oldest releases that must run the configuration, one on each line, such as opentofu@1.9.
    default: ""
  ignore:
    description: Findings to silence, one on each line, as CODE or CODE:PATTERN.
    default: ""
  errors:
    description: Warnings to make errors, in the form of ignore. The code all stands for every one.
    default: ""
  baseline:
    description: A file that guard audit -write-baseline wrote, relative to the directory. Its findings are left out.
    default: ""
  plan:
    description: A saved plan or its JSON, relative to the directory, to audit instead of the configuration.
    default: ""
  guard:
    description: The path of an installed guard. Without it, the action builds its own version, which takes a few minutes.
    default: ""

runs:
  using: composite
  steps:
    # setup-go would change Go for the job's later steps. Any Go from 1.21 on can get the right one for a single build.
    - id: go
      if: inputs.guard == ''
      shell: bash
      run: |
        # Outside the workspace, no go.mod asks for another version. An older Go does not know the variable.
        cd "$RUNNER_TEMP"
        [ -n "$(go env GOTOOLCHAIN 2>/dev/null)" ] || echo missing=true >>"$GITHUB_OUTPUT"
    - if: steps.go.outputs.missing == 'true'
      uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    # Inputs reach the script only through the environment, so none of them can be read as code.
    - shell: bash
      env:
        GUARD: ${{ inputs.guard }}
        DIRECTORY: ${{ inputs.directory }}
        REVIEW: ${{ inputs.review }}
        RECURSIVE: ${{ inputs.recursive }}
        SKIP_UNINSTALLED: ${{ inputs.skip-uninstalled }}
        DOWNLOAD: ${{ inputs.download }}
        PROVIDERS: ${{ inputs.providers }}
        VAR_FILES: ${{ inputs.var-files }}
        ENGINES: ${{ inputs.engines }}
        IGNORE: ${{ inputs.ignore }}
        ERRORS: ${{ inputs.errors }}
        BASELINE: ${{ inputs.baseline }}
        PLAN: ${{ inputs.plan }}
      run: |
        if [ -z "$GUARD" ]; then
          GUARD=$RUNNER_TEMP/guard
          GOTOOLCHAIN=auto GOWORK=off CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -trimpath -o "$GUARD" .
        fi
        options=("-chdir=$DIRECTORY")
        # Gives an option once for each line of an input.
        add() {
          while read -r value; do
            [ -z "$value" ] || options+=("-$1=$value")
          done <<<"${2//$'\r'/}"
        }
        # With -plan, guard refuses these even if they are false.
        [ "$RECURSIVE" = false ] || options+=("-recursive=$RECURSIVE")
        [ "$SKIP_UNINSTALLED" = false ] || options+=("-skip-uninstalled=$SKIP_UNINSTALLED")
        [ "$DOWNLOAD" = false ] || options+=("-download=$DOWNLOAD")
        [ "$PROVIDERS" = false ] || options+=("-providers=$PROVIDERS")
        add var-file "$VAR_FILES"
        add engine "$ENGINES"
        add ignore "$IGNORE"
        add error "$ERRORS"
        add baseline "$BASELINE"
        add plan "$PLAN"
        case $REVIEW in
          false) exec "$GUARD" audit -format=github "${options[@]}" ;;
          true) options+=(-- ${GITHUB_BASE_REF:+"origin/$GITHUB_BASE_REF"}) ;;
          *) options+=(-- "$REVIEW") ;;
        esac
        # The second run has the same exit code.
        "$GUARD" review -format=markdown "${options[@]}" >>"$GITHUB_STEP_SUMMARY" || true
        "$GUARD" review -format=github "${options[@]}"
