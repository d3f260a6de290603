// Package faults_test puts the whole provider under stress, on the reference engines.
package faults_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestStateOfOneEngineIsReadByTheOther(t *testing.T) {
	t.Parallel()
	acctest.OnBothEngines(t, func(t *testing.T, first acctest.Engine) {
		second := acctest.Pinned(t, acctest.ReferenceTofu)
		if first.Tofu {
			second = acctest.Pinned(t, acctest.ReferenceTerraform)
		}
		const config = `
resource "guard_availability_zones" "this" {
  region = "us-east-1"
  size   = 2
}
resource "guard_check" "this" {
  value    = { zones = guard_availability_zones.this.selected, secret = sensitive("CANARY"), root = pow(2, 0.5) }
  warnings = ["Shown."]
  assert {
    condition     = true
    error_message = "Not ${sensitive("CANARY")}."
  }
}
resource "guard_anchor" "this" { value = guard_check.this.value }
`
		writer, reader := acctest.NewOn(t, first, config), acctest.NewOn(t, second, config)
		writer.Apply().OK()
		reader.Write("terraform.tfstate", writer.Read("terraform.tfstate"))
		reader.Plan().NoChanges()
		reader.Destroy().OK().Shows("3 destroyed").Hides("CANARY")
	})
}
