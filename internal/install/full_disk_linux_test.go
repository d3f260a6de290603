package install_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// The root module is copied to a small file system that only this script sees. It gets one more page of free space in
// each round, so the upgrade fails at each of its writes in turn.
const upgradeOnAFullDisk = `
set -e
guard=$1 engine=$2 disk=$3 original=$PWD
mount -t tmpfs -o size=2m tmpfs "$disk"
cd "$disk"
for pages in $(seq 0 200); do
  rm -rf root filler
  cp -a "$original" root
  head -c $((($(stat -f -c %a .) - pages) * $(stat -f -c %S .))) /dev/zero >filler
  "$guard" -chdir=root upgrade -cli "$engine" 2>&1 && exit
  diff -r --no-dereference "$original" root
done
exit 1`

func TestAnUpgradeOnAFullDiskChangesNothing(t *testing.T) {
	s := onOneEngine(t)
	if s.Exec("sh", "-c", "unshare -rm mount -t tmpfs tmpfs .").Code != 0 {
		acctest.Unavailable(t, "this system lets no user mount a file system")
	}
	s.hosts.Release("acme/net/aws", "1.0.0", s.hosts.Archive("old.zip", nodes("nodes")))
	s.Env["TF_VAR_text"] = "patched"
	s.Config(patchNodes + call("net", "acme/net/aws"))
	s.Guard("upgrade").OK()
	s.Guard("vendor").OK()
	s.hosts.Release("acme/net/aws", "1.1.0", s.hosts.Archive("new.zip", files{"main.tf": "# New\n" + nodes("nodes")["main.tf"]}))

	result := s.Exec("unshare", "-rm", "sh", "-c", upgradeOnAFullDisk, "sh", s.GuardPath(), s.Engine.Path, t.TempDir())
	result.OK().Shows("The disk is full", "The upgrade was undone", "1.0.0 -> 1.1.0")
	for _, message := range strings.Split(result.Stdout, "\nError: ")[1:] {
		if !strings.Contains(strings.Join(strings.Fields(message), " "), "no space left") {
			t.Errorf("an error does not name the disk: %s", message)
		}
	}
}
