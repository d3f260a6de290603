package why_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const changingInputs = `
variable "project" {}
variable "env" {}
variable "size" {}
variable "secret" { sensitive = true }
variable "suffix" { default = null }
variable "settings" {}
locals { prefix = "${var.project}-${var.env}" }
resource "terraform_data" "source" { triggers_replace = var.env }
`

func inputsFile(env string, size int) string {
	return fmt.Sprintf("project = \"shop\"\nenv = %q\nsize = %d\nsecret = \"CANARY%[2]d\"\n"+
		"settings = {\n  team = \"a\"\n  stage = %[1]q\n}\n", env, size)
}

func TestAReplacementBlamesTheInputThatChanged(t *testing.T) {
	t.Parallel()
	const (
		env  = "comes from var.env (terraform.tfvars line 2)."
		both = "candidates are var.project (terraform.tfvars line 1) and var.env (terraform.tfvars line 2)."
	)
	// The variables env, size, secret and settings.stage change, and so does VERSION in the code. A line of 0 is one
	// of main.tf, and any other is in the variables file.
	rows := []struct {
		expression, want string
		line             int
	}{
		{`"${var.project}-${var.env}"`, env, 2},
		{`"${var.env}-${var.project}-${var.env}"`, env, 2},
		{`upper("${local.prefix}-db")`, env, 2},
		{`format("%s-%d", var.project, var.size)`, "comes from var.size", 3},
		{`join("-", [var.project, var.env, "db"])`, env, 2},
		{`[var.project, var.env]`, env, 2},
		{`toset([var.project, "main", var.env])`, env, 2},
		{`{ a = var.project, b = "${var.project}/${var.env}" }`, env, 2},
		{`[var.suffix, var.project, var.env == "dev" ? "x" : null]`, "are var.suffix (main.tf line 11) and var.env", 0},
		{`"${var.settings.team}-${var.settings.stage}"`, "comes from var.settings (terraform.tfvars line 7)", 7},
		{`"${var.project}-${var.secret}"`, "comes from var.secret", 4},
		{`substr(md5(var.env), 0, 8)`, env, 2},
		{`"${var.project}-VERSION"`, "comes from the expression itself", 0},
		{`"${var.project}-${terraform_data.source.triggers_replace}"`, "comes from terraform_data.source.triggers_replace", 0},
		{`"${var.project}-${terraform_data.source.id}"`, "That goes back to terraform_data.source", 2},
		{`md5(local.prefix)`, both, 0},
		{`format("%8s%8s", var.project, var.env)`, both, 0},
		{`"${var.project}-${var.env}-${var.size}"`, "candidates are var.env (terraform.tfvars line 2) and var.size", 0},
	}
	config := changingInputs
	for i, row := range rows {
		config += fmt.Sprintf("resource \"terraform_data\" \"r%d\" { triggers_replace = %s }\n", i, row.expression)
	}
	config += `resource "terraform_data" "counted" { count = length(var.project) + length(var.env) == 7 ? 1 : 0 }`

	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := acctest.NewOn(t, acctest.Pinned(t, engine), strings.ReplaceAll(config, "VERSION", "v1"))
			w.Write("terraform.tfvars", inputsFile("dev", 1))
			w.Apply().OK()
			w.Config(strings.ReplaceAll(config, "VERSION", "v2"))
			w.Write("terraform.tfvars", inputsFile("live", 2))
			w.Plan("-out=tfplan").Changes()
			w.Write("plan.json", w.Run("show", "-json", "tfplan").OK().Stdout)

			for i, row := range rows {
				found := w.Guard("why", "-format=json", "-plan=plan.json", fmt.Sprint("terraform_data.r", i)).
					OK().Hides("CANARY").Findings()[0]
				isPlaced := found.File == "main.tf"
				if row.line > 0 {
					isPlaced = found.File == "terraform.tfvars" && found.Line == row.line
				}
				blamesProject := strings.Contains(found.Detail, "var.project")
				if !isPlaced || !strings.Contains(found.Detail, row.want) || blamesProject != (row.want == both) {
					t.Errorf("%s: got %s line %d: %s", row.expression, found.File, found.Line, found.Detail)
				}
			}
			w.Guard("why", "-plan=plan.json", "terraform_data.counted").OK().Shows("is destroyed", both)
		})
	}
}
