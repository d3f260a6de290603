package audit

import (
	"strings"
	"testing"
)

const typo = "{ <error>max_sise = 5, key = try(x.y.id, null) }"

func TestAKeyIsFollowedThroughEveryForm(t *testing.T) {
	t.Parallel()
	// In each expression, local.o is the misspelled object.
	for target, expressions := range map[string][]string{
		"one": {
			"local.o", "(local.o)", `"${local.o}"`, "x.y.z ? local.o : null", "x.y.z ? {} : local.o",
			"local.o != null ? local.o : {}", "local.o == {} ? null : local.o", "can(local.o.key) ? local.o : null",
			"merge(local.o, x.y.z)", "merge(x.y.z, local.o)", "core::merge({}, local.o)", "merge([{}, local.o]...)",
			"merge([for o in [local.o] : o if x.y.z]...)", "merge(local.o, x.y.z ? { max_size = 1 } : {})",
			"try(x.y.z, local.o)", "coalesce(null, local.o)", "tomap(local.o)", "sensitive(local.o)",
			"[local.o][0]", "{ a = local.o }.a", `{ a = local.o }["a"]`, "{ a = local.o }[x.y.z]", "tolist([local.o])[0]",
			`lookup({ a = local.o }, "a", null)`, `lookup(x.y.z, "a", local.o)`, "one([local.o])", "element([local.o], 3)",
			"concat([{}], [local.o])[1]", "{ for k, v in { a = local.o } : k => v }.a",
		},
		"list": {
			"[local.o]", "concat(x.y.z, [local.o])", "concat([[local.o], []]...)", "tolist(toset([local.o]))",
			"[for o in [local.o] : o]", "[for o in x.y.z : local.o]", "[for k, v in toset([local.o]) : k]",
			"[{ a = local.o }][*].a", "local.o[*]", "flatten([[local.o], [[]]])", "values({ a = local.o })",
			"coalescelist([], [local.o])", "length([local.o]) > 0 ? [local.o] : []", `{ for o in [local.o] : "a" => o... }.a`,
		},
		"set":    {"toset([local.o])", "[local.o]"},
		"tuple":  {`["a", local.o]`},
		"nested": {"{ inner = local.o }", "{ for k, v in { inner = local.o } : k => v if v != null }"},
		"map": {
			"{ a = local.o }", "{ (x.y.z) = local.o }", "merge({ a = local.o }, x.y.z)", "tomap({ a = local.o })",
			"{ for k, v in { a = local.o, b = { max_size = 1 } } : k => merge({ key = k }, v) }",
			"{ for o in [local.o] : o.key => o }",
		},
	} {
		for _, expression := range expressions {
			t.Run(expression, func(t *testing.T) { expect(t, root(local("o", typo), call(target, expression)), Request{}) })
		}
	}
}

