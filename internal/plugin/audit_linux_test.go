package plugin_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const fakeAddress = "registry.terraform.io/hashicorp/fake"

var fakePackage = filepath.Join(".terraform", "providers", plugin.PackagePath(fakeAddress, "1.0.0"))

// withFake returns a workspace whose root modules have one configuration, and the fake provider as init would leave it.
func withFake(t *testing.T, config string, dirs ...string) *acctest.Workspace {
	t.Helper()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	for _, dir := range dirs {
		w.Write(dir+"/main.tf", config)
		w.Write(dir+"/.terraform.lock.hcl", fmt.Sprintf("provider %q {\n  version = \"1.0.0\"\n}\n", fakeAddress))
		linkFake(t, filepath.Join(w.Dir, dir, fakePackage))
	}
	return w
}

func linkFake(t *testing.T, folder string) {
	t.Helper()
	self, err := os.Executable()
	acctest.Must(t, err)
	acctest.Must(t, os.MkdirAll(folder, 0o750))
	acctest.Must(t, os.Symlink(self, filepath.Join(folder, "terraform-provider-fake_v1.0.0")))
}

// useScript puts a shell script in the place of the fake provider. It records its start as that does.
func useScript(t *testing.T, w *acctest.Workspace, script string) {
	t.Helper()
	binary := filepath.Join(w.Dir, fakePackage, "terraform-provider-fake_v1.0.0")
	acctest.Must(t, os.Remove(binary))
	acctest.Must(t, os.WriteFile(binary, []byte("#!/bin/sh\ncalls=$(dirname \"$0\")/calls\necho start $$ >\"$calls\"\n"+script), 0o700))
}

// filesIn returns the content of the files in and below a folder whose names match, by path.
func filesIn(t *testing.T, dir, pattern string) (contents map[string]string, all string) {
	t.Helper()
	contents = map[string]string{}
	acctest.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if matches, _ := filepath.Match(pattern, filepath.Base(path)); err == nil && matches && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			contents[path], all = string(content), all+string(content)
		}
		return err
	}))
	return contents, all
}

func calls(t *testing.T, w *acctest.Workspace) string {
	t.Helper()
	_, all := filesIn(t, w.Dir, "calls")
	return all
}

func wantNoProcessLeft(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	started := regexp.MustCompile(`start (\d+)`).FindAllStringSubmatch(calls(t, w), -1)
	if len(started) == 0 {
		t.Fatal("no provider has run")
	}
	for _, match := range started {
		acctest.Eventually(t, "the end of process "+match[1], func() bool {
			// One that nobody has waited for yet has no command line.
			command, _ := os.ReadFile("/proc/" + match[1] + "/cmdline")
			return len(command) == 0
		})
	}
}

func TestOneProcessServesTheRunAndTheSchemaIsKept(t *testing.T) {
	t.Parallel()
	w := withFake(t, `resource "fake_thing" "a" {
  count = 20
  text  = "PLAIN-${count.index % 2}"
  rules = [{ port = "80" }]
}`, "a", "b", "c")
	w.Env["AWS_SECRET_ACCESS_KEY"], w.Env["GITHUB_TOKEN"] = "CANARY", "CANARY"
	audit := func(starts, schemas int) {
		t.Helper()
		w.Guard("audit", "-providers", "a", "b", "c").OK().Shows("no mistakes")
		// Each run has two different bodies, and the one that validate would send.
		if made := calls(t, w); strings.Count(made, "start ") != starts || strings.Count(made, "schema\n") != schemas ||
			strings.Count(made, "validate\n") != 3*starts || strings.Contains(made, "CANARY") || strings.Contains(made, w.Home) {
			t.Fatalf("want %d starts and %d calls for the schema, with nothing of the user's, in:\n%s", starts, schemas, made)
		}
	}
	if w.Guard("audit", "a").OK().Shows("1 resource by its provider (-providers)"); calls(t, w) != "" {
		t.Fatal("a provider has run without -providers")
	}
	audit(1, 1)
	audit(2, 1)
	stored, all := filesIn(t, filepath.Join(w.Home, ".cache"), "schemas")
	if len(stored) != 1 || strings.Contains(all, "PLAIN") {
		t.Fatalf("the cache has %q", stored)
	}
	for path, content := range stored {
		acctest.Must(t, os.WriteFile(path, []byte(strings.Replace(content, "text", "test", 1)), 0o600))
	}
	audit(3, 2)
	audit(4, 2)
	w.Env["GUARD_CACHE_DIR"] = filepath.Join(w.Dir, "a", "main.tf")
	audit(5, 3)
	wantNoProcessLeft(t, w)
}

