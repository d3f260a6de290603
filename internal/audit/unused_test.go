package audit

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestUnusedInputs(t *testing.T) {
	t.Parallel()
	const warning = "<warning unused-input>"
	for name, c := range map[string]struct{ value, marker string }{
		"known": {`"CANARY"`, warning}, "null": {"null", ""},
		"unknown": {"terraform_data.first.id", warning}, "sensitive": {"var.secret", warning},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := acctest.New(t, "")
			want := w.WriteMarked(files{
				"versions.tf": acctest.RequiredProviders,
				"main.tf": `
data "guard_audit" "this" { errors = ["all"] }
variable "secret" {
  default   = "CANARY"
  sensitive = true
}
resource "terraform_data" "first" {}
module "app" {
  source = "./app"
  ` + c.marker + `labels = ` + c.value + `
  size = {
    cpu = 1
    ` + c.marker + `memory = ` + c.value + `
  }
}`,
				"app/main.tf": `
variable "labels" { type = string }
variable "size" { type = object({ cpu = number, memory = optional(string) }) }
module "service" {
  source = "./service"
  cpu    = var.size.cpu
}`,
				"app/service/main.tf": `
variable "labels" { default = null }
variable "cpu" {}
resource "terraform_data" "this" { input = [var.labels, var.cpu] }`,
			})
			w.Plan().OK().Hides("no effect")

			w.Write("main.tf", strings.Replace(w.Read("main.tf"), `errors = ["all"]`, "", 1))
			w.Guard("audit", "-notes", "-format=json").OK().WantFindings(want).Hides("CANARY")
			if c.marker != "" {
				w.Guard("audit").Hides("CANARY").InOrder(
					`Input "labels" has no effect`, "module.app.module.service has a variable of that name",
					`Attribute "memory" has no effect`, "declares var.size.memory on app/main.tf line 3")
			}
		})
	}
}

func TestAPatchCanUseAnInput(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/app", "v1", files{"main.tf": "variable \"labels\" {}\nresource \"terraform_data\" \"x\" {\n  input = 1\n}\n"})
	const caller = `
module "app" {
  source = "git::https://git.example.com/acme/app.git?ref=v1"
  labels = "a"
}
`
	w := hosts.Serve(acctest.New(t, caller))
	w.Init().OK()
	w.Guard("audit").OK().Shows(`Input "labels" has no effect`)

	w.Write("labels.diff", "--- a/main.tf\n+++ b/main.tf\n@@ -2,3 +2,3 @@\n resource \"terraform_data\" \"x\" {\n"+
		"-  input = 1\n+  input = var.labels\n }\n")
	w.Config(caller + `data "guard_patch" "labels" {
  targets = ["module.app"]
  diff    = file("labels.diff")
}`)
	w.Init().OK()
	w.Guard("audit", "-notes").Hides("unused-input")
	w.Guard("patch").OK()
	w.Guard("audit", "-notes").OK().Hides("unused-input")
}

func TestWhatUsesAnInput(t *testing.T) {
	t.Parallel()
	const (
		warning, note = "<warning unused-input>", "<note unused-input>"
		object        = "type = object({ a = optional(number), b = optional(object({ c = number, d = optional(number) })) })"
	)
	// calling passes an input to a module that has a resource, the variable in, and some more code.
	calling := func(input, declaration, code string) files {
		return files{
			"main.tf":   "module \"m\" {\n  source = \"./m\"\n  " + input + "\n}\n",
			"m/main.tf": "variable \"in\" {\n" + declaration + "\n}\nresource \"terraform_data\" \"x\" {}\n" + code + "\n",
		}
	}
	using := func(expression string) string {
		return "resource \"terraform_data\" \"y\" { input = " + expression + " }"
	}
	const both = "in = { a = 1, b = { c = 1 } }"
	for name, marked := range map[string]files{
		"a validation": calling("in = 1", "validation {\ncondition = var.in > 0\nerror_message = \"No.\"\n}", ""),
		"depends_on":   calling(both, object, `resource "terraform_data" "y" { depends_on = [var.in] }`),
		"depends_on a local": calling(both, object,
			local("l", "var.in")+`resource "terraform_data" "y" { depends_on = [local.l] }`),
		"an override file":   with(calling("in = 1", "", ""), "m/override.tf", `resource "terraform_data" "x" { input = var.in }`),
		"a file of OpenTofu": with(calling("in = 1", "", ""), "m/more.tofu", using("var.in")),
		"a hidden file":      with(with(calling("in = 1", "", ""), "m/more.tf", using("var.in")), "m/more.tofu", ""),
		"JSON":               with(calling("in = 1", "", ""), "m/more.tf.json", `{"output": {"o": {"value": "${var.in}"}}}`),
		"encoded":            calling(both, object, using("jsonencode(var.in)")),
		"iterated":           calling(both, object, using("[for k, v in var.in : v]")),
		"an output":          calling(both, object, `output "o" { value = var.in }`),
		"passed on":          calling(both, object, call("../any", "var.in")),
		"not installed":      calling(both, object, "<note not-installed>module \"far\" {\nsource = \"a/b/c\"\nin = var.in\n}"),
		"only variables":     root(call("any", "1")),
		"read by the caller": with(calling("in = local.l", object, using("var.in.b")), "l.tf", local("l", "{ a = 1 }")+using("local.l.a")),
		"set by a test": with(with(calling("in = var.in", object, using("var.in.b")), "v.tf", `variable "in" { default = {} }`),
			"a.tftest.hcl", "run \"a\" {\nvariables {\nin = { <note unread-attribute>a = 1 }\n}\n}"),

		"the variable, not its attributes": calling(warning+both, object, ""),
		"the outer attribute":              calling("in = {\n"+warning+"b = {\nc = 1\n}\n}", object, using("var.in.a")),
		"an inner attribute":               calling("in = { b = {\nc = 1\n"+warning+"d = 1\n} }", object, using("var.in.b.c")),
		"compared with null":               calling("in = { "+warning+"a = 1 }", object, using("var.in == null")),
		"in several elements": calling("in = {\nx = { "+warning+"a = 1 }\ny = { a = 2 }\n}",
			"type = map(object({ a = number }))", using("keys(var.in)")),
		"in a variables file": with(with(calling("in = var.in", object, using("var.in.b")), "v.tf", `variable "in" {}`),
			"terraform.tfvars", "in = { "+warning+"a = 1 }"),
		"a misspelt read": calling("in = { size = 1 }", "type = object({ size = number })",
			using("<warning impossible-read>try(var.in.sise, 1)")),
		"described":        calling(note+"in = 1", `description = "No longer used."`, ""),
		"deprecated":       calling(note+"in = 1", `deprecated = "It has no effect."`, ""),
		"another meaning":  calling(warning+"in = 1", `description = "Days to keep unused volumes."`, ""),
		"a described part": calling("in = { "+note+"a = 1 }", object+"\ndescription = \"a is ignored.\"", using("var.in.b")),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, engine := range []string{"terraform", "opentofu"} {
				w := acctest.NewOn(t, acctest.Engine{}, "")
				w.Env["GUARD_ENGINE"] = engine
				w.Write("any/main.tf", variable("any"))
				want := w.WriteMarked(marked)
				w.Guard("audit", "-notes", "-skip-uninstalled", "-format=json").WantFindings(want)
			}
		})
	}
}