func TestAKeyIsFoundWhereverItIsWritten(t *testing.T) {
	t.Parallel()
	const literal = "{ <error>max_sise = 5 }"
	const jsonLiteral = `{ <error>"max_sise": 5 }`
	typed := func() files { return root(variable(groupType)) }
	expectEach(t, map[string]files{
		"in the call":   root(call("one", typo)),
		"in a for body": root(call("map", "{ for n in x.y.z : n => "+typo+" }")),
		"in for_each":   root(call("one", "each.value", "for_each = { a = "+typo+" }")),
		"in one of several instances": root(
			local("all", "{ a = "+literal+", b = { max_size = 1 } }"),
			call("one", "merge({ key = each.key }, each.value)", "for_each = local.all")),
		"by count": root(
			local("all", "["+typo+"]"), call("one", "local.all[count.index]", "count = length(local.all)")),
		"once for two calls": root(
			local("o", typo), call("one", "local.o"), call("list", "[local.o, local.o]")),
		"only the outermost": root(call("one", "{ <error>disk = { size = 1 } }")),
		"in a default":       root(`variable "in" {`, "type = "+groupType, "default = "+literal, "}"),
		"in an optional attribute's default": root(
			variable("object({ inner = optional(" + groupType + ", " + literal + ") })")),
		"in a default that is passed down": root(`variable "in" { default = `+literal+" }", call("one", "var.in")),
		"in terraform.tfvars":              with(typed(), "terraform.tfvars", "\nin = "+literal),
		"in a JSON variables file":         with(typed(), "x.auto.tfvars.json", "{\"in\":\n"+jsonLiteral+"}"),
		"in a file that another overrides": with(
			with(typed(), "terraform.tfvars", "in = "+literal), "x.auto.tfvars", "in = {}"),
		"in a variables file, passed down": with(
			root(variable("any"), call("one", "var.in")), "terraform.tfvars", "in = "+literal),
		"through two modules": with(
			root(call("outer", typo)), "outer/main.tf", variable("map(any)")+call("../one", "var.in")),
		"in a test file": with(
			typed(), "tests/a.tftest.hcl", "variables {\nin = "+literal+"\n}\nrun \"a\" {}"),
		"in a run": with(
			typed(), "a.tofutest.hcl", "run \"a\" {\nvariables {\nin = "+literal+"\n}\n}"),
		"in a JSON test file": with(
			typed(), "a.tftest.json", `{"run": {"a": {"variables": {"in": `+jsonLiteral+`}}}}`),
		"in a test's shared variable": with(typed(), "a.tftest.hcl",
			"variables {\nbase = "+literal+"\n}\nrun \"a\" {\nvariables {\nin = merge(var.base, {})\n}\n}"),
		"in a run of another module": with(root(variable("any"), call("one", "{}")), "a.tftest.hcl",
			"run \"a\" {\nmodule { source = \"./one\" }\nvariables {\nin = "+literal+"\n}\n}"),
		"in an override file": with(
			root(call("one", "{ replaced = 1 }")), "override.tf", "module \"one\" {\nin = "+literal+"\n}"),
		"in a YAML file": with(root(call("map", `yamldecode(file("${path.module}/g.yaml")).groups`)),
			"g.yaml", "unrelated: 1\ngroups:\n  a:\n    <error>max_sise: 5\n"),
		"behind a YAML alias": with(root(call("map", `yamldecode(file("g.yaml")).groups`)),
			"g.yaml", "base: &base\n  <error>max_sise: 5\ngroups:\n  a:\n    <<: *base\n  b: *base\n"),
		"in a JSON file": with(root(`variable "env" { default = "g" }`, local("text", `file("${var.env}.json")`),
			call("list", "jsondecode(local.text)")), "g.json", "[\n"+jsonLiteral+"]"),
		"in each of several files": with(root(call("list", `[for n in ["g"] : yamldecode(file("${n}.yaml"))]`)),
			"g.yaml", "<error>max_sise: 5"),
	})
}

func TestAKeyThatSomethingUsesIsNotReported(t *testing.T) {
	t.Parallel()
	resource := func(body string) string { return "resource \"x\" \"y\" {\n" + body + "\n}" }
	for _, use := range []string{
		local("read", "local.o.extra"), local("read", `"a${local.o["extra"]}"`), local("read", "local.o[x.y.z]"),
		local("read", `lookup(local.o, "extra", 0)`), local("read", "[local.o][*].extra"), local("read", "can(local.o.extra)"),
		local("read", "[for k, v in local.o : k]"), local("read", "keys(local.o)"), local("read", "jsonencode([local.o])"),
		local("read", "provider::x::y(local.o)"), local("read", "local.o == x.y.z"),
		local("read", `"%{ for v in local.o }a%{ endfor }"`), local("read", `[for n in ["extra"] : local.o[n]]`),
		local("read", `local.o[merge({ name = "other" }, x.y.z).name]`),
		local("read", "[for k, v in toset([local.o]) : k.extra]"),
		resource("a = local.o"), resource("b {\na = { c = local.o }\n}"), resource("for_each = local.o"),
		resource("for_each = { a = local.o }\na = each.value.extra"),
		resource("dynamic \"b\" {\nfor_each = [local.o]\ncontent { a = b.value.extra }\n}"),
		resource("dynamic \"b\" {\nfor_each = [local.o]\niterator = i\ncontent { a = i.value }\n}"),
		resource("lifecycle {\nprecondition {\ncondition = local.o.extra > 0\nerror_message = \"No.\"\n}\n}"),
		`output "o" { value = local.o }`, `provider "x" { a = local.o }`, `data "x" "y" { a = local.o }`,
		"check \"c\" {\nassert {\ncondition = local.o.extra > 0\nerror_message = \"No.\"\n}\n}",
		resource("") + "\nimport {\nto = x.y\nid = local.o.extra\n}",
		call("other", "local.o"), call("any", "local.o"), call("strings", "local.o"),
		`<note not-installed>module "far" {` + "\nsource = \"a/b/c\"\nin = local.o\n}",
	} {
		t.Run(use, func(t *testing.T) {
			config := root(local("o", "{ extra = 5 }"), call("one", "local.o"), use)
			expect(t, config, Request{SkipUninstalled: true})
		})
	}
}

