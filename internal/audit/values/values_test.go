package values_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type files = acctest.Files

// An auditCase has a marker on each line that the audit must report.
type auditCase struct {
	files files
	// args go to the audit and to the plan.
	args []string
	// failsAnyway is set where the plan fails although the audit has no error. Otherwise it fails only if there is one.
	failsAnyway bool
	// shows are texts that the audit must print. It must never print CANARY.
	shows []string
}

// check runs each case through the command, and through a plan on each engine.
func check(t *testing.T, cases map[string]auditCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
			want := w.WriteMarked(c.files)
			w.Guard(append([]string{"audit", "-notes", "-format=json"}, c.args...)...).WantFindings(want).Hides("CANARY")
			w.Guard(append([]string{"audit", "-notes"}, c.args...)...).Shows(c.shows...).Hides("CANARY")

			fails := c.failsAnyway || slices.ContainsFunc(want, func(found string) bool { return strings.Contains(found, " error ") })
			for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
				w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
				w.WriteMarked(c.files)
				if strings.Contains(fmt.Sprint(c.files), "source") {
					w.Init()
				}
				if plan := w.Run(append([]string{"plan", "-no-color"}, c.args...)...); fails {
					plan.Fails("Error:").Hides("terraform init", "tofu init")
				} else {
					plan.OK()
				}
			}
		})
	}
}

func root(blocks ...string) files { return files{"main.tf": strings.Join(blocks, "\n") + "\n"} }

func with(config files, name string, blocks ...string) files {
	config[name] = strings.Join(blocks, "\n") + "\n"
	return config
}

func block(header string, lines ...string) string {
	return header + " {\n" + strings.Join(lines, "\n") + "\n}"
}

func call(name string, lines ...string) string {
	return block(fmt.Sprintf("module %q", name), append([]string{fmt.Sprintf(`source = "./%s"`, name)}, lines...)...)
}

func data(name string, lines ...string) string {
	return block(fmt.Sprintf(`resource "terraform_data" %q`, name), lines...)
}

func local(name, value string) string { return block("locals", name+" = "+value) }

func output(name, value string) string {
	return block(fmt.Sprintf("output %q", name), "value = "+value)
}

func condition(kind, test string) string {
	return block(kind, "condition = "+test, `error_message = "It must hold."`)
}

func validated(name, test string, lines ...string) string {
	return block(fmt.Sprintf("variable %q", name), append(lines, condition("validation", test))...)
}

