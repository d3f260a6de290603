set -eu
guard review "$1" -format json >review.json
jq -r '.deployments[] | select(.affected)
  | [.root, .workspace // "default", "-var-file=\(.var_files[]?)"] | @sh' review.json >affected.txt

while read -r deployment <&3; do
  eval "set -- $deployment" # jq has quoted each word.
  root=$1 workspace=$2 && shift 2
  terraform -chdir="$root" init -input=false
  TF_WORKSPACE=$workspace terraform -chdir="$root" plan -input=false "$@"
done 3<affected.txt
