package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/sariftest"
)

const (
	file       = "modules.lock.json"
	repository = "git::https://git.example.com/acme/network.git"
)

func call(name, source string, more ...string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n%s\n}\n", name, source, strings.Join(more, "\n"))
}

func lock(t *testing.T, w *acctest.Workspace, args ...string) acctest.Result {
	t.Helper()
	return w.Exec(acctest.ProviderBinary(t), append([]string{"lock"}, args...)...)
}

var network = acctest.Files{
	"main.tf":             call("nat", "./modules/nat"),
	"modules/nat/main.tf": "# NAT\n",
	".github/ci.yml":      "on: push\n",
	"modules/.keep":       "",
	"logo.png":            "\x00\r\n",
	"link.txt":            "-> main.tf",
	"dangling":            "-> nowhere",
	"folder":              "-> modules",
}

func newHosts(t *testing.T) (hosts *acctest.ModuleHosts, commit string) {
	t.Helper()
	hosts = acctest.NewModuleHosts(t)
	commit = hosts.Tag("acme/network", "v1.2.0", network)
	hosts.Release("acme/network/aws", "1.2.0", repository+"?ref=v1.2.0")
	hosts.Release("acme/network/aws", "2.0.0", repository+"//modules/nat?ref=v1.2.0")
	return hosts, commit
}

// Which call to a package gets the copy without dotfiles varies from init to init.
func TestEverySourceLocksAlikeOnEveryEngineAndInit(t *testing.T) {
	t.Parallel()
	hosts, commit := newHosts(t)
	folder := filepath.Join(t.TempDir(), "network")
	network.WriteTo(t, folder)
	archive := hosts.Archive("network-1.2.0.zip", acctest.Files{"top/main.tf": "", "top/.keep": ""})
	config := call("registry", "acme/network/aws", `version = "1.2.0"`) + call("major", "acme/network/aws", `version = "~> 1"`)
	for i, source := range []string{
		"registry.terraform.io/acme/network/aws",
		"Registry.Example.com/acme/network/aws",
		repository + "?ref=v1.2.0",
		repository + "//modules/nat?ref=v1.2.0",
		repository + "?ref=" + commit,
		"git::https://deploy:CANARY@git.example.com/acme/network.git?ref=v1.2.0&depth=1",
		"git::ssh://git@git.example.com/acme/network.git?depth=1&ref=v1.2.0",
		"git@git.example.com:acme/network.git//modules/nat/?ref=v1.2.0&depth=1",
		"github.com/acme/network/modules/nat",
		"git::" + hosts.RepositoryDir("acme/network"),
		folder,
		folder + "//modules/nat",
		archive + "//*?token=CANARY",
		archive + "//top?token=CANARY",
	} {
		config += call(fmt.Sprint("m", i), source)
	}

	var first string
	for i, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu, acctest.ReferenceTerraform, acctest.ReferenceTofu, "terraform-1.5.7", "opentofu-1.9.1"} {
		w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, engine), config))
		if i == 2 || i == 3 {
			// As on Windows, but for the data directory, which is absolute and behind a link.
			acctest.Files{".gitconfig": "[core]\n  autocrlf = true\n", "real/keep": "", "data": "-> real"}.WriteTo(t, w.Home)
			w.Env["TF_DATA_DIR"] = filepath.Join(w.Home, "data")
		}
		w.Init("-backend=false").OK()
		lock(t, w).OK().Hides("CANARY", "Warning")
		if first == "" {
			first = w.Read(file)
		}
		if got := w.Read(file); got != first {
			t.Fatalf("%s locks:\n%s\nand not:\n%s", engine, got, first)
		}
	}

	locked := acctest.Decode[struct {
		Modules map[string]struct{ Version, Hash string }
	}](t, first).Modules
	hashes := map[string]bool{}
	for _, entry := range locked {
		hashes[entry.Hash] = true
	}
	if len(locked) != 16 || len(hashes) != 2 || strings.Contains(first, "CANARY") || strings.Contains(first, os.TempDir()) {
		t.Errorf("want 16 calls of two packages, and no secret or absolute path, in:\n%s", first)
	}
	if got := locked["module.major"].Version; got != "2.0.0" {
		t.Errorf(`"~> 1" counts as floating, but the engines stop at %s`, got)
	}
}