func TestValuesAreBlamedWhereTheUserWroteThem(t *testing.T) {
	t.Parallel()
	check(t, map[string]auditCase{
		"what makes a collection empty, and not the key": {
			args: []string{"-var-file=prod.tfvars"},
			shows: []string{
				"The expression is terraform_data.ip[count.index].", "count of terraform_data.ip main.tf", "count of module.m main.tf",
				"The expression is one(...).id.", "The expression is local.settings[...].",
			},
			files: files{
				"prod.tfvars": "n = 2\n" + strings.Repeat("<error failed-expression>", 3) + `public = false
<error failed-expression>called = false
<error failed-expression>listed = false
<error failed-expression>tuned = false
on = true
<error failed-expression>none = 0
`,
				"m/main.tf": output("o", "1"),
				"main.tf": strings.Join([]string{
					`variable "n" {}`, `variable "public" {}`, `variable "called" {}`, `variable "listed" {}`, `variable "tuned" {}`,
					`variable "on" {}`, `variable "none" {}`, local("settings", "var.tuned ? { CANARY = 1 } : null"),
					local("zones", `var.on ? (var.listed ? ["a"] : []) : ["b"]`), call("m", "count = var.called ? var.n : 0"),
					data("ip", "count = var.public ? var.n : 0"), data("disk", "count = var.on ? var.none : 0"),
					data("a", "count = var.n", "input = terraform_data.ip[count.index].id"),
					data("b", "count = var.n", "input = element(terraform_data.ip[*].id, count.index)"),
					data("c", "input = one(terraform_data.ip).id"), data("d", "input = module.m[0].o"),
					data("e", "input = local.zones[var.n]"), data("f", `input = local.settings["CANARY"]`),
					data("g", "count = var.n", "input = terraform_data.disk[count.index].id"),
				}, "\n"),
			},
		},
		"a variables file, two modules down": {
			args:  []string{"-var-file=prod.tfvars"},
			shows: []string{"4 errors", `Name "..." must be short.`, "module.app.module.db.var.name", "cidrsubnet"},
			files: files{
				"prod.tfvars": `<error failed-validation>name = "CANARY-is-long"
network = {
  <error failed-expression>cidr = "10.0.0.0/33"
  ports = [
    443,
    <error failed-validation>70000,
  ]
}
<error failed-validation>tier = "CANARY"
`,
				"main.tf": `variable "name" {}
variable "tier" {}
variable "network" { type = object({ cidr = string, ports = list(number) }) }
` + call("app", "settings = merge(var.network, { name = lower(var.name), tier = var.tier })"),
				"app/main.tf": `variable "settings" {}` + "\n" + call("db", "name = var.settings.name", "tier = var.settings.tier",
					"cidr = var.settings.cidr", "ports = [for port in var.settings.ports : port + 1]"),
				"app/db/main.tf": strings.Join([]string{
					block(`variable "name"`, block("validation", "condition = length(var.name) < 8",
						`error_message = "Name \"${var.name}\" must be short."`)),
					validated("tier", `contains(["gold"], var.tier)`), `variable "cidr" {}`,
					validated("ports", "alltrue([for port in var.ports : port < 65536])"),
					data("subnet", "count = 3", "input = cidrsubnet(var.cidr, 8, count.index)"),
				}, "\n"),
			},
		},
		"one instance of five": {
			shows: []string{`module.m["d"].var.max`, `precondition of module.m["d"].terraform_data.x`},
			files: with(root(call("m", "for_each = {", "a = { max = 5, zone = 1 }", "b = { max = 5, zone = 1 }",
				"c = { max = 5, zone = 1 }", "d = {", "<error failed-validation>max = 1", "<error failed-precondition>zone = 9", "}",
				"e = { max = 5, zone = 1 }", "}", "min = 2", "max = each.value.max", "zone = each.value.zone")),
				"m/main.tf", `variable "min" {}`, `variable "zone" {}`, validated("max", "var.min <= var.max"),
				data("x", block("lifecycle", condition("precondition", "var.zone < 4")))),
		},
		"a call that is off": {
			files: with(root(local("max", "1"), `variable "zone" { default = 9 }`,
				call("m", "count = 0", "min = 2", "max = local.max", "zone = var.zone")),
				"m/main.tf", `variable "min" {}`, `variable "zone" {}`, validated("max", "var.min <= var.max"),
				data("x", block("lifecycle", condition("precondition", "var.zone < 4")))),
		},
		"a literal for a call that is off": {
			files: with(root(call("m", "count = 0", "<error failed-validation>n = 9")), "m/main.tf", validated("n", "var.n < 4")),
		},
		"more instances than are traced": {
			shows: []string{"The same fails in 149 other instances."},
			files: with(root(call("m", "count = 150", "<error failed-validation>n = 9")),
				"m/main.tf", data("none", "count = 0"), validated("n", "var.n < 4")),
		},
		"a default of the root module": {
			failsAnyway: true, shows: []string{"default of a root variable"},
			files: root(validated("name", `var.name != ""`, `<warning failed-validation>default = ""`)),
		},
		"a default, where the variables of the run are lacking": {
			failsAnyway: true,
			files:       root(`variable "required" {}`, validated("name", `var.name != ""`, `<note failed-validation>default = ""`)),
		},
		"a default of a called module": {
			files: with(root(call("m")), "m/main.tf", validated("name", `var.name != ""`, `<error failed-validation>default = ""`)),
		},
		"null": {
			files: with(root(call("m", "<error failed-validation>a = null", "b = null")), "m/main.tf",
				validated("a", "var.a != null"), validated("b", "var.b != null", "default = 1", "nullable = false")),
		},
		"a sensitive value": {
			files: with(root(call("m", `<error failed-validation>in = { "CANARY" = "CANARY" }`)), "m/main.tf",
				validated("in", "length(var.in) > 1", "sensitive = true")),
		},
		"a value that is unknown until apply": {
			files: with(root(data("x"), call("m", "in = terraform_data.x.id")), "m/main.tf", validated("in", `var.in == "a"`)),
		},
		"a file of data": {
			files: with(root(local("port", `tonumber(yamldecode(file("a.yaml")).port)`)),
				"a.yaml", "<error failed-expression>port: CANARY"),
		},
		"what follows from a failed validation": {
			files: with(root(call("m", `<error failed-validation>cidr = "x"`)), "m/main.tf",
				validated("cidr", "can(cidrhost(var.cidr, 0))"), local("a", "cidrhost(var.cidr, 1)"), local("b", "upper(local.a)")),
		},
		"a misspelt attribute, whatever the value": {
			args: []string{"-var=in={name=1}"}, shows: []string{`Did you mean "name"?`},
			files: root(`variable "in" { type = object({ name = number }) }`, local("b", "var.in.name"),
				local("a", "<error failed-expression>var.in.naem")),
		},
		"a path that needs no home folder": {
			files: root(local("a", `tonumber(pathexpand(<error failed-expression>"data"))`)),
		},
	})
}

