package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// upgrading installs and locks the first version of acme/m/aws for a root module, and then publishes the second.
func upgrading(t *testing.T, engine, root string, before, after files, prepare func(*acctest.Workspace)) *acctest.Workspace {
	t.Helper()
	hosts := acctest.NewModuleHosts(t)
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, engine), ""))
	w.ChooseEngine()
	hosts.Release("acme/m/aws", "1.0.0", hosts.Archive("1.zip", before))
	w.Write("main.tf", root)
	prepare(w)
	w.Guard("lock").OK()
	hosts.Release("acme/m/aws", "1.1.0", hosts.Archive("2.zip", after))
	return w
}

func onBothEngines(t *testing.T, test func(t *testing.T, engine string)) {
	t.Helper()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

func initOnly(w *acctest.Workspace) { w.Init().OK() }

func TestAnUpgradeThatChangesKeysAndAName(t *testing.T) {
	t.Parallel()
	version := func(key, prefix, more string) files {
		return files{"main.tf": variable("users") + variable("secret", "sensitive = true") +
			variable("prefix", fmt.Sprintf("default = %q", prefix)) +
			"locals { name = \"${var.prefix}-logs\" }\n" +
			resource("user", "for_each = { for user in var.users : "+key+" => user }", "input = [each.value, var.secret]") +
			resource("key", "for_each = terraform_data.user", "triggers_replace = each.value.id") +
			resource("logs", "input = local.name") + more}
	}
	const root = `module "m" {
  source = "acme/m/aws"
  users  = ["ann", "b$${o}b"]
  secret = "CANARY"
}`
	onBothEngines(t, func(t *testing.T, engine string) {
		w := upgrading(t, engine, root,
			version("user", "old", resource("listed", "count = 2", "input = var.users[count.index]")),
			version(`"user-${user}"`, "new", resource("named", "for_each = toset(var.users)", "input = each.key")),
			func(w *acctest.Workspace) { w.Apply().OK() })
		w.Guard("upgrade", "-check", "-affected").Fails().Hides("CANARY").InOrder(
			`Error: module.m.terraform_data.key["ann"] and 1 other instance will be destroyed on main.tf line 1`,
			`moved { from = module.m.terraform_data.listed[0] to = module.m.terraform_data.named["ann"] }`,
			`moved { from = module.m.terraform_data.user["ann"] to = module.m.terraform_data.user["user-ann"] }`,
			"Warning: module.m.terraform_data.logs gets another input", "The cause is the default of module.m.var.prefix",
			"module.m.var.prefix .terraform/modules/m/main.tf line 8", "module.m.local.name .terraform/modules/m/main.tf line 10")

		var fixes string
		for _, found := range acctest.Decode[struct{ Diagnostics []struct{ Fix string } }](t,
			w.Guard("upgrade", "-check", "-format", "json").Fails().Stdout).Diagnostics {
			fixes += found.Fix + "\n"
		}
		w.Write("moved.tf", fixes)
		w.Guard("upgrade").OK().Shows("No instance is removed.").Hides("destroyed")
		w.Plan().Shows("0 to add, 1 to change, 0 to destroy")
	})
}

func TestAResourceThatIsSwitchedOffIsFolded(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, engine string) {
		on := variable("on", "default = false")
		w := upgrading(t, engine, on+"module \"m\" {\nsource = \"acme/m/aws\"\non = var.on\n}\n",
			files{"main.tf": on + resource("extra", "count = var.on ? 1 : 0")}, files{"main.tf": on}, initOnly)
		w.Guard("upgrade", "-check", "-affected").OK().
			Shows("need no action from you: 1 resource-removed", "No instance is removed.").Hides("extra")
		w.Guard("upgrade", "-check").Fails("module.m has 1 breaking change for other callers", "add -affected").Hides("extra")
		w.Guard("upgrade", "-check", "-affected", "-format", "json").OK().Shows("terraform_data.extra was removed")
		w.Guard("upgrade", "-check", "-affected", "-var", "on=true").Fails("module.m.terraform_data.extra[0] will be destroyed").
			Hides("need no action")
		w.Guard("upgrade", "-affected").Shows("-affected needs -check")

		w.Write("main.tf", strings.Replace(w.Read("main.tf"), "default = false", "", 1))
		w.Guard("upgrade", "-check", "-affected").Fails("terraform_data.extra was removed", "They depend on var.on")
		w.Guard("upgrade").OK().Shows("could not decide the instances of 1 block").Hides("No instance is removed")
	})
}

