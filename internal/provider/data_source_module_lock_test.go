package provider_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const (
	lockFile       = "modules.lock.json"
	lockLabels     = "git::https://git.example.com/acme/labels.git"
	lockDataSource = `data "guard_module_lock" "this" {}` + "\n"
)

func lockCall(name, source string, more ...string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n%s\n}\n", name, source, strings.Join(more, "\n"))
}

// lockHosts has acme/network/aws 1.2.0 in its registry, which calls the repository acme/labels at labelsRef as module.labels.
func lockHosts(t *testing.T, labelsRef string) *acctest.ModuleHosts {
	t.Helper()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/labels", "v1.2.0", acctest.Files{"main.tf": "locals {\n  team = \"a\"\n}\n"})
	hosts.Tag("acme/network", "v1.2.0", acctest.Files{"main.tf": lockCall("labels", lockLabels+"?ref="+labelsRef), "README.md": "Network\n"})
	hosts.Release("acme/network/aws", "1.2.0", "git::https://git.example.com/acme/network.git?ref=v1.2.0")
	return hosts
}

func lockUpdate(w *acctest.Workspace, args ...string) acctest.Result {
	w.Env["GUARD_LOCK"] = "update"
	defer delete(w.Env, "GUARD_LOCK")
	return w.Plan(args...)
}

// lockFindings returns "severity: summary" by the name of the data source, sorted.
func lockFindings(result acctest.Result) map[string][]string {
	findings := map[string][]string{}
	for _, diagnostic := range result.Diagnostics() {
		name := diagnostic.Address[strings.LastIndex(diagnostic.Address, ".")+1:]
		findings[name] = append(findings[name], string(diagnostic.Severity)+": "+diagnostic.Summary)
		slices.Sort(findings[name])
	}
	return findings
}

func lockWant(t *testing.T, findings map[string][]string, name string, want ...string) {
	t.Helper()
	if !slices.Equal(findings[name], want) {
		t.Errorf("%s: got %q, want %q", name, findings[name], want)
	}
}

func TestModuleLockLifecycle(t *testing.T) {
	t.Parallel()
	hosts := lockHosts(t, "v1.2.0")
	w := hosts.Serve(acctest.New(t, ""))
	w.Copy("examples/guides/module-lock/freeze", ".")
	w.Write("outputs.tf", "output \"lock\" {\n  value = data.guard_module_lock.this\n}\n")

	w.Plan().Fails("The module lock modules.lock.json is missing", "GUARD_LOCK=update terraform plan", "terraform-provider-guard lock").
		Hides("guard init installs the locked modules")
	if _, err := os.Stat(filepath.Join(w.Dir, lockFile)); err == nil {
		t.Fatal("a plan wrote the lock unasked")
	}
	lockUpdate(w).OK().InOrder("Created the module lock", "+ module.network (registry.example.com/acme/network/aws 1.2.0)", "+ module.network.module.labels")
	locked := w.Read(lockFile)
	if guide, err := os.ReadFile(filepath.Join(acctest.Root(), "examples/guides/module-lock/freeze.lock.json")); string(guide) != locked {
		t.Errorf("the guide shows another lock (%v) than:\n%s", err, locked)
	}

	w.Apply().OK().Hides("Warning")
	exported := acctest.Output[struct {
		Passed   bool
		Failures []string
		Modules  map[string]struct{ Source, Version, Hash *string }
	}](w, "lock")
	network, labels := exported.Modules["module.network"], exported.Modules["module.network.module.labels"]
	if !exported.Passed || len(exported.Failures) > 0 || len(exported.Modules) != 2 || *network.Version != "1.2.0" ||
		labels.Version != nil || *labels.Source != lockLabels+"?ref=v1.2.0" || !strings.Contains(locked, *labels.Hash) {
		t.Errorf("wrong exports in:\n%s", w.Read("terraform.tfstate"))
	}

	// A fresh clone of the same content passes, also where git checks text out with CRLF.
	acctest.Must(t, os.RemoveAll(filepath.Join(w.Dir, ".terraform")))
	acctest.Files{".gitconfig": "[core]\n  autocrlf = true\n"}.WriteTo(t, w.Home)
	w.Write(lockFile, "\uFEFF"+strings.ReplaceAll(locked, "\n", "\r\n"))
	w.Init().OK()
	if readme := w.Read(".terraform/modules/network/README.md"); readme != "Network\r\n" {
		t.Fatalf("git checked out %q", readme)
	}
	w.Plan().NoChanges().Hides("Warning")

	// A nested module's tag is moved, so one file differs.
	hosts.Tag("acme/labels", "v1.2.0", acctest.Files{"main.tf": "locals {\n  team = \"b\"\n}\n"})
	w.Init("-upgrade").OK()
	w.Plan().Fails("module.network.module.labels differs from the module lock in content").Hides("module.network differs")
	lockUpdate(w).OK().InOrder("Updated the module lock", "~ module.network.module.labels", "content: "+*labels.Hash+" -> h1:", "guard upgrade")
	w.Destroy().OK()
}