func TestAnOptionIsNamedInTheTrace(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.WriteMarked(root(validated("a", `var.a == "x"`), validated("b", `var.b == "x"`)))
	w.Env["TF_VAR_b"] = "CANARY"
	w.Guard("audit", "-var=a=CANARY").Fails("2 errors", "-var a", "TF_VAR_b", "It must hold.").Hides("CANARY")
}

func TestExpressions(t *testing.T) {
	t.Parallel()
	const failed = "<error failed-expression>"
	check(t, map[string]auditCase{
		"that fail": {files: with(root(
			local("a", failed+`["CANARY"][1]`), local("b", failed+`{ for s in ["CANARY", "CANARY"] : s => 1 }`),
			local("c", failed+`"x${null}"`), local("d", failed+`uper("CANARY")`), local("e", failed+`true ? "CANARY" : []`),
			local("f", failed+`try([][0], {}.a)`), local("g", failed+`templatefile("t.tftpl", { naem = "CANARY" })`),
			data("a", failed+`for_each = ["CANARY"]`), data("b", failed+"count = -1"),
			data("c", failed+`for_each = { (sensitive("CANARY")) = 1 }`),
			data("d", "count = 0", failed+"input = [][0]"),
			block(`output "o"`, failed+`value = sensitive("CANARY")`),
			block(`check "c"`, block("assert", failed+`condition = tobool(terraform_data.e.input)`, `error_message = "No."`)),
			data("e", "input = [1]"),
		), "t.tftpl", "${name}")},
		"in the message of a condition that passes": {
			files: root(block(`output "o"`, "value = 1",
				block("precondition", `condition = path.module != ""`, failed+`error_message = [][0]`))),
		},
		"that the engines let pass": {files: root(
			local("a", `try(nosuch(1), 1)`), local("b", `true ? 1 : nosuch(1)`), local("c", `{ a = 1, a = 2 }`),
			local("d", `false && [][0]`), local("e", `[][0] || true`), data("a", "count = sensitive(1)"),
			data("b", `for_each = merge({ a = sensitive("CANARY") }, { b = 1 })`),
			local("f", `terraform_data.a[0].id == "" ? [][0] : 1`),
			data("c", `for_each = toset(nonsensitive(keys(sensitive({ a = 1 }))))`),
		)},
		"conditions that the engines do not look at": {files: with(root(
			local("unset", "null"), data("list", "input = [1]"), call("m", "count = 0", "in = each.key"),
			data("a", "count = 0", block("lifecycle", condition("precondition", "local.unset"))),
			block(`output "o"`, "value = 1", condition("precondition", "terraform_data.list.output")),
		), "m/main.tf", `variable "in" {}`, local("none", "[]"), block(`check "c"`, condition("assert", "local.none[0]")))},
		"the precondition of an output in a call that is off": {files: with(root(call("m", "count = 0")), "m/main.tf",
			local("ready", "false"), block(`output "o"`, "value = 1",
				block("precondition", "<error failed-precondition>condition = local.ready", `error_message = "No."`))),
		},
		"the key of a call that is off": {
			files: with(root(call("m", "for_each = {}", failed+"in = each.key.name")), "m/main.tf", `variable "in" {}`),
		},
		"an index that is spelt as text": {
			files: with(root(call("m", "count = 2"), local("a", `module.m["01"].o`)), "m/main.tf", output("o", "1")),
		},
		"an argument in JSON that looks like a block": {files: with(root(local("a", "terraform_data.x.input.a")),
			"x.tf.json", `{"resource": {"terraform_data": {"x": {"input": {"//": "comment", "a": 1}}}}}`),
		},
		"on the parts of a secret": {files: with(with(root(
			local("items", "sensitive({ a = { CANARY = 1 } })"), local("text", `sensitive("$${CANARY}")`),
			data("x", "input = local.items.a"), local("names", `sensitive(["CANARY"])`),
			local("a", failed+"[for item in local.items : item.CANARZ]"), local("b", failed+"values(local.items)[*].CANARZ"),
			local("c", failed+`templatefile("t.tftpl", local.items)`), local("d", failed+"templatestring(local.text, {})"),
			local("e", failed+"[for name in local.names : jsondecode(file(name))]"),
			local("f", failed+"terraform_data.x.output.CANARZ"),
			data("y", failed+`for_each = fileset(".", local.names[0])`, "input = [][length(each.key)]"),
			data("z", block(`dynamic "b"`, "for_each = local.items", block("content", failed+"c = b.value.CANARZ"))),
		), "t.tftpl", "${a.CANARZ}"), "CANARY", "no JSON")},
		"a file that is not built yet": {
			failsAnyway: true, files: root(data("x", `input = <note failed-expression>filesha256("build/app.zip")`)),
		},
		"a failure because a file is missing": {
			failsAnyway: true,
			files:       root(local("a", `<warning failed-expression>jsondecode(try(file("built.json"), "{}")).name`)),
		},
		"a false check block": {
			files: root(block(`check "c"`, block("assert", `<warning failed-precondition>condition = path.module == ""`,
				`error_message = "No."`))),
		},
		"a provisioner": {
			files: root(local("none", "[]"), `variable "i" { default = 0 }`, data("x", block(`provisioner "local-exec"`,
				"command = <warning failed-expression>local.none[terraform_data.y.input]")), data("y", "input = 0")),
		},
		"past the limit": {
			files: root(local("a", "length(<note undecided>[for a in range(1000) : [for b in range(201) : b]])")),
			shows: []string{"nothing found. Not checked: 1 check that could not be decided (-notes).", "20 million steps"},
		},
	})
}