func TestACeilingBelowTheLockedProvider(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, engine string) {
		version := func(constraint string) files {
			return files{"main.tf": requiring(">= 1.0", fmt.Sprintf("guard = { source = \"terraformproviderguard/guard\", version = %q }", constraint))}
		}
		w := upgrading(t, engine, `module "m" { source = "acme/m/aws" }`, version(">= 0"), version("< 0.0.1"), initOnly)
		_, rest, _ := strings.Cut(w.Read(".terraform.lock.hcl"), `= "`)
		locked, _, _ := strings.Cut(rest, `"`)
		w.Guard("upgrade", "-check", "-affected").Fails("Error: module.m: The provider terraformproviderguard/guard must now be below version 0.0.1",
			"The locked version, "+locked+", no longer fits")
		w.Write(".terraform.lock.hcl", strings.Replace(w.Read(".terraform.lock.hcl"), locked, "0.0.0", 1))
		w.Guard("upgrade", "-check", "-affected", "-format", "json").OK().Shows("The locked version, 0.0.0, still fits")
	})
}

func TestAValueThatTheNewVersionRefuses(t *testing.T) {
	t.Parallel()
	w := upgrading(t, acctest.ReferenceTofu, "module \"m\" {\nsource = \"acme/m/aws\"\nsize = 1\n}\n", files{"main.tf": variable("size")},
		files{"main.tf": variable("size", "validation {\ncondition = var.size > 1\nerror_message = \"Too small.\"\n}")}, initOnly)
	w.Guard("upgrade", "-check").OK().Shows("on main.tf line 3", "Too small.", ".terraform/modules/m/main.tf line 3")
}

func TestSettingsAndLimits(t *testing.T) {
	t.Parallel()
	rule := func(condition string) string {
		return "validation {\ncondition = " + condition + "\nerror_message = \"No.\"\n}"
	}
	before := variable("a") + variable("b", rule("var.b > 1")) + variable("same", rule("var.same>1"), "nullable = false") +
		output("o", "1") + requiring(">= 1.3, != 1.4.0", `
lowered = "< 6"
minor   = "~> 5.1"
pinned  = "~> 5.1.2"
raised  = "~> 5.0"
outside = ">= 5.0"`)
	after := variable("a", "nullable = false", "const = true", "ephemeral = true", `deprecated = "No."`) +
		variable("b", rule("var.b > 2"), "ephemeral = false") + variable("same", rule("var.same > 1")) +
		output("o", "1\nsensitive = true\nephemeral = true\ndeprecated = \"No.\"") + requiring(">= 1.3, != 1.4.0, < 2", `
lowered = "<= 5.9"
minor   = "~> 5.1.0"
pinned  = "5.1.2"
raised  = ">= 5.0, < 7"
outside = ">= 5.0, != 4.0"`)
	want(t, lines(compareFolders(t, files{"main.tf": before}, files{"main.tf": after}).Diagnostics(compare.Options{Check: true})),
		`error variable-changed: Variable "a" is no longer nullable`, `error variable-changed: Variable "a" is now const`,
		`error variable-changed: Variable "a" is now ephemeral`, `warning variable-changed: Variable "a" is now deprecated`,
		`warning variable-changed: Variable "b" has a new or changed validation`,
		`error output-changed: Output "o" is now sensitive`, `error output-changed: Output "o" is now ephemeral`,
		`warning output-changed: Output "o" is now deprecated`,
		"error requirement-narrowed: The engine must now be below version 2",
		"error requirement-narrowed: The provider hashicorp/lowered must now be version 5.9 or earlier",
		"error requirement-narrowed: The provider hashicorp/minor must now be below version 5.2",
		"error requirement-narrowed: The provider hashicorp/pinned must now be version 5.1.2 or earlier")
}

