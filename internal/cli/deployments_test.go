package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const limitedSize = `
variable "size" {
  type = number
  validation {
    condition     = var.size <= 10
    error_message = "At most 10."
  }
}
`

// inRepository returns a workspace at the top of a git repository, with some files.
func inRepository(t *testing.T, files acctest.Files) *acctest.Workspace {
	t.Helper()
	w := acctest.New(t, "")
	files[".git/HEAD"] = "ref: refs/heads/main\n"
	files.WriteTo(t, w.Dir)
	return w
}

// wantDeployed demands findings as "SEVERITY CODE FILE:LINE in DEPLOYMENT...", and returns the coverage.
func wantDeployed(t *testing.T, w *acctest.Workspace, args string, want ...string) audit.Coverage {
	t.Helper()
	result := w.Guard(append(strings.Fields(args), "-format=json")...)
	var got []string
	for _, found := range result.Hides("CANARY").Findings() {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s %s:%d in %s",
			found.Severity, found.Code, found.File, found.Line, strings.Join(found.Deployments, " ")), " in "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("guard %s: got\n%s\nwant\n%s\n%s", args, strings.Join(got, "\n"), strings.Join(want, "\n"), result.Output)
	}
	return acctest.Decode[struct{ Coverage audit.Coverage }](t, result.Stdout).Coverage
}

func TestAVariablesFileIsAWarningUntilItIsDeclared(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{
		"app/main.tf":         limitedSize,
		"app/env/dev.tfvars":  "size = 1\n",
		"app/env/prod.tfvars": "\nsize = 11\n",
	})
	w.Guard("audit", "app").OK().InOrder(
		"Warning: The value of var.size fails its validation (failed-validation) in app:env/prod.tfvars, on app/env/prod.tfvars line 2",
		"declare the deployment",
	).Shows("Audited 3 deployments of 1 root module: 1 warning.").Hides("Not checked")
	w.Guard("audit", "app", "-error", "failed-validation").Fails()
	w.Guard("audit", "app", "-var-file", "env/dev.tfvars").OK().Shows("Audited 1 root module: no mistakes.")
	w.Guard("audit", "app", "-var", "size=2").OK().Shows("3 deployments", "no mistakes")

	advised := regexp.MustCompile(`\w+ = \[.*?\]`).FindAllString(w.Guard("audit", "app").Output, -1)
	w.Write(".guard.hcl", "deployment {\n"+strings.Join(advised, "\n")+"\n}\n")
	wantDeployed(t, w, "audit", "error failed-validation app/env/prod.tfvars:2 in app:env/prod.tfvars")
	wantDeployed(t, w, "-chdir=app audit", "error failed-validation app/env/prod.tfvars:2 in .:env/prod.tfvars")
	w.Run("-chdir=app", "plan", "-no-color", "-var-file=env/prod.tfvars").Fails("At most 10.")

	w.Write(".guard.hcl", "deployment {\nroots = [\"*\"]\nvar_files = [\"env/*.tfvars\"]\n}\n")
	w.Guard("audit").Fails("Audited 2 deployments of 1 root module: 1 error.")
	w.Guard("audit", "-deployment", "*:env/d*").OK().Shows("no mistakes")
	w.Guard("audit", "-deployment", "env/prod.tfvars").Fails("At most 10.")
	w.Guard("audit", "-deployment", "app:env/prd.tfvars").Fails("No deployment matches", `Did you mean "app:env/prod.tfvars"?`)
	w.Guard("why", "var.size", "-deployment", "app:env/prod.tfvars").OK().Shows("app/env/prod.tfvars line 2").Hides("dev.tfvars")
	w.Guard("why", "var.size").OK().Shows("in app:env/dev.tfvars", "in app:env/prod.tfvars")
}

