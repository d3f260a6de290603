package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestInitRemindsOfAnOrderOnlyWhereItIsNew(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/network", "v1.2.0", acctest.Files{"main.tf": `
resource "terraform_data" "nat" {}
resource "terraform_data" "route" {}`})
	config := call("network", repository+"?ref=v1.2.0") + `data "guard_module_lock" "this" {}`
	w := hosts.Serve(acctest.New(t, config))
	w.ChooseEngine()
	w.Guard("init").OK()
	w.Guard("lock").OK()

	config += `
data "guard_patch" "order" {
  targets = ["*.route"]
  after   = ["*.nat"]
}`
	w.Config(config)
	w.Guard("init").OK().Shows("the resources of data.guard_patch.order", "apply once")
	acctest.Must(t, os.RemoveAll(filepath.Join(w.Dir, ".terraform")))
	w.Guard("init").OK().Hides("apply once")
	w.Plan().OK()

	w.Config(strings.Replace(config, "*.nat", "*_data.nat", 1))
	w.Plan().Fails("An earlier patch of data.guard_patch.order is still applied", "has been changed").Hides("deleted")
	w.Guard("init").OK().Shows("apply once")
}
