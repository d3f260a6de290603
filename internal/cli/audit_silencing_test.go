package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func validation(condition, message string) string {
	return fmt.Sprintf("validation {\ncondition = %s\nerror_message = %q\n}\n", condition, message)
}

var (
	notTooSmall = validation("var.n > 0", "Too small.")
	notTooLarge = validation("var.n < 10", "Too large.")
)

func numberWith(settings ...string) string {
	return "variable \"n\" {\ntype = number\n" + strings.Join(settings, "") + "}\n"
}

func TestBaselineOfVersion2(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Copy("internal/audit/baseline/testdata/version2", ".")
	check := func() {
		for name, options := range map[string]string{
			"guard.baseline": "-recursive -engine=terraform@1.8", "plan.baseline": "-plan=plan.json",
		} {
			audit := func(option string) acctest.Result {
				return w.Guard(strings.Fields("audit -error=all " + options + " " + option)...)
			}
			audit("-baseline="+name).OK().FindsNothing().Hides("matched nothing", "old format")
			audit("-write-baseline=again").OK()
			if got, want := w.Read("again"), w.Read(name); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		}
	}
	check()

	// Lines move, values and messages change, and another validation comes first.
	edit := strings.NewReplacer("CANARY", "other", "Too small.", "More.", "var.size > 0", "var.size>0 # Why",
		"type = number\n", "type = number\n"+validation("var.size != 7", "No."), "\n", "\r\n\r\n")
	for _, name := range []string{"pool/main.tf", "old root/main.tf", "old root/terraform.tfvars", "other/main.tf"} {
		w.Write(name, "# Ours\n"+edit.Replace(w.Read(name)))
	}
	check()
}

func TestAnEntryCoversOneValidation(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, numberWith(notTooSmall, notTooLarge))
	w.Write("terraform.tfvars", "n = 0\n")
	w.Guard("audit", "-write-baseline=b").OK().Shows("Recorded 1 finding")

	w.Config(numberWith(notTooLarge, notTooSmall))
	w.Write("terraform.tfvars", "n = -1\n")
	w.Guard("audit", "-baseline=b").OK().FindsNothing()
	w.Write("terraform.tfvars", "n = 10\n")
	w.Plan().Fails("Too large.")
	w.Guard("audit", "-baseline=b").Fails("Too large.", "1 of its entries matched nothing")
}

func TestAnEntryCoversOneRoot(t *testing.T) {
	t.Parallel()
	w := oldRepository(t)
	w.Write("pool/more.tf", "locals { a = [][0] }\n")
	w.Guard("audit", "-recursive", "-write-baseline=b").OK()
	w.Guard("audit", "-chdir=old root", "-baseline=../b").OK().Hides("matched nothing")
	w.Write("new/main.tf", call("pool", "../pool", "groups = {}"))
	wantAuditFindings(t, auditFindings(t, w, "-recursive", "-baseline=b"), "pool/more.tf:1 error failed-expression")
}

func TestAnEntryOfVersion1HidesOneFinding(t *testing.T) {
	t.Parallel()
	w := oldRepository(t)
	// The copy reads the same file, whose one finding has one entry.
	w.Write("second/main.tf", call("more", "../pool", `groups = yamldecode(file("../old root/groups.yaml"))`))
	wantAuditFindings(t, auditFindings(t, w, "-recursive", "-baseline=guard.baseline"),
		"old root/groups.yaml:2 error dropped-attribute", ":0 warning outdated-baseline")
}

func TestSilencedInstancesLeaveTheOthers(t *testing.T) {
	t.Parallel()
	// More instances fail than any message would list. All but the last have a line of their own with the comment.
	w := acctest.NewOn(t, acctest.Engine{}, "variable \"sizes\" {}\n"+call("m", "./m", "for_each = var.sizes\nn = each.value"))
	w.Write("m/main.tf", numberWith(notTooSmall))
	assign := func(comment, last string) {
		var lines strings.Builder
		for i := range 120 {
			fmt.Fprintf(&lines, "k%03d = 0 %s\n", i, comment)
		}
		w.Write("terraform.tfvars", "sizes = {\n"+lines.String()+last+"\n}\n")
	}
	const want = "terraform.tfvars:122 error failed-validation"
	assign("", "")
	w.Guard("audit", "-write-baseline=b").OK().Shows("Recorded 120 findings")
	assign("", "z = 0")
	wantAuditFindings(t, auditFindings(t, w, "-baseline=b"), want)
	assign("# guard:ignore failed-validation", "z = 0")
	wantAuditFindings(t, auditFindings(t, w), want)
}

