#!/usr/bin/env bash
# Installs pinned tools from conda-forge, each into .tools/NAME. One that is already there costs nothing.
# Usage: scripts/tools.sh NAME...
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools

packages_of() {
  case $1 in
    terraform-[0-9]* | opentofu-[0-9]*) echo "${1%-*}=${1##*-}" ;;
    provider-aws) echo terraform-provider-aws=6.46.0 ;;
    provider-azurerm) echo terraform-provider-azurerm=4.74.0 ;;
    provider-google) echo terraform-provider-google=7.33.0 ;;
    provider-local) echo terraform-provider-local=2.9.0 ;;
    provider-random) echo terraform-provider-random=3.9.0 ;;
    provider-tls) echo terraform-provider-tls=4.3.0 ;;
    provider-null) echo terraform-provider-null=3.3.0 ;;
    provider-time) echo terraform-provider-time=0.14.0 ;;
    moto) echo moto=5.1.22 flask=3.1.3 flask-cors=6.0.2 python=3.12 ;;
    ansible) echo ansible=13.4.0 python=3.12 ;;
    golangci-lint) echo golangci-lint=2.12.2 ;;
    goreleaser) echo goreleaser=2.11.2 ;;
    terragrunt) echo terragrunt=1.0.6 ;;
    pre-commit) echo pre-commit=4.7.0 python=3.12 ;;
    actionlint) echo actionlint=1.7.12 shellcheck=0.11.0 ;;
    jq) echo jq=1.8.2 ;;
    zip) echo zip=3.0 ;;
    *) echo "tools.sh: no tool is named $1" >&2 && return 2 ;;
  esac
}

missing=()
for name in "$@"; do
  [ -e "$tools/$name/.installed" ] || missing+=("$name")
done
[ ${#missing[@]} -gt 0 ] || exit 0

if ! command -v micromamba >/dev/null; then
  echo "Install micromamba, which will then set up ${missing[*]} in .tools/, or put your own on PATH." >&2
  exit 1
fi

for name in "${missing[@]}"; do
  [ -e "$tools/$name/.installed" ] && continue
  packages=$(packages_of "$name")

  # These packages would each bring a compiler or a CLI that goes unused.
  dependencies=
  case $name in provider-* | golangci-lint | goreleaser | terragrunt) dependencies=--no-deps ;; esac

  echo "Installing $packages into .tools/$name" >&2
  rm -rf "${tools:?}/$name"
  mkdir -p "$tools/mamba"
  # micromamba keeps caches and a list of environments in the home folder, so it gets one of its own.
  # shellcheck disable=SC2086 # The lists are meant to split.
  HOME=$tools/mamba XDG_CACHE_HOME=$tools/mamba/cache MAMBA_ROOT_PREFIX=$tools/mamba \
    micromamba create --quiet --yes --no-pyc --prefix "$tools/$name" --override-channels --channel conda-forge $dependencies $packages >&2
  touch "$tools/$name/.installed"
done