func TestWhatIsNoUseOfAKey(t *testing.T) {
	t.Parallel()
	expectEach(t, map[string]files{
		"reading its neighbor": root(local("o", typo), call("one", "local.o"), `output "o" { value = local.o.key }`),
		"iterating over the map around it": root(local("all", "{ a = "+typo+" }"), call("map", "local.all"),
			"resource \"x\" \"y\" {\nfor_each = local.all\na = each.value.key\n}"),
		"an iterator that hides a name": root(local("o", typo), call("one", "local.o"),
			local("read", "[for local in x.y.z : local.o]")),
		"an output that nothing reads": with(root(call("outer", typo)),
			"outer/main.tf", variable("any")+call("../one", "var.in")+`output "o" { value = var.in }`),
	})
}

func TestTheAuditIsSilentWhereItCannotFollow(t *testing.T) {
	t.Parallel()
	outer := variable("any") + call("../one", "var.in") + `output "o" { value = var.in }`
	decoded := call("one", `yamldecode(file("g.yaml"))`)
	expectEach(t, map[string]files{
		"a whole resource": root(`resource "x" "y" {}`, call("id", "x.y")),
		"another function": root(call("one", "jsondecode(jsonencode({ extra = 1 }))")),
		"a computed key":   root(local("name", `"extra"`), call("one", "{ (local.name) = 1 }")),
		"an unknown key":   root(call("nested", "{ (x.y.z) = { extra = 1 } }")),
		"another element":  root(local("all", "{ a = {}, b = { extra = 1 } }"), call("one", "local.all.a")),
		"a replaced value": root(call("nested", "merge({ inner = { extra = 1 } }, { inner = {} })")),
		"an output, if read": with(
			root(call("outer", "{ extra = 1 }"), local("read", "module.outer.o")), "outer/main.tf", outer),
		"a module's own output": with(root(call("outer", "1")), "outer/main.tf",
			variable("any")+local("o", "{ extra = 1 }")+call("../one", "local.o")+`output "o" { value = local.o }`),
		"a missing file":       root(decoded),
		"a file used as text":  with(root(decoded, `output "o" { value = file("g.yaml") }`), "g.yaml", "extra: 1"),
		"an anchor's holder":   with(root(decoded), "g.yaml", "x-size: &size 1\nmax_size: *size\n$schema: a\n"),
		"a sensitive path":     with(root(call("one", `yamldecode(file(sensitive("g.yaml")))`)), "g.yaml", "extra: 1"),
		"a broken file in try": with(root(call("one", `try(yamldecode(file("g.yaml")), {})`)), "g.yaml", "a: ["),
		"a run of another module": with(root(variable(groupType)), "a.tftest.hcl",
			"variables {\nin = { extra = 1 }\n}\nrun \"a\" {\nmodule { source = \"a/b/c\" }\n}\nrun \"b\" {}"),
	})
}

func TestAnObjectThatLeavesNothingUnsetIsOnlyANote(t *testing.T) {
	t.Parallel()
	expectEach(t, map[string]files{
		"in a local":         root(local("o", `{ id = "a", <note>extra = 1 }`), call("id", "local.o")),
		"all optional set":   root(local("o", `{ max_size = 1, key = "a", <note>extra = 1 }`), call("one", "local.o")),
		"set by a merge":     root(call("one", `merge({ max_size = 1, key = "a" }, { <note>extra = 1 })`)),
		"in the call itself": root(call("id", `x.y.z ? { id = "a", <error>extra = 1 } : null`)),
		"in merge":           root(call("id", `merge({ id = "a", <note>extra = 1 })`)),
	})
}

