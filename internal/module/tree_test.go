package module_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type files map[string]string

const manifestPath = ".terraform/modules/modules.json"

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		acctest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o750))
		acctest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func (f files) load(t *testing.T) *module.Tree {
	t.Helper()
	tree, err := module.Load(f.write(t))
	acctest.Must(t, err)
	return tree
}

func addresses(found []*module.Module) string {
	var all []string
	for _, mod := range found {
		all = append(all, mod.Address+"="+mod.Key)
	}
	return strings.Join(all, " ")
}

func TestLoadWalksWhatInitInstalled(t *testing.T) {
	for _, name := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(name, func(t *testing.T) {
			w := acctest.NewOn(t, acctest.Pinned(t, name), "")
			w.Env["TF_DATA_DIR"] = "elsewhere"
			t.Setenv("TF_DATA_DIR", "elsewhere")
			outside := files{"main.tf": ""}.write(t)
			w.Write("main.tf", acctest.RequiredProviders+`
module "b" { source = "./shared/" }
module "a" { source = "./shared" }
module "far" { source = "`+outside+`" }`)
			w.Write("gone.tf", `module "gone" { source = "./leaf" }`)
			w.Write("shared/main.tf.json", `{"module": {"leaf": {"source": "../leaf"}}}`)
			w.Write("leaf/main.tf", `variable "terraform" { default = 1 }`)
			w.Write("leaf/main.tofu", `variable "opentofu" { default = 1 }`)
			w.Init().OK()
			w.Write("gone.tf", "")

			tree, err := module.Load(w.Dir)
			acctest.Must(t, err)
			if got, want := addresses(tree.Modules), "= module.a=a module.a.module.leaf=a.leaf module.b=b module.b.module.leaf=b.leaf module.far=far"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			if tree.Root.Child("a").Config != tree.Root.Child("b").Config {
				t.Error("one folder was parsed twice")
			}
			engine, _, _ := strings.Cut(name, "-")
			if variables := tree.Root.Child("a").Child("leaf").Config.Variables; len(variables) != 1 || variables[engine] == nil {
				t.Errorf("got the variables %v, want only %s", variables, engine)
			}
			for dir, want := range map[string]string{
				"": "=", ".": "=", w.Dir: "=", "./shared/": "module.a=a module.b=b", "elsewhere/modules/far": "module.far=far", outside: "module.far=far",
			} {
				if found, err := tree.Find(dir); addresses(found) != want {
					t.Errorf("Find(%q) gives %s, %v, want %s", dir, addresses(found), err, want)
				}
			}
			if _, err := tree.Find("elsewhere"); err == nil {
				t.Error("a folder that is no module was found")
			}
		})
	}
}

