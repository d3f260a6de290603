package snapshot

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const fedConfig = `
variable "size" { type = number }
variable "shape" {
  type    = object({ a = optional(number, 0.1) })
  default = {}
}
variable "broken" { default = false }

resource "terraform_data" "counted" {
  count = length(substr(plantimestamp(), 0, 2)) # Only a plan calls this function.
  input = sensitive("item ${count.index}")
}
resource "terraform_data" "copy" { input = terraform_data.counted[1].id }
resource "terraform_data" "broken" { count = var.broken ? length(terraform_data.copy.id) : 0 }

locals {
  size   = var.size + 1
  shape  = var.shape.a
  count  = length(terraform_data.counted)
  secret = terraform_data.counted[1].input
  copy   = terraform_data.copy.input
  sorted = sort(terraform_data.counted[*].id)
  first  = local.sorted[0]
}
`

func TestAPlanFeedsTheEvaluator(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
		w.Write("main.tf", fedConfig)
		w.Plan("-out=tfplan", "-var=size=9")
		parsed, err := Open(t.Context(), filepath.Join(w.Dir, "tfplan"), w.Dir, w.Engine.Path)
		acctest.Must(t, err)
		fed := OfPlan(parsed, w.Dir)
		local := func(name string) *eval.Value {
			return fed.Deployment.Root.Lookup(addrs.Symbol{Kind: addrs.LocalValue, Name: name})
		}

		for name, want := range map[string]cty.Value{
			"size": cty.NumberIntVal(10), "shape": cty.MustParseNumberVal("0.1"), "count": cty.NumberIntVal(2),
			"secret": cty.StringVal("item 1").Mark(eval.Sensitive),
		} {
			if got := local(name); !got.RawEquals(want) || got.Basis()&eval.OnDefault != 0 {
				t.Errorf("%s, local.%s: got %#v on the basis %d, want %#v", engine, name, got.Value, got.Basis(), want)
			}
		}

		causes := local("copy").Causes()
		if len(causes) != 1 || causes[0].Kind != eval.AfterApply || causes[0].Attribute.Name != "id" ||
			fed.After[0].owner(*causes[0].Attribute).Address != "terraform_data.counted[1]" {
			t.Fatalf("%s: got the causes %+v", engine, causes)
		}
		var steps []string
		for _, step := range causes[0].Steps {
			steps = append(steps, step.Address)
		}
		if want := []string{"terraform_data.counted[1].id", "terraform_data.copy.input", "local.copy"}; !slices.Equal(steps, want) {
			t.Errorf("%s: got the steps %q, want %q", engine, steps, want)
		}
		members := local("sorted").Members()
		if len(members) != 2 || len(members[0].CopyOf()) != 1 || len(local("first").CopyOf()) != 0 {
			t.Errorf("%s: a sorted list must have both IDs as members, and neither at a position", engine)
		}

		w.Plan("-out=tfplan", "-var=size=9", "-var=broken=true").Fails("Invalid count argument")
		w.Guard("audit", "-plan", "tfplan", "-cli", w.Engine.Path).Fails("planning failed").Hides("no mistakes", "nothing found")
	}
}
