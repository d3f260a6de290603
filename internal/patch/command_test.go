package patch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const (
	network = `
resource "terraform_data" "route" {}
output "name" { value = "network" }
`
	nodes = `
variable "size" { default = 1 }
resource "terraform_data" "nodes" { input = var.size }
`
	nodesAfterRoute = `
data "guard_patch" "order" {
  targets = ["module.b.*nodes"]
  after   = ["module.a.*route"]
}
data "guard_order" "proof" {
  first = ["module.a.*route"]
  then  = ["module.b.*nodes"]
}
`
)

// onBothEngines gives a test the repositories a, which has a route, and b, which has nodes.
func onBothEngines(t *testing.T, test func(t *testing.T, w *acctest.Workspace, hosts *acctest.ModuleHosts)) {
	t.Helper()
	t.Parallel()
	for _, name := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hosts := acctest.NewModuleHosts(t)
			hosts.Tag("acme/a", "v1", acctest.Files{"main.tf": network})
			hosts.Tag("acme/b", "v1", acctest.Files{"main.tf": nodes})
			test(t, hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, name), "")), hosts)
		})
	}
}

func TestCheckDiffAndUndo(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w *acctest.Workspace, _ *acctest.ModuleHosts) {
		w.Config(download("a") + download("b") + nodesAfterRoute)
		w.Guard("patch").Fails("module.a is not installed")
		w.Init().OK()
		before := snapshot(t, w.Dir)
		diff := w.Guard("patch", "-diff").OK().Shows("--- a/.terraform/modules/b/main.tf",
			"+  depends_on = [var.guard_after_").Stdout
		w.Guard("patch", "-check").Fails("missing or out of date", `in data "guard_patch" "order"`)
		w.Guard("patch", "-check", "-format=json").Fails(`"patch-outdated"`, `"main.tf"`)
		if code := w.Guard("patch", "-undo", "-check").Code; code != 2 {
			t.Errorf("-undo -check exits with %d", code)
		}
		wantFiles(t, w.Dir, before, "after -diff and -check")

		w.Guard("patch").OK().Shows("Applied 1 guard_patch block to 4 files")
		w.Guard("patch", "-check").OK()
		w.Guard("patch").OK().Shows("The patches are current").Hides("apply once")
		if again := w.Guard("patch", "-diff").OK().Stdout; again != diff {
			t.Errorf("the diff changed from\n%s\nto\n%s", diff, again)
		}
		generated, _ := filepath.Glob(filepath.Join(w.Dir, "guard_patch_*.tf"))
		w.Run("fmt", "-check", "-diff", filepath.Base(generated[0]), installed+"a", installed+"b").OK()
		w.Guard("patch", "-undo").OK().Shows("Restored")
		wantFiles(t, w.Dir, before, "after -undo")

		// The diff is one that git can apply, and a saved plan applies as patched.
		acctest.Files{"patch.diff": diff}.WriteTo(t, w.Home)
		w.Exec("git", "apply", "--check", filepath.Join(w.Home, "patch.diff")).OK()
		w.Guard("patch").OK()
		w.SavedPlan()
		w.Apply("tfplan").OK().InOrder("route: Creation complete", "nodes: Creating")

		acctest.Must(t, os.Remove(generated[0]))
		w.Plan().Fails("guard patch")
	})
}