func TestWhatACallerIsToldOfItsInstances(t *testing.T) {
	t.Parallel()
	role := func(name string, arguments ...string) string {
		return strings.Replace(resource(name, arguments...), "terraform_data", "aws_iam_role", 1)
	}
	both := variable("given") + `data "aws_region" "r" {}` + "\n"
	for name, row := range map[string]struct {
		root, before, after string
		want                []string
	}{
		"a name comes first": {
			"", role("a", `description = "a"`) + `resource "aws_iam_user" "c" { name = "x" }`,
			role("a", `description = "b"`) + `resource "aws_iam_user" "c" { name = "y" }`,
			[]string{"module.m.aws_iam_user.c gets another name", "module.m.aws_iam_role.a gets another description"},
		},
		"a replacement, and what it replaces in turn": {
			"", role("a", `path = "/"`) + role("b", "name = aws_iam_role.a.id"), role("a", `path = "/y/"`) + role("b", "name = aws_iam_role.a.id"),
			[]string{"module.m.aws_iam_role.a and 1 other instance will be replaced"},
		},
		"one cause": {
			"", "locals { tags = { a = 1 } }\n" + role("a", "count = 3", "tags = local.tags") + role("b", "tags = local.tags"),
			"locals { tags = { a = 2 } }\n" + role("a", "count = 3", "tags = local.tags") + role("b", "tags = local.tags"),
			[]string{"module.m.aws_iam_role.a gets another tags, along with 1 other argument"},
		},
		"one block": {
			"", role("a", "max_session_duration = 3600", "tags = { a = 1 }", `description = "a"`),
			role("a", "max_session_duration = 7200", `description = "${var.given}"`),
			[]string{"module.m.aws_iam_role.a gets another description, along with 2 other arguments"},
		},
		"the same in other words": {
			"", role("a", "description = 1", "tags = null", "inline_policy { name = 1 }", "name = data.aws_region.r.name"),
			role("a", `description = "1"`, "tags = {}", "dynamic \"inline_policy\" {\nfor_each = [1]\ncontent { name = inline_policy.value }\n}",
				"name = data.aws_region.r.name"), nil,
		},
		"an unknown argument": {
			"", role("a", "description = data.aws_region.r.name"), role("a", "description = data.aws_region.r.id"),
			[]string{"Guard cannot decide the new value of 1 argument"},
		},
		"an unknown argument that would replace": {
			"", role("a", "name = data.aws_region.r.name"), role("a", "name = data.aws_region.r.id"),
			[]string{"Guard cannot decide the new value of 1 argument", "Guard cannot decide what becomes of the instances of module.m.aws_iam_role.a"},
		},
		"unknown instances": {
			"", role("a", "count = 1"), role("a", "count = length(data.aws_region.r.name)"),
			[]string{"Guard cannot decide what becomes of the instances of module.m.aws_iam_role.a"},
		},
		"a block that is written for the new version": {
			"roles = 1", variable("names", "default = 0") + role("a", "count = var.names"), variable("roles"),
			[]string{
				"module.m: aws_iam_role.a was removed", "Guard cannot decide what becomes of the instances of module.m",
			},
		},
		"a block that sets an added variable": {
			"fewer = true", role("a", "count = 2"), variable("fewer") + role("a", "count = var.fewer ? 1 : 2"),
			[]string{"module.m.aws_iam_role.a[1] will be destroyed"},
		},
		"what a renamed variable gives is undecided": {
			"old_names = [\"a\"]",
			variable("old_names") + role("a", "for_each = toset(var.old_names)") + role("b", "name = var.old_names[0]") +
				role("gone", "for_each = toset(var.old_names)") + role("fewer", "count = 2"),
			variable("names", "default = []") + role("a", "for_each = toset(var.names)") +
				role("b", `name = try(var.names[0], "")`) + role("fewer", "count = 1"),
			[]string{
				"module.m.aws_iam_role.fewer[1] will be destroyed", `module.m.aws_iam_role.gone["a"] will be destroyed`,
				`module.m: Variable "old_names" was removed, likely renamed to "names"`,
				"Guard cannot decide the new value of 1 argument",
				"Guard cannot decide what becomes of the instances of module.m.aws_iam_role.a",
				"Guard cannot decide what becomes of the instances of module.m.aws_iam_role.b",
			},
		},
		"null for a variable that is no longer nullable": {
			"a = null\nb = 1", variable("a") + variable("b"), variable("a", "nullable = false") + variable("b", "nullable = false"),
			[]string{`module.m: Variable "a" is no longer nullable`},
		},
	} {
		root := "module \"m\" {\nsource = \"acme/m/aws\"\ngiven = 1\n" + row.root + "\n}\n"
		var got []string
		for _, line := range forCaller(t, root, files{"main.tf": both + row.before}, files{"main.tf": both + row.after}) {
			_, summary, _ := strings.Cut(line, ": ")
			got = append(got, summary)
		}
		t.Run(name, func(t *testing.T) { want(t, got, row.want...) })
	}
}