// otherMistake is what the rest of the audit finds.
const otherMistake = "\noutput \"o\" { value = var.undeclared }\n"

func TestAProviderThatFailsCostsOneWarning(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct{ does, script, cause string }{
		"exits":          {script: "echo CANARY; exit 1", cause: "it exited at its start"},
		"never starts":   {script: `sleep 600 & echo start $! >>"$calls"; wait`, cause: "no answer within 3s"},
		"crashes":        {does: "crash", cause: "it exited during the call"},
		"fails the call": {does: "fail", cause: "it failed the call"},
		"never answers":  {does: "hang", cause: "no answer within 3s"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := withFake(t, fmt.Sprintf("resource \"fake_thing\" \"a\" {\n  count = 600\n  does = %q\n  text = \"CANARY${count.index}\"\n}", row.does)+otherMistake, ".")
			if row.script != "" {
				useScript(t, w, row.script)
			}
			if strings.Contains(row.cause, "3s") {
				w.Env["GUARD_PROVIDER_TIMEOUT"] = "3s"
			}
			w.Guard("audit", "-providers").Fails("var.undeclared is not declared", "The provider hashicorp/fake has not checked", row.cause,
				"1 error and 1 warning", "1 resource by its provider").Hides("CANARY")
			wantNoProcessLeft(t, w)
		})
	}
}

func TestNoProviderOutlivesGuard(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		w := withFake(t, `resource "fake_thing" "a" { does = "hang" }`, ".")
		w.Env["TMPDIR"] = w.Home
		running := w.StartGuard("audit", "-providers")
		acctest.Eventually(t, "a validation", func() bool { return strings.Contains(calls(t, w), "validate") })
		acctest.Must(t, syscall.Kill(running.PID(), signal))
		if result := running.Wait(); signal != syscall.SIGKILL {
			result.Fails("Interrupted").Hides("Audited")
		}
		wantNoProcessLeft(t, w)
	}
}

func TestAProgramThatComesWithTheRepositoryIsNotRun(t *testing.T) {
	t.Parallel()
	for name, commit := range map[string]func(*acctest.Workspace) string{
		"the binary":            func(w *acctest.Workspace) string { useScript(t, w, ""); return ".terraform" },
		"a link to any program": func(*acctest.Workspace) string { return ".terraform" },
		"a link to a folder":    func(w *acctest.Workspace) string { return moveAndLink(t, w, ".terraform", "elsewhere", ".terraform") },
		"the target of a link": func(w *acctest.Workspace) string {
			useScript(t, w, "")
			return moveAndLink(t, w, fakePackage, "mirror", "mirror")
		},
		"a lock that leads away": func(w *acctest.Workspace) string {
			w.Write(".terraform.lock.hcl", strings.Replace(w.Read(".terraform.lock.hcl"), "1.0.0", "../../../../../tools", 1))
			linkFake(t, filepath.Join(w.Dir, plugin.PackagePath("tools", "")))
			return ".terraform.lock.hcl"
		},
	} {
		w := withFake(t, `resource "fake_thing" "a" {}`+otherMistake, ".")
		acctest.Git(t, w.Dir, "init", "--quiet")
		acctest.Git(t, w.Dir, "add", commit(w))
		result := w.Guard("audit", "-providers").Fails("provider-unavailable", "1 error and 1 warning")
		if calls(t, w) != "" || result.Count("git tracks its binary")+result.Count("not installed") != 1 {
			t.Errorf("%s has run, or has no reason:\n%s", name, result.Output)
		}
	}
}

func moveAndLink(t *testing.T, w *acctest.Workspace, from, to, tracked string) string {
	t.Helper()
	acctest.Must(t, os.Rename(filepath.Join(w.Dir, from), filepath.Join(w.Dir, to)))
	acctest.Must(t, os.Symlink(filepath.Join(w.Dir, to), filepath.Join(w.Dir, from)))
	return tracked
}

