package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const callsM = `module "m" { source = "acme/m/aws" }`

func applied(w *acctest.Workspace) { w.Apply().OK() }

// Each row is a local value in two versions, which triggers a resource of its own. The plan says which ones change.
func TestAnUnknownValueChangesWhereThePlanChangesIt(t *testing.T) {
	t.Parallel()
	rows := []struct {
		before, after string
		changes       bool
	}{
		{"lower(ID)", "md5(ID)", true},
		{`"${ID}a${ID}b"`, `"${ID}b${ID}a"`, true},
		{`"${ID}a b"`, `"${ID}a  b"`, true},
		{"length(ID) + 1", "length(ID) - 1", true},
		{`ID == "" ? "a" : "b"`, `ID == "" ? "b" : "a"`, true},
		{`[for p in split("-", ID) : md5(p)]`, `[for p in split("-", ID) : sha1(p)]`, true},
		{`split("-", ID)[0]`, `split("-", ID)[1]`, true},
		{`sensitive(md5("CANARY${ID}"))`, `sensitive(sha1("CANARY${ID}"))`, true},
		{"ID", "terraform_data.other.id", true},
		{"md5(ID)", "md5( # A comment\n(ID))", false},
		{`[for p in split("-", ID) : md5(p)]`, `[for q in split("-", ID) : md5(q)]`, false},
		{`"${ID}-a-b"`, `"${"${ID}-a"}-b"`, false},
		{`"${path.module}/a"`, `"${path.module}/a"`, false},
		{`"${path.module}/a"`, `"${path.module}/b"`, true},
		{"ID", `try(ID, null)`, false},
		{`"${path.module}/${ID}"`, `"${path.module}/${ID}"`, false},
	}
	before, after := resource("old")+resource("other"), resource("new")+resource("other")
	after += moved("terraform_data.old", "terraform_data.new")
	for i, row := range rows {
		use := func(value, source string) string {
			return fmt.Sprintf("locals {\n%s%d = %s\n}\n", source, i, strings.ReplaceAll(value, "ID", "terraform_data."+source+".id")) +
				resource(fmt.Sprint("r", i, "_"), fmt.Sprintf("triggers_replace = local.%s%d", source, i))
		}
		before, after = before+use(row.before, "old"), after+use(row.after, "new")
	}
	onBothEngines(t, func(t *testing.T, engine string) {
		w := upgrading(t, engine, callsM, files{"main.tf": before}, files{"main.tf": after}, applied)
		report := w.Guard("upgrade").OK().Shows("is made in another way").Hides("CANARY", "the new value of")
		plan := w.Plan()
		for i, row := range rows {
			name := fmt.Sprint("terraform_data.r", i, "_")
			reported, replaced := report.Count(name) > 0, plan.Count(name+" must be replaced") > 0
			if reported != row.changes || replaced != row.changes {
				t.Errorf("from %s to %s: reported %t, replaced %t", row.before, row.after, reported, replaced)
			}
		}
	})
}

func TestWhatMayChangeAnUnknownValueIsUndecided(t *testing.T) {
	t.Parallel()
	const source = "data \"x_y\" \"z\" { name = 1 }\n"
	dynamic := func(value string) string {
		return source + resource("r", "dynamic \"d\" {\nfor_each = data.x_y.z.all\ncontent { x = "+value+" }\n}")
	}
	const undecided = "main.tf line 1: Guard cannot decide the new value of 1 argument"
	const mayBeReplaced = "main.tf line 1: Guard cannot decide what becomes of the instances of module.m.terraform_data.r"
	reads := resource("r", "input = data.x_y.z.id")
	for name, row := range map[string]struct {
		before, after string
		want          []string
	}{
		"the same content": {dynamic("lower(d.value)"), dynamic("lower(d.value)"), nil},
		"other content":    {dynamic("lower(d.value)"), dynamic("upper(d.value)"), []string{undecided, mayBeReplaced}},
		"another query": {
			source + reads, strings.Replace(source, "1", "2", 1) + reads,
			[]string{"main.tf line 1: module.m.terraform_data.r gets another input"},
		},
		"a file that guard cannot name": {
			source + resource("r", "input = file(data.x_y.z.id)"), source + resource("r", "input = file(data.x_y.z.id)"),
			[]string{undecided},
		},
	} {
		t.Run(name, func(t *testing.T) {
			want(t, forCaller(t, callsM, files{"main.tf": row.before}, files{"main.tf": row.after}), row.want...)
		})
	}
}

