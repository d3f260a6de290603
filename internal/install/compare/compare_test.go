package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type files = acctest.Files

func variable(name string, arguments ...string) string {
	return fmt.Sprintf("variable %q {\n%s\n}\n", name, strings.Join(arguments, "\n"))
}

func typed(ty string) string { return variable("v", "type = "+ty) }

func resource(name string, arguments ...string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n%s\n}\n", name, strings.Join(arguments, "\n"))
}

func moved(from, to string) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, to)
}

func output(name, value string) string {
	return fmt.Sprintf("output %q {\n  value = %s\n}\n", name, value)
}

func requiring(engine, providers string) string {
	return fmt.Sprintf("terraform {\n  required_version = %q\n  required_providers {\n%s\n  }\n}\n", engine, providers)
}

const callInner = `module "inner" { source = "./modules/inner" }` + "\n"

// lines writes each change as its severity, code and summary.
func lines(found diag.Diagnostics) []string {
	var all []string
	for _, d := range found {
		if d.Code != compare.CodeCompared {
			all = append(all, fmt.Sprintf("%s %s: %s", d.Severity, d.Code, d.Summary))
		}
	}
	return all
}

func want(t *testing.T, got []string, wanted ...string) {
	t.Helper()
	if !slices.Equal(got, wanted) {
		t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(wanted, "\n  "))
	}
}

func compareFolders(t *testing.T, before, after files) compare.Report {
	t.Helper()
	dir := t.TempDir()
	before.WriteTo(t, dir+"/old")
	after.WriteTo(t, dir+"/new")
	report, err := compare.Folders(dir, "old", "new")
	acctest.Must(t, err)
	return report
}