func TestFilesThatAreNoDeployment(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{
		"main.tf": limitedSize + `
variable "region" { default = "eu-west-1" }
variable "least" { type = number }
output "checked" {
  value = 1
  precondition {
    condition     = var.size >= var.least && var.region != "state"
    error_message = "Too small."
  }
}`,
		"common.tfvars":            "least = 2\n",
		"prod.tfvars":              "size = 3\n",
		"backend.tfvars":           "size = 99\n",
		"env/state.tfvars":         "bucket = \"b\"\nkey = \"k\"\nregion = \"state\"\n",
		"prod.tfvars.example":      "size = 99\n",
		"example.tfvars":           "size = 99\n",
		"examples/big.tfvars":      "size = 99\n",
		"other.tfvars":             "colour = 1\n",
		"secret.tfvars":            "\x00GITCRYPT\x00size",
		"vault.tfvars":             "$ANSIBLE_VAULT;1.1;AES256\n6162\n",
		".hidden/a.tfvars":         "size = 99\n",
		"nested/main.tf":           "",
		"nested/env/nested.tfvars": "size = 99\n",
		"checks/a.tftest.hcl":      "",
		"checks/invalid.tfvars":    "size = 99\n",
	})
	if got := wantDeployed(t, w, "audit"); got != (audit.Coverage{Deployments: 3, UnsetVariables: 2}) {
		t.Errorf("got %+v", got)
	}
	w.Guard("audit").OK().Shows("nothing found. Not checked: 2 variables with no value (.guard.hcl).")

	for _, broken := range []string{"size = \"CANARY\n", "size { a = \"CANARY\" }\n"} {
		w.Write("broken.tfvars", broken)
		wantDeployed(t, w, "audit", "warning unreadable-configuration broken.tfvars:1 in .:broken.tfvars")
	}

	w.Write(".guard.hcl", "deployment {\nroots = [\".\"]\nvar_files = [\"common.tfvars\", \"prod.tfvars\"]\n}\n")
	w.Guard("audit").OK().Shows("Audited 1 root module: no mistakes.")
	w.Plan("-var-file=common.tfvars", "-var-file=prod.tfvars").OK()
}

func TestDeclaredWorkspacesAndVariables(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{
		".guard.hcl": `
deployment {
  roots      = ["platform/*"]
  workspaces = ["${basename(root)}-dev", "${basename(root)}-prod"]
  var_files  = ["${workspace}.tfvars"]
  variables = {
    pool   = { sise = 1 }
    stage  = workspace
    secret = "CANARY"
    unset  = null
  }
}`,
		"platform/README.md": "",
		"platform/db/main.tf": `
variable "pool" { type = object({ size = optional(number) }) }
variable "stage" {}
variable "unset" {}
variable "owner" {}
variable "secret" {
  sensitive = true
  validation {
    condition     = length(var.secret) > 3
    error_message = "Too short."
  }
}
locals { sizes = { db-dev = 1 } }
output "size" { value = [local.sizes[terraform.workspace], var.pool.size] }`,
		"platform/db/db-dev.tfvars":  "owner = \"a\"\n",
		"platform/db/db-prod.tfvars": "",
	})
	const both = " in platform/db:db-dev platform/db:db-prod"
	wantDeployed(t, w, "audit -recursive",
		"error dropped-attribute .guard.hcl:7"+both,
		"error missing-variable platform/db/main.tf:5 in platform/db:db-prod",
		"error failed-expression platform/db/main.tf:14 in platform/db:db-prod")
	w.Guard("audit").Fails().Hides("CANARY")
	w.Env["TF_WORKSPACE"] = "default"
	w.Run("-chdir=platform/db", "plan", "-no-color", "-input=false", "-var=pool={}", "-var=stage=a", "-var=unset=a", "-var=secret=long").
		Fails("No value for required variable")

	w.Write(".guard.hcl", strings.Replace(w.Read(".guard.hcl"), "  var_files", "external = [\"owner\", \"of_another_root\"]\nvar_files", 1)+
		"\nignore = [\"dropped-attribute\"]\n")
	if got := wantDeployed(t, w, "audit -ignore=failed-expression"); got != (audit.Coverage{Deployments: 2}) {
		t.Errorf("got %+v", got)
	}
}

