package install_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const (
	capped = `
terraform {
  required_version = "< 1.0"
  required_providers {
    null = {
      source  = "hashicorp/null"
      version = "< 1.0"
    }
  }
}
`
	lifted = `
data "guard_patch" "lifted" {
  dir               = path.module
  targets           = ["module.top"]
  required_version  = ">= 1.5"
  provider_versions = { null = ">= 3" }
}
`
)

func TestAModuleThatTheEngineRefusesIsPatchedFirst(t *testing.T) {
	onBothEngines(t, func(_ *testing.T, s site) {
		s.AddProvider("null")
		s.release("leaf", "1.0.0", files{"main.tf": capped + saying(`"1.0.0"`)})
		s.release("top", "1.0.0", files{"main.tf": capped + call("leaf", "acme/leaf/aws") + saying("module.leaf.says")})
		s.Config(call("top", "acme/top/aws") + saying("module.top.says") + lifted)
		s.Init().Fails()
		s.Guard("init").OK().Shows("Applied 1 guard_patch block to 2 files")
		s.plan().OK().Shows(`"1.0.0"`)

		// Like the engine's init, it keeps what is installed.
		s.release("leaf", "1.1.0", files{"main.tf": capped + saying(`"1.1.0"`)})
		s.Guard("init").OK().Shows("The patches are current").Hides("Downloading")
		s.Guard("lock").OK()

		fresh := s.clone()
		fresh.AddProvider("null")
		fresh.Guard("init").OK()
		fresh.plan().OK().Shows(`"1.0.0"`)

		// The engine's init fails after the patches were applied for it.
		fresh.Write("more.tf", `resource "absent_thing" "x" {}`)
		before := fresh.committed()
		fresh.Guard("init", "-upgrade").Fails("The upgrade was undone")
		fresh.wantUnchanged(before)
		fresh.remove("more.tf")
		fresh.Guard("patch", "-check").OK()

		fresh.Guard("init", "-upgrade").OK()
		fresh.plan().OK().Shows(`"1.1.0"`)
	})
}

func TestADownloadedModuleCanDeclareSuchAPatch(t *testing.T) {
	onBothEngines(t, func(_ *testing.T, s site) {
		s.AddProvider("null")
		s.release("top", "1.0.0", files{"main.tf": capped})
		s.release("wrapper", "1.0.0", files{"main.tf": acctest.RequiredProviders + call("top", "acme/top/aws") + lifted})
		s.Config(call("wrapper", "acme/wrapper/aws"))
		s.Guard("init").OK()
		s.plan().OK()
	})
}

func TestADiffFollowsItsModuleUntilTheLinesAreRewritten(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		const main = "variable \"name\" {}\n\nresource \"terraform_data\" \"this\" {\n  input = var.name\n}\n"
		version := func(main string) files {
			return files{"modules/app/main.tf": main, "modules/app/old.tf": "not_a_block {}\n", "notes.txt": "old\n"}
		}
		s.release("app", "1.0.0", version(main))

		// The diff is made as the manual says.
		work := t.TempDir()
		acctest.Git(t, work, "clone", "--quiet", s.hosts.RepositoryDir("app"), ".")
		acctest.Git(t, work, "rm", "--quiet", "modules/app/old.tf")
		files{
			"modules/app/main.tf":  strings.Replace(main, "var.name", `"${var.name}${var.suffix}"`, 1),
			"modules/app/extra.tf": "variable \"suffix\" {}\n" + saying("terraform_data.this.input"), "notes.txt": "new\n",
		}.WriteTo(t, work)
		acctest.Git(t, work, "add", "--all")
		s.Write("app.patch", acctest.Git(t, work, "diff", "--cached"))
		s.Config(enforced + call("app", "acme/app/aws//modules/app", `name = "a"`, `suffix = "b"`) + saying("module.app.says") + `
data "guard_audit" "this" {}
data "guard_module" "app" { call = "app" }
output "inputs" { value = keys(data.guard_module.app.input_types) }
data "guard_patch" "suffix" {
  targets = ["module.app"]
  diff    = file("${path.module}/app.patch")
}
`)
		s.Guard("init").OK().Shows("- .terraform/modules/app/modules/app/old.tf", "+ .terraform/modules/app/modules/app/extra.tf")
		s.Guard("lock").OK().Hides("Warning")
		s.Guard("vendor").OK()
		s.Guard("audit").OK()
		s.Apply().OK()
		s.WantOutput("says", `"ab"`)
		s.WantOutput("inputs", `["name", "suffix"]`)
		s.Plan().NoChanges()

		// The lock and the vendored copy, both made from the patched files, are those of the original.
		s.Guard("patch", "-undo").OK()
		s.Guard("lock").OK().Shows("up to date")
		s.Guard("vendor", "-check").OK()
		if notes := s.Read(s.only(vendorDir + "/*/notes.txt")); notes != "old\n" {
			t.Errorf("the vendored copy has %q", notes)
		}
		fresh := s.clone()
		fresh.Guard("init").OK().Hides("Downloading")
		fresh.plan().OK()
		fresh.Write(installed+"app/notes.txt", "mine\n")
		fresh.plan().Fails("notes.txt has changed since guard patched it")
		fresh.Guard("init").OK().Shows("Installing app again")

		s.release("app", "1.1.0", version("# A new\n# comment.\nlocals {}\n\n"+main))
		s.Guard("upgrade").OK().Hides("Unsupported argument")
		s.Plan().NoChanges()

		s.release("app", "1.2.0", version(strings.Replace(main, "var.name", "upper(var.name)", 1)))
		before := s.committed()
		s.Guard("upgrade").Fails("does not fit modules/app/main.tf of module.app", "hunk at line 1", "The upgrade was undone")
		s.wantUnchanged(before)
		s.Plan().NoChanges()
		s.Destroy().OK()
	})
}
