package eval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// unknowns are the types of the outputs in unknownOutputs.
var unknowns = []struct {
	name string
	ty   cty.Type
}{
	{"s", cty.String}, {"l", cty.List(cty.String)}, {"m", cty.Map(cty.List(cty.String))}, {"n", cty.Number},
}

const unknownOutputs = `
resource "terraform_data" "s" { input = "1" }
resource "terraform_data" "l" { input = tolist(["1"]) }
resource "terraform_data" "m" { input = tomap({ a = tolist(["1"]) }) }
resource "terraform_data" "n" { input = 1 }
`

// unknownArguments returns the first list of so many unknown arguments that a function takes.
func unknownArguments(name string, count int, args []cty.Value, written []string) []string {
	if len(args) == count {
		if _, err := builtin.Call(name, slices.Clone(args)); err != nil {
			return nil
		}
		return written
	}
	for _, next := range unknowns {
		found := unknownArguments(name, count, append(args, cty.UnknownVal(next.ty)),
			append(written, "terraform_data."+next.name+".output"))
		if found != nil {
			return found
		}
	}
	return nil
}

// A count such as f(x) != null ? 1 : 0 can be planned only if the engine knows that f never returns null.
func TestWhichUnknownResultsAreNotNull(t *testing.T) {
	t.Parallel()
	config := unknownOutputs
	for _, name := range builtin.Names() {
		if slices.Contains([]string{"base64gunzip", "cidrcontains", "urldecode"}, name) {
			continue // Terraform lacks these.
		}
		// Guard lets these two take an unknown of any type.
		args := map[string][]string{
			"lookup": {"terraform_data.m.output", "terraform_data.s.output"}, "one": {"terraform_data.l.output"},
		}[name]
		for count := 1; args == nil && count <= 3; count++ {
			args = unknownArguments(name, count, nil, nil)
		}
		if args == nil {
			t.Errorf("%s takes no unknown arguments", name)
		}
		config += fmt.Sprintf("output %q { value = %[1]s(%s) != null }\n", name, strings.Join(args, ", "))
	}
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
		w.Write("main.tf", config)
		tree, err := module.LoadWith(w.Dir, module.Options{Partial: true})
		acctest.Must(t, err)
		root := eval.Root(tree, eval.Options{})
		for name, change := range w.SavedPlan().OutputChanges {
			if known := root.Output(name).IsKnown(); known == (change.AfterUnknown == true) {
				t.Errorf("%s: guard knows whether %s is null: %t, and the plan does not agree", engine, name, known)
			}
		}
	}
}