func TestReferences(t *testing.T) {
	t.Parallel()
	const unknown = "<error unknown-reference>"
	vpc := func(config files) files { return with(config, "vpc/main.tf", output("vpc_id", `"x"`)) }
	repeated := func(blocks ...string) files {
		return root(append(blocks, data("one"), data("counted", "count = 1"), data("keyed", "for_each = { a = 1 }"))...)
	}
	// One mistake to a case, or any of them would fail the plan for the others.
	refused := map[string]auditCase{}
	const failed = "<error failed-expression>"
	for name, mistake := range map[string]string{
		"no index":                   local("a", failed+"try(terraform_data.counted.id, 1)"),
		"a key as an attribute":      local("a", failed+"terraform_data.keyed.a.id"),
		"no key in the other branch": local("a", failed+"true ? 1 : terraform_data.keyed.id"),
		"no key and no instances":    data("a", "count = 0", failed+"input = terraform_data.counted.id"),
		"no key in a condition":      block(`check "a"`, block("assert", failed+"condition = can(terraform_data.counted.id)", `error_message = "No."`)),
		"an index too many":          local("a", failed+"try(terraform_data.one[0].id, 1)"),
		"an attribute as a key":      local("a", failed+`terraform_data.one["id"]`),
		"an index in depends_on":     data("a", "count = 0", failed+"depends_on = [terraform_data.one[0]]"),
		"an index in a module's":     call("vpc", failed+"depends_on = [terraform_data.one[0]]"),
		"each with no value":         data("a", "for_each = {}", failed+"input = try(each.name, 1)"),
		"each as a whole":            data("a", "for_each = { a = 1 }", failed+"input = each"),
		"each in a module block":     call("vpc", "for_each = {}", failed+"in = try(each.name, 1)"),
		"count":                      data("a", "count = 1", failed+"input = try(count.key, 1)"),
		"terraform":                  local("a", unknown+"try(terraform.env, 1)"),
		"a reference as a default":   block(`variable "a"`, "<error invalid-value>default = terraform_data.one.id"),
		"a call as a default":        block(`variable "a"`, "sensitive = true", `<error invalid-value>default = upper("CANARY")`),
	} {
		refused[name] = auditCase{files: with(repeated(mistake), "vpc/main.tf", `variable "in" { default = 1 }`)}
	}
	check(t, refused)
	check(t, map[string]auditCase{
		"an output": {
			files: vpc(root(call("vpc"), output("o", unknown+"module.vpc.vpc_di"))), shows: []string{`Did you mean "vpc_id"?`},
		},
		"an output of each instance": {
			files: vpc(root(call("vpc", "count = 1"), output("o", unknown+"module.vpc[*].vpc_di"))),
		},
		"an output that is hidden": {
			files: vpc(root(call("vpc"), output("o", `<warning unknown-reference>try(module.vpc.vpc_di, "")`),
				data("x", "<warning unknown-reference>depends_on = [module.vpc.nope]"))),
		},
		"names": {shows: []string{"Did you mean var.name?", "Did you mean local.size?"}, files: root(
			`variable "name" { default = 1 }`, local("size", "1"), local("a", unknown+"try(var.naem, 1)"), local("b", unknown+"var.size"),
			data("a", "count = 0", "input = "+unknown+"module.gone.id"), data("b", "input = "+unknown+"each.key"),
			data("c", unknown+"depends_on = [terraform_data.gone]"), data("d", "input = "+unknown+"bare"),
			local("c", unknown+"self.id"),
		)},
		"what is right with and without a key": {files: repeated(
			local("a", "[terraform_data.one[*].id, terraform_data.counted.*.id, terraform_data.counted.0.id]"),
			local("b", `[terraform_data.keyed["a"].id, (terraform_data.keyed).a.id, try(terraform_data.one[local.i].id, 1)]`),
			local("c", "[for each in [{ name = 1 }] : each.name]"), local("d", "[terraform.workspace]"), local("i", "0"),
		)},
		"where the engines do not look": {files: root(
			data("off", "count = 0",
				block("lifecycle", "replace_triggered_by = [<warning unknown-reference>terraform_data.gone]")),
			data("x", block("connection", "host = <warning unknown-reference>var.gone")),
			block(`provider "terraform"`, `alias = "unused"`, block(`dynamic "b"`, "for_each = []",
				block("content", "a = <warning unknown-reference>var.lost"))),
		)},
	})
}

