package compare_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAnUpgradeGivesNoFixWithoutEvidence(t *testing.T) {
	t.Parallel()
	versions := files{"main.tf": `
resource "terraform_data" «"migrate"¦"seed"» {
  provisioner "local-exec" { command = «"echo migrate"¦"echo seed"» }
}

resource "terraform_data" «"start"¦"stop"» {
  triggers_replace = "v1"
  provisioner "local-exec" { command = «"echo start"¦"echo stop"» }
}

resource "terraform_data" «"install"¦"set_up"» {
  triggers_replace = "v2"
  provisioner "local-exec" { command = "echo ${self.id}" }
}

«¦resource "random_pet" "name" {}»

resource "local_file" «"old"¦"new"» {
  filename = «"old.txt"¦"${random_pet.name.id}.txt"»
  content  = «"old"¦random_pet.name.id»
  file_permission = "0600"
}

resource "random_password" "user" {
  for_each = toset([«"alice"¦"bob"»])
  length   = 8
}

resource "random_password" «"root"¦"admin"» { length = 9 }`}
	onBothEngines(t, func(t *testing.T, engine string) {
		w := upgrading(t, engine, `module "m" { source = "acme/m/aws" }`, versions.Before(), versions.After(), func(w *acctest.Workspace) {
			w.AddProvider("local")
			w.AddProvider("random")
			w.Init().OK()
		})
		var fixes []string
		for _, found := range w.Guard("upgrade", "-check", "-format", "json").Fails().Findings() {
			fixes = append(fixes, strings.Fields(found.Fix)...)
		}
		const want = "moved { from = module.m.terraform_data.install to = module.m.terraform_data.set_up }"
		if got := strings.Join(fixes, " "); got != want {
			t.Errorf("got the fixes %q", got)
		}
		w.Guard("upgrade", "-check").Fails("it has other provisioners", "it has another key",
			"# Confirm that module.m.random_password.admin is module.m.random_password.root").Hides("move it from")
	})
}