func TestTheLockStaysTrue(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w *acctest.Workspace, hosts *acctest.ModuleHosts) {
		locked := download("a") + download("b") + `
data "guard_module_lock" "this" {}
data "guard_module" "b" { call = "b" }
output "b" { value = [data.guard_module.b.hash, data.guard_module.b.input_types] }
`
		w.Config(locked)
		w.Init().OK()
		w.Guard("lock").OK()
		w.Apply().OK()
		lock := w.Read("modules.lock.json")

		w.Config(locked + nodesAfterRoute)
		w.Guard("patch").OK()
		w.Plan().NoChanges()
		w.Guard("lock").OK().Shows("up to date")

		patched := w.Read(installed + "b/main.tf")
		w.Write(installed+"b/main.tf", patched+"# one more line\n")
		w.Plan().Fails("module.b differs from the module lock", "has changed since guard patched it")
		w.Write(installed+"b/main.tf", patched)

		w.Config(locked)
		w.Plan().Fails("The patch of data.guard_patch.order is still applied", "guard patch")
		w.Guard("lock", "-check").Fails("still applied")
		w.Guard("patch").OK().Shows("Restored the modules", "apply once")
		w.Guard("lock", "-check").OK()
		if w.Read("modules.lock.json") != lock {
			t.Error("the lock changed")
		}

		w.Config(locked + nodesAfterRoute)
		w.Guard("patch").OK()
		hosts.Tag("acme/b", "v2", acctest.Files{"main.tf": strings.Replace(nodes, `"nodes"`, `"workers"`, 1)})
		w.Write("main.tf", strings.Replace(w.Read("main.tf"), "module.b.*nodes", "module.b.terraform_data.nodes", 1))
		w.Init("-upgrade").OK()
		w.Guard("patch").Fails(`Did you mean "module.b.terraform_data.workers"?`)
	})
}

func TestTheUsersModuleBlockStaysChecked(t *testing.T) {
	onBothEngines(t, func(_ *testing.T, w *acctest.Workspace, _ *acctest.ModuleHosts) {
		w.Config(download("a") + download("b") + nodesAfterRoute)
		w.Init().OK()
		w.Guard("patch").OK()
		w.Config(download("a") + download("b", "sise = 2") + nodesAfterRoute)
		w.Plan().Fails(`Unsupported argument "sise"`)

		w.Config(download("a") + download("b") + nodesAfterRoute +
			`resource "terraform_data" "user" { triggers_replace = module.a }`)
		w.Plan().Fails("module.a is read as a whole", "main.tf line 21")

		// A renamed call leaves an override that stops the engine's init.
		w.Config(strings.NewReplacer(`module "b"`, `module "c"`, "module.b", "module.c").Replace(download("a") +
			download("b") + nodesAfterRoute))
		w.Init().Fails("guard patch")
		// OpenTofu has installed the module before it failed, so only with Terraform does guard refuse.
		w.Guard("patch").Shows("Removed generated files")
		w.Init().OK()
		w.Guard("patch").OK()
		w.Plan().Changes()
	})
}

func TestModulesInEveryForm(t *testing.T) {
	onBothEngines(t, func(_ *testing.T, w *acctest.Workspace, hosts *acctest.ModuleHosts) {
		hosts.Tag("acme/forms", "v1", acctest.Files{
			"main.tf.json": `{
  "module": {"crlf": {"source": "./crlf", "count": 1}, "overridden": {"source": "./overridden"}},
  "resource": {"terraform_data": {"first": {}, "whole": {"triggers_replace": "${module.overridden}"}}}
}`,
			"crlf/main.tf": "\uFEFFresource \"terraform_data\" \"then\" {\r\n  input = <<END\r\nold\r\n" +
				"END\r\n}\r\n",
			"overridden/main.tf": "resource \"terraform_data\" \"first\" {\n  input = 1\n}\n" +
				"output \"input\" { value = terraform_data.first.input }\n",
			"overridden/override.tf": "resource \"terraform_data\" \"first\" {\n  input = 2\n  lifecycle { " +
				"prevent_destroy = true }\n}\n",
		})
		config := download("forms")
		w.Config(config)
		w.Apply().OK()

		config += patchBlock("order", `targets = ["*.then"]`, `after = ["*.first"]`) +
			"data \"guard_order\" \"proof\" {\nfirst = [\"*.first\"]\nthen = [\"*.then\"]\n}\n"
		w.Config(config)
		w.Guard("patch").OK()
		w.Plan().NoChanges()

		w.Config(config + patchBlock("edit", `targets = ["module.forms.module.overridden"]`, "set = { input = 3 }",
			"prevent_destroy = false"))
		w.Guard("patch").OK()
		w.Apply().OK().Shows("2 -> 3")
		w.Destroy().OK()
	})
}

