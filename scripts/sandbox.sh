# shellcheck shell=bash
# Sourced with BINARY and VERSION. It makes $sandbox, a temporary folder that goes on exit, and
# sandboxed, which runs a command with a home there and with guard from a filesystem mirror alone.

sandbox=$(mktemp -d)
trap 'rm -rf "$sandbox"' EXIT

scripts/mirror.sh "$1" "$2" "$sandbox/mirror"
cat >"$sandbox/cli.tfrc" <<END
provider_installation {
  filesystem_mirror {
    path = "$sandbox/mirror"
  }
}
END

sandboxed() {
  env -i PATH="$PATH" HOME="$sandbox" TF_CLI_CONFIG_FILE="$sandbox/cli.tfrc" TF_IN_AUTOMATION=1 CHECKPOINT_DISABLE=1 \
    AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=testing AWS_SECRET_ACCESS_KEY=testing AWS_ENDPOINT_URL=http://127.0.0.1:1 "$@"
}