// detailsOf returns the details and the fixes of the findings with one code.
func detailsOf(found diag.Diagnostics, code diag.Code) string {
	var text string
	for _, one := range found {
		if one.Code == code {
			text += one.Detail + "\n" + one.Fix + "\n"
		}
	}
	return text
}

func TestTheCauseOfAChangedArgument(t *testing.T) {
	t.Parallel()
	defaults := func(value string) string {
		return variable("a", "default = "+value) + variable("b", "default = "+value)
	}
	switched := func(on bool) string {
		return variable("on", fmt.Sprint("default = ", on)) + variable("other", "default = false") +
			resource("r", "dynamic \"d\" {\nfor_each = var.on || var.other ? [1] : []\ncontent { x = 1 }\n}")
	}
	inner := func(settings ...string) string {
		return variable("v", append(settings, "default = 1")...) + resource("r", "input = var.v")
	}
	const callsInner = "module \"inner\" {\nsource = \"./inner\"\ncount = local.on ? 1 : 0\nv = null\n}\n"
	for name, row := range map[string]struct {
		before, after files
		want          string
	}{
		"defaults that are now null": {
			files{"main.tf": defaults("1") + resource("r", "x = var.a", "y = var.b")},
			files{"main.tf": defaults("null") + resource("r", "x = var.a", "y = var.b")},
			"set them:\n  module.m.var.a\n  module.m.var.b",
		},
		"a default that drops a block": {
			files{"main.tf": switched(true)}, files{"main.tf": switched(false)}, "the default of module.m.var.on.",
		},
		"a default that now takes the place of null": {
			files{"main.tf": "locals { on = true }\n" + callsInner, "inner/main.tf": inner()},
			files{"main.tf": "locals { on = 2 > 0 }\n" + callsInner, "inner/main.tf": inner("nullable = false")},
			"the default of module.m.module.inner[0].var.v.",
		},
	} {
		found := reportFor(t, `module "m" { source = "acme/m/aws" }`, row.before, row.after)
		if got := detailsOf(found, compare.CodeArgumentChanged); !strings.Contains(got, row.want) {
			t.Errorf("%s: got %q, want %q in it", name, got, row.want)
		}
	}
}