func TestCycles(t *testing.T) {
	t.Parallel()
	modules := func(config files) files {
		both := []string{`variable "in" {}`, output("constant", "1"), output("echo", "var.in")}
		return with(with(config, "a/main.tf", both...), "b/main.tf", both...)
	}
	const cycle = "<error cycle>"
	check(t, map[string]auditCase{
		"modules that feed each other": {files: modules(root(
			call("a", "in = module.b.constant"), call("b", "in = module.a.constant"),
			data("x", "count = module.a.echo + module.b.echo"),
		))},
		"the values that they feed each other": {files: modules(root(
			call("a", "in = module.b.constant"), call("b", "in = module.a.constant"),
			block(`output "o"`, "value = 1", block("precondition", "condition = module.a.echo == module.b.echo", `error_message = "No."`)),
		))},
		"depends_on": {shows: []string{"This depends_on makes a cycle"}, files: modules(root(
			call("a", "in = module.b.constant"), call("b", "in = module.a.constant", cycle+"depends_on = [module.a]"),
		))},
		"a module that depends on itself": {shows: []string{"It makes everything in module.a wait"}, files: modules(root(
			call("a", "in = 1", cycle+"depends_on = [module.a]"),
		))},
		"a module that counts by its own output": {shows: []string{"Each step waits for the next"}, files: modules(root(
			call("a", "in = 1", cycle+"count = module.a[0].constant"),
		))},
		"a provider that reads its own resource": {shows: []string{"Each step waits for the next"}, files: root(
			acctest.RequiredProviders, block(`provider "guard"`, cycle+"mode = guard_anchor.a.value"),
			block(`resource "guard_anchor" "a"`, `value = "warn"`),
		)},
		"a splat": {shows: []string{"waits for all of module."}, files: modules(root(
			call("a", "count = 1", cycle+"in = module.b[*].constant"), call("b", "count = 1", "in = module.a[*].constant"),
		))},
		"local values":           {files: root(local("a", cycle+"local.b"), local("b", "local.a"), local("c", cycle+"local.c"))},
		"with no instances":      {files: root(data("a", "count = 0", cycle+"input = terraform_data.b"), data("b", "input = terraform_data.a"))},
		"a resource and its own": {files: root(data("a", cycle+"input = terraform_data.a.id"))},
		"a resource and its first instance": {shows: []string{"terraform_data.a refers to itself"}, files: root(
			data("a", "count = 2", cycle+`input = count.index == 1 ? terraform_data.a[0].id : ""`),
		)},
		"a resource in its own nested block": {files: root(acctest.RequiredProviders, block(`resource "guard_check" "a"`,
			block("assert", "condition = true", cycle+"error_message = guard_check.a.id"),
		))},
		"a resource and no instance of it": {files: root(
			data("a", "count = 0", "<warning cycle>input = terraform_data.a[0].id"),
			data("b", "count = 1", "<warning cycle>input = try(terraform_data.b[5].id, 1)"),
		)},
		"a resource in a module that is off": {files: with(root(call("m", "count = 0")),
			"m/main.tf", data("a", "<warning cycle>input = terraform_data.a.id"))},
		"a local value in a module that is off": {files: with(root(call("m", "count = 0")),
			"m/main.tf", local("a", cycle+"local.a"))},
		"a condition and its resource": {shows: []string{"write self"}, files: root(data("a", "count = 0", block("lifecycle",
			block("postcondition", cycle+"condition = terraform_data.a[0].input == null", `error_message = "No."`),
		)))},
		"what may refer to itself": {files: root(
			data("a", block(`provisioner "local-exec"`, "command = terraform_data.a.id")),
		)},
		"validations": {files: root(
			block(`variable "a"`, "default = 1", block("validation", cycle+"condition = var.a == var.b", `error_message = "No."`)),
			validated("b", "var.a == var.b", "default = 1"),
		)},
	})
}

