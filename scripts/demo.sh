#!/usr/bin/env bash
# Runs a copy of examples/demo in a sandbox.
# Usage: scripts/demo.sh BINARY VERSION
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/sandbox.sh
source scripts/sandbox.sh "$1" "$2"

# The demo calls functions, which came with version 1.8.
cli=
for candidate in terraform tofu; do
  if version=$(sandboxed "$candidate" version 2>/dev/null) && [[ $version =~ v([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] >= 1008)); then
    cli=$candidate
    break
  fi
done
if [ -z "$cli" ]; then
  if ! [ -e .tools/opentofu-1.11.5/.installed ] && ! command -v micromamba >/dev/null; then
    echo "Install Terraform 1.8 or later, OpenTofu 1.9 or later, or micromamba." >&2
    exit 1
  fi
  scripts/tools.sh opentofu-1.11.5
  cli=$PWD/.tools/opentofu-1.11.5/bin/tofu
fi

mkdir "$sandbox/demo"
cp -R examples/demo/{*.tf,*.tfvars,run.sh,modules} "$sandbox/demo"
ln -s "$PWD/$1" "$sandbox/guard"
sandboxed bash "$sandbox/demo/run.sh" "$cli" "$sandbox/guard"