func TestModuleLockNamesEachDifference(t *testing.T) {
	t.Parallel()
	hosts := lockHosts(t, "v1.2.0")
	hosts.Release("acme/labels/null", "1.2.0", lockLabels)
	hosts.Release("acme/labels/null", "1.3.0", lockLabels)
	const guards = lockDataSource + `
data "guard_module_lock" "lenient" {
  severity = "warning"
}
output "passed" {
  value = [data.guard_module_lock.this.passed, length(data.guard_module_lock.this.failures), data.guard_module_lock.lenient.passed]
}
`
	w := hosts.Serve(acctest.New(t, guards+lockCall("dropped", "acme/labels/null", `version = "1.2.0"`)+lockCall("moved", lockLabels)+
		lockCall("gone", lockLabels)+lockCall("respelt", "github.com/acme/labels?ref=v1.2.0")))
	lockUpdate(w).OK()
	locked := w.Read(lockFile)

	w.Config(guards + lockCall("dropped", "acme/labels/null") + lockCall("moved", "git@git.example.com:acme/labels.git") +
		lockCall("new", lockLabels, "count = 0") + lockCall("respelt", "git::https://github.com/acme/labels.git?depth=1&ref=v1.2.0"))
	w.Init("-upgrade").OK()
	result := w.Plan("-json").Fails("version: 1.2.0 -", "1.3.0", "git::ssh://git.example.com/acme/labels.git")
	for name, severity := range map[string]string{"this": "error", "lenient": "warning"} {
		lockWant(t, lockFindings(result), name,
			severity+": module.dropped differs from the module lock in version",
			severity+": module.gone is in the module lock, but is gone",
			severity+": module.moved differs from the module lock in source",
			severity+": module.new is not in the module lock")
	}

	w.Env["GUARD_MODE"] = "warn"
	w.Apply().OK().Shows(`guard's mode is "warn"`)
	w.WantOutput("passed", `[false, 4, true]`)
	w.Env["GUARD_LOCK"] = "CANARY"
	w.Plan().Fails("GUARD_LOCK has a value that guard does not know").Hides("CANARY")
	if w.Read(lockFile) != locked {
		t.Error("the lock was written unasked")
	}
}

func TestModuleLockChecksSourcesAlsoWhileItUpdates(t *testing.T) {
	t.Parallel()
	hosts := lockHosts(t, "main")
	archive := hosts.Archive("labels-1.2.0.zip", acctest.Files{"labels/main.tf": ""})
	guards := `
variable "secret" {
  default   = ["git::https://CANARY@git.example.com/*", "acme/*"]
  sensitive = true
}
data "guard_module_lock" "pins" {
  require_pins = true
}
data "guard_module_lock" "excused" {
  require_pins   = true
  allow_floating = ["module.unversioned", "*.branch"]
}
data "guard_module_lock" "sources" {
  allowed_sources = var.secret
}
data "guard_module_lock" "nulls" {
  file            = null
  require_pins    = null
  allow_floating  = null
  allowed_sources = null
  ignore          = null
  severity        = null
}
data "guard_module_lock" "none" {
  allowed_sources = []
  severity        = "warning"
}
` + lockCall("tag", "git::https://deploy:CANARY@git.example.com/acme/labels.git?depth=1&ref=v1.2.0") +
		lockCall("branch", "git::https://deploy:CANARY@git.example.com/acme/labels.git?ref=main") +
		lockCall("archive", archive+"//labels?signature=CANARY")
	w := hosts.Serve(acctest.New(t, guards+lockCall("unversioned", "acme/network/aws", `version = "~> 1.2"`)))
	w.Init().OK()
	// The engine asks for no new init, as what is installed still fits.
	w.Config(guards + lockCall("unversioned", "acme/network/aws"))

	lockUpdate(w).Fails("module.branch has a floating source", "module.archive comes from a source that is not allowed").Hides("CANARY")
	if locked := w.Read(lockFile); strings.Contains(locked, "CANARY") || !strings.Contains(locked, "module.branch") {
		t.Errorf("the lock is:\n%s", locked)
	}

	findings := lockFindings(w.Plan("-json").Fails("It has no version argument", "Its module block is in a downloaded module").Hides("CANARY"))
	lockWant(t, findings, "pins",
		"error: module.branch has a floating source",
		"error: module.unversioned has a floating source",
		"error: module.unversioned.module.labels has a floating source")
	lockWant(t, findings, "excused")
	lockWant(t, findings, "nulls")
	lockWant(t, findings, "sources", "error: module.archive comes from a source that is not allowed")
	if len(findings["none"]) != 5 {
		t.Errorf("an empty list refuses only %q", findings["none"])
	}
}

