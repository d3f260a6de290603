#!/usr/bin/env bash
# Shows two plans that guard refuses, then a good apply. Guard must be installed.
# Usage: run.sh [terraform|tofu]
set -euo pipefail
cli=${1:-terraform}
cd "$(dirname "$0")"

announce() {
  printf '\n### %s\n$ %s %s\n' "$1" "$(basename "$cli")" "${*:2}"
}

refused() {
  announce "$@"
  # The errors go to standard error. What the CLI had planned until then is beside the point.
  if "$cli" "${@:2}" -no-color 2>&1 >/dev/null; then
    echo "That plan should have been refused." >&2
    exit 1
  fi
}

"$cli" init >/dev/null

refused "Two inputs that are valid alone and wrong together" plan -var=nat_gateways=3
refused "A zone that does not exist, two modules deep and under depends_on" plan '-var=zones=["use1-az1","use1-az7"]'

announce "Good inputs: the anchor makes the node groups wait for the NAT gateway" apply -auto-approve
"$cli" apply -auto-approve -no-color | sed -n '/Creation complete/p; /^Apply complete/,$p'
