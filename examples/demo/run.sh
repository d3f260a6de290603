#!/usr/bin/env bash
# Shows four mistakes that guard refuses, a good apply, and the review of a change. Guard must be installed.
# Usage: run.sh [terraform|tofu] [guard]
set -euo pipefail
cli=${1:-terraform} guard=${2:-guard}
cd "$(dirname "$0")"

announce() {
  printf '\n### %s\n$ %s %s\n' "$1" "$(basename "$2")" "${*:3}"
}

refused() {
  announce "$@"
  # The errors go to standard error. What the CLI had planned until then is beside the point.
  if "${@:2}" -no-color 2>&1 >/dev/null; then
    echo "That should have been refused." >&2
    exit 1
  fi
}

# The cluster's module is downloaded from a repository in a temporary folder.
host=$(mktemp -d)
trap 'rm -rf "$host"' EXIT
cp -R modules/cluster "$host/cluster.git"
commit_all() {
  git -C "$1" init --quiet --initial-branch=main
  git -C "$1" add .
  git -C "$1" -c user.name=demo -c user.email=demo@example.com commit --quiet --no-gpg-sign --message "Release"
}
commit_all "$host/cluster.git"
git -C "$host/cluster.git" tag --no-sign v1.0.0
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$host/.insteadOf" GIT_CONFIG_VALUE_0=https://git.example.com/demo/ "$cli" init >/dev/null

refused "A patch to someone else's module that is declared but not applied" "$cli" plan
announce "The command applies it" "$guard" patch
"$guard" patch 2>&1

refused "A misspelled attribute, which the module's type would drop in silence" "$guard" audit -var-file=typo.tfvars
refused "Two inputs that are valid alone and wrong together" "$cli" plan -var=nat_gateways=3
refused "A zone that does not exist, two modules deep and under depends_on" "$cli" plan '-var=zones=["use1-az1","use1-az7"]'

announce "Good inputs: the node groups wait for the NAT gateway, and the cluster's nodes for its CNI" "$cli" apply -auto-approve
"$cli" apply -auto-approve -no-color | sed -n '/Creation complete/p; /^Apply complete/,$p'

# The review needs a repository, so it works on a copy.
cp -R . "$host/repository"
cd "$host/repository"
printf '%s\n' '.terraform*' 'terraform.tfstate*' '*.bak' >.gitignore
rm -r typo.tfvars modules/cluster
commit_all .
sed -i.bak 's/"use1-az1", "use1-az2"/"use1-az2"/' main.tf
announce "A pull request drops the first zone, which moves the subnet of the second" "$guard" review main
"$guard" review main -no-color 2>&1
