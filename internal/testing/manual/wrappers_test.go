package manual_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// wrapped returns a workspace with the recipes, and beside them modules/app, which calls, locks and patches the demo's cluster.
// The cluster's tag is then moved, so only a recipe that runs guard init gets the locked module.
func wrapped(t *testing.T, engine string) *acctest.Workspace {
	t.Helper()
	hosts := acctest.NewModuleHosts(t)
	w := hosts.Serve(newShell(t, engine))
	w.Copy("examples/guides/ci", ".")
	cluster := readFile(t, "examples/demo/modules/cluster/main.tf")
	hosts.Tag("demo/cluster", "v1.0.0", acctest.Files{"main.tf": cluster})
	w.Module("modules/app", readFile(t, "examples/demo/cluster.tf")+`data "guard_module_lock" "this" {}`)
	w.Env["TF_DATA_DIR"] = t.TempDir()
	w.Run("-chdir=modules/app", "get").OK()
	w.Guard("-chdir=modules/app", "lock").OK()
	delete(w.Env, "TF_DATA_DIR")
	hosts.Tag("demo/cluster", "v1.0.0", acctest.Files{"main.tf": cluster + "# moved\n"})
	return w
}

func TestTerragruntRecipe(t *testing.T) {
	t.Parallel()
	terragrunt := acctest.Tool(t, "terragrunt", "terragrunt")
	w := wrapped(t, acctest.ReferenceTofu)
	w.Dir = filepath.Join(w.Dir, "terragrunt")
	w.Env["TG_TF_PATH"], w.Env["TG_NO_AUTO_PROVIDER_CACHE_DIR"], w.Env["TG_NON_INTERACTIVE"] = w.Engine.Path, "true", "true"

	w.Exec(terragrunt, "apply", "-auto-approve", "-no-color").OK().InOrder("cni: Creation complete", `nodes["web"]: Creating`)
	w.Exec(terragrunt, "plan", "-no-color").OK().Shows("No changes")
	w.Write("terragrunt.hcl", strings.Replace(w.Read("terragrunt.hcl"), "max_size", "max_sise", 1))
	w.Exec(terragrunt, "plan", "-no-color").Fails(`"max_sise" in TF_VAR_node_pools is silently ignored`)
	w.Write("terragrunt.hcl", strings.Replace(w.Read("terragrunt.hcl"), "max_sise", "max_size", 1))
	w.Exec(terragrunt, "destroy", "-auto-approve", "-no-color").OK().Shows("2 destroyed")
}

func TestAnsibleRecipe(t *testing.T) {
	t.Parallel()
	ansible := acctest.Tool(t, "ansible", "ansible-playbook")
	w := wrapped(t, acctest.ReferenceTerraform)
	w.Env["LC_ALL"], w.Env["ANSIBLE_REMOTE_TMP"] = "C.UTF-8", filepath.Join(w.Home, "ansible")

	wrong := w.Exec(ansible, "ansible/play.yml", "--extra-vars", `{"node_pools": {"web": {"max_sise": 5}}}`).Shows("is silently ignored")
	if wrong.Code == 0 {
		t.Errorf("the play passed with a misspelled attribute:\n%s", wrong.Output)
	}
	w.Exec(ansible, "ansible/play.yml").OK()
	w.Run("-chdir=modules/app", "show", "-no-color").OK().Shows("max_size = 5")
}

func TestTerragruntWithAPatchThatComesBeforeInit(t *testing.T) {
	t.Parallel()
	terragrunt := acctest.Tool(t, "terragrunt", "terragrunt")
	hosts := acctest.NewModuleHosts(t)
	w := hosts.Serve(newShell(t, acctest.ReferenceTofu))
	hosts.Tag("old", "v1", acctest.Files{"main.tf": `terraform { required_version = "< 1" }`})
	w.Module("app", `module "old" { source = "git::https://git.example.com/old.git" }
data "guard_patch" "engine" {
  targets          = ["module.old"]
  required_version = ">= 1.6"
}`)
	w.Write("live/terragrunt.hcl", `terraform {
  source = "../app"
  before_hook "guard" {
    commands = ["init"]
    execute  = ["guard", "init", "-backend=false"]
  }
}`)
	w.Dir = filepath.Join(w.Dir, "live")
	w.Env["TG_TF_PATH"], w.Env["TG_NO_AUTO_PROVIDER_CACHE_DIR"], w.Env["TG_NON_INTERACTIVE"] = w.Engine.Path, "true", "true"
	w.Exec(terragrunt, "plan", "-no-color").OK().Shows("No changes")
}