func TestOneMistakeInThirtyDeploymentsIsOneFinding(t *testing.T) {
	t.Parallel()
	files := acctest.Files{
		".guard.hcl":      "deployment {\nroots = [\"envs/*\"]\nvar_files = [\"*.tfvars\"]\n}\n",
		"shared/main.tf":  "variable \"name\" {}\noutput \"first\" { value = [var.name][1] }\n",
		"envs/notes/a.md": "",
	}
	var names []string
	for root := range 10 {
		dir := fmt.Sprint("envs/r", root)
		files[dir+"/main.tf"] = fmt.Sprintf("variable \"name\" {}\nmodule \"m%d\" {\nsource = \"../../shared\"\nname = var.name\n}\n", root)
		for _, stage := range []string{"a", "b", "c"} {
			files[dir+"/"+stage+".tfvars"], names = "name = \"CANARY\"\n", append(names, dir+":"+stage+".tfvars")
		}
	}
	w := inRepository(t, files)
	wantDeployed(t, w, "audit -recursive", "error failed-expression shared/main.tf:2 in "+strings.Join(names, " "))
	w.Guard("audit", "-recursive").Fails("envs/r0:c.tfvars and 27 others,", "Audited 30 deployments of 10 root modules: 1 error.")
	w.Guard("audit", "-recursive", "-format=github").Fails("In envs/r0:a.tfvars")
}

func TestTheSettingsAddToTheOptions(t *testing.T) {
	t.Parallel()
	const settings = `
exclude  = ["templates/**"] # Ünïcode in a comment.
ignore   = ["undeclared-variable:var.legacy"]
errors   = ["undeclared-variable"]
baseline = "guard.baseline"
engines  = ["terraform@1.5"]
`
	w := inRepository(t, acctest.Files{
		"app/main.tf":           `output "a" { value = provider::guard::require(true, 1, "a") }`,
		"app/terraform.tfvars":  "legacy = 1\nold = 2\n",
		"templates/new/main.tf": "{{ not HCL }}",
		".guard.hcl":            settings,
	})
	w.Guard("audit", "-recursive").Fails("The baseline guard.baseline cannot be read")
	w.Guard("audit", "-recursive", "-write-baseline=guard.baseline", "-ignore=failed-expression").OK().Shows("Recorded 2 findings")
	w.Write("app/terraform.tfvars", "legacy = 1\nold = 2\nnew = 3\n")

	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(settings)
	acctest.Must(t, err)
	windows := strings.ReplaceAll(strings.ReplaceAll(settings, "\n", "\r\n"), "templates/", `.\\templates\\`)
	classicMac := strings.ReplaceAll(settings, "\n", "\r")
	for _, saved := range []string{settings, "\uFEFF" + windows, utf16, classicMac, strings.TrimSpace(settings)} {
		w.Write(".guard.hcl", saved)
		wantDeployed(t, w, "audit -recursive -ignore=failed-expression", "error undeclared-variable app/terraform.tfvars:3 in app")
	}
	w.Guard("-chdir=app", "audit", "-ignore=failed-expression", "-ignore=undeclared-variable:var.new").OK().Shows("The baseline hides 2 findings")

	// The search ends at the top of a repository.
	w.Write("app/.git", "gitdir: elsewhere")
	w.Guard("-chdir=app", "audit", "-ignore=failed-expression").OK().Shows("3 warnings")
}