func TestNoMoveLeadsToAKeyThatARewrittenBlockMayLack(t *testing.T) {
	t.Parallel()
	before := files{"main.tf": variable("groups") + variable("old", "default = 1") +
		resource("main", "count = length(var.groups)", "input = var.groups[count.index]") + resource("a", "input = 1")}
	after := files{"main.tf": variable("groups") +
		resource("this", "for_each = { for k, v in var.groups : k => v }", "input = each.value") + resource("b", "input = 1")}
	for more, isKeyed := range map[string]bool{"": true, "old = 2": false} {
		root := "module \"m\" {\nsource = \"acme/m/aws\"\ngroups = [\"web\"]\n" + more + "\n}\n"
		got := detailsOf(reportFor(t, root, before, after), compare.CodeInstanceRemoved)
		if strings.Contains(got, `to   = module.m.terraform_data.this["0"]`) != isKeyed ||
			!strings.Contains(got, "to   = module.m.terraform_data.b") {
			t.Errorf("with %q, got:\n%s", more, got)
		}
	}
}

func TestADefaultThatThePackagePassedBeforeIsNoChange(t *testing.T) {
	t.Parallel()
	version := func(arguments string, fallback int) files {
		setting := fmt.Sprint("default = ", fallback)
		return files{
			"main.tf":       "module \"inner\" {\nsource = \"./inner\"\n" + arguments + "\n}\n" + output("o", "module.inner.o"),
			"inner/main.tf": variable("same", setting) + variable("other", setting) + output("o", "[var.same, var.other]"),
		}
	}
	want(t, forCaller(t, callsM+"\n"+output("o", "module.m.o"), version("same = 1\nother = 2", 0), version("", 1)),
		`main.tf line 1: module.m.module.inner: The default of "other" changed from 0 to 1`)
}

func TestPatchesCountInBothVersions(t *testing.T) {
	t.Parallel()
	version := func(constraint, name, more string) files {
		return files{"main.tf": requiring(constraint, "") + resource("a", "input = "+name, more)}
	}
	const root = `
module "m" {
  source = "acme/m/aws"
  extra  = 1
}
data "guard_patch" "m" {
  targets          = ["module.m"]
  required_version = ">= 1.0"
  diff             = "--- /dev/null\n+++ b/extra.tf\n@@ -0,0 +1 @@\n+variable \"extra\" {}\n"
}
data "guard_patch" "name" {
  targets = ["module.m.terraform_data.a"]
  set     = { input = "mine" }
}
data "guard_patch" "outdated" {
  targets = ["module.m.terraform_data.a"]
  remove  = ["triggers_replace"]
}
module "twin" { source = "acme/m/aws" }
`
	after := version(">= 1.1, < 1.2", `"new"`, "")
	w := upgrading(t, acctest.ReferenceTerraform, requiring(">= 1.0", `guard = { source = "terraformproviderguard/guard" }`)+root,
		version(">= 1.0", `"old"`, "triggers_replace = null"), after,
		func(w *acctest.Workspace) { w.Guard("init").OK() })
	w.Guard("upgrade", "-check", "-affected", "module.m").OK().
		Shows("must now be version 1.1 or later", "Warning: No target of data.guard_patch.outdated", "No instance is removed.").
		Hides("must now be below", "gets another", "extra", "could not decide")
	w.Guard("upgrade", "-check", "-affected").
		Fails("module.twin: The engine must now be below", "module.twin.terraform_data.a gets another input", "No instance is removed.").
		Hides("module.m: The engine must now be below", "module.m.terraform_data.a gets", "would also change")
}

