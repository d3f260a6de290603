package patch

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAnotherRootsFileThatChangesThisPlanFails(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w *acctest.Workspace, _ *acctest.ModuleHosts) {
		acctest.Git(t, w.Dir, "init", "--quiet")
		w.Write("common/main.tf", "variable \"in\" { default = 1 }\n"+call("a", "./a", "in = var.in")+call("b", "./b")+
			"output \"b\" { value = module.b[*].out }\n")
		w.Write("common/a/main.tf", "variable \"in\" {}\nresource \"terraform_data\" \"route\" { input = var.in }\n")
		w.Write("common/b/main.tf", download("b")+"output \"out\" { value = 1 }\n")
		const audited = `data "guard_audit" "this" {}` + "\n"
		common := func(arguments ...string) string { return call("common", "../../common", arguments...) }
		w.Module("envs/dev", common()+download("b")+orderPatch("*nodes", "*route"))
		w.Module("envs/whole", common()+audited+`resource "terraform_data" "user" { triggers_replace = module.common }`)
		w.Module("envs/cycle", common("in = module.common.b"))
		w.Module("envs/fine", common()+audited)
		for _, root := range []string{"dev", "whole", "cycle", "fine"} {
			w.Run("-chdir=envs/"+root, "init").OK()
		}
		w.Run("-chdir=envs/cycle", "validate").OK()
		w.Guard("-chdir=envs/dev", "patch").OK().Shows("outside this root module's folder", "../../common/guard_patch_")
		w.Guard("-chdir=envs/dev", "patch").OK().Hides("outside")

		const blamed = "A patch of the root module ../dev breaks"
		w.Run("-chdir=envs/whole", "plan", "-no-color").Fails(blamed, "../../common/guard_patch_", "reads as a whole")
		w.Run("-chdir=envs/cycle", "validate", "-no-color").Fails("Cycle")
		for _, command := range [][]string{{"audit"}, {"patch", "-check"}} {
			in := func(root string) acctest.Result {
				return w.Guard(append([]string{"-chdir=envs/" + root}, command...)...)
			}
			in("whole").Fails(blamed, "../../common/guard_patch_", "reads as a whole")
			in("cycle").Fails(blamed, "/guard_patch_", "closes a cycle")
			in("fine").OK()
			in("dev").OK()
		}
	})
}

func TestTwoRootsPatchThroughOneModuleAtOnce(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	w.Write("common/main.tf", download("a")+download("b"))
	roots := []string{"dev", "prod"}
	for i, root := range roots {
		acctest.Files{
			"main.tf":                      call("common", "../common") + orderPatch("*."+"xy"[i:i+1], "*."+"yx"[i:i+1]),
			installed + "common.a/main.tf": `resource "t" "x" {}`, installed + "common.b/main.tf": `resource "t" "y" {}`,
		}.WriteTo(t, filepath.Join(w.Dir, root))
		listed := map[string]module.Installed{"common": {Source: "../common", Dir: "../common"}}
		for _, name := range []string{"a", "b"} {
			listed["common."+name] = module.Installed{
				Source: "git::https://git.example.com/acme/" + name + ".git", Dir: installed + "common." + name,
			}
		}
		acctest.Must(t, module.WriteManifest(filepath.Join(w.Dir, root), listed))
	}
	guard := w.GuardPath()
	var runs sync.WaitGroup
	for _, root := range roots {
		runs.Go(func() {
			for range 12 {
				for _, options := range []string{"patch", "patch -undo"} {
					output, err := w.Command(guard, strings.Fields("-chdir="+root+" "+options)...).CombinedOutput()
					if err != nil {
						t.Errorf("%s in %s: %v: %s", options, root, err, output)
					}
					if options == "patch" && len(problemsIn(t, filepath.Join(w.Dir, root))) > 0 {
						t.Errorf("%s is not patched as it asks", root)
					}
				}
			}
		})
	}
	runs.Wait()
	if entries, _ := os.ReadDir(filepath.Join(w.Dir, "common")); len(entries) != 1 {
		t.Errorf("the local module is left with %v", entries)
	}
}