func TestLockCommand(t *testing.T) {
	t.Parallel()
	hosts, _ := newHosts(t)
	calls := func(ref, version string) string {
		return "terraform {\n  backend \"http\" {}\n}\n" + call("git", repository+"?ref="+ref) + call("registry", "acme/network/aws", "version = "+version)
	}
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), calls("v1.2.0", `"~> 1.2"`)))
	lock(t, w).Fails("module.git is not installed", "init")
	w.Init("-backend=false").OK()

	w.Env["GUARD_LOCK"], w.Env["GUARD_MODE"] = "update", "warn" // They are for plans.
	lock(t, w, "-check").Fails("modules.lock.json is missing")
	lock(t, w, "-ignore", "builds/**", "-ignore=*.log").OK().InOrder("Created", "+ module.git", "+ module.registry (acme/network/aws 1.2.0)")
	w.Write(".terraform/modules/git/builds/function.zip", "")
	lock(t, w, "-check").OK().Shows("The installed modules match modules.lock.json")
	w.Exec("sh", "-c", ".terraform/providers/*/*/guard/*/*/terraform-provider-guard* lock").OK().Shows("up to date")
	locked := w.Read(file)

	w.Config(calls("main", `"2.0.0"`))
	lock(t, w).Fails("The source of module.git has changed", "The version of module.registry has changed", "init")
	lock(t, w, "-check").Fails("The source of module.git has changed")
	w.Init("-backend=false").OK()
	lock(t, w, "-check").Fails("module.git differs from the module lock in source", "module.registry differs from the module lock in version", "1.2.0 -> 2.0.0")
	if w.Read(file) != locked {
		t.Fatal("a failed run wrote the lock")
	}
	lock(t, w).OK().InOrder("Updated", "~ module.git", "?ref=v1.2.0 -> ", "~ module.registry").Hides("ignore")
	if !strings.Contains(w.Read(file), "builds/**") {
		t.Error("the update lost ignore")
	}
	lock(t, w, "-ignore", "").OK().Shows("~ ignore")

	lock(t, w, "-file", "locks/other.json").OK()
	lock(t, w, "-check", "-file=locks/other.json").OK()
	w.Write(".terraform/modules/modules.json", `{"Records": []}`)
	lock(t, w, "-check").Fails("not in a form that guard understands")
}

func TestCallsInEveryFormOfFile(t *testing.T) {
	t.Parallel()
	hosts, _ := newHosts(t)
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), call("overridden", repository)+`
variable "release" {
  default = "1.2.0"
}
module "variable_source" {
  source = "`+repository+`?ref=v${var.release}"
}
module "variable_version" {
  source  = "acme/network/aws"
  version = var.release
}
data "guard_module_lock" "this" {
  require_pins = true
}`))
	w.Write("override.tf", call("overridden", repository+"?ref=v1.2.0"))
	w.Write("json.tf.json", `{"module": {"json": {"source": "acme/network/aws", "version": "~> 1.2"}}}`)
	w.Write("engine.tf", call("hidden", repository))
	w.Write("engine.tofu", call("tofu", repository+"?ref=v1.2.0"))
	w.Init().OK()

	lock(t, w).OK().Hides("module.hidden").Shows("+ module.json", "+ module.tofu", "+ module.variable_source ("+repository+"?ref=v1.2.0)")
	plan := w.Plan().Fails("module.variable_version has a floating source", "could not check its version")
	if plan.Count("Error:") != 1 {
		t.Errorf("want one error in:\n%s", plan.Output)
	}
}

func TestUsage(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	for _, row := range []struct {
		name string
		args []string
		code int
		text string
	}{
		{"help", []string{"lock", "-help"}, 0, "Usage: terraform-provider-guard lock"},
		{"the provider's help", []string{"-help"}, 0, "Write or check the module lock"},
		{"unknown command", []string{"unlock"}, 2, "Write or check the module lock"},
		{"unknown option", []string{"lock", "-force"}, 2, "-force"},
		{"option without its dash", []string{"lock", "check"}, 2, `"check" is not an option. Did you mean -check?`},
		{"misspelled option", []string{"lock", "-chek"}, 2, "-chek. Did you mean -check?"},
		{"no file", []string{"lock", "-file="}, 2, "-file needs"},
		{"bad pattern", []string{"lock", "-ignore", "/builds"}, 2, "must be a path inside a module"},
		{"no configuration", []string{"lock"}, 1, "holds no configuration"},
		{"no folder", []string{"lock", "-chdir", "nowhere"}, 1, "cannot be read"},
	} {
		if result := w.Exec(acctest.ProviderBinary(t), row.args...); result.Code != row.code || result.Count(row.text) == 0 {
			t.Errorf("%s: exited %d with:\n%s", row.name, result.Code, result.Output)
		}
	}
	if written, _ := os.ReadDir(w.Dir); len(written) > 0 {
		t.Errorf("wrote %v", written)
	}
}