func TestEachChange(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		before, after string
		want          []string
	}{
		"nothing": {variable("v", "default = [1]") + resource("a"), resource("a") + "# Reordered\n" + variable("v", "default = [ 1 ]"), nil},
		"variables": {
			variable("gone") + variable("strict", "default = 1"), variable("strict") + variable("fresh") + variable("extra", "default = 1"),
			[]string{
				`error variable-removed: Variable "gone" was removed`, `error variable-required: Variable "fresh" is now required`,
				`error variable-required: Variable "strict" is now required`, `note variable-added: Variable "extra" was added`,
			},
		},
		"renames by name, description and use": {
			variable("cluster_tags", "default = 1") + variable("a", "default = 1", `description = "The size of the disk"`) +
				variable("b", "default = 1") + resource("r", "input = var.b"),
			variable("tags", "default = 1") + variable("x", "default = 1", `description = "The size of the disk."`) +
				variable("y", "default = 2") + resource("r", "input = [var.y]"),
			[]string{
				`error variable-removed: Variable "a" was removed, likely renamed to "x"`,
				`error variable-removed: Variable "b" was removed, likely renamed to "y"`,
				`error variable-removed: Variable "cluster_tags" was removed, likely renamed to "tags"`,
				`warning default-changed: The default of "y" changed from 1 to 2, if it is the former "b"`,
			},
		},
		"no rename across types": {
			variable("create_policy", "type = bool", "default = false") + resource("r", "count = var.create_policy ? 1 : 0") +
				variable("log", "default = true") + typed("object({ disk = bool })"),
			variable("policies", "type = map(string)", "default = null") + resource("r", "count = length(var.policies)") +
				variable("logs", "default = {}") + typed("object({ disks = optional(list(string)) })"),
			[]string{
				`error variable-removed: Variable "create_policy" was removed`, `error variable-removed: Variable "log" was removed`,
				`error attribute-removed: Attribute "v.disk" was removed`,
				`note variable-added: Variable "logs" was added`, `note variable-added: Variable "policies" was added`,
			},
		},
		"spaces in the text of a validation": {
			variable("v", "validation {\ncondition = var.v != \"a b\"\nerror_message = \"No.\"\n}"),
			variable("v", "validation {\ncondition = var.v != \"a  b\"\nerror_message = \"No.\"\n}"),
			[]string{`warning variable-changed: Variable "v" has a new or changed validation`},
		},
		"similar names with other meanings": {
			variable("disk_size", `description = "Gigabytes for each node"`), variable("disk_size_limit", "default = 1", `description = "A quota"`),
			[]string{`error variable-removed: Variable "disk_size" was removed`, `note variable-added: Variable "disk_size_limit" was added`},
		},
		"attributes at depth": {
			typed(`map(list(object({ max = number, a = optional(bool), b = bool, c = optional(number, 1), d = tuple([string]) })))`),
			typed(`map(list(object({ max_size = optional(number), a = bool, b = optional(bool), c = optional(number, 2), d = tuple([bool]), e = bool })))`),
			[]string{
				`error attribute-removed: Attribute "v[*][*].max" was removed, likely renamed to "max_size"`,
				`error attribute-required: Attribute "v[*][*].a" is now required`,
				`error attribute-required: Attribute "v[*][*].e" is now required`,
				`warning default-changed: The default of "v[*][*].c" changed from 1 to 2`,
				`warning type-changed: Attribute "v[*][*].b" is now optional`,
				`error type-changed: The type of "v[*][*].d[0]" changed from string to bool`,
			},
		},
		"widened":        {typed("number"), typed("string"), []string{`warning type-changed: The type of "v" changed from number to string`}},
		"widened to any": {typed("list(string)"), variable("v"), []string{`warning type-changed: The type of "v" changed from list(string) to any`}},
		"narrowed":       {typed("any"), typed("object({ a = optional(bool) })"), []string{`error type-changed: The type of "v" changed from any to object`}},
		"order lost":     {typed("list(bool)"), typed("set(bool)"), []string{`error type-changed: The type of "v" changed from list(bool) to set(bool)`}},
		"one default in two spellings": {
			variable("v", "type = set(string)", `default = ["b", 1]`), variable("v", "type = set(string)", `default = ["1", "b"]`), nil,
		},
		"secret defaults": {
			variable("v", "sensitive = true", `default = "CANARY"`) + variable("db_password", `default = "CANARY"`),
			variable("v", "default = null") + variable("db_password", "default = null"),
			[]string{`warning default-changed: The default of "db_password" changed`, `warning default-changed: The default of "v" changed`},
		},
		"outputs": {
			output("id", "local.a") + output("gone", "1"), output("arn", "local.a") + output("extra", "1"),
			[]string{
				`error output-removed: Output "gone" was removed`, `error output-removed: Output "id" was removed, likely renamed to "arn"`,
				`note output-added: Output "extra" was added`,
			},
		},
		"renamed resource": {
			resource("a") + `data "x_y" "gone" {}`, resource("b"),
			[]string{"error resource-removed: terraform_data.a was removed, likely renamed to terraform_data.b"},
		},
		"moved twice": {resource("a"), resource("c", "count = 1") + moved("terraform_data.a", "terraform_data.b") + moved("terraform_data.b", "terraform_data.c[0]"), nil},
		"moved nowhere": {
			resource("a"), moved("terraform_data.a", "terraform_data.b") + moved("terraform_data.b", "terraform_data.a"),
			[]string{"error resource-removed: terraform_data.a was removed"},
		},
		"forgotten": {resource("a"), "removed {\n  from = terraform_data.a\n  lifecycle { destroy = false }\n}\n", nil},
		"removed, which Terraform destroys": {
			resource("a"), "removed {\n  from = terraform_data.a\n}\n", []string{"error resource-removed: terraform_data.a was removed"},
		},
		"split": {
			variable("rules", "default = []") + output("ids", "1"),
			variable("ingress_rules", "default = []") + variable("egress_rules", "default = []") + output("a_ids", "1") + output("b_ids", "1"),
			[]string{
				`error variable-removed: Variable "rules" was removed, likely replaced by "egress_rules" and "ingress_rules"`,
				`error output-removed: Output "ids" was removed, likely replaced by "a_ids" and "b_ids"`,
				`note variable-added: Variable "egress_rules" was added`, `note variable-added: Variable "ingress_rules" was added`,
			},
		},
		"other keys": {
			resource("a", "count = 2") + resource("b") + resource("c"),
			resource("a", "for_each = {}") + resource("b", "count = 1") + resource("c", "for_each = {}") + moved("terraform_data.c", `terraform_data.c["x"]`),
			[]string{"error resource-removed: terraform_data.a now has for_each"},
		},
		"remote module": {`module "kms" { source = "acme/kms/aws" }`, "", []string{"error resource-removed: module.kms was removed"}},
		"requirements": {
			requiring(">= 1.3", "aws = { version = \">= 5.0, < 6.0\" }\ntls = \">= 4\""),
			requiring(">= 1.10, != 1.12", "aws = { version = \"~> 6.1\" }\ntls = \">= 3\"\ntime = {}"),
			[]string{
				"error requirement-narrowed: The engine must now not be version 1.12",
				"warning requirement-raised: The engine must now be version 1.10 or later, up from 1.3",
				"warning requirement-raised: The provider hashicorp/aws must now be version 6.1 or later, up from 5.0",
				"warning requirement-raised: The provider hashicorp/time is now required",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := compareFolders(t, files{"main.tf": row.before}, files{"main.tf": row.after})
			want(t, lines(report.Diagnostics(compare.Options{Check: true})), row.want...)
			if report.Diagnostics(compare.Options{}).HasErrors() {
				t.Error("a change is an error without Check")
			}
		})
	}
}

