package install_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// reported returns each diagnostic of a run with -format json, as its severity, code and place.
func reported(t *testing.T, result acctest.Result) []string {
	t.Helper()
	var all []string
	for _, d := range acctest.Decode[struct {
		Diagnostics []struct {
			Code, Severity, File string
			Line                 int
		}
	}](t, result.Stdout).Diagnostics {
		all = append(all, fmt.Sprintf("%s %s %s:%d", d.Severity, d.Code, d.File, d.Line))
	}
	return all
}

func TestUpgradeLeadsWithWhatWouldHappenInSilence(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		version := func(name string, size int, more string) files {
			return files{"main.tf": fmt.Sprintf(`
variable "size" { default = %d }
variable "pinned" { default = %[1]d }
resource "terraform_data" %q { input = var.size }
`, size, name) + more}
		}
		s.release("db", "1.0.0", version("db", 10, `variable "unused" { default = 1 }`))
		s.Config(enforced + call("db", "acme/db/aws", `version = "~> 1.0"`, "pinned = 5"))
		s.Guard("init").OK().Shows("There is no module lock yet")
		s.Guard("lock").OK()
		s.Guard("vendor").OK()
		s.Run("apply", "-auto-approve").OK()
		s.Guard("upgrade").OK().Shows("modules.lock.json is up to date", "modules.vendor is up to date")

		s.hosts.Tag("db", "docs", files{"CHANGELOG.md": ""})
		commit := s.release("db", "1.1.0", version("database", 20, ""))
		before, providers := s.committed(), s.Read(".terraform.lock.hcl")
		s.Guard("upgrade", "-check").Fails("terraform_data.db was removed", "1 breaking change for other callers")
		s.Guard("upgrade", "-check", "-format", "json").Fails(`Variable \"unused\" was removed`, "this call is not affected")
		s.wantUnchanged(before)
		s.plan("-detailed-exitcode").NoChanges()

		s.Guard("upgrade").OK().InOrder(
			"module.db changes from version 1.0.0 to 1.1.0", "1 default-changed, 1 variable-removed", "CHANGELOG.md",
			"Warning: module.db.terraform_data.db will be destroyed",
			"terraform_data.db was removed, likely renamed to terraform_data.database",
			`Warning: module.db: The default of "size" changed from 10 to 20`,
		).Shows("version: 1.0.0 -> 1.1.0", "+ db-1.1.0-", "- db-1.0.0-").Hides("pinned", "unused")
		if s.locked()["module.db"].Commit != commit || s.Read(".terraform.lock.hcl") != providers {
			t.Errorf("wrong locks:\n%s\n%s", s.Read(lockFile), s.Read(".terraform.lock.hcl"))
		}
		s.Guard("vendor", "-check").OK()
		s.plan().OK().Shows("1 to add, 0 to change, 1 to destroy")
	})
}

func TestUpgradeThatBreaksTheCaller(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.hosts.Tag("gke", "v1", files{"main.tf": `
variable "pools" { type = list(object({ name = string })) }
variable "labels" { type = any }`})
		s.hosts.Tag("gke", "v2", files{"main.tf": `
variable "pools" { type = list(object({ name = string, disk_type = string })) }
variable "labels" { type = object({ team = optional(string) }) }
variable "region" {}`})
		s.Write("main.tf", call("gke", "git::https://deploy:CANARY@git.example.com/gke.git?ref=v1",
			`pools = [{ name = "CANARY" }]`, "labels = local.labels")+`locals { labels = { teem = "CANARY" } }`)
		s.lock()
		s.edit("main.tf", "ref=v1", "ref=v2")
		want := []string{
			"note module-compared :0", "warning variable-required main.tf:1", "warning attribute-required main.tf:3",
			"warning type-changed main.tf:4", "warning dropped-attribute main.tf:6",
		}

		// The locked version is no longer installed, nor named by the block. Terraform's init stops at the new variable.
		clone := s.clone()
		clone.Init()
		if got := reported(t, clone.Guard("diff", "-format=json").OK()); !slices.Equal(got, want) {
			t.Errorf("diff reports %q", got)
		}
		clone.Guard("diff", "-check").Fails(`Attribute "pools[*].disk_type" is now required`, "main.tf line 3").Hides("CANARY")

		if got := reported(t, s.Guard("upgrade", "-format=json").OK().Hides("CANARY")); !slices.Equal(got, want) {
			t.Errorf("upgrade reports %q", got)
		}
		s.edit("main.tf", `}]`, ", disk_type = null }]\nregion = 1")
		s.plan().OK()
		s.Guard("diff").OK().Shows("has changed")
	})
}

