package cli_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// oldRepository has findings in HCL, in JSON, in YAML and in a list, and a warning.
func oldRepository(t *testing.T) *acctest.Workspace {
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Copy("internal/audit/baseline/testdata/version1", ".")
	return w
}

func TestBaselineOfVersion1(t *testing.T) {
	t.Parallel()
	w := oldRepository(t)
	w.Guard("audit", "-recursive").Fails("5 errors and 1 warning")
	w.Guard("audit", "-recursive", "-baseline=guard.baseline", "-error=all").OK().Shows("The baseline hides 7 findings.")
	w.Guard("audit", "-chdir=old root", "-baseline=../guard.baseline").OK().Shows("The baseline hides 7 findings.")
	w.Guard("audit", "-recursive", "-baseline=guard.baseline").OK().Shows("has an old format", "-write-baseline")
	w.Guard("audit", "-recursive", "-write-baseline=again").OK().Shows("Recorded 7 findings in again.")
	stored := w.Read("again")

	windows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
		String("# Ours\r\n\r\n" + strings.NewReplacer("\n", " \r\n", " ", "\t").Replace(stored))
	acctest.Must(t, err)
	for _, saved := range []string{windows, "\uFEFF" + strings.TrimSpace(stored)} {
		w.Write("again", saved)
		w.Guard("audit", "-recursive", "-baseline=again").OK().Shows("The baseline hides 7 findings.")
	}
}

func TestBaselineCoversAFindingAndNotItsNeighbours(t *testing.T) {
	t.Parallel()
	w := oldRepository(t)
	w.Guard("audit", "-recursive", "-write-baseline=guard.baseline").OK()
	edit := func(name string, pairs ...string) {
		w.Write("old root/"+name, "\n\n"+strings.NewReplacer(pairs...).Replace(w.Read("old root/"+name)))
	}
	// One more typo in the same object, and an old one that is corrected here and made again there.
	edit("main.tf", `web = { sise = "CANARY" }`, "api = { sise = 1 }\nweb = {\nnaem = 1\nsise = 2\n}",
		"[{ sise = 1 }, ", "[{ sise = 1 }, { sise = 1 },\n")
	edit("groups.yaml", "a:\n  sise", "a:\n  size", "b:\n  size", "b:\n  sise")
	edit("terraform.tfvars.json", `"a"`, `"b": {"sise": 1},`+"\n"+`"a"`)

	wantAuditFindings(t, auditFindings(t, w, "-recursive", "-baseline=guard.baseline"),
		"old root/groups.yaml:6 error dropped-attribute",
		"old root/main.tf:10 error dropped-attribute",
		"old root/main.tf:12 error dropped-attribute",
		"old root/main.tf:22 error dropped-attribute",
		"old root/terraform.tfvars.json:3 error dropped-attribute")
	w.Guard("audit", "-recursive", "-baseline=guard.baseline").Fails("hides 6 findings, and 1 of its entries matched nothing.")
}

func TestDamagedBaselines(t *testing.T) {
	t.Parallel()
	w := oldRepository(t)
	old := w.Read("guard.baseline")
	w.Guard("audit", "old root", "-write-baseline=guard.baseline").OK()
	stored := w.Read("guard.baseline")
	for content, want := range map[string]string{
		"":                        "it is empty",
		"CANARY = 1\n":            `it does not begin with the line "guard-baseline 2"`,
		"guard-baseline 3 more\n": "newer release of guard. Upgrade guard.",
		old[:len(old)-3]:          "line 8 is not a file, a code and a fingerprint",
		stored[:len(stored)-3]:    "line 8 is not a root module, a file, a code and a fingerprint",
		stored + "<<<<<<< HEAD\n": "line 9 begins a merge conflict",
	} {
		w.Write("damaged", content)
		w.Guard("audit", "old root", "-baseline=damaged").Fails("The baseline damaged cannot be read", want).Hides("CANARY")
	}
	w.Guard("audit", "old root", "-baseline=absent", "-format=json").Fails(`"invalid-baseline"`, "no such file")

	w.Guard("audit", "old root", "-write-baseline=pool/main.tf").Fails("exists, and is not a baseline")
	w.Guard("audit", "nowhere", "-write-baseline=guard.baseline").Fails("The baseline was not written")
	w.Write("damaged", "<<<<<<< HEAD\n"+stored)
	w.Guard("audit", "old root", "-write-baseline=damaged").OK()
	if w.Read("guard.baseline") != stored || w.Read("damaged") != stored {
		t.Error("a baseline has lost entries")
	}
}

func TestIgnoreAndError(t *testing.T) {
	t.Parallel()
	w := oldRepository(t)
	audit := func(args ...string) acctest.Result {
		return w.Guard(append([]string{"audit", "old root", "-ignore=dropped-attribute"}, args...)...)
	}
	audit().OK().Shows("1 warning.")
	audit("-error=undeclared-variable:var.other", "-error=all:module.*", "-error=cycle").OK().Shows("1 warning.")
	audit("-error=undeclared-variable:var.gone").Fails("1 error.")
	audit("-error=all").Fails("1 error.")
	audit("-error=all", "-ignore=undeclared-variable").OK().FindsNothing()
}

func TestErrorAndBaselineWithAPlan(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	change := func(name, change string) string {
		return `{"address": "aws_s3_bucket.` + name + `", "mode": "managed", "type": "aws_s3_bucket", "name": "` + name +
			`", "provider_name": "hashicorp/aws", "change": ` + change + "}"
	}
	destroy := func(name string) string {
		return change(name, `{"actions": ["delete"], "before": {"bucket": "CANARY-`+name+`"}}`)
	}
	writePlan := func(changes ...string) {
		created := change("new", `{"actions": ["create"], "after": {"bucket": "CANARY-old"}}`)
		w.Write("plan.json", `{"format_version": "1.2", "planned_values": {}, "resource_changes": [`+
			strings.Join(append(changes, created), ",")+"]}")
	}

	writePlan(destroy("old"))
	wantAuditFindings(t, auditFindings(t, w, "-plan=plan.json", "-error=two-owners"), ":0 warning looks-moved")
	wantAuditFindings(t, auditFindings(t, w, "-plan=plan.json", "-error=data-loss"), ":0 error looks-moved")
	w.Guard("audit", "-plan=plan.json", "-write-baseline=ci/plan.baseline").OK().Shows("Recorded 2 findings")

	writePlan(destroy("old"), destroy("other"))
	wantAuditFindings(t, auditFindings(t, w, "-plan=plan.json", "-baseline=ci/plan.baseline", "-error=all"),
		":0 error data-loss")
}

func TestAuditBlockTakesErrorsAndABaseline(t *testing.T) {
	t.Parallel()
	const config = `data "guard_audit" "this" {
  errors   = ["unread-attribute"]
  baseline = "guard.baseline"
}
module "pool" {
  source = "./pool"
  in     = { sise = 1 }
}
`
	w := acctest.New(t, config)
	w.Write("pool/main.tf", "variable \"in\" {}\noutput \"o\" { value = try(var.in.size, var.in.name, 1) }\n")
	w.Init().OK()
	bothFail := func(text string) {
		w.Plan().Fails(text).Hides(`"sise"`)
		w.Guard("audit").Fails(text).Hides(`"sise"`)
	}
	bothFail("The baseline guard.baseline cannot be read")

	w.Guard("audit", "-write-baseline=guard.baseline").OK()
	w.Guard("audit").OK().Shows("The baseline hides 1 finding.")
	w.Lifecycle()

	w.Config(strings.Replace(config, "{ sise", "{\nnaem = 1\nsise", 1))
	bothFail(`"naem" is never read`)
}