func TestVariables(t *testing.T) {
	const object = "object({\r\n  a = optional(number, 3) # why\r\n})"
	tree := files{
		"main.tf": "\uFEFFvariable \"crlf\" {\r\n  type = " + object + "\r\n}\r\n" + `
variable "untyped" { default = null }
variable "bare" { type = list }
variable "retyped" { type = string }
variable "defaulted" { type = string }`,
		"more.tf.json":       `{"//": "comment", "variable": {"json": {"type": "object({ a = optional(string, \"x\") })", "default": {}}}}`,
		"a_override.tf":      `variable "retyped" { type = bool }`,
		"b_override.tf.json": `{"variable": {"retyped": {"type": "number"}}}`,
		"override.tf":        `variable "defaulted" { default = "x" }`,
		".hidden.tf":         "!", "main.tf~": "!", "x.tfvars": "!", "x.json": "!", "folder.tf/x": "!",
	}.load(t)
	for _, want := range []struct {
		name, ty string
		required bool
	}{
		{"crlf", object, true},
		{"untyped", "", false},
		{"bare", "list(any)", true},
		{"retyped", "number", true},
		{"defaulted", "string", false},
		{"json", `object({ a = optional(string, "x") })`, false},
	} {
		if got := tree.Root.Config.Variables[want.name]; got.Type != want.ty || got.Required != want.required {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestSettings(t *testing.T) {
	for _, row := range []struct {
		name            string
		files           files
		source, version module.Setting
	}{
		{"no version", files{"main.tf": `module "m" { source = "a/b/c" }`}, module.Setting{Text: "a/b/c", Literal: true}, module.Setting{Literal: true}},
		{"variables", files{"main.tf": "module \"m\" {\nsource = \"a/${var.b}/c\"\nversion = local.v\n}"}, module.Setting{Text: `"a/${var.b}/c"`}, module.Setting{Text: "local.v"}},
		{"JSON", files{"main.tf.json": `{"module": {"m": {"source": "a/b/c", "version": "${var.v}"}}}`}, module.Setting{Text: "a/b/c", Literal: true}, module.Setting{Text: `"${var.v}"`}},
		{"override", files{"main.tf": `module "m" { source = "a/b/c" }`, "override.tf": `module "m" { version = 2 }`}, module.Setting{Text: "a/b/c", Literal: true}, module.Setting{Text: "2", Literal: true}},
	} {
		t.Run(row.name, func(t *testing.T) {
			row.files[manifestPath] = `{"Modules": [{"Key": "m", "Source": "registry.terraform.io/a/b/c", "Version": "2.0.0", "Dir": "m"}]}`
			row.files["m/main.tf"] = ""
			mod := row.files.load(t).Root.Child("m")
			if mod.Call.Source != row.source || mod.Call.Version != row.version || mod.Installed.Version != "2.0.0" {
				t.Errorf("got %+v and %+v", mod.Call, mod.Installed)
			}
		})
	}
}

func TestEngine(t *testing.T) {
	lock := func(hosts ...string) (text string) {
		for _, host := range hosts {
			text += "provider \"registry." + host + "/terraformproviderguard/guard\" {\r\n}\r\n"
		}
		return text
	}
	for _, row := range []struct {
		name, chosen string
		files        files
		want         string
	}{
		{name: "Terraform's lock", files: files{".terraform.lock.hcl": lock("terraform.io")}, want: "terraform"},
		{name: "OpenTofu's lock", files: files{".terraform.lock.hcl": lock("opentofu.org")}, want: "opentofu"},
		{name: "a lock for both", files: files{".terraform.lock.hcl": lock("opentofu.org", "terraform.io")}, want: "only OpenTofu reads x.tofu.json"},
		{name: "no lock", files: files{}, want: "Set the environment variable GUARD_ENGINE"},
		{name: "a source that names its host", want: "cannot tell", files: files{
			".terraform.lock.hcl": lock("terraform.io"), "main.tf": strings.Replace(acctest.RequiredProviders, "seed", "registry.terraform.io/seed", 1),
		}},
		{name: "a module from the registry", want: "opentofu", files: files{
			"main.tf": `module "m" { source = "a/b/c" }`, "m/main.tf": "",
			manifestPath: `{"Modules": [{"Key": "m", "Source": "registry.opentofu.org/a/b/c", "Dir": "m"}]}`,
		}},
		{name: "a broken file that Terraform skips", files: files{".terraform.lock.hcl": lock("terraform.io"), "y.tofu": "!"}, want: "terraform"},
		{name: "chosen", chosen: "opentofu", files: files{".terraform.lock.hcl": lock("terraform.io")}, want: "opentofu"},
		{name: "chosen badly", chosen: "tf", files: files{}, want: "GUARD_ENGINE is not an engine"},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Setenv("GUARD_ENGINE", row.chosen)
			if row.files["main.tf"] == "" {
				row.files["main.tf"] = acctest.RequiredProviders
			}
			row.files["x.tf.json"], row.files["x.tofu.json"] = `{"variable": {"terraform": {}}}`, `{"variable": {"opentofu": {}}}`
			tree, err := module.Load(row.files.write(t))
			if slices.Contains([]string{"terraform", "opentofu"}, row.want) {
				acctest.Must(t, err)
				if variables := tree.Root.Config.Variables; len(variables) != 1 || variables[row.want] == nil {
					t.Errorf("got the variables %v", variables)
				}
			} else if err == nil || !strings.Contains(err.Error(), row.want) {
				t.Errorf("got %v, want %s", err, row.want)
			}
		})
	}
}

func TestLongFilesAreNotDeep(t *testing.T) {
	const count = 21_000
	tree := files{
		"main.tf":      strings.Repeat("locals { x = !true }\n", count),
		"more.tf.json": `{"locals": {"y": [` + strings.Repeat("[],", count) + `"` + strings.Repeat("!", count) + `"]}}`,
	}.load(t)
	if len(tree.Root.Config.Locals) != 2 {
		t.Errorf("got the locals %v", tree.Root.Config.Locals)
	}
}

func TestRootForOpenTofuAlone(t *testing.T) {
	if (files{"main.tofu": `variable "x" {}`}).load(t).Root.Config.Variables["x"] == nil {
		t.Error("main.tofu was not read")
	}
}

func TestLoadErrors(t *testing.T) {
	const call, entry = `module "m" { source = "./m" }`, `{"Key": "m", "Source": "./m", "Dir": "m"}`
	for _, row := range []struct {
		name  string
		files files
		want  string
	}{
		{"empty folder", files{}, "holds no configuration"},
		{"no manifest", files{"main.tf": call}, "module.m is not installed\nRun terraform init"},
		{"no folder", files{"main.tf": call, manifestPath: `{"Modules": [` + entry + `]}`}, "The folder of module.m cannot be read"},
		{"calls itself", files{"main.tf": call, "m/main.tf": `module "m" { source = "./" }`, manifestPath: `{"Modules": [` + entry + `]}`}, "module.m.module.m is not installed"},
		{"moved", files{"main.tf": `module "m" { source = "./n" }`, manifestPath: `{"Modules": [` + entry + `]}`}, "The source of module.m has changed"},
		{"cut manifest", files{"main.tf": "", manifestPath: `{"Modules": [`}, "not in a form that guard understands"},
		{"other manifest", files{"main.tf": "", manifestPath: `{"version": 2}`}, `a list "Modules"`},
		{"entry without Dir", files{"main.tf": "", manifestPath: `{"Modules": [{"Key": "m", "Source": "./m"}]}`}, "entry 1 lacks"},
		{"entry twice", files{"main.tf": "", manifestPath: `{"Modules": [` + entry + "," + entry + `]}`}, `"m" is there twice`},
		{"syntax", files{"main.tf": "\n\nmodule {{"}, "Guard cannot read main.tf line 3"},
		{"JSON syntax", files{"main.tf.json": "{"}, "Guard cannot read main.tf.json line 1"},
		{"deep", files{"main.tf": "locals { x = " + strings.Repeat("!", 1<<17) + "true }"}, "The file is nested deeper than the limit"},
		{"deep JSON", files{"main.tf.json": strings.Repeat("[", 1<<17)}, "The file is nested deeper"},
		{"deep JSON after a mistake", files{"main.tf.json": "[x," + strings.Repeat("[", 1<<17)}, "The file is not valid JSON"},
		{"deep template in JSON", files{"main.tf.json": `{"locals": {"x": "${` + strings.Repeat("!", 1<<17) + `true}"}}`}, "The file is nested deeper"},
		{"no source", files{"main.tf": `module "m" {}`}, "The module block has no source"},
		{"declared twice", files{"a.tf": call, "b.tf": call}, "b.tf line 1\nAnother module block has the same name"},
		{"nothing to override", files{"a.tf": "", "override.tf": call}, "no such module block to override"},
	} {
		t.Run(row.name, func(t *testing.T) {
			if _, err := module.Load(row.files.write(t)); err == nil || !strings.Contains(err.Error(), row.want) {
				t.Errorf("got %v, want %s", err, row.want)
			}
		})
	}
}

func TestLoadsShareTheSyntaxOfEqualFiles(t *testing.T) {
	const config = `variable "a" {}`
	first := files{"main.tf": config}.load(t).Root.Config.Files[0]
	same := files{"main.tf": config}.load(t).Root.Config.Files[0]
	if same.Body != first.Body || same.Path == first.Path {
		t.Error("an equal file in another folder must have the same syntax, and its own path")
	}
	if (files{"main.tf": `variable "b" {}`}).load(t).Root.Config.Variables["b"] == nil {
		t.Error("a file with other content got the syntax of the first")
	}
	if got := (files{"other.tf": config}).load(t).Root.Config.Variables["a"].Range.Filename; got != "other.tf" {
		t.Errorf("a file with another name has its ranges in %s", got)
	}
	runtime.KeepAlive(first)
}