func TestGuardCheck(t *testing.T) {
	t.Parallel()
	guarded := func(blocks ...string) files { return root(append([]string{acctest.RequiredProviders}, blocks...)...) }
	assert := func(marker string, more ...string) string {
		return block("assert", append(more, marker+"condition = 1 > 2", `error_message = "Too few."`)...)
	}
	check(t, map[string]auditCase{
		"that fails": {shows: []string{"Too few."}, files: guarded(
			block(`resource "guard_check" "a"`, assert("<error failed-precondition>")),
			block(`data "guard_check" "b"`,
				`<error failed-precondition>errors = provider::guard::check_exactly_one({ a = "CANARY", b = 1 })`),
			local("a", `<error failed-expression>provider::guard::require(1, false, "CANARY")`),
		)},
		"that only warns": {files: guarded(
			block(`resource "guard_check" "a"`, assert("<warning failed-precondition>", `severity = "warning"`)), data("x"),
			block(`data "guard_check" "b"`, "depends_on = [terraform_data.x]", assert("<warning failed-precondition>")),
		)},
		"in the mode warn": {files: guarded(
			`provider "guard" { mode = "warn" }`, block(`resource "guard_check" "a"`, assert("<warning failed-precondition>")),
		)},
	})
}

func TestADownloadedModuleIsBlamedAtTheUsersLine(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/net", "v1", files{"main.tf": strings.Join([]string{
		`variable "zones" {}`, `variable "nat" { default = false }`, local("third", "var.zones[2]"),
		data("nat", "count = var.nat ? 1 : 0", "input = one(terraform_data.public)[0]"), data("public", "count = 0"),
	}, "\n")})
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), ""))
	want := w.WriteMarked(root(block(`module "net"`, `source = "git::https://git.example.com/acme/net.git?ref=v1"`,
		`<error failed-expression>zones = ["a", "b"]`, "<error failed-expression>nat = true")))
	w.Init().OK()
	w.Guard("audit", "-format=json").WantFindings(want).Shows("module.net.local.third", ".terraform/modules/net/main.tf")
	w.Plan().Fails("Invalid index")
}

