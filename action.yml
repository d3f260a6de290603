name: guard audit
description: Finds mistakes in Terraform and OpenTofu module calls and variables files, and annotates their lines.

inputs:
  directory:
    description: The root module, or with recursive the folder that contains the root modules.
    default: .
  recursive:
    description: Whether to audit every root module below the directory.
    default: "false"
  skip-uninstalled:
    description: Whether to skip modules that init has not installed, instead of failing.
    default: "false"
  var-files:
    description: Variables files, one on each line, relative to the directory.
    default: ""
  guard:
    description: The path of an installed guard. Without it, the action builds its own version, which takes a few minutes.
    default: ""

runs:
  using: composite
  steps:
    - if: inputs.guard == ''
      uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    # Inputs reach the script only through the environment, so none of them can be read as code.
    - shell: bash
      env:
        GUARD: ${{ inputs.guard }}
        DIRECTORY: ${{ inputs.directory }}
        RECURSIVE: ${{ inputs.recursive }}
        SKIP_UNINSTALLED: ${{ inputs.skip-uninstalled }}
        VAR_FILES: ${{ inputs.var-files }}
      run: |
        if [ -z "$GUARD" ]; then
          GUARD=$RUNNER_TEMP/guard
          CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -trimpath -o "$GUARD" .
        fi
        options=("-chdir=$DIRECTORY" "-recursive=$RECURSIVE" "-skip-uninstalled=$SKIP_UNINSTALLED")
        while read -r file; do
          [ -z "$file" ] || options+=("-var-file=$file")
        done <<<"${VAR_FILES//$'\r'/}"
        "$GUARD" audit -format=github "${options[@]}"