func TestAModuleWhoseOldVersionIsGoneIsUndecided(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), ""))
	w.ChooseEngine()
	release := func(version string, content files) {
		for _, name := range []string{"acme/a/aws", "acme/b/aws"} {
			hosts.Release(name, version, hosts.Archive(version+".zip", content))
		}
	}
	release("1.0.0", files{"main.tf": variable("old", "default = 1")})
	w.Write("main.tf", "module \"a\" { source = \"acme/a/aws\" }\nmodule \"b\" { source = \"acme/b/aws\" }\n")
	w.Init().OK()
	w.Guard("lock").OK()
	release("2.0.0", files{"main.tf": variable("new", "default = 1")})
	hosts.Withdraw("acme/b/aws", "1.0.0")
	w.Init("-upgrade").OK()
	w.Guard("diff").Fails("The locked version of module.b cannot be compared", "could not decide the instances of 1 block").
		Hides("No instance is removed")
}

func TestAnUnknownValueIsPairedOnlyWithOneThatIsMadeAlike(t *testing.T) {
	t.Parallel()
	const shared = `
data "aws_partition" "this" {}
data "aws_region" "this" {}
resource "aws_iam_role" "one" {}
resource "aws_iam_role" "two" {}
resource "aws_iam_role" "ROLE" { path = "/" }
locals { prefix = "arn:${data.aws_partition.this.partition}" }
`
	for _, row := range []struct {
		before, after string
		isMoved       bool
	}{
		{`"${local.prefix}/A"`, `"${local.prefix}/A"`, true},
		{`"${local.prefix}/A"`, `"${local.prefix}/B"`, false},
		{"data.aws_partition.this.id", "data.aws_region.this.id", false},
		{`"${aws_iam_role.one.arn}/A"`, `"${aws_iam_role.one.arn}/B"`, false},
		{"aws_iam_role.one.arn", `try(aws_iam_role.one.arn, "")`, true},
		{"aws_iam_role.one.name", "aws_iam_role.one.name", true},
		{"aws_iam_role.one.name", "aws_iam_role.two.name", false},
		{`"${aws_iam_role.ROLE.arn}/A"`, `"${aws_iam_role.ROLE.arn}/A"`, true},
		{`"${aws_iam_role.ROLE.arn}/A"`, "aws_iam_role.ROLE.arn", false},
		{`"known"`, "data.aws_region.this.id", false},
	} {
		version := func(name, input string) files {
			return files{"main.tf": strings.ReplaceAll(shared+resource(name, "input = "+input), "ROLE", name)}
		}
		found := reportFor(t, `module "m" { source = "acme/m/aws" }`, version("a", row.before), version("b", row.after))
		got := detailsOf(found, compare.CodeInstanceRemoved)
		if strings.Contains(got, "from = module.m.terraform_data.a") != row.isMoved {
			t.Errorf("from %s to %s, got:\n%s", row.before, row.after, got)
		}
	}
}

// BenchmarkUpgrade has instances that get other keys, that get another value, and that a renamed variable gives.
func BenchmarkUpgrade(b *testing.B) {
	for _, instances := range []int{500, 5_000} {
		b.Run(fmt.Sprint(instances), func(b *testing.B) {
			var entries string
			for i := range instances {
				entries += fmt.Sprintf("k%d = \"v%[1]d\"\n", i)
			}
			root := fmt.Sprintf("module \"m\" {\nsource = \"acme/m/aws\"\nall = {\n%s}\nold = {\n%[1]s}\n}\n", entries)
			version := func(name string) files {
				return files{"main.tf": variable("all") + variable(name, "default = {}") +
					variable("prefix", fmt.Sprintf("default = %q", name)) +
					resource("key", `for_each = { for k, v in var.all : "`+name+`${k}" => v }`, "input = each.value") +
					resource("value", "for_each = terraform_data.key", `input = "${each.value.id}/a"`) +
					resource("kept", "for_each = var.all", `input = "${var.prefix}${each.value}"`) +
					resource("renamed", "for_each = var."+name)}
			}
			for b.Loop() {
				found := detailsOf(reportFor(b, root, version("old"), version("new")), compare.CodeInstanceRemoved)
				if strings.Count(found, "The new version has the same") != 2 {
					b.Fatal(found)
				}
			}
		})
	}
}