func TestMistakesInTheSettings(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{"app/main.tf": "", "app/a.tfvars": ""})
	in := func(arguments string) string {
		return "deployment { roots = [\"app\"] }\ndeployment {\n" + arguments + "\n}"
	}
	for settings, want := range map[string]string{
		"\n\nexclude = [\"gone/**\"]":                          `"gone/**" matches nothing`,
		"\n\nignore = [\"no-such-code\"]":                      "must begin with one of the audit's codes",
		"\n\nerrors = \"data-loss\"":                           "errors must be a list of strings",
		"\n\nengines = [\"terraform\"]":                        "An entry of engines",
		"\n\nignores = []":                                     `Did you mean "ignore"?`,
		"\n\nbaseline = [1]":                                   "baseline must be the name of a file",
		"\n\ndeployment = []":                                  "a block as NAME { ... }",
		"\n\ndeployment \"a\" { roots = [\"app\"] }":           "takes no label",
		"\n\ndeployment {}":                                    "needs roots",
		"\n\nexclude = [“a”]":                                  "Invalid character",
		in(`roots = ["envs/*"]`):                               "matches no folder with a configuration",
		in(`roots = ["[a"]`):                                   "not a valid pattern",
		in(`roots = [app]`):                                    "Put text in quotes",
		in(`roots = [null]`):                                   "roots must be a list of strings",
		in(`roots = [uuid()]`):                                 "must be known without a plan",
		in("var_files = [\"b.tfvars\"]\nroots = [\"app\"]"):    `"b.tfvars" matches no file in app`,
		in("var_files = [workspace]\nroots = [\"app\"]"):       "if it lists any",
		in("variables = {a = CANARY}\nroots = [\"app\"]"):      "Put text in quotes",
		in("variables = [\"CANARY\"]\nroots = [\"app\"]"):      "variables must be an object",
		in("variables = {a = -\"CANARY\"}\nroots = [\"app\"]"): "number",
	} {
		w.Write(".guard.hcl", settings)
		w.Guard("audit", "app").Fails(".guard.hcl has a mistake", ".guard.hcl line 3", want).Hides("CANARY", "Audited")
		wantDeployed(t, w, "audit app", "error invalid-settings .guard.hcl:3")
	}
}

func TestTheLastLinesCountWhatWasNotChecked(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{"main.tf": limitedSize + `
module "remote" { source = "acme/network/aws" }
data "aws_region" "this" {}
resource "terraform_data" "a" { count = module.remote.count }
resource "terraform_data" "b" { count = length(data.aws_region.this.name) }`})
	w.Guard("audit", "-skip-uninstalled").OK().Shows("Not checked: 1 module call that is not installed (-download), " +
		"3 resources by their providers (-providers), 1 variable with no value (.guard.hcl) and 1 other check (-notes).").Hides("no mistakes")
	want := audit.Coverage{Deployments: 1, UninstalledModules: 1, UnvalidatedResources: 3, UnsetVariables: 1, Undecided: 1}
	if got := wantDeployed(t, w, "audit -skip-uninstalled"); got != want {
		t.Errorf("got %+v", got)
	}
	w.Guard("audit", "-format=json").Shows(`"coverage"`, `"deployments": 1`, `"uninstalled_modules": 1`,
		`"unvalidated_resources": 3`, `"unset_variables": 1`, `"undecided": 1`)
}

func TestEveryDeclaredDeploymentIsAudited(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{
		".github/infra/main.tf":       limitedSize,
		".real/app/main.tf":           limitedSize,
		"envs/README.md":              "",
		"tree/main.tf":                limitedSize,
		"tree/node_modules/m/main.tf": limitedSize,
		".guard.hcl":                  `deployment { roots = [".github/infra", "envs/*/app", "tree/**"] }`,
	})
	acctest.Must(t, os.Symlink(filepath.Join("..", ".real"), filepath.Join(w.Dir, "envs", "prod")))
	w.Guard("audit").Fails("Audited 3 root modules: 3 errors.")
	w.Guard("-chdir=envs", "audit").Fails("missing-variable", "Audited 1 root module: 1 error.")
	w.Guard("why", "var.size").OK().Shows("in .github/infra", "in tree")
	w.Guard("audit", "tree", "./tree/").Fails("Audited 1 root module: 1 error.")
}