func TestModuleLockRefusesWhatItCannotRead(t *testing.T) {
	t.Parallel()
	rows := map[string]struct{ arguments, want string }{
		"damaged":   {`file = "damaged.json"`, "error: The module lock damaged.json is damaged"},
		"lenient":   {"file = \"damaged.json\"\nseverity = \"warning\"", "error: The module lock damaged.json is damaged"},
		"newer":     {`file = "newer.json"`, "error: The module lock newer.json is of a newer format"},
		"folder":    {`file = "."`, "error: The module lock . cannot be read"},
		"empty":     {`file = var.text == "" ? "x" : ""`, "error: Invalid file"},
		"severity":  {`severity = var.text`, "error: Invalid severity"},
		"null":      {`allowed_sources = ["*", var.text == "" ? "x" : null]`, "error: Invalid allowed_sources[1]"},
		"instance":  {`allow_floating = ["module.${var.text}[0]"]`, "error: Invalid allow_floating[0]"},
		"source":    {`allow_floating = ["acme/${var.text}/aws"]`, "error: Invalid allow_floating[0]"},
		"malformed": {`ignore = ["[${var.text}"]`, "error: Invalid ignore[0]"},
	}
	config := "variable \"text\" {\n  default = \"CANARY\"\n  sensitive = true\n}\n"
	for name, row := range rows {
		config += fmt.Sprintf("data \"guard_module_lock\" %q {\n%s\n}\n", name, row.arguments)
	}
	w := acctest.New(t, config)
	files := acctest.Files{"damaged.json": `{"version": 1, "modules": {"CANARY`, "newer.json": `{"version": 3, "modules": []}`}
	files.WriteTo(t, w.Dir)

	findings := lockFindings(lockUpdate(w, "-json").Fails().Hides("CANARY"))
	for name, row := range rows {
		lockWant(t, findings, name, row.want)
	}
	for name, content := range files {
		if w.Read(name) != content {
			t.Errorf("%s was not left alone", name)
		}
	}
}

