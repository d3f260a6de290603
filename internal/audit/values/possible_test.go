package values_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAnOperationThatCouldFailIsUndecided(t *testing.T) {
	t.Parallel()
	// Each expression reads var.in, which has the given type and no value.
	for _, c := range []struct {
		ty, expression string
		isUndecided    bool
	}{
		{"string", `{ a = 1 }[var.in]`, true},
		{"string", `{ a = 1 }[sensitive(var.in)]`, true},
		{"list(string)", `var.in[0]`, true},
		{"map(string)", `var.in.a`, true},
		{"map(string)", `lookup(var.in, "a")`, true},
		{"string", `tonumber(var.in)`, true},
		{"string", `var.in + 1`, true},
		{"string", `[cidrsubnet(var.in, 1, 1), cidrhost(var.in, 1), jsondecode(var.in)]`, true},
		{"string", `coalesce(var.in, null)`, true},
		{"string", `file(var.in)`, true},

		{"string", `try({ a = 1 }[var.in], 0)`, false},
		{"string", `can(tonumber(var.in))`, false},
		{"string", `false ? tonumber(var.in) : 0`, false},
		{"string", `[upper(var.in), "a${var.in}", format("%s", var.in), var.in == null]`, false},
		{"string", `coalesce(var.in, "a")`, false},
		{"number", `[var.in + 1, tonumber(var.in), element(["a"], var.in)]`, false},
		{"map(string)", `lookup(var.in, "a", null)`, false},
		{"object({ a = string })", `[var.in.a, var.in["a"]]`, false},
		{"map(string)", `[var.in[terraform_data.a.id], tonumber(terraform_data.a.id)]`, false},
	} {
		t.Run(c.expression, func(t *testing.T) {
			t.Parallel()
			marker := map[bool]string{true: "<note undecided>"}[c.isUndecided]
			w := acctest.NewOn(t, acctest.Engine{}, "")
			want := w.WriteMarked(root(block(marker+`variable "in"`, "type = "+c.ty), data("a"), local("a", c.expression)))
			w.Guard("audit", "-notes", "-format=json").OK().WantFindings(want)
		})
	}
}

func TestAnInputThatCouldMisfitIsUndecided(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	want := w.WriteMarked(with(root(
		block(`<note undecided>variable "size"`, "type = string"), block(`variable "port"`, "type = number"), data("a"),
		call("m", "in = { size = var.size, name = var.port, later = terraform_data.a.id }"),
	), "m/main.tf", block(`variable "in"`, "type = object({ size = number, name = string, later = number })")))
	w.Guard("audit", "-notes", "-format=json").OK().WantFindings(want)
}