func TestProvidersOfADeveloperAndOfAUnit(t *testing.T) {
	t.Parallel()
	const config = `resource "fake_thing" "a" { rules = [{ key = "a" }] }`
	w := withFake(t, config, "unit/.terragrunt-cache/a/b/app")
	w.Write("app/main.tf", config)
	w.Write("unit/terragrunt.hcl", `terraform { source = "..//app" }`)
	w.Write("unit/.terraform.lock.hcl", w.Read("unit/.terragrunt-cache/a/b/app/.terraform.lock.hcl"))
	acctest.Git(t, w.Dir, "init", "--quiet")
	w.Guard("audit", "-providers", "unit").Fails("rules of fake_thing.a has the wrong type")

	w.Guard("audit", "-providers", "app").OK().Shows("it is not installed")
	linkFake(t, filepath.Join(w.Home, "go", "bin"))
	acctest.Files{"cli.tfrc": fmt.Sprintf("provider_installation {\r\n  # dev_overrides { \"hashicorp/fake\" = \"/old\" }\r\n"+
		"  dev_overrides {\r\n    \"HashiCorp/fake\" = %q\r\n  }\r\n  direct {}\r\n}\r\n", filepath.Join(w.Home, "go", "bin"))}.WriteTo(t, w.Home)
	w.Guard("audit", "-providers", "app").Fails("rules of fake_thing.a has the wrong type")
}

func TestAFileThatTheProviderCannotFindIsNoError(t *testing.T) {
	t.Parallel()
	w := withFake(t, "resource \"fake_thing\" \"a\" {\n  does = \"read text\"\n  text = \"main.tf\"\n}\n", ".")
	w.Guard("audit", "-providers").OK().Shows("no such file", "without your environment and your files", "1 warning")
}

// The fake quotes what it is given: whole, in lower case, cut, and in base64. It prints the same to its log.
func TestNoPartOfASecretIsShown(t *testing.T) {
	t.Parallel()
	const secret = "CANARYQZXJKVWCANARY"
	config := `variable "sensitive" { sensitive = true }
variable "ephemeral" { ephemeral = true }
variable "plain" {}
resource "fake_thing" "source" { password = var.plain }
resource "fake_thing" "key_of_a_map" { sizes = { (var.sensitive) = "many" } }
resource "fake_thing" "beside" {
  does     = "object text"
  text     = "four"
  password = var.sensitive
}
`
	dynamic := func(forEach, text string) string {
		return fmt.Sprintf("dynamic part {\n    for_each = %s\n    content { text = %s }\n  }", forEach, text)
	}
	var count int
	for _, argument := range []string{
		"text = var.sensitive", `text = "a${upper(var.sensitive)}"`, "token = var.ephemeral", "token = var.plain", "password = var.plain",
		"rules = [{ port = 1, key = var.plain }]", "text = fake_thing.source.password", "text = [for part in [var.sensitive] : part][0]",
		"part { text = var.sensitive }", dynamic("[var.sensitive]", "part.value"), dynamic(`split(",", var.sensitive)`, "part.value"),
		dynamic("{ (var.sensitive) = 1 }", "part.key"),
	} {
		name, _, _ := strings.Cut(strings.TrimPrefix(argument, "dynamic "), " ")
		// The provider names the argument, or none, or another one, or one that is not set.
		for _, does := range []string{"refuse " + name, "warn " + name, "refuse", "refuse does", "refuse sizes"} {
			config += fmt.Sprintf("resource \"fake_thing\" \"r%d\" {\n  does = %q\n  %s\n}\n", count, does, argument)
			count++
		}
	}
	w := withFake(t, config, ".")
	w.Write("terraform.tfvars", fmt.Sprintf("sensitive = %q\nephemeral = %[1]q\nplain = %[1]q\n", secret))
	w.Env["TF_LOG"], w.Env["TF_LOG_PATH"], w.Env["TMPDIR"] = "trace", filepath.Join(w.Home, "log"), w.Home
	// Only the schema says that token is write-only, and so may have an ephemeral value.
	result := w.Guard("audit", "-providers").Shows("It may have at most 3 letters").Hides("The argument has an ephemeral value")
	if result.Count("Its message is not shown") != count {
		t.Errorf("want %d findings without a message:\n%s", count, result.Output)
	}
	var seen string
	for _, option := range []string{"-format=text", "-format=json", "-format=sarif", "-format=github", "-write-baseline=" + filepath.Join(w.Home, "baseline")} {
		seen += w.Guard("audit", "-providers", "-notes", option).Output
	}
	_, written := filesIn(t, w.Home, "*")
	if leak := regexp.MustCompile(`(?i).{0,40}(CANARY|QZXJ|Q0FOQVJZ|(?-i:Refused )).{0,40}`).FindString(seen + written); leak != "" {
		t.Errorf("a secret has leaked: %s", leak)
	}
}
