package module_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// The state records which provider configuration each resource was applied with.
func TestProviderAgreesWithTheEngine(t *testing.T) {
	t.Parallel()
	const builtin = "terraform.io/builtin/terraform"
	w := acctest.New(t, "")
	acctest.Files{
		"main.tf": `
module "outer" { source = "./outer" }`,
		"outer/main.tf": `
terraform {
  required_providers {
    own = { source = "` + builtin + `" }
  }
}
provider "own" {}
provider "own" { alias = "west" }
module "renamed" { source = "./renamed" }
module "passed" {
  source    = "./renamed"
  providers = { other = own.west }
}
module "beside" {
  source    = "./aliased"
  providers = { own.extra = own.west }
}
module "proxy" {
  source    = "./empty"
  providers = { own = own.west }
}
module "unpassed" { source = "./empty" }`,
		"outer/renamed/main.tf": `
terraform {
  required_providers {
    other = { source = "` + builtin + `" }
  }
}
resource "terraform_data" "a" { provider = other }`,
		"outer/aliased/main.tf": `
terraform {
  required_providers {
    own = { source = "` + builtin + `", configuration_aliases = [own.extra] }
  }
}
resource "terraform_data" "a" { provider = own }
resource "terraform_data" "b" { provider = own.extra }`,
		"outer/empty/main.tf": `
terraform {
  required_providers {
    own = { source = "` + builtin + `" }
  }
}
provider "own" {}
resource "terraform_data" "a" { provider = own }`,
	}.WriteTo(t, w.Dir)
	w.Apply().OK()
	state := acctest.Decode[struct {
		Resources []struct{ Module, Type, Name, Provider string }
	}](t, w.Read("terraform.tfstate"))
	applied := map[string]string{}
	for _, resource := range state.Resources {
		applied[resource.Module+"."+resource.Type+"."+resource.Name] = resource.Provider
	}

	tree, err := module.Load(w.Dir)
	acctest.Must(t, err)
	for _, mod := range tree.Modules {
		for _, symbol := range mod.Config.Symbols(addrs.Managed) {
			found := mod.Provider(mod.Config.Resources[symbol].Provider)
			got := strings.Trim(fmt.Sprintf("%s.provider[%q].%s", found.Module.Address, builtin, found.Name.Alias), ".")
			if want := applied[mod.AddressOf(symbol)]; got != want {
				t.Errorf("%s has %s, and the engine gives it %s", mod.AddressOf(symbol), got, want)
			}
		}
	}
}
