package review_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// queue is a root module whose one edit replaces its resource.
var queue = acctest.Files{"main.tf": `resource "terraform_data" "this" { triggers_replace = «1¦2» }` + "\n"}

const queueReplaced = ". replace terraform_data.this main.tf:1\n"

func (r repository) wantChanges(want string, args ...string) acctest.Result {
	r.t.Helper()
	result := r.review(args...)
	if got := describe(deploymentsOf(r.t, result)); got != want {
		r.t.Errorf("got\n%s\nwant\n%s\n%s", got, want, result.Output)
	}
	return result
}

// at returns the same repository, seen from another folder.
func (r repository) at(dir string) repository {
	moved := *r.Workspace
	moved.Dir = dir
	return repository{&moved, r.t, map[string]bool{}}
}

func TestTheBaseIsWhereTheBranchBegan(t *testing.T) {
	t.Parallel()
	r := withoutEngine(t, queue.Before())
	r.git("switch", "--create", "work")
	r.save(queue.After())
	r.commit()
	r.git("switch", "main")
	r.Write("later.tf", `resource "terraform_data" "later" {}`)
	r.commit()

	r.git("switch", "--detach", "work")
	r.wantChanges(queueReplaced)
	r.Write("untracked.tf", `resource "terraform_data" "untracked" {}`)
	r.wantChanges(queueReplaced + ". add terraform_data.untracked untracked.tf:1\n")

	tree := filepath.Join(t.TempDir(), "tree")
	r.git("worktree", "add", tree, "work")
	r.at(tree).wantChanges(queueReplaced)

	// What a merge in progress has brought from main is deployed.
	r.at(tree).git("merge", "--no-commit", "main")
	r.at(tree).wantChanges(queueReplaced)
}

func TestAReviewWritesNothing(t *testing.T) {
	t.Parallel()
	r := withoutEngine(t, acctest.Files{"main.tf": queue.Before()["main.tf"], "touched.tf": "# Same.\n"})
	r.save(queue.After())
	// git refreshes its index where it can, once a file has another time and the same content.
	acctest.Must(t, os.Chtimes(filepath.Join(r.Dir, "touched.tf"), time.Time{}, time.Unix(1e9, 0)))
	hashOf := func() string {
		sum, err := dirhash.HashDir(r.Dir, "", dirhash.Hash1)
		acctest.Must(t, err)
		return sum
	}
	before := hashOf()
	r.wantChanges(queueReplaced)
	if hashOf() != before {
		t.Error("the review has changed the repository")
	}
}

func TestACheckoutWithCRLFHasOnlyItsEdits(t *testing.T) {
	t.Parallel()
	files := acctest.Files{"main.tf": "resource \"terraform_data\" \"text\" {\n  triggers_replace = <<-E\n    a\n    b\n  E\n}\n" + queue["main.tf"]}
	r := withoutEngine(t, files.Before())
	clone := r.at(t.TempDir())
	clone.git("clone", "--config=core.autocrlf=true", r.Dir, ".")
	clone.wantChanges(". is not affected\n")
	clone.Write("main.tf", strings.ReplaceAll(files.After()["main.tf"], "\n", "\r\n"))
	clone.wantChanges(". replace terraform_data.this main.tf:7\n")
}

func TestASubmoduleIsComparedToo(t *testing.T) {
	t.Parallel()
	inner := withoutEngine(t, queue.Before())
	r := withoutEngine(t, acctest.Files{"app/main.tf": `module "queue" { source = "../queue" }`, "other/main.tf": "# Alone.\n"})
	r.git("submodule", "add", inner.Dir, "queue")
	r.commit()
	r.git("switch", "--create", "work")
	const want = "app replace module.queue.terraform_data.this queue/main.tf:1\nother is not affected\n"

	sub := r.at(filepath.Join(r.Dir, "queue"))
	sub.save(queue.After())
	r.wantChanges(want)
	sub.commit()
	r.commit()
	r.wantChanges(want)

	r.git("submodule", "deinit", "--force", "queue")
	r.wantChanges("app undecided module.queue app/main.tf:1\nother is not affected\n")
}