func TestAWholeReadOfAModuleThatCanBeNull(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/optional", "v1", acctest.Files{
		"main.tf": "variable \"on\" {}\n" + call("inner", "./inner", "lifecycle { enabled = var.on }") + `
resource "terraform_data" "nodes" { triggers_replace = module.inner }
locals { whole = module.inner }
output "name" { value = try(local.whole.name, "none") }
`,
		"inner/main.tf": network + "output \"secret\" {\n  value = 1\n  sensitive = true\n}\n",
	})
	config := download("optional", "count = 2", "on = count.index == 0") +
		"output \"names\" { value = module.optional[*].name }\n"
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), config))
	w.Apply().OK().Shows(`"network"`, `"none"`)

	w.Config(config + orderPatch("*.nodes", "*.route"))
	w.Guard("patch").OK()
	w.Plan().NoChanges()
}

func TestGeneratedFilesAreHarmlessToAnotherRoot(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w *acctest.Workspace, _ *acctest.ModuleHosts) {
		w.Write("common/main.tf", download("a")+call("inner", "./inner"))
		w.Write("common/inner/main.tf", download("b"))
		root := call("common", "../common")
		proof := "data \"guard_order\" \"proof\" {\nfirst = [\"*route\"]\nthen = [\"*nodes\"]\n}\n"
		for name, config := range map[string]string{
			"forward": orderPatch("*nodes", "*route") + proof, "backward": orderPatch("*route", "*nodes"), "plain": proof,
		} {
			w.Module(name, root+config)
			w.Run("-chdir="+name, "init").OK()
		}
		w.Guard("-chdir=forward", "patch").OK()
		w.Guard("patch", "-chdir=backward").OK()
		w.Run("-chdir=forward", "apply", "-auto-approve", "-no-color").OK().InOrder("route: Creation complete",
			"nodes: Creating")
		w.Run("-chdir=backward", "apply", "-auto-approve", "-no-color").OK().InOrder("nodes: Creation complete",
			"route: Creating")
		w.Run("-chdir=plain", "plan", "-no-color").Fails("nodes does not wait for")

		// A second data directory of one root is another root too.
		w.Env["TF_DATA_DIR"] = t.TempDir()
		w.Run("-chdir=forward", "init").OK()
		w.Guard("-chdir=forward", "patch").OK()
		w.Guard("-chdir=forward", "patch", "-undo").OK()
		delete(w.Env, "TF_DATA_DIR")
		w.Guard("-chdir=forward", "patch", "-check").OK()
	})
}

func TestCopiesForTestRunsArePatched(t *testing.T) {
	onBothEngines(t, func(_ *testing.T, w *acctest.Workspace, _ *acctest.ModuleHosts) {
		w.Config(call("app", "./app"))
		w.Write("app/m.patch", diffOf("added.tf", "", `resource "terraform_data" "added" {}`+"\n"))
		w.Module("app", download("b")+patchBlock("size", "dir = path.module", `targets = ["module.b"]`,
			"set = { input = 5 }", diffArgument))
		w.Init().OK()
		w.Guard("patch").OK()

		w.Write("tests/app.tftest.hcl", "run \"alone\" {\n  command = plan\n  module { source = \"./app\" }\n}\n")
		w.Init().OK()
		w.Run("test", "-no-color").Fails("The modules of a test run are not patched")
		w.Guard("patch").OK()
		w.Run("test", "-no-color", "-verbose").OK().Shows("input = 5", "terraform_data.added")
	})
}

