package eval_test

import (
	"fmt"
	"strings"
	"testing"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func rootScope(t *testing.T, dir string, options ...eval.Option) *eval.Scope {
	t.Helper()
	tree, err := module.LoadWith(dir, module.Options{Partial: true})
	acctest.Must(t, err)
	assignments, problems := eval.ReadAssignments(tree, options)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return eval.Root(tree, eval.Options{Assignments: assignments})
}

func show(t *testing.T, result *eval.Value) string {
	t.Helper()
	value := result.Value
	switch {
	case value.ContainsMarked():
		return "sensitive"
	case !value.IsWhollyKnown():
		return "unknown"
	case value.IsNull():
		return "null"
	}
	text, err := ctyjson.Marshal(value, value.Type())
	acctest.Must(t, err)
	return string(text)
}

func TestValues(t *testing.T) {
	t.Parallel()
	rows := map[string]string{
		`upper(local.name)`:                         `"WEB"`,
		`core::length([1, 2])`:                      `2`,
		`var.shape`:                                 `{"size":3}`,
		`var.required`:                              "unknown",
		`var.secret == ""`:                          "sensitive",
		`nonsensitive(var.secret)`:                  `"x"`,
		`sensitive(1)`:                              "sensitive",
		`try(terraform_data.a.id, "fallback")`:      "unknown",
		`try(data.a.b.id, module.c.d, "fallback")`:  "unknown",
		`try(timestamp(), "fallback")`:              "unknown",
		`try(terraform.workspace, "fallback")`:      "unknown",
		`try(local.name.missing, "fallback")`:       `"fallback"`,
		`[terraform_data.a.id, 1][1]`:               `1`,
		`local.cycle`:                               "unknown",
		`local.list60`:                              "unknown",
		`local.text60`:                              "unknown",
		`local.json`:                                `{"web":["WEB"]}`,
		`jsondecode(file("${path.module}/a.json"))`: `[true]`,
		`length(slice(data.a.b.names, 1, 4))`:       `3`,
		`try(slice(data.a.b.names, 1, 4), [])`:      "unknown",
		`file("/dev/zero")`:                         "unknown",
	}
	config := `
variable "required" {}
variable "secret" {
  default   = "x"
  sensitive = true
}
variable "shape" {
  type    = object({ size = optional(number, 3) })
  default = {}
}
locals {
  name  = "web"
  cycle = local.back
  back  = local.cycle
  list0 = 1
  text0 = "a"
`
	for i := 1; i <= 60; i++ {
		config += fmt.Sprintf("list%d = [local.list%d, local.list%[2]d]\n"+
			"text%[1]d = \"${local.text%[2]d}${local.text%[2]d}\"\n", i, i-1)
	}
	var expressions []string
	for expression := range rows {
		config += fmt.Sprintf("row%d = %s\n", len(expressions), expression)
		expressions = append(expressions, expression)
	}
	dir := t.TempDir()
	acctest.Files{"main.tf": config + "}\n", "a.json": "[true]",
		"b.tf.json": `{"locals": {"json": {"${local.name}": ["${upper(local.name)}"]}}}`}.WriteTo(t, dir)

	scope := rootScope(t, dir)
	for i, expression := range expressions {
		if got := show(t, scope.Lookup(addrs.Symbol{Kind: addrs.LocalValue,
			Name: fmt.Sprint("row", i)})); got != rows[expression] {
			t.Errorf("%s is %s, want %s", expression, got, rows[expression])
		}
	}
}

func TestVariablesAgreeWithTheEngine(t *testing.T) {
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	names := strings.Fields("by_default by_env by_tfvars by_json by_auto by_file by_flag")
	var config string
	for _, name := range names {
		config += fmt.Sprintf("variable %q { default = \"default\" }\noutput %[1]q { value = var.%[1]s }\n", name)
	}
	assign := func(from int, format string) (lines []string) {
		for _, name := range names[from:] {
			lines = append(lines, fmt.Sprintf(format, name))
		}
		return lines
	}
	for _, name := range names[1:] {
		t.Setenv("TF_VAR_"+name, "env")
		w.Env["TF_VAR_"+name] = "env"
	}
	acctest.Files{
		"main.tf": config + `
variable "list" { type = list(number) }
variable "text" { type = string }
output "list" { value = var.list }
output "text" { value = var.text }
module "child" {
  source = "./child"
  strict = null
}
output "strict" { value = module.child.strict }`,
		"child/main.tf": "variable \"strict\" {\ndefault = 1\nnullable = false\n}\n" +
			"output \"strict\" { value = var.strict }",
		"terraform.tfvars":      "\uFEFF" + strings.Join(assign(2, `%s = "tfvars"`), "\r\n"),
		"terraform.tfvars.json": "{" + strings.Join(assign(3, `"%s": "${json}"`), ",") + "}",
		"a.auto.tfvars":         strings.Join(assign(4, `%s = "a"`), "\n"),
		"b.auto.tfvars":         strings.Join(assign(4, `%s = "b"`), "\n"),
		"given.tfvars":          strings.Join(assign(5, `%s = "file"`), "\n"),
	}.WriteTo(t, w.Dir)
	w.Apply("-var=by_file=early", "-var-file=given.tfvars", "-var=by_flag=flag", `-var=list=["1"]`, `-var=text="a"`).OK()

	scope := rootScope(t, w.Dir, eval.Option{Var: "by_file=early"}, eval.Option{VarFile: "given.tfvars"},
		eval.Option{Var: "by_flag=flag"}, eval.Option{Var: `list=["1"]`}, eval.Option{Var: `text="a"`})
	for _, name := range append(names, "list", "text") {
		w.WantOutput(name, show(t, scope.Lookup(addrs.Symbol{Kind: addrs.InputValue, Name: name})))
	}
	w.WantOutput("strict", show(t, scope.Of(scope.Module.Child("child")).Lookup(addrs.Symbol{Kind: addrs.InputValue,
		Name: "strict"})))
}

func TestABrokenVariablesFileIsNotQuoted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	acctest.Files{"main.tf": `variable "a" {}`, "terraform.tfvars.json": "{\n\"a\": CANARY}"}.WriteTo(t, dir)
	tree, err := module.Load(dir)
	acctest.Must(t, err)
	_, problems := eval.ReadAssignments(tree, []eval.Option{{VarFile: "absent"}, {Var: "CANARY"}})
	if len(problems) != 3 || problems[0].Range.Start.Line != 2 || !problems[0].HideSource ||
		strings.Contains(fmt.Sprint(problems), "CANARY") {
		t.Errorf("got %#v", problems)
	}
}