func TestSubmodulesAndOtherSyntax(t *testing.T) {
	t.Parallel()
	report := compareFolders(t, files{
		"main.tf": callInner + variable("tags", "default = {}"), "UPGRADE-1.md": "", "docs/UPGRADE-2.md": "",
		"modules/inner/main.tf": resource("kept") + resource("lost", "count = 1") + variable("size", "type = number"),
		"modules/gone/main.tf":  "", "examples/a/main.tf": variable("unrelated"),
	}, files{
		"main.tf":      `module "renamed" { source = "./modules/inner" }` + "\n" + moved("module.inner", "module.renamed") + variable("tags", "default = null"),
		"UPGRADE-1.md": "", "docs/UPGRADE-2.md": "", "docs/UPGRADE-3.md": "", "CHANGELOG.md": "",
		"modules/inner/main.tf.json": "\uFEFF" + `{"resource": {"terraform_data": {"kept": {}}}, "variable": {"size": {"type": "list(number)"}}}`,
	})
	found := report.Diagnostics(compare.Options{Fold: true})
	want(t, lines(found),
		"warning resource-removed: module.inner.terraform_data.lost was removed",
		"warning submodule-removed: The module in modules/gone was removed",
		`warning type-changed: modules/inner: The type of "size" changed from number to list(number)`)
	want(t, []string{found[0].Detail},
		"Changes that need no action from you: 1 default-changed. To list them, add -format json.\n\n"+
			"Read docs/UPGRADE-3.md and CHANGELOG.md in the new version.")
}