func TestWhatIsUndecidedIsCounted(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	want := w.WriteMarked(root(
		block(`<note undecided>data "aws_availability_zones" "all"`), `<note undecided>variable "size" {}`,
		block(`resource "aws_subnet" "a"`, "count = length(data.aws_availability_zones.all.names)", "cidr = 1"),
		block(`resource "aws_subnet" "b"`, "count = var.size"), block(`resource "aws_subnet" "c"`, "count = var.size"),
		block(`resource "aws_vpc" "a"`, `cidr_block = "10.0.0.0/33"`),
		local("a", `<warning failed-expression>cidrhost(aws_vpc.a.cidr_block, 1)`),
	))
	w.Guard("audit", "-notes", "-format=json").OK().WantFindings(want)
	w.Guard("audit").OK().Shows("1 warning.", "1 variable with no value (.guard.hcl) and 1 other check (-notes).")
}

func TestInputsAsTheEnginesTakeThem(t *testing.T) {
	t.Parallel()
	const ports = `variable "in" { type = list(object({ port = number })) }`
	secrets := block(`variable "in"`, "type = map(map(number))", "sensitive = true")
	check(t, map[string]auditCase{
		"a long list": {
			files: with(root(call("m", `<error invalid-value>in = [for i in range(600) : { port = "http" }]`)), "m/main.tf", ports),
		},
		"the last of many instances": {files: with(
			root(call("m", "count = 300", `<error invalid-value>in = [{ port = count.index < 299 ? "1" : "http" }]`)), "m/main.tf", ports),
		},
		"the keys of a sensitive map": {shows: []string{"in[*][*] must be a number"}, files: with(
			root(call("m", `<error invalid-value>in = { CANARY = { "CANARY-2" = "x" } }`)), "m/main.tf", secrets),
		},
		"the keys of a map that is sensitive in the caller": {files: with(
			root(call("m", `<error invalid-value>in = sensitive({ CANARY = { a = "x" } })`)),
			"m/main.tf", `variable "in" { type = map(map(number)) }`),
		},
		"inputs with the names of meta-arguments": {files: files{
			"main.tf.json": `{"module": {"m": {"source": "./m", "dynamic": {"a": {"b": 1}}}}}`,
			"escaped.tf":   call("n", block("_", `alias = "x"`)),
			"m/main.tf":    `variable "dynamic" {}`, "n/main.tf": `variable "alias" {}`,
		}},
		"an attribute in JSON that is named dynamic": {files: files{
			"main.tf.json": `{"resource": {"terraform_data": {"a": {"input": {"dynamic": {"b": {"for_each": null}}}}}}}`,
		}},
		"a mistake below such an attribute": {files: files{
			"main.tf.json": `{"resource": {"terraform_data": {"a": {"input": {"dynamic": {"b": {
<error unknown-reference>"c": "${var.gone}"}}}}}}}`,
		}},
		"a type from an override file": {files: with(with(root(call("m", "in = {}")),
			"m/main.tf", `variable "in" { type = object({ a = optional(number, 1) }) }`),
			"m/override.tf", `variable "in" { type = object({ a = number }) }`),
		},
	})
}