func TestTheSettingsFindVariablesFiles(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{
		"main.tf":          limitedSize,
		"env/[old].tfvars": "size = 11\n",
		"env/archive/a.md": "",
		"names.txt":        "env/[old].tfvars\n",
	})
	for _, files := range []string{
		`["env/[old].tfvars"]`, `["env/*"]`, `fileset(root, "env/*.tfvars")`, `[trimspace(file("names.txt"))]`,
	} {
		w.Write(".guard.hcl", "deployment {\nroots = [\".\"]\nvar_files = "+files+"\n}\n")
		wantDeployed(t, w, "audit", "error failed-validation env/[old].tfvars:1 in .:env/[old].tfvars")
	}
	w.Write(".guard.hcl", `exclude = ["env/[old].tfvars"]`)
	wantDeployed(t, w, "audit")

	// Like a pipe, which would never be read to its end, a folder is no variables file.
	acctest.Must(t, os.Symlink("env", filepath.Join(w.Dir, "link.tfvars")))
	wantDeployed(t, w, "audit")
}

func TestADeploymentThatCannotBeReadIsStillPicked(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{
		"a/main.tf": limitedSize, "a/prod.tfvars": "size = 1\n", "a/dev.tfvars": "size = 1\n",
		"b/main.tf": "variable {", "b/prod.tfvars": "size = 1\n",
	})
	for _, settings := range []string{"", "deployment {\nroots = [\"*\"]\nvar_files = [\"*.tfvars\"]\n}\n"} {
		w.Write(".guard.hcl", settings)
		w.Guard("audit", "-deployment", "*prod*").Fails("b/main.tf line 1")
		w.Guard("why", "-deployment", "*prod*", "var.size").Fails("b/main.tf line 1", "a/prod.tfvars line 1")
		w.Guard("audit", "-deployment", "*:dev*").OK().Shows("Audited 1 root module: no mistakes.")
		w.Guard("why", "-deployment", "*:dev*", "var.size").OK().Shows("a/dev.tfvars line 1")
	}
}

func TestRootsBesideTheDeclaredDeployments(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{
		".guard.hcl":       "exclude = [\"old\"]\ndeployment { roots = [\"app\"] }\n",
		"app/main.tf":      `variable "regions" {}`,
		"app/a.tfvars":     `regions = "a"`,
		"others/x/main.tf": `variable "region" {}`,
		"others/y/main.tf": `variable "region" {}`,
		"old/x/main.tf":    "",
		"notes/a.md":       "",
	})
	w.Guard("-chdir=others", "why", "var.region").OK().Shows("in x", "in y")
	w.Guard("why", "-var-file=a.tfvars", "var.regions").OK().Shows("app/a.tfvars line 1")
	w.Guard("-chdir=notes", "why", "var.region").Fails("There is no configuration")
	w.Guard("audit", "-recursive", "old").OK().Shows("Audited 0 root modules: nothing found.")
	w.Env["TF_VAR_regions"] = "CANARY"
	wantDeployed(t, w, "audit -deployment=others/x")
}

func TestABaselineTellsDeploymentBlocksApart(t *testing.T) {
	t.Parallel()
	const block = "deployment {\nroots = [\".\"]\nvariables = { size = 11 }\n}\n"
	w := inRepository(t, acctest.Files{"main.tf": limitedSize, ".guard.hcl": block})
	w.Guard("audit", "-write-baseline=known").OK().Shows("Recorded 1 finding")
	w.Write(".guard.hcl", block+block)
	wantDeployed(t, w, "audit -baseline=known", "error failed-validation .guard.hcl:7 in .:#2")
}

func TestASilencedNoteIsStillNoProof(t *testing.T) {
	t.Parallel()
	w := inRepository(t, acctest.Files{"main.tf": `output "size" { value = { prod = 3 }[terraform.workspace] }`})
	w.Guard("audit", "-ignore=undecided").OK().Shows("nothing found").Hides("Not checked")
}