func TestLockNamesTheModuleThatBrokeInit(t *testing.T) {
	t.Parallel()
	hosts, _ := newHosts(t)
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform),
		call("network", "acme/network/aws", `version = "~> 1.2"`)+call("steady", repository+"?ref=v1.2.0")))
	w.Init().OK()
	w.Guard("lock").OK()
	locked := w.Read(file)

	hosts.Tag("acme/network", "v1.3.0", acctest.Files{"variables.tf": `variable "new" {}`})
	hosts.Release("acme/network/aws", "1.3.0", repository+"?ref=v1.3.0")
	acctest.Must(t, os.RemoveAll(filepath.Join(w.Dir, ".terraform")))
	w.Init().Fails("Missing required argument")
	for _, args := range [][]string{{"lock", "-check"}, {"lock"}} {
		w.Guard(args...).Fails("module.network differs from the module lock in content", `set version = "1.2.0"`).
			Hides("Run terraform init", "module.steady")
	}
	if w.Read(file) != locked {
		t.Error("the lock was written after a failed init")
	}
}

func TestLockOfARepositoryWithAnEscapeInItsPath(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("v3/My%20Project/net", "v1.2.0", acctest.Files{"main.tf": ""})
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		config := call("net", "git@git.example.com:v3/My%20Project/net?ref=v1.2.0")
		w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, engine), config))
		w.Init().OK()
		w.Guard("lock").OK()
		w.Guard("lock", "-check").OK()
	}
}

// installByHand leaves a root module in prod as init would, with one module.
func installByHand(t *testing.T) *acctest.Workspace {
	t.Helper()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	acctest.Files{
		"main.tf":                        "\n" + `module "net" { source = "git::https://CANARY@example.com/net.git" } # CANARY`,
		".terraform/modules/net/main.tf": "",
		".terraform/modules/modules.json": `{"Modules": [
			{"Key": "net", "Source": "git::https://CANARY@example.com/net.git", "Dir": ".terraform/modules/net"}]}`,
	}.WriteTo(t, filepath.Join(w.Dir, "prod"))
	return w
}

func TestLockInEachFormat(t *testing.T) {
	t.Parallel()
	w := installByHand(t)
	type diagnostic struct {
		Code, Severity, File, Address string
		Line, Column                  int
	}
	wantJSON := func(result acctest.Result, want ...diagnostic) {
		t.Helper()
		got := acctest.Decode[struct{ Diagnostics []diagnostic }](t, result.Output).Diagnostics
		if !slices.Equal(got, want) || result.Stdout != result.Output {
			t.Errorf("want %v alone on standard output, in:\n%s", want, result.Output)
		}
	}
	check := func(format string) acctest.Result { return w.Guard("-chdir=prod", "lock", "-check", "-format", format) }

	wantJSON(check("json").Fails(), diagnostic{Code: "lock-missing", Severity: "error", File: "prod/modules.lock.json"})
	wantJSON(w.Guard("lock", "--chdir", "prod", "--format=json", "-ignore", "*.{zip,log}").OK(),
		diagnostic{Code: "lock-updated", Severity: "note"})
	if !strings.Contains(w.Read("prod/"+file), `"*.{zip,log}"`) {
		t.Error("the pattern was split at its comma")
	}
	wantJSON(check("json").OK())
	wantJSON(w.Guard("lock", "-format=json").Fails(), diagnostic{Code: "unreadable-configuration", Severity: "error"})

	w.Write("prod/.terraform/modules/net/new.tf", "")
	wantJSON(check("json").Fails().Hides("CANARY"), diagnostic{"module-changed", "error", "prod/main.tf", "module.net", 2, 1})
	check("github").Fails("::error file=prod/main.tf,line=2,col=1,title=module-changed::module.net differs")
	text := check("text").Fails(`on prod/main.tf line 2, in module "net": 2: module "net" { source = "..." }`)
	if text.Hides("CANARY", "\x1b").Stdout != "" {
		t.Errorf("errors went to standard output:\n%s", text.Stdout)
	}
	sariftest.Validate(t, check("sarif").Fails(`"uri": "prod/main.tf"`, `"startLine": 2`).Stdout)
}
