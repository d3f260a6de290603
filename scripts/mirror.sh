#!/usr/bin/env bash
# Puts the provider into a filesystem mirror, under the registry host of each CLI.
# Usage: scripts/mirror.sh BINARY VERSION MIRROR
set -euo pipefail
binary=$1 version=$2 mirror=$3

for host in registry.terraform.io registry.opentofu.org; do
  dir=$mirror/$host/terraformproviderguard/guard/$version/$(go env GOOS)_$(go env GOARCH)
  mkdir -p "$dir"
  install -m 0755 "$binary" "$dir/terraform-provider-guard_v$version"
done