func TestACheckFailsOnALossThatItCannotRuleOut(t *testing.T) {
	t.Parallel()
	const counted = `count = terraform.workspace == "default" ? 1 : 0`
	inner := func(arguments ...string) files {
		return files{
			"main.tf":       "module \"inner\" {\nsource = \"./inner\"\n" + counted + "\n}\n",
			"inner/main.tf": resource("a", arguments...),
		}
	}
	alone := func(arguments ...string) files { return files{"main.tf": resource("a", arguments...)} }
	for name, row := range map[string]struct {
		before, after files
		destroys      bool
	}{
		"dropped":         {alone(counted), files{"main.tf": ""}, true},
		"switched off":    {alone(counted), alone("count = 0"), true},
		"other condition": {alone(counted), alone(strings.Replace(counted, "==", "!=", 1)), true},
		"now conditional": {alone("count = 1"), alone(strings.Replace(counted, "==", "!=", 1)), true},
		"fewer inside":    {inner("count = 2"), inner("count = 1"), true},
		"more inside":     {inner("count = 1"), inner("count = 2"), false},
		"renamed": {
			alone(counted), files{"main.tf": resource("b", counted) + moved("terraform_data.a", "terraform_data.b")}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := upgrading(t, acctest.ReferenceTofu, callsM, row.before, row.after, applied)
			if check := w.Guard("upgrade", "-check", "-affected"); row.destroys {
				check.Fails("Guard cannot rule out that the upgrade of module.m destroys or replaces instances")
			} else {
				check.OK()
			}
			w.Guard("upgrade").OK()
			if destroys := w.Plan().Count("will be destroyed") > 0; destroys != row.destroys {
				t.Errorf("the plan destroys: %t", destroys)
			}
		})
	}
}

func TestAMoveToAnotherTypeIsForTheProviderToAllow(t *testing.T) {
	t.Parallel()
	needs := requiring(">= 1.0", `guard = { source = "terraformproviderguard/guard" }`)
	before := files{"main.tf": needs + resource("a", "input = 1")}
	after := files{"main.tf": needs + `resource "guard_anchor" "a" {}` + "\n" + moved("terraform_data.a", "guard_anchor.a")}
	const summary = "terraform_data.a is moved to a resource of another type, guard_anchor"
	want(t, lines(compareFolders(t, before, after).Diagnostics(compare.Options{Check: true})),
		"warning resource-retyped: "+summary)
	w := upgrading(t, acctest.ReferenceTerraform, callsM, before, after, applied)
	w.Guard("upgrade", "-check", "-affected").OK().Shows(summary, "Only the provider", "Found 1 change").Hides("gets another")
}

func TestOnlyPublicDefaultsAreShown(t *testing.T) {
	t.Parallel()
	rule := func(condition string) string {
		return "validation {\ncondition = " + condition + "\nerror_message = \"No.\"\n}"
	}
	version := func(secret, size, spaces string) string {
		return variable("db_pwd", `default = "`+secret+`"`) +
			variable("slack_webhook_url", `default = "https://example.com/`+secret+`"`, `description = "Below https://example.com"`) +
			variable("owners", "type = map(number)", "default = { "+secret+" = 1 }") +
			variable("hooks", `default = [{ url = "`+secret+`" }]`, `description = "Each has a url."`) +
			variable("key_size", "default = "+size) +
			variable("described", `default = "t3.x`+size+`"`, `description = "Either t3.x1 or t3.x2."`) +
			variable("validated", `default = "gp`+size+`"`, rule(`contains(["gp1", "gp2"], var.validated)`)) +
			variable("spaced", rule(`var.spaced != "a`+spaces+`b"`)) + variable("laid_out", rule("var.laid_out"+spaces+"/* "+size+" */ != 1"))
	}
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Write("old/main.tf", version("CANARY1", "1", " "))
	w.Write("new/main.tf", version("CANARY2", "2", "  "))
	for _, format := range []string{"json", "sarif"} {
		w.Guard("diff", "-format", format, "old", "new").OK().Hides("CANARY")
	}
	w.Guard("diff", "old", "new").OK().Hides("CANARY", "laid_out").Shows(
		`"db_pwd" changed`, `"slack_webhook_url" changed`, `"owners" changed`, `"hooks[0].url" changed`,
		`"key_size" changed from 1 to 2`, `from "t3.x1" to "t3.x2"`, `from "gp1" to "gp2"`,
		`"spaced" has a new or changed validation`)
}