func TestModuleLockWithUnknownInputIsCheckedAtApply(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
resource "terraform_data" "first" {}
data "guard_module_lock" "this" {
  ignore = [terraform_data.first.id == "" ? "a" : "b"]
}
resource "terraform_data" "second" {
  depends_on = [data.guard_module_lock.this]
}`)
	w.Apply().Fails("will be read during apply", "The module lock modules.lock.json is missing").Hides("terraform_data.second: Creating")
}

func TestModuleLockFromAnotherDirectory(t *testing.T) {
	t.Parallel()
	w := lockHosts(t, "main").Serve(acctest.New(t, ""))
	w.Copy("examples/data-sources/guard_module_lock", "prod")
	w.Write("prod/versions.tf", acctest.RequiredProviders)
	w.Env["TF_DATA_DIR"] = "data"
	w.Run("-chdir=prod", "init").OK()

	w.Exec(acctest.ProviderBinary(t), "lock", "-chdir=prod", "-ignore", "builds/**").OK().Shows("Created the module lock")
	w.Write("prod/data/modules/network/builds/function.zip", "built")
	w.Run("-chdir=prod", "plan", "-no-color").OK().Hides("Warning")
	w.Write("prod/data/modules/network.labels/extra.txt", "")
	w.Run("-chdir=prod", "plan", "-no-color").Fails("module.network.module.labels differs from the module lock in content")
}

// The guide tells of both ways past the lock, and of the way to close the first.
func TestModuleLockAndTargetsAndSavedPlans(t *testing.T) {
	t.Parallel()
	w := lockHosts(t, "v1.2.0").Serve(acctest.New(t, lockDataSource+lockCall("labels", lockLabels)+`resource "terraform_data" "this" {}`))
	lockUpdate(w, "-out=tfplan").OK()
	w.Write(".terraform/modules/labels/script.sh", "changed")
	w.Plan("-target=terraform_data.this").OK()
	w.Plan("-target=terraform_data.this", "-target=data.guard_module_lock.this").Fails("module.labels differs")
	w.Apply("tfplan").OK()
}

func TestModuleLockHashesConfigurationBehindLinks(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/file", "v1.2.0", acctest.Files{"w.tf": "-> .impl/w.tf", ".impl/w.tf": ""})
	hosts.Tag("acme/folder", "v1.2.0", acctest.Files{"main.tf": lockCall("w", "./w"), "w": "-> .impl", ".impl/w.tf": ""})
	w := hosts.Serve(acctest.New(t, lockDataSource+
		lockCall("file", "git::https://git.example.com/acme/file.git")+
		lockCall("folder", "git::https://git.example.com/acme/folder.git")))
	w.Init().OK()
	w.Guard("lock").OK()
	w.Plan().OK()

	for _, name := range []string{"file", "folder"} {
		w.Write(".terraform/modules/"+name+"/.impl/w.tf", `resource "terraform_data" "added" {}`)
	}
	w.Plan().Fails("module.file differs from the module lock in content", "module.folder differs from the module lock in content")
	w.Guard("lock", "-check").Fails("module.file differs", "module.folder differs")
}

// Buckets cannot be served on loopback, so their packages are put in place by hand. The engine still vouches for the
// recorded spelling, because it refuses to plan with any other.
func TestModuleLockAcceptsEachSourceAsItsOwnPattern(t *testing.T) {
	t.Parallel()
	recorded := [][2]string{
		{"git@ssh.dev.azure.com:v3/acme/My%20Project/net?ref=v1.2.0", "git::ssh://git@ssh.dev.azure.com/v3/acme/My%2520Project/net?ref=v1.2.0"},
		{"git@git.example.com:My Project/net.git", "git::ssh://git@git.example.com/My%20Project/net.git"},
		{"github.com/acme/my%20net?ref=v1.2.0", "git::https://github.com/acme/my%20net.git?ref=v1.2.0"},
		{"acme.s3.eu-west-1.amazonaws.com/net-1.2.0.zip", "s3::https://s3.eu-west-1.amazonaws.com/acme/net-1.2.0.zip"},
		{"acme.s3-eu-west-1.amazonaws.com/a/net-1.2.0.zip", "s3::https://s3-eu-west-1.amazonaws.com/acme/a/net-1.2.0.zip"},
		{"acme.s3.amazonaws.com/my%20net.zip?version=7", "s3::https://s3.amazonaws.com/acme/my%20net.zip?version=7"},
		{"s3-eu-west-1.amazonaws.com/acme/net-1.2.0.zip", "s3::https://s3-eu-west-1.amazonaws.com/acme/net-1.2.0.zip"},
		{"www.googleapis.com/storage/v1/acme/net-1.2.0.zip", "gcs::https://www.googleapis.com/storage/v1/acme/net-1.2.0.zip"},
	}
	// The only init is before there is a module block, so nothing is downloaded.
	w := acctest.New(t, lockDataSource)
	w.Init().OK()

	var calls, patterns string
	modules := []map[string]string{{"Key": "", "Source": "", "Dir": "."}}
	for i, source := range recorded {
		name := fmt.Sprint("m", i)
		calls += lockCall(name, source[0])
		patterns += fmt.Sprintf("%q,", source[0])
		modules = append(modules, map[string]string{"Key": name, "Source": source[1], "Dir": ".terraform/modules/" + name})
		w.Write(".terraform/modules/"+name+"/main.tf", "")
	}
	manifest, err := json.Marshal(map[string][]map[string]string{"Modules": modules})
	acctest.Must(t, err)
	w.Write(".terraform/modules/modules.json", string(manifest))
	w.Config(calls + "data \"guard_module_lock\" \"this\" {\n  allowed_sources = [" + patterns + "]\n}\n")

	w.Guard("lock").OK().Shows("My%2520Project")
	w.Guard("lock", "-check").OK()
	w.Plan().OK().Hides("Warning")
}

func TestModuleLockIsNeverWrittenByAStrictPlan(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "provider \"guard\" {\n  mode = \"strict\"\n}\n"+lockDataSource)
	lockUpdate(w).Fails("GUARD_LOCK=update is not allowed", "guard lock")
	w.Plan().Fails("modules.lock.json is missing", "guard lock").Hides("GUARD_LOCK")
	w.Guard("lock").OK()
	w.Lifecycle()
}
