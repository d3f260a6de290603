name: Set up Go and micromamba
description: Installs what scripts/tools.sh and the make targets need.

runs:
  using: composite
  steps:
    - uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
      with:
        go-version-file: go.mod
        cache-dependency-path: "**/go.sum"
    - shell: bash
      run: |
        "$CONDA/bin/conda" create --quiet --yes --prefix "$RUNNER_TEMP/micromamba" --override-channels --channel conda-forge micromamba=2.9.0
        echo "$RUNNER_TEMP/micromamba/bin" >>"$GITHUB_PATH"
    # The test of a full disk mounts a small file system in a user namespace, which Ubuntu restricts.
    - shell: bash
      if: runner.os == 'Linux'
      run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