func TestUpgradeOfSomeModules(t *testing.T) {
	s := onOneEngine(t)
	s.nested()
	s.Write("more.tf", call("other", "acme/leaf/aws")+call("gone", "acme/leaf/aws"))
	s.lock()
	s.release("leaf", "1.1.0", files{"main.tf": saying(`"leaf 1.1.0"`) + `variable "size" { default = 1 }`})
	s.release("middle", "1.0.0", files{"README.md": "The tag has moved.\n"})
	s.Guard("upgrade", "module.tpo").Fails("module.tpo matches no downloaded module", "Did you mean module.top?")
	if result := s.Guard("upgrade", "top"); result.Code != 2 {
		t.Errorf("exit code %d for:\n%s", result.Code, result.Output)
	}

	s.Write("more.tf", call("other", "acme/leaf/aws"))
	s.Guard("upgrade", leaf, "module.gone").OK().Shows("~ "+leaf, "- module.gone").Hides("README.md")
	if locked := s.locked(); locked[leaf].Version != "1.1.0" || locked["module.other"].Version != "1.0.0" {
		t.Errorf("locked:\n%s", s.Read(lockFile))
	}
	s.plan().OK().Shows("leaf 1.1.0")

	// A locked version that is gone for good does not stand in the way.
	s.remove(".terraform")
	s.hosts.Release("acme/leaf/aws", "1.0.0", gitHost+"absent.git")
	s.hosts.Release("acme/leaf/aws", "1.1.0", s.hosts.Archive("leaf.zip", says("leaf 1.1.0")))
	s.Guard("init", "-upgrade").OK().Shows("module.middle changes in content", "differs in README.md",
		"Warning: The locked version of module.other cannot be compared")
	s.plan().OK()
}

func TestAFailedUpgradeChangesNothing(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", nodes("nodes"))
	s.Env["TF_VAR_text"] = "patched"
	s.Config(enforced + patchNodes + call("net", "acme/net/aws"))
	s.Guard("init", "-upgrade").OK().Shows("Created the module lock", "Applied 1 guard_patch block")
	s.Guard("vendor").OK()
	before := s.committed()
	fails := func(want string, args ...string) {
		t.Helper()
		s.Guard(args...).Fails(want)
		s.wantUnchanged(before)
		s.plan().OK().Shows(`"patched"`)
	}

	s.hosts.Release("acme/net/aws", "1.1.0", gitHost+"net.git?ref=absent")
	fails("module.net cannot be downloaded", "upgrade")
	s.release("net", "1.2.0", nodes("workers"))
	fails("module.net.terraform_data.workers", "upgrade")
	s.release("net", "1.3.0", files{"main.tf": nodes("nodes")["main.tf"], "out": "-> ../.."})
	fails("has a link that leads out of it", "upgrade")
	acctest.Git(t, s.hosts.RepositoryDir("net"), "rm", "out")
	s.release("net", "1.4.0", files{"notes.txt": "More notes\n"})
	fails("The upgrade was undone", "init", "-upgrade", "-no-such-option")

	s.Guard("upgrade").OK().Shows("1.0.0 -> 1.4.0")
	s.plan().OK().Shows(`"patched"`)
	if vendored := s.Read(s.only(vendorDir + "/*/main.tf")); strings.Contains(vendored, "patched") {
		t.Errorf("vendored %s", vendored)
	}
}
