package provider_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestPolyfillGuideModule(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, "")
	w.Copy("examples/guides/both-engines/module", ".")
	w.Plan("-var=subnet=10.1.0.0/24").Fails("The subnet must lie within")
	w.Apply().OK()
	w.WantOutput("name", `"web-10-0-1-0-24"`)
}

func TestPolyfillGuideUntypedValue(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, "")
	w.Write("versions.tf", acctest.RequiredProviders)
	w.Copy("examples/guides/both-engines/untyped", ".")
	w.Apply().OK().Shows("terraform_data.flow_log[0] will be created")
}