func TestARevisionThatIsMissingComesWithTheCommandThatFetchesIt(t *testing.T) {
	t.Parallel()
	origin := withoutEngine(t, queue.Before())
	origin.Guard("review").Fails("has no remote", "guard review main")
	origin.Guard("review", "--", "--output=x").Fails("has no revision")
	origin.Guard("review", "a", "b").Shows("at most one BASE")
	origin.at(t.TempDir()).Guard("review", "main", "-format=json").Fails("unknown-revision", "cannot read a git repository")
	origin.git("switch", "--create", "work")
	origin.save(queue.After())
	origin.commit()
	origin.git("switch", "main")
	origin.commit()

	for _, args := range [][]string{nil, {"origin/main"}, {"main"}} {
		for _, branches := range []string{"--single-branch", "--no-single-branch"} {
			clone := origin.at(t.TempDir())
			clone.git("clone", "--depth=1", branches, "--branch=work", "file://"+origin.Dir, ".")
			review := append([]string{"review", "-format=json"}, args...)
			failure := clone.Guard(review...).Fails("unknown-revision").Findings()[0]
			clone.Exec("sh", "-c", regexp.MustCompile(`git fetch.*`).FindString(failure.Detail)).OK()
			if got := describe(deploymentsOf(t, clone.Guard(review...).OK())); got != queueReplaced {
				t.Errorf("after %q: %s", failure.Detail, got)
			}
		}
	}
}

func TestAPartialCloneFetchesOnlyWithDownload(t *testing.T) {
	t.Parallel()
	origin := withoutEngine(t, queue.Before())
	origin.git("config", "uploadpack.allowFilter", "true")
	origin.git("switch", "--create", "work")
	origin.save(queue.After())
	origin.commit()
	clone := origin.at(t.TempDir())
	clone.git("clone", "--filter=blob:none", "file://"+origin.Dir, ".")
	clone.Guard("review", "origin/main").Fails("cannot read a file", "-download")
	clone.Guard("review", "origin/main", "-download").OK().Shows("1 to replace")
}

func TestADeploymentThatIsGoneLeavesItsObjectsBehind(t *testing.T) {
	t.Parallel()
	const root = "variable \"name\" {}\nresource \"terraform_data\" \"this\" { input = var.name }\n"
	files := acctest.Files{
		"app/main.tf": root + `«module "old" { source = "../modules/old" }¦»`, "app/prod.tfvars": `name = "prod"`, "app/dev.tfvars": `«name = "dev"¦»`,
		"gone/main.tf": `«resource "terraform_data" "this" {}¦»`, "modules/old/main.tf": `«resource "terraform_data" "this" {}¦»`,
		"modules/unused/main.tf": "«" + root + "¦»",
	}
	r := withoutEngine(t, files.Before())
	r.save(files.After())
	r.wantChanges("app:prod.tfvars destroy module.old.terraform_data.this app/main.tf:2\n").
		WantFindings([]string{":0 warning deployment-removed", ":0 warning deployment-removed"}).
		Shows("The deployment app:dev.tfvars is gone", "The deployment gone is gone")
	r.wantChanges("", "-deployment=gone", "-error=deployment-removed").Fails().Hides("dev.tfvars")
	r.review("-deployment=absent").Fails("unknown-deployment")
}

func TestARootModuleThatAnotherNowCallsLeavesItsObjectsBehind(t *testing.T) {
	t.Parallel()
	files := acctest.Files{"queue/main.tf": queue.Before()["main.tf"], "app/main.tf": `«# Empty.¦module "queue" { source = "../queue" }»`}
	r := withoutEngine(t, files.Before())
	r.save(files.After())
	r.wantChanges("app add module.queue.terraform_data.this app/main.tf:1\n").Shows("The deployment queue is gone")
}

func TestWhatCannotBeReadIsUndecided(t *testing.T) {
	t.Parallel()
	files := acctest.Files{
		"broken/main.tf": queue["main.tf"] + "«¦{»", "mended/main.tf": queue["main.tf"] + "«{¦»", "always/main.tf": "{",
		"values/main.tf": "variable \"a\" { default = 1 }\n" + queue.Before()["main.tf"], "values/terraform.tfvars": "a = «2¦»",
	}
	r := withoutEngine(t, files.Before())
	r.save(files.After())
	r.wantChanges("always is not affected\nbroken undecided the configuration broken/main.tf:2\n" +
		"mended undecided the configuration\nvalues undecided the variables\n").Fails().Hides("always/main.tf")
}