func TestFoldersThatCannotBeCompared(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	files{"good/main.tf": "", "empty/README.md": "", "broken/main.tf": callInner, "broken/modules/inner/main.tf": "CANARY {"}.WriteTo(t, dir)
	for name, message := range map[string]string{
		"absent": "absent is not a folder", "good/main.tf": "is not a folder", "empty": "empty holds no module",
		"broken": "Guard cannot read broken/modules/inner/main.tf line 1",
	} {
		if _, err := compare.Folders(dir, "good", name); err == nil || !strings.Contains(err.Error(), message) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// reportFor returns the text report for a root module whose block module "m" calls first one version and then the other.
func reportFor(t testing.TB, root string, before, after files) diag.Diagnostics {
	t.Helper()
	dir := t.TempDir()
	files{"main.tf": root}.WriteTo(t, dir)
	before.WriteTo(t, dir+"/old")
	after.WriteTo(t, dir+"/new")
	load := func(folder string) *module.Tree {
		reader, err := module.NewReader(dir, module.Terraform)
		acctest.Must(t, err)
		tree, err := reader.Tree(func(call *module.Module) (module.Installed, error) {
			written := call.Call.Source.Text
			if module.IsLocal(written) {
				return module.Installed{Source: written, Dir: module.LocalDir(call.Parent.Installed.Dir, written)}, nil
			}
			return module.Installed{Source: written, Dir: folder}, nil
		})
		acctest.Must(t, err)
		return tree
	}
	old, tree := load("old"), load("new")
	upgrade := compare.Upgrade{Before: old.Root.Child("m"), After: tree.Root.Child("m")}
	options := deployment.Options{Recipes: true}
	configuration := compare.Configuration{Before: deployment.Of(old, options), After: deployment.Of(tree, options)}
	return compare.Upgrades([]compare.Upgrade{upgrade}, configuration).Diagnostics(compare.Options{Fold: true})[1:]
}

// forCaller returns the places and the summaries of that report.
func forCaller(t *testing.T, root string, before, after files) []string {
	t.Helper()
	var shown []string
	for _, d := range reportFor(t, root, before, after) {
		shown = append(shown, diag.Place(d.Range)+": "+d.Summary)
	}
	return shown
}

func TestACallerSeesWhatTouchesThem(t *testing.T) {
	t.Parallel()
	const root = `module "m" {
  source = "acme/m/aws"
  used   = 1
  pinned = 1
  nulled = null
  pools = [
    { name = "a", disk = 1, spot = true },
    {
      name = "b"
      spot = var.secret
      old  = terraform_data.x.id
    },
  ]
  vague = terraform_data.x.output
  empty = []
}
output "a" { value = module.m.read }
output "b" { value = [for m in module.m[*] : m.splat] }
variable "secret" {
  default   = true
  sensitive = true
}
moved {
  from = module.m.terraform_data.adopted
  to   = terraform_data.x
}
resource "terraform_data" "x" { input = [{}] }
`
	version := func(number int, attributes, more string) files {
		fallback := fmt.Sprint("default = ", number)
		list := "type = list(object({ " + attributes + " }))"
		return files{
			"main.tf": more + variable("pinned", fallback) + variable("relied", fallback) + variable("nulled", fallback, "nullable = false") +
				variable("pools", list) + variable("vague", list) + variable("empty", list) + variable("unset", list, "default = []") +
				output("all", "[var.pinned, var.relied, var.nulled, var.pools, var.vague, var.empty, var.unset, module.inner]") +
				"module \"inner\" {\n  source = \"./inner\"\n  passed = 1\n}\n",
			"inner/main.tf": variable("passed", fallback) + variable("left", fallback) + output("all", "[var.passed, var.left]"),
		}
	}
	before := version(1, "name = string, old = optional(string), spot = optional(bool, false)",
		variable("used")+variable("unused", "default = 1")+output("read", "1")+output("splat", "1")+output("unread", "1")+resource("adopted"))
	after := version(2, "name = string, disk = number, spot = optional(bool, true)", "")
	want(t, forCaller(t, root, before, after),
		"main.tf line 1: terraform_data.x gets another input",
		`main.tf line 3: module.m: Variable "used" was removed`,
		`main.tf line 11: module.m: Attribute "pools[*].old" was removed`,
		`main.tf line 14: module.m: Attribute "vague[*].old" was removed`,
		`main.tf line 8: module.m: Attribute "pools[*].disk" is now required`,
		`main.tf line 14: module.m: Attribute "vague[*].disk" is now required`,
		`main.tf line 17: module.m: Output "read" was removed`,
		`main.tf line 18: module.m: Output "splat" was removed`,
		`main.tf line 5: module.m: The default of "nulled" changed from 1 to 2`,
		`main.tf line 1: module.m: The default of "relied" changed from 1 to 2`,
		`main.tf line 14: module.m: The default of "vague[*].spot" changed from false to true`,
		`main.tf line 1: module.m.module.inner: The default of "left" changed from 1 to 2`)
}