func TestSilencingOneCallOrInstanceLeavesTheOthers(t *testing.T) {
	t.Parallel()
	for code, test := range map[string]struct {
		module, input string
		byInstance    bool
	}{
		"failed-validation":  {numberWith(notTooSmall), "n = local.zero", true},
		"invalid-value":      {numberWith(), `n = "CANARY"`, true},
		"unknown-instances":  {"resource \"terraform_data\" \"a\" { count = length(timestamp()) }", "", true},
		"failed-expression":  {module: "locals { a = [][0] }"},
		"unknown-reference":  {module: "locals { a = try(local.b, 1) }"},
		"engine-unsupported": {module: "locals { a = ephemeralasnull(1) }"},
		"dropped-attribute":  {module: `variable "o" { type = object({ size = optional(number) }) }`, input: "o = local.typo"},
		"impossible-read": {
			module: "variable \"o\" { type = object({ size = number }) }\nlocals { a = try(var.o.sise, 1) }",
			input:  "o = { size = 1 }",
		},
	} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			w := acctest.NewOn(t, acctest.Engine{}, "")
			w.Write("m/main.tf", test.module+"\n")
			configure := func(count int, names ...string) {
				config := "locals {\nzero = 0\ntypo = { sise = 1 }\n}\n"
				for _, name := range names {
					config += call(name, "./m", fmt.Sprintf("count = %d\n%s", count, test.input))
				}
				w.Config(config)
			}
			audit := func(option string) acctest.Result {
				return w.Guard("audit", "-engine=terraform@1.8", "-error=all", "-format=json", option).Hides("CANARY")
			}
			configure(2, "a")
			audit("-write-baseline=b").OK()
			audit("-baseline=b").OK()
			configure(2, "a", "b")
			for _, option := range []string{"-baseline=b", "-ignore=" + code + ":module.a"} {
				audit(option).Fails(`"code": "`+code, `"address": "module.b"`).Hides(`"address": "module.a"`)
			}
			if test.byInstance {
				configure(3, "a")
				audit("-baseline=b").Fails(`"code": "` + code).Hides("other instance")
			}
		})
	}
}

func TestASupersededFindingComesBack(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, numberWith(notTooLarge)+"locals { a = [1][var.n] }\n")
	w.Write("terraform.tfvars", "n = 10\n")
	wantAuditFindings(t, auditFindings(t, w), "terraform.tfvars:1 error failed-validation")
	wantAuditFindings(t, auditFindings(t, w, "-ignore=failed-validation"), "terraform.tfvars:1 error failed-expression")
	w.Write("terraform.tfvars", "n = 10 # guard:ignore failed-validation\n")
	wantAuditFindings(t, auditFindings(t, w), "terraform.tfvars:1 error failed-expression")
}

func TestIgnoringAFindingDoesNotPassItsCommentOn(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Write("terraform.tfvars", "a = 1 # guard:ignore undeclared-variable\nb = 1\n")
	w.Config("locals {}\n")
	wantAuditFindings(t, auditFindings(t, w, "-ignore=undeclared-variable:var.a"),
		"terraform.tfvars:2 warning undeclared-variable")
}

func TestAuditBlockWarnsOfAnOldBaseline(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "data \"guard_audit\" \"this\" {\nbaseline = \"b\"\nerrors = [\"all\"]\n}\n")
	w.Write("b", "guard-baseline 1\n")
	w.Plan().OK().Shows("The baseline b has an old format")
	w.Guard("audit").OK().Shows("The baseline b has an old format")
}