func TestMetaArgumentsOfOneEngine(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	w.ChooseEngine()
	w.Write("m/main.tf", `variable "in" { type = number }`)
	w.Config(call("m", "in = 1", "ignore_nested_deprecations = true") + "\n" + `data "guard_audit" "all" {}`)
	w.Plan().OK()
	w.Guard("audit").OK().FindsNothing()

	// OpenTofu does not take enabled from an override file, so the call stays on.
	w = acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), "")
	want := w.WriteMarked(with(with(root(`variable "text" { default = "x" }`, call("m", "<error invalid-value>in = var.text")),
		"m/main.tf", `variable "in" { type = number }`), "override.tf", block(`module "m"`, block("lifecycle", "enabled = false"))))
	w.Plan().Fails("Invalid value")
	w.Guard("audit", "-format=json").WantFindings(want)
}

func TestWhereTheEnginesDiffer(t *testing.T) {
	t.Parallel()
	off := func(blocks ...string) files { return with(root(call("m", "count = 0")), "m/main.tf", blocks...) }
	for _, c := range []struct {
		engine string
		files  files
		fails  bool
	}{
		{engine: acctest.ReferenceTofu, files: off(local("unset", "null"),
			data("a", "for_each = <warning failed-expression>[][0]"),
			data("b", block("lifecycle", "enabled = <warning failed-expression>local.unset")),
		)},
		{engine: acctest.ReferenceTofu, files: root(
			block(`variable "n"`, "default = 1", "ephemeral = true"), data("a", "<note undecided>count = var.n"),
			local("one", "1"), local("text", "templatestring(local.one, {})"),
		)},
		{engine: acctest.ReferenceTofu, fails: true, files: root(
			data("a", block("lifecycle", "enabled = <error failed-expression>sensitive(true)")),
		)},
		{engine: acctest.ReferenceTofu, files: root(data("a", "<warning cycle>count = length(terraform_data.a)"))},
		// Only the provider knows that the attribute is a string, which makes the number one too.
		{engine: acctest.ReferenceTerraform, files: with(with(root(
			block(`data "terraform_remote_state" "s"`, `backend = "local"`, `config = { path = "state" }`),
			local("text", "data.terraform_remote_state.s.workspace"),
			local("a", "<warning failed-expression>length(coalesce(local.text, 1))"),
			call("m", "<warning failed-expression>in = [local.text, 1]"),
		), "m/main.tf", `variable "in" { type = list(any) }`, local("a", "length(var.in[1])")), "state", `{"version": 4}`)},
		{engine: acctest.ReferenceTerraform, fails: true, files: root(
			block(`output "o"`, "type = number", `<error failed-expression>value = "text"`),
		)},
	} {
		w := acctest.NewOn(t, acctest.Pinned(t, c.engine), "")
		want := w.WriteMarked(c.files)
		w.Guard("audit", "-notes", "-format=json").WantFindings(want)
		if w.Init(); c.fails {
			w.Plan().Fails("Error: Invalid")
		} else {
			w.Plan().OK()
		}
	}
}

func TestWhyTheTextOfAnOptionIsNoLiteral(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Write("main.tf", `variable "in" { type = list(string) }`)
	for text, cause := range map[string]string{`["${CANARY}"]`: "begins a template", "[\"CANARY\nb\"]": "has a line break"} {
		w.Guard("audit", "-var=in="+text).Fails(cause).Hides("CANARY", "removed its quotes")
	}
}

func TestARunawayIsUndecidedAndStopsNothingElse(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	want := w.WriteMarked(root(
		local("a", "<note undecided>[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : 1]]]"),
		local("b", "<note undecided>[for a in range(1000) : length([for b in range(1000) : length([for c in range(1000) : [a, b]])])]"),
		data("many", "<note undecided>count = 1000000000"), local("z", "<error failed-expression>[][0]"),
	))
	w.Guard("audit", "-notes", "-format=json").WantFindings(want)
}
