package audit

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

func TestArgumentsAreAllReportedAtOnce(t *testing.T) {
	t.Parallel()
	found := expect(t, files{
		"main.tf": `<error missing-argument><error missing-argument>module "m" {
			source = "./m"
			<error unknown-argument>namme = "CANARY"
			<error unknown-argument>tags {}
		}
		<error not-installed>module "far" { source = "a/b/c" }`,
		"m/main.tf": "variable \"name\" {}\nvariable \"size\" {}\nvariable \"tags\" { default = {} }",
	}, Request{})
	wantText(t, found, `Did you mean "name"?`, `Missing required argument "size"`, "module.far is not installed")
}

func TestInvalidValues(t *testing.T) {
	t.Parallel()
	const bad = "<error invalid-value>"
	input := func(dir, value string, more ...string) string {
		return "module \"m\" {\nsource = \"./" + dir + "\"\n" + bad + "in = " + value + "\n" + append(more, "")[0] + "\n}"
	}
	const off = `variable "port" { default = "" }`
	expectEach(t, map[string]files{
		"at its key":            root(call("map", "{\na = {\nkey = x.y.z\n"+bad+"max_size = \"many\"\n}\n}")),
		"at its element":        root(call("list", "[\n{},\n"+bad+"1,\n]")),
		"from functions":        root(local("l", `split(",", "a,b")`), input("number", "local.l")),
		"from a variable":       root(off, input("number", "var.port")),
		"in one instance":       root(input("number", "each.value", `for_each = { a = "1", b = "x" }`)),
		"a missing required":    root(input("id", "{}")),
		"a sensitive one":       root(input("number", `sensitive("x")`)),
		"in a call that is off": root(input("number", "[]", "count = 0")),
		"two modules down": with(
			root(call("outer", `"x"`)), "outer/main.tf", variable("string")+input("../number", "var.in")),
		"a default":         root(`variable "in" {`, "type = number", bad+"default = []", "}"),
		"a variables file":  with(root(variable("number")), "terraform.tfvars", bad+"in = []"),
		"a reference there": with(root(variable("number")), "terraform.tfvars", bad+"in = local.a"),
		"a test file":       with(root(variable("number")), "a.tftest.hcl", "variables {\n"+bad+"in = []\n}"),
		"null, not nullable": with(
			root(input("strict", "null")), "strict/main.tf", `variable "in" { nullable = false }`),

		"none if it converts": root(
			call("number", `"5"`), call("one", "null"), call("id", "x.y")),
		"none in a branch not taken": root(call("number", `x.y.z ? "1" : "x"`)),
		"none where the variable switches the call off": root(
			off, call("number", "var.port", `count = var.port == "" ? 0 : 1`)),
		"none if it is overridden": with(
			with(root(variable("number")), "terraform.tfvars", "in = []"), "a.auto.tfvars", "in = 1"),
	})
	// A plan can have been given another value.
	expect(t, root(off, call("number", "var.port")), Request{DuringPlan: true})

	found := expect(t, root(local("all", `{ for n in ["CANARY"] : n => { max_size = n } }`),
		input("map", `merge(local.all, { b = { key = [] } })`+" "+bad)), Request{})
	wantText(t, found, "Invalid value for var.in in module.m", "in[*].max_size must be a number", "in.b.key must be a string")
}

func TestValuesFromTheCommandLine(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ ty, option, want string }{
		{"list(string)", "in=['CANARY']", "is a Python list as text. A wrapper such as Ansible"},
		{"map(bool)", `in={"CANARY": True}`, "is a Python dict"},
		{"list(string)", `in="[\"CANARY\"]"`, "encoded twice"},
		{"list(string)", "in=[CANARY]", ".tfvars.json"},
		{"string", `in="CANARY"`, "literal double quotes"},
		{"number", "in=CANARY", "in must be a number"},
		{groupType, `in={max_sise="CANARY"}`, `Attribute "max_sise" in -var in is silently ignored`},
		{"string", "inn=CANARY", `Variable "inn" is not declared`},
		{"list(string)", "in=null", ""},
		{"list(string)", `in=["'a'"]`, ""},
		{"any", `in="a"`, ""},
		{"string", `in=["a"]`, ""},
	} {
		found := Run(load(t, write(t, root(variable(c.ty)))), Request{Variables: []eval.Option{{Var: c.option}}})
		if wantText(t, found, c.want); len(found) != min(len(c.want), 1) {
			t.Errorf("-var %s gives %q", c.option, found.Messages())
		}
	}
}

func TestFilesThatDoNotParse(t *testing.T) {
	t.Parallel()
	const bad = "<error unreadable-configuration>"
	found := expect(t, files{
		"main.tf": call("one", `yamldecode(file("g.yaml")).a`) + call("map", `jsondecode(file("g.json"))`) +
			call("list", "["+typo+"]"),
		"g.yaml":           "a: 1\n" + bad + "b: CANARY: c\n",
		"g.json":           "{\n" + bad + "\"a\": CANARY}",
		"terraform.tfvars": "\n" + bad + "a = CANARY CANARY\n",
		"a.tftest.hcl":     bad + "run {{",
		"a.auto.tfvars":    "<warning undeclared-variable>a = \"CANARY\"",
	}, Request{})
	wantText(t, found, "Guard cannot read g.yaml line 2\nInvalid YAML", "Correct the file. A plan shows the details.")
}
