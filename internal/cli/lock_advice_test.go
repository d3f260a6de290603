package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAdviceNamesTheProgramThatWasRun(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, `data "guard_module_lock" "this" {}`)
	lock(t, w, "-check").Fails("terraform-provider-guard lock")
	w.Guard("lock", "-check").Fails("guard lock").Hides("terraform-provider-guard")
	w.Guard("audit").Fails("guard lock").Hides("terraform-provider-guard", "GUARD_LOCK")
}

func TestLockingAnEditedCloneIsAWarning(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/network", "v1.2.0", acctest.Files{
		"main.tf": `resource "terraform_data" "vpc" {}`, "outputs.tf": "", "README.md": "", "run.sh": "", ".gitignore": "*.log\n",
	})
	w := hosts.Serve(acctest.New(t, call("network", repository+"?ref=v1.2.0")+`
data "guard_module_lock" "this" { ignore = ["builds"] }
data "guard_patch" "this" {
  targets         = ["module.network"]
  prevent_destroy = true
}`))
	w.ChooseEngine()
	w.Guard("init").OK()

	// None of these is in the hash: the patch, an ignored folder, a hidden file and a file's mode.
	const installed = ".terraform/modules/network/"
	w.Write(installed+"builds/app.zip", "")
	w.Write(installed+".cache/index", "")
	acctest.Must(t, os.Chmod(filepath.Join(w.Dir, installed, "run.sh"), 0o700))
	w.Guard("lock", "-ignore=builds").OK().Hides("Warning")

	w.Write(installed+"outputs.tf", "# CANARY\n")
	w.Write(installed+"debug.log", "")
	acctest.Must(t, os.Remove(filepath.Join(w.Dir, installed, "README.md")))
	warning := []string{"module.network was edited after it was installed", "README.md", "debug.log", "outputs.tf"}
	w.Plan().Fails().InOrder("module.network differs", "guard lock", "GUARD_LOCK=update",
		"guard init installs the locked modules", "guard diff says", "guard upgrade takes the newest")
	w.Guard("lock").OK().Shows("Updated the module lock").Shows(warning...).Hides("CANARY", "main.tf,", "app.zip", "run.sh")
	w.Env["GUARD_LOCK"] = "update"
	w.Plan().OK().Shows(warning...)

	// This is the remedy that the warning gives.
	acctest.Must(t, os.RemoveAll(filepath.Join(w.Dir, installed)))
	w.Init().OK()
	w.Guard("lock").OK().Shows("Updated the module lock").Hides("Warning")
	w.Guard("init").OK()
}

// A registry can serve an archive that has a .git folder of its author's making.
func TestLockRunsNoProgramThatAPackageNames(t *testing.T) {
	t.Parallel()
	hosts, _ := newHosts(t)
	w := hosts.Serve(acctest.New(t, call("network", "acme/network/aws", `version = "1.2.0"`)))
	w.Init().OK()
	installed, marker := filepath.Join(w.Dir, ".terraform", "modules", "network"), filepath.Join(w.Home, "ran")
	w.Write(".terraform/modules/network/extra.txt", "")
	w.Guard("lock").OK().Shows("was edited")

	acctest.Git(t, installed, "config", "core.fsmonitor", "touch '"+marker+"'")
	w.Guard("lock").OK()
	if _, err := os.Stat(marker); err == nil {
		t.Error("git ran the package's program")
	}
}