func TestAnAttributeThatATypeOnlyPassesOn(t *testing.T) {
	t.Parallel()
	outer := func(mark string, more ...string) string {
		return variable("map(object({\nkey = optional(string)\n"+mark+"tier = optional(string)\n}))") +
			call("../one", "each.value", "for_each = var.in") + strings.Join(more, "\n")
	}
	installed := func(config files, mark string) files {
		config[".terraform/modules/modules.json"] = `{"Modules": [{"Key": "far", "Source": "a/b/c", "Dir": "far"}]}`
		return with(config, "far/main.tf", outer(mark))
	}
	far := func(input string) files { return root("module \"far\" {\nsource = \"a/b/c\"\nin = " + input + "\n}") }
	expectEach(t, map[string]files{
		"not set": with(root(call("outer", "{}")), "outer/main.tf", outer("<error>")),
		"set":     with(root(call("outer", `{ a = { <error>tier = "x" } }`)), "outer/main.tf", outer("")),
		"read too": with(
			root(call("outer", `{ a = { tier = "x" } }`)), "outer/main.tf", outer("", local("t", "var.in.a.tier"))),
		"an output":    with(root(call("outer", "{}")), "outer/main.tf", outer("", `output "o" { value = var.in }`)),
		"in the root":  root(variable("object({ <error>tier = string })"), call("one", "var.in")),
		"a wider type": root(variable("object({ id = string, <note>tier = string })"), call("id", "var.in")),
		"validated": root(`variable "in" {`, "type = object({ tier = string })",
			"validation {", `condition = var.in.tier != ""`, `error_message = "No."`, "}", "}", call("one", "var.in")),
		"downloaded, not set": installed(far("{}"), "<note>"),
		"downloaded, set":     installed(far(`{ a = { <error>tier = "x" } }`), ""),
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	native := local("o", "{\n  # a comment\n  key = <<-EOT\n    max_sise = 1\n  EOT\n  <error>\"max_sise\" : 5, /* b */\n}") +
		call("one", "local.o")
	expectEach(t, map[string]files{
		"clean":           root(native),
		"CRLF":            {"main.tf": strings.ReplaceAll(native, "\n", "\r\n")},
		"byte order mark": root("\uFEFF" + native),
		"JSON": {"main.tf.json": `{"locals": {"o": {
			<error>"max_sise": 5, "key": "${x.y.id}"}},
			"resource": {"x": {"y": {"for_each": {"a": "${local.o}"}, "a": "${each.value.key}"}}},
			"module": {"one": {"//": "a comment", "source": "./one", "in": "${merge(local.o, {})}"}}}`},
		"JSON, used": {"main.tf.json": `{"locals": {"o": {"extra": 5}}, "provider": {"x": {"a": "${local.o}"}},
			"module": {"one": {"source": "./one", "in": "${local.o}"}}}`},
		"a type in JSON": {"main.tf.json": `{"variable": {"in": {"type": "` + groupType + `", "default": {
			<error>"max_sise": "${literal}"}}}}`},
		"YAML with CRLF and a byte order mark": with(root(call("one", `yamldecode(file("g.yaml"))`)),
			"g.yaml", "\uFEFF---\r\nkey: a\r\n<error>\"max_sise\": 5\r\n"),
	})
}

func TestIgnoreComments(t *testing.T) {
	t.Parallel()
	const comment = "# guard:ignore dropped-attribute"
	expectEach(t, map[string]files{
		"on the line": root(call("one", "{\na = 1 "+comment+" because\n<error>b = 1\n}")),
		"above": root(
			call("one", "{\n// guard:ignore invalid-value, dropped-attribute\r\na = 1\n<error>b = 1\n}")),
		"after a brace":   root(call("one", "{ "+comment+"\na = 1\n}")),
		"another code":    root(call("one", "{\n<error>a = 1 # guard:ignore invalid-value\n}")),
		"in a string":     root(call("one", "{\n<error>a = \""+comment+"\"\n}")),
		"variables file":  with(root(variable(groupType)), "terraform.tfvars", "in = { a = 1 } "+comment),
		"YAML":            with(root(call("one", `yamldecode(file("g.yml"))`)), "g.yml", comment+"\na: 1\n<error>b: 1"),
		"another finding": root(call("one", "{}", "extra = 1 # guard:ignore unknown-argument")),
	})
}

func TestIgnoreEntries(t *testing.T) {
	t.Parallel()
	expect(t, root(call("one", "{ a = 1 }")), Request{Ignore: []string{"dropped-attribute"}})
	config := root(call("outer", "{ a = 1 }"), call("one", "{ <error>a = 1 }"),
		local("both", "{ <error>a = 1 }"), call("list", "[local.both]"), call("set", "[local.both]"))
	found := expect(t, with(config, "outer/main.tf", variable("any")+call("../one", "var.in")),
		Request{Ignore: []string{"dropped-attribute:module.outer", "dropped-attribute:module.l*", "invalid-value"}})
	wantText(t, found, "var.in[*] in module.set")

	for _, entry := range []string{"", "dropped", "module.a", "dropped-attribute:", "dropped-attribute:module.a[0]"} {
		if ValidateIgnore(entry) == nil {
			t.Errorf("%q is accepted", entry)
		}
	}
}
