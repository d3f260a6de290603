package graph

import (
	"path/filepath"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// The guide's other recipes run on every engine. This one starts the AWS provider, which is slow,
// so it runs once: on an engine that would drop the order without the recipe's local.
func TestProviderAliasRecipe(t *testing.T) {
	t.Parallel()
	const route, parameter = "module.network.terraform_data.nat_route", "module.registry.aws_ssm_parameter.online"
	w := acctest.NewOn(t, acctest.Pinned(t, "opentofu-1.9.1"), "")
	w.AddProvider("aws")
	w.Env["AWS_ENDPOINT_URL"] = acctest.StartMoto(t).URL
	w.Dir = filepath.Join(w.Dir, "root")
	w.Copy("examples/guides/ordering/modules", "../modules")
	w.Copy("examples/guides/ordering/provider-alias", ".")

	created := []string{route + ": Creation complete", parameter + ": Creating..."}
	destroyed := []string{parameter + ": Destruction complete", route + ": Destroying..."}
	w.Apply().OK().InOrder(created...)
	// As the guide warns: the provider needs the new route before it can destroy the old parameter.
	w.Apply("-replace="+route, "-replace="+parameter).OK().Hides("guard_anchor.region: Modifying").InOrder(created[0],
		parameter+": Destroying...", created[1])
	w.Destroy().OK().InOrder(destroyed...)
}