func TestKilledFullAndConcurrentRuns(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	files := acctest.Files{"main.tf": download("m") + orderPatch("module.m.module.*", "module.m.t.first"), installed +
		"m/main.tf": "resource \"t\" \"first\" {}\n"}
	for i := range 20 {
		name := fmt.Sprint("c", i)
		files[installed+"m/main.tf"] += call(name, "./"+name)
		files[installed+"m/"+name+"/main.tf"] = fmt.Sprintf("resource \"t\" \"x\" {}\n# %s\n", strings.Repeat("long ", 100*i))
	}
	w.Dir = install(t, files)
	unpatched := snapshot(t, w.Dir)
	w.Guard("patch").OK()
	patched := snapshot(t, w.Dir)
	repair := func(when string) {
		t.Helper()
		mustApply(t, w.Dir)
		wantFiles(t, w.Dir, patched, when)
		mustUndo(t, w.Dir)
		wantFiles(t, w.Dir, unpatched, when)
	}
	repair("after a whole run")

	// A limit on the size of files fails a write as a full disk does.
	for _, blocks := range []string{"0", "8", "16"} {
		w.Exec("sh", "-c", `ulimit -f "$1" && exec "$0" patch`, w.GuardPath(), blocks).Fails("cannot be written",
			"Nothing is lost")
		wantFiles(t, w.Dir, unpatched, "after a failed write")
		repair("after a failed write")
	}

	for delay := range 8 {
		killed := w.Command(w.GuardPath(), "patch")
		acctest.Must(t, killed.Start())
		acctest.Eventually(t, "the first write", func() bool {
			_, err := os.Stat(filepath.Join(w.Dir, installed, ".guard-patches"))
			return err == nil
		})
		time.Sleep(time.Duration(delay*delay) * time.Millisecond)
		_, _ = killed.Process.Kill(), killed.Wait() // The run may have ended already.
		repair("after a kill")
	}

	var runs sync.WaitGroup
	for range 4 {
		run := w.Command(w.GuardPath(), "patch")
		runs.Go(func() {
			if output, err := run.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	runs.Wait()
	wantFiles(t, w.Dir, patched, "after four runs at once")
}

func TestTheAuditReportsLostPatchesOnce(t *testing.T) {
	onBothEngines(t, func(_ *testing.T, w *acctest.Workspace, _ *acctest.ModuleHosts) {
		w.Config(download("a") + protect("a") + "data \"guard_module_lock\" \"this\" {}\n")
		w.Init().OK()
		w.Guard("lock").OK()
		w.Guard("patch").OK()
		w.Init("-upgrade").OK()
		w.Guard("audit").Fails(`in data "guard_patch" "a"`, "1 error")
	})
}

func TestTheDataSourcesThatAnOrderDefersAreThoseNamed(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w *acctest.Workspace, hosts *acctest.ModuleHosts) {
		lookup := func(name, more string) string {
			return "data \"terraform_remote_state\" \"" + name + "\" {\nbackend = \"local\"\n" +
				"config = { path = \"empty.tfstate\" }\n" + more + "\n}\n"
		}
		w.Write("empty.tfstate", `{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "a"}`)
		hosts.Tag("acme/a", "v2", acctest.Files{"main.tf": network + lookup("target", "") + lookup("bystander", "") +
			lookup("direct", "depends_on = [terraform_data.route]") +
			lookup("checked", "lifecycle {\nprecondition {\ncondition = local.id != \"\"\nerror_message = \"No.\"\n}\n}") +
			lookup("unchecked", "workspace = local.id == \"\" ? null : null") + "locals { id = terraform_data.route.id }\n"})
		w.Write("c/main.tf", lookup("inside", ""))
		w.Config(download("a") + call("c", "./c", "depends_on = [module.a]") +
			"variable \"v\" { default = 1 }\nresource \"terraform_data\" \"f\" { input = var.v }\n" +
			patchBlock("p", `targets = ["*.route", "module.a.data.*.target"]`, `after = ["terraform_data.f"]`))
		w.Init().OK()
		warned := w.Guard("patch").OK().Shows("also defers data sources", "Whenever terraform_data.f has a change")
		w.Apply().OK()
		planned := w.Plan("-var=v=2").Changes().Shows("target will be read during apply")
		for _, name := range []string{"bystander", "direct", "checked", "unchecked", "inside"} {
			isDeferred := planned.Count("state."+name+" will be read during apply") > 0
			if isNamed := warned.Count("state."+name) > 0; isNamed != isDeferred || name == "inside" && !isNamed {
				t.Errorf("%s: named is %t, and deferred is %t", name, isNamed, isDeferred)
			}
		}
	})
}

func TestSplatsThatKeepAModuleWholeAreRefused(t *testing.T) {
	onBothEngines(t, func(_ *testing.T, w *acctest.Workspace, _ *acctest.ModuleHosts) {
		config := download("a", `for_each = toset(["k"])`) + download("b") + orderPatch("module.b", "module.a")
		w.Config(config)
		w.Init().OK()
		for _, read := range []string{`module.a[*][*]`, `module.a[*]["k"]`} {
			w.Config(config + "resource \"terraform_data\" \"user\" { triggers_replace = " + read + " }\n")
			w.Guard("patch").Fails("module.a is read as a whole")
		}
	})
}

func TestAnEntryAfterALongCommentTakesEffect(t *testing.T) {
	onBothEngines(t, func(_ *testing.T, w *acctest.Workspace, hosts *acctest.ModuleHosts) {
		hosts.Tag("acme/a", "v2", acctest.Files{"main.tf": "variable \"v\" {}\nresource \"terraform_data\" \"x\" {\n" +
			"input = var.v\nlifecycle {\nignore_changes = [ /* one\ntwo */ triggers_replace]\n}\n}\n"})
		w.Config("variable \"v\" { default = 1 }\n" + download("a", "v = var.v") +
			patchBlock("p", `targets = ["module.a"]`, `ignore_changes = ["input"]`))
		w.Init().OK()
		w.Guard("patch").OK()
		w.Apply().OK()
		w.Plan("-var=v=2").NoChanges()
	})
}

func TestTheCommandRefusesAndWritesNothing(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	const main = "locals { repository = \"a\" }\nresource \"aws_db_instance\" \"this\" {}\n"
	calls := download("database") + download("lb")
	w.Dir = install(t, acctest.Files{
		"main.tf": calls, "outside.patch": diffOf("../x", "", "x\n"),
		"source.patch": diffOf("main.tf", main, strings.Replace(main, `"a"`, `"b"`, 1)),
		// This file is stale, and only a run that writes may remove it.
		"guard_patch_0_override.tf":          header + "module \"db\" {}\n",
		installed + "database/main.tf":       main,
		installed + "database/calls.tf":      call("inner", "git::https://git.example.com/${local.repository}.git"),
		installed + "database.inner/main.tf": "", installed + "lb/main.tf": `resource "aws_lb_listener" "this" {}`,
	})
	const database = "targets = [\"module.database\"]\n"
	for arguments, want := range map[string]string{
		`targets = ["module.db.*aws_db_instance.this"]`: `Did you mean "module.database.*aws_db_instance.this"?`,
		database + "set = { timeouts = {} }":            "blocks = { timeouts",
		database + `diff = file("outside.patch")`:       `"../x", which is not a plain path inside the package`,
		database + `diff = file("source.patch")`:        "the source of module.database.module.inner",
		database + "prevent_destroy = true":             "missing or out of date",
	} {
		w.Write("main.tf", calls+patchBlock("p", arguments))
		before := snapshot(t, w.Dir)
		w.Guard("patch", "-check").Fails(want)
		wantFiles(t, w.Dir, before, "after -check")
	}
}
