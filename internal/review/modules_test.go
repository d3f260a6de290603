package review_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// database is a module whose second version encrypts by default, which replaces what the first has made.
var database = acctest.Files{"main.tf": `variable "encrypted" { default = «false¦true» }
resource "aws_db_instance" "this" {
  identifier        = "shop"
  instance_class    = "db.t3.micro"
  storage_encrypted = var.encrypted
}
resource "terraform_data" "script" { triggers_replace = "${path.module}/setup.sh" }
`}

func withDatabase(t *testing.T, engine acctest.Engine, call string) (repository, *acctest.ModuleHosts) {
	t.Helper()
	hosts := acctest.NewModuleHosts(t)
	hosts.Release("acme/db/aws", "1.0.0", hosts.Archive("1.zip", database.Before()))
	hosts.Release("acme/db/aws", "2.0.0", hosts.Archive("2.zip", database.After()))
	r := newRepository(t, engine, acctest.Files{"main.tf": call}.Before())
	hosts.Serve(r.Workspace)
	r.AddProvider("aws")
	return r, hosts
}

const (
	raisedVersion    = "module \"db\" {\n  source  = \"acme/db/aws\"\n  version = «\"1.0.0\"¦\"2.0.0\"<warning data-loss>»\n}\n"
	databaseReplaced = ". replace module.db.aws_db_instance.this main.tf:3\n"
)

func TestANewVersionIsComparedWithTheOld(t *testing.T) {
	t.Parallel()
	acctest.OnBothEngines(t, func(t *testing.T, engine acctest.Engine) {
		r, _ := withDatabase(t, engine, raisedVersion)
		r.Run("get").OK()
		want := r.save(acctest.Files{"main.tf": raisedVersion}.After())
		// Whichever version is installed, guard lacks the other.
		for range 2 {
			r.review().OK().Shows(`"action": "undecided"`).Hides(`"action": "replace"`, `"action": "add"`)
			r.wantChanges(databaseReplaced, "-download").WantFindings(want).Shows("default of module.db.var.encrypted")
			r.Run("get", "-update").OK()
		}
		r.review("-download", "-notes").Shows("default-changed")
	})
}

func TestAnUpgradeThatReplacesADatabaseFailsItsCheck(t *testing.T) {
	t.Parallel()
	acctest.OnBothEngines(t, func(t *testing.T, engine acctest.Engine) {
		// Only the lock changes, and the vendored copy of the base has the old version.
		r, hosts := withDatabase(t, engine, "module \"db\" {\n  source  = \"acme/db/aws\"\n  version = \">= 1.0.0\"\n}\n")
		hosts.Withdraw("acme/db/aws", "2.0.0")
		r.Run("get").OK()
		r.Guard("lock").OK()
		r.Guard("vendor").OK()
		r.commit()
		hosts.Release("acme/db/aws", "2.0.0", hosts.Archive("2.zip", database.After()))

		r.Guard("upgrade", "-check", "-affected").Fails("module.db.aws_db_instance.this will be replaced, and the data is lost (instance-replaced)",
			"A change of storage_encrypted forces that.", "An apply would replace 1 instance.")
		r.Guard("upgrade").OK()
		r.wantChanges(databaseReplaced).Shows("data-loss")
		acctest.Must(t, os.RemoveAll(filepath.Join(r.Dir, ".terraform")))
		r.wantChanges(databaseReplaced).Shows("data-loss")
	})
}

func TestARenamedCallKeepsItsPackage(t *testing.T) {
	t.Parallel()
	call := acctest.Files{"main.tf": "module \"«db¦shop»\" {<warning looks-moved>\n  source  = \"acme/db/aws\"\n  version = \"1.0.0\"\n}\n"}
	r, _ := withDatabase(t, acctest.Pinned(t, acctest.ReferenceTerraform), call["main.tf"])
	r.Run("get").OK()
	want := r.save(call.After())
	r.review().WantFindings(want).Shows("looks moved to module.shop.aws_db_instance.this")
	acctest.Must(t, os.RemoveAll(filepath.Join(r.Dir, ".terraform")))
	r.Run("get").OK()
	r.review().WantFindings(want).Shows("looks moved to module.shop.aws_db_instance.this")
}
