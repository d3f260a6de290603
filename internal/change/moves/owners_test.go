package moves_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// edited applies some files on each engine, saves the plan of their second version, and passes the workspace on.
// In the files, «a¦b» is a in the first version and b in the second.
func edited(t *testing.T, both acctest.Files, test func(*testing.T, *acctest.Workspace)) {
	t.Helper()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
			w.ChooseEngine()
			for _, provider := range []string{"local", "random", "tls"} {
				w.AddProvider(provider)
			}
			both.Before().WriteTo(t, w.Dir)
			w.Apply().OK()
			both.After().WriteTo(t, w.Dir)
			w.Init().OK()
			w.Plan("-out=tfplan").Changes()
			test(t, w)
		})
	}
}

func TestOneUserLeavesAndAnotherJoins(t *testing.T) {
	t.Parallel()
	edited(t, acctest.Files{
		"main.tf": `
locals { users = toset([«"alice"¦"bob"», "carol"]) }

resource "tls_private_key" "user" {
  for_each  = local.users
  algorithm = "ED25519"
}

resource "random_password" "user" {
  for_each = local.users
  length   = 16
  keepers  = { rotation = "first" }
}

# With one instance, a value that each would get looks unique.
module "only" {
  source   = "./tenant"
  for_each = toset([«"alice"¦"bob"»])
  plan     = "gold"
}`,
		"tenant/main.tf": `
variable "plan" {}
resource "terraform_data" "plan" { input = var.plan }
resource "random_bytes" "seed" { length = 8 }`,
	}, func(t *testing.T, w *acctest.Workspace) {
		if written := w.Guard("moved", "tfplan").OK().Shows("Wrote 0 moved blocks", "it has another key"); written.Stdout != "" {
			t.Errorf("got blocks:\n%s", written.Stdout)
		}
		w.Guard("audit", "-plan", "tfplan", "-error", "data-loss").Fails(
			`tls_private_key.user["alice"] is destroyed, and the data is lost`,
			`random_password.user["alice"] is destroyed, and the data is lost`,
			`module.only["alice"].random_bytes.seed is destroyed, and the data is lost`,
		).Hides("moved {", "looks moved", "write the moved block")
	})
}

func TestObjectsThatNothingIdentifies(t *testing.T) {
	t.Parallel()
	edited(t, acctest.Files{"main.tf": `
resource "terraform_data" «"migrate"¦"seed"» {
  provisioner "local-exec" { command = «"echo migrate"¦"echo seed"» }
}

«¦resource "random_pet" "name" {}»

resource "local_file" «"old"¦"new"» {
  filename = «"old.txt"¦"${random_pet.name.id}.txt"»
  content  = «"old"¦random_pet.name.id»
  file_permission = "0600"
}

resource "terraform_data" «"even"¦"odd"» { input = «9007199254740992¦9007199254740993» }
resource "terraform_data" «"large"¦"huge"» { input = 9007199254740995 }

resource "terraform_data" «"known"¦"unknown"» {
  triggers_replace = «"a"¦random_pet.name.id»
}`}, func(t *testing.T, w *acctest.Workspace) {
		wantBlocks(t, w.Guard("moved", "tfplan").OK(), []string{"t.large > t.huge"})
		w.Guard("audit", "-plan", "tfplan").OK().Shows("1 warning").Hides("migrate", "local_file", "even")
	})
}

func TestAModuleInstanceMovesAsOne(t *testing.T) {
	t.Parallel()
	edited(t, acctest.Files{
		"main.tf": `
module «"old"¦"new"» {
  source   = "./database"
  for_each = «{ a = "orders", b = "users" }¦{ a = "users", b = "orders" }»
  name     = each.value
}

# The password has changed too, and the name still shows whose it is.
module «"short"¦"long"» {
  source = "./database"
  name   = "audit"
  length = «16¦32»
}

module «"alice"¦"bob"» {
  source = "./database"
  name   = «"alice"¦"bob"»
  length = 20
}`,
		"database/main.tf": `
variable "name" {}
variable "length" { default = 12 }
resource "random_password" "this" { length = var.length }
resource "terraform_data" "database" { input = var.name }
resource "terraform_data" "schema" { input = "the same in each" }`,
	}, func(t *testing.T, w *acctest.Workspace) {
		wantBlocks(t, appendBlocks(w), []string{
			`module.old["a"] > module.new["b"]`, `module.old["b"] > module.new["a"]`, "module.short > module.long",
		})
		w.Plan().Shows("4 to add, 0 to change, 4 to destroy", "module.alice.random_password.this will be destroyed")
	})
}

func TestASecretWithNoNameWaitsForTheUser(t *testing.T) {
	t.Parallel()
	edited(t, acctest.Files{
		"main.tf": `
resource "tls_private_key" «"deploy"¦"release"» { algorithm = "ED25519" }
resource "terraform_data" «"uses"¦"needs"» { triggers_replace = «tls_private_key.deploy.id¦tls_private_key.release.id» }

module «"keys"¦"secrets"» {
  source   = "./keys"
  for_each = toset(["a\nmoved {"])
}

# Resources of one name are siblings, so the user's name shows whose key this is.
resource "terraform_data" «"dev"¦"developer"» { input = "ann" }
resource "random_password" «"dev"¦"developer"» { length = 9 }

resource "random_password" "kept" {
  for_each = «{ ann = "ann" }¦{ user-ann = "ann" }»
  length   = 10
  keepers  = { user = each.value }
}`,
		"keys/main.tf": `
resource "random_bytes" "seed" { length = 8 }
resource "random_integer" "port" {
  min = 1
  max = 9
}`,
	}, func(t *testing.T, w *acctest.Workspace) {
		for _, found := range w.Guard("audit", "-plan", "tfplan", "-format", "json").OK().Findings() {
			isConfirmed := strings.Contains(found.Address, ".dev") || strings.Contains(found.Address, ".kept")
			if (found.Fix != "") != isConfirmed {
				t.Errorf("%s of %s has the fix %q", found.Code, found.Address, found.Fix)
			}
		}
		w.Guard("audit", "-plan", "tfplan", "-error", "data-loss").Fails(
			"tls_private_key.deploy is destroyed, and the data is lost", "# Confirm that tls_private_key.release is")

		written := appendBlocks(w).Shows("Wrote 3 moved blocks for 3 objects. The plan destroys 4 more")
		w.Plan().Shows("4 to add, 0 to change, 4 to destroy")

		confirmed := strings.NewReplacer("# moved", "moved", "#   ", "  ", "# }", "}").Replace(written.Stdout)
		w.Write("main.tf", strings.Replace(w.Read("main.tf"), written.Stdout, confirmed, 1))
		w.Plan().Shows("0 to add, 0 to change, 0 to destroy")
	})
}
