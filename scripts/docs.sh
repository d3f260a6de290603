#!/usr/bin/env bash
# Writes docs/ from the provider's schemas, templates/, examples/, the command's help and the diagnostic codes.
# Usage: scripts/docs.sh BINARY VERSION
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/tools.sh terraform-1.15.5
terraform=$PWD/.tools/terraform-1.15.5/bin/terraform
# shellcheck source=scripts/sandbox.sh
source scripts/sandbox.sh "$1" "$2"

# Given no schema, tfplugindocs would download a CLI. It looks the provider up by its short name.
cp examples/provider/versions.tf "$sandbox"
sandboxed "$terraform" -chdir="$sandbox" init >/dev/null
sandboxed "$terraform" -chdir="$sandbox" providers schema -json |
  sed 's|"registry.terraform.io/terraformproviderguard/guard"|"guard"|' >"$sandbox/schema.json"

tfplugindocs() {
  go -C tools tool tfplugindocs "$1" --provider-dir "$PWD" --provider-name guard --providers-schema "$sandbox/schema.json" >"$sandbox/log" 2>&1 ||
    { cat "$sandbox/log" && return 1; }
}
tfplugindocs generate

go run ./scripts/codes >>docs/guides/codes.md
go run ./scripts/kinds >>docs/guides/audit-plan.md
go run ./scripts/engines >>docs/guides/both-engines.md

# The help names the program as it was started.
ln -s "$PWD/$1" "$sandbox/guard"
go -C tools run ./command "$sandbox/guard" >>docs/guides/command.md

# Only a link within one folder works on GitHub and in both registries. OpenTofu's registry keeps the .md of any other link,
# and has its own name for data-sources. Terraform's resolves the links of the index from one level too high.
pages=https://github.com/terraformproviderguard/terraform-provider-guard/blob/main/docs
sed -E -i.relative "s#\]\(\.\./#]($pages/#g" docs/*/*.md
sed -E -i.relative "s#\]\(([a-z-]+/)#]($pages/\1#g" docs/index.md
rm docs/*/*.relative docs/*.relative

tfplugindocs validate
