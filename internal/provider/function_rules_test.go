package provider_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestRuleFunctions(t *testing.T) {
	t.Parallel()
	const none = `slice(tolist([""]), 0, 0)`
	acctest.CheckCalls(t, []acctest.Call{
		{Name: "two ways to size subnets", Expr: `g::check_exactly_one({ cidrs = ["10.0.0.0/28"], sizes = ["28"] })`, Want: `tolist(["Set exactly one of \"cidrs\" and \"sizes\": both are set."])`},
		{Name: "nulls are unset", Expr: `g::check_exactly_one({ a = 0, b = tostring(null), c = null })`, Want: none},
		{Name: "an unknown cannot undo at least one", Expr: `g::check_at_least_one({ a = 1, b = local.unknown })`, Want: none},
		{Name: "an unknown may be a second", Expr: `length(g::check_at_most_one({ a = 1, b = local.unknown }))`, Want: `1`, UnknownAtPlan: true},
		{Name: "an unknown with a prefix is set", Expr: `length(g::check_at_most_one({ a = 1, b = "id-${local.unknown}" }))`, Want: `1`},
		{Name: "a secret is named, not quoted", Expr: `g::check_all_or_none({ key = var.secret, user = "" })`, Want: `tolist(["Set all or none of \"key\" and \"user\": only \"key\" is set."])`, Sensitive: true},
		{Name: "a list of inputs", Expr: `g::check_exactly_one([var.secret])`, Error: "an object that names the inputs"},

		{Name: "members of a set", Expr: `g::check_members(local.unknown_list, toset(["x"]))`, Want: none, UnknownAtPlan: true},
		{Name: "null members", Expr: `g::check_members(tostring(null), ["x"])`, Want: none},
		{Name: "sensitive members", Expr: `g::check_members([var.secret], [var.secret])`, Want: none, Sensitive: true},
		{Name: "a null range", Expr: `g::check_cidrs(["10.0.0.0/24"], null)`, Want: none},
		{Name: "null prefixes", Expr: `g::check_cidrs(tostring(null), ["10.0.0.0/8", "::/0"]...)`, Want: none},
		{Name: "an unknown prefix", Expr: `length(g::check_cidrs(["10.0.0.0/24", local.unknown]))`, Want: `1`, UnknownAtPlan: true},
		{Name: "a sensitive prefix", Expr: `g::check_cidrs([sensitive("::/0")])`, Want: none, Sensitive: true},
		{Name: "a malformed range", Expr: `g::check_cidrs([], "::/0", "10.0.0.0")`, Error: `"10.0.0.0" is not a CIDR prefix`},
		{Name: "a null version", Expr: `g::check_version(null, "~> 1.0")`, Want: none},
		{Name: "an unknown version", Expr: `g::check_version("1.${length(local.unknown)}", "~> 1.0")`, Want: none, UnknownAtPlan: true},
		{Name: "a sensitive version", Expr: `g::check_version(sensitive("1.1"), "~> 1.0")`, Want: none, Sensitive: true},
		{Name: "a malformed constraint", Expr: `g::check_version("1.0", "latest")`, Error: `Invalid value for "constraint" parameter`},
		{Name: "a quoted secret", Expr: `[for m in g::check_quoting({ key = jsonencode(var.secret) }) : strcontains(m, "CANARY")]`, Want: `[false]`, Sensitive: true},
		{Name: "an unknown that turns out quoted", Expr: `length(g::check_quoting(jsonencode(local.unknown)))`, Want: `1`, UnknownAtPlan: true},
		{Name: "quoting of null", Expr: `g::check_quoting(tostring(null))`, Want: none},

		{Name: "a misspelt optional attribute", Expr: `g::check_type({ retires = 5 }, "object({ retries = optional(number, 3) })")`, Want: `tolist(["retires is not in the type, so Terraform would drop it. Did you mean \"retries\"?"])`},
		{Name: "a wrong type in a list", Expr: `g::check_type([{ size = "big" }], "list(object({ size = number }))")`, Want: `tolist(["[0].size must be a number, but is a string that does not spell one."])`},
		{Name: "a type with an unknown that fits", Expr: `g::check_type({ a = local.unknown_list }, "object({ a = set(string) })")`, Want: none},
		{Name: "a type with an unknown that does not", Expr: `length(g::check_type([local.unknown], "list(number)"))`, Want: `1`, UnknownAtPlan: true},
		{Name: "a type with a typed null", Expr: `g::check_type(tostring(null), "list(bool)")`, Want: none},
		{Name: "a type with a bare null", Expr: `g::check_type(null, "list(bool)")`, Want: none, BareNull: true},
		{Name: "a type with a secret", Expr: `g::check_type(var.secret, "string")`, Want: none, Sensitive: true},
		{Name: "a malformed type", Expr: `g::check_type(1, "list(")`, Error: `Invalid value for "type" parameter`},

		{
			Name: "a schema's two violations",
			Expr: `g::check_schema({ port = "x" }, jsonencode({ required = ["port", "name"], properties = { port = { type = "integer" } } }))`,
			Want: `tolist(["name is required, but missing.", "port must be an integer, but is a string."])`,
		},
		{Name: "a schema and null", Expr: `g::check_schema(tostring(null), { type = "string" })`, Want: `tolist(["The value must be a string, but is null."])`},
		{Name: "a schema and a secret", Expr: `g::check_schema(var.secret, { format = "uuid" })`, Want: `tolist(["The value must have the format \"uuid\"."])`, Sensitive: true},
		{Name: "a schema and an unknown", Expr: `length(g::check_schema([local.unknown], { items = { minLength = 2 } }))`, Want: `1`, UnknownAtPlan: true},
		{Name: "a schema that refers to a file", Expr: `g::check_schema(1, { "$ref" = "main.tf" })`, Error: "reads none from disk"},

		{Name: "null as text", Expr: `length(g::check_quoting({ x = "null", y = "None" }))`, Want: `1`},
		{Name: "an escaped name in a schema", Expr: `length(g::check_schema({ "a\u0308" = 1 }, "{\"properties\":{\"a\\u0308\":{\"type\":\"string\"}}}"))`, Want: `1`},
		{Name: "ECMA-262 patterns", Expr: `g::check_schema("a c", { allOf = [for p in ["^.{1,1024}$", "\\u0020", "^(?=a)", "(?i)A", "[[:alpha:]]"] : { pattern = p }] })`, Want: none},
		{Name: "list and map alone", Expr: `[g::check_type([1], "list"), g::conform({ a = 1 }, "map"), g::convert([1], "list"), g::encode_var(["a"], "list")]`, Want: `[` + none + `, tomap({ a = 1 }), tolist([1]), "[\"a\"]"]`},
		{Name: "a name that shares a word", Expr: `g::conform({ desired_capacity = 1 }, "object({ desired_size = optional(number) })")`, Error: `Did you mean "desired_size"? Correct the value, or change the type.`},
		{Name: "a question as the message", Expr: `g::require(1, false, "Is it set?\n")`, Error: `Is it set.`},
		{Name: "a vendor's suffix", Expr: `strcontains(one(g::check_version("v1.29.3-eks-adc7111", ">= 1.28")), "split(")`, Want: `true`},
		{Name: "without the suffix", Expr: `g::check_version(split("-", "v1.29.3-eks-adc7111")[0], ">= 1.28")`, Want: none},
		{Name: "a date in YAML", Expr: `[for m in g::check_schema(yamldecode("[2024-01-31, '2024-01-31']"), { items = { format = "date" } }) : endswith(m, "in quotes.")]`, Want: `[true]`},
		{Name: "a remote reference", Expr: `g::check_schema(1, { "$ref" = "https://example.com/s" })`, Error: "set the copy's $id to this address"},

		{Name: "conform converts", Expr: `g::conform({ a = ["1"] }, "object({ a = set(number), b = optional(bool, true) })")`, Want: `{ a = toset([1]), b = true }`},
		{Name: "conform keeps known parts", Expr: `g::conform([{ a = 1, b = local.unknown }], "list(object({ a = string, b = string }))")[0].a`, Want: `"1"`},
		{Name: "conform of an unknown", Expr: `g::conform(local.unknown_list, "set(string)")`, Want: `toset(["x"])`, UnknownAtPlan: true},
		{Name: "conform of null", Expr: `g::conform(tostring(null), "number")`, Want: `tonumber(null)`},
		{Name: "conform of a secret", Expr: `g::conform([var.secret], "list(string)")`, Want: `tolist(["CANARY"])`, Sensitive: true},
		{Name: "conform lists all", Expr: `g::conform({ a = var.secret }, "object({ a = number, b = bool })")`, Error: "does not spell one. - b is required"},
		{Name: "fill adds and drops nulls", Expr: `g::fill({ old = null }, "object({ new = number })")`, Want: `{ new = tonumber(null) }`},
		{Name: "fill of an unknown", Expr: `g::fill({ a = local.unknown }, "object({ a = string, b = bool })")`, Want: `{ a = "x", b = tobool(null) }`, UnknownAtPlan: true},
		{Name: "fill of null", Expr: `g::fill(tostring(null), "object({ a = string })") == null`, Want: `true`},
		{Name: "fill drops no value", Expr: `g::fill({ old = var.secret }, "object({})")`, Error: "old is not in the type"},

		{Name: "a string is bare", Expr: `g::encode_var("us-east-1", "string")`, Want: `"us-east-1"`},
		{Name: "any is quoted", Expr: `g::encode_var("us-east-1", "any")`, Want: `"\"us-east-1\""`},
		{Name: "encoding an unknown", Expr: `g::encode_var([local.unknown], "list(string)")`, Want: `"[\"x\"]"`, UnknownAtPlan: true},
		{Name: "encoding a secret", Expr: `g::encode_var(var.secret, "string")`, Want: `"CANARY"`, Sensitive: true},
		{Name: "a null string", Expr: `g::encode_var(null, "string")`, Error: "variables file", BareNull: true},
		{Name: "a typed null string", Expr: `g::encode_var(tostring(null), "string")`, Error: "variables file"},
	})
}

func TestRuleEncodedObjectArrivesUnchanged(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, `
variable "by_flag" {
  type    = object({ text = string })
  default = null
}
variable "by_environment" {
  type    = object({ text = string })
  default = null
}
output "text" {
  value = provider::guard::encode_var({ text = "$${T} \\ \"q\"\n" }, "object({ text = string })")
}
output "arrived" {
  value = [var.by_flag, var.by_environment]
}`)
	w.Apply().OK()
	text := acctest.Output[string](w, "text")
	w.Env["TF_VAR_by_environment"] = text
	w.Apply("-var", "by_flag="+text).OK()
	w.WantOutput("arrived", `[{"text": "${T} \\ \"q\"\n"}, {"text": "${T} \\ \"q\"\n"}]`)
}

func TestRuleGuideTestsItsModule(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, "")
	w.Copy("examples/guides/validating-inputs/network", ".")
	w.Init().OK()
	w.Run("test", "-no-color").OK().Shows("2 passed, 0 failed")
	w.Plan("-var", `region="us-east-1"`, "-var", `subnets=["10.0.0.0/23", "10.0.1.0/24"]`).
		Fails("quoting: region is wrapped in literal double quotes", "overlaps", "none is set")
}

func TestRuleGuideCaller(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, "")
	w.Copy("examples/guides/validating-inputs/caller", ".")
	w.Copy("examples/guides/validating-inputs/network", "../network")
	w.Lifecycle()
	w.Write("settings.yaml", "{ cidr: 10.0.0.0/16, subnets: [10.0.0.0/24] }")
	w.Plan().Fails("at least two subnets")
	w.Write("settings.yaml", "{ regoin: eu-west-1, subnets: [] }")
	w.Plan().Fails("cidr is required", `Did you mean "region"?`)
}

func TestRuleGuideNativeValidation(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, "")
	w.Copy("examples/guides/validating-inputs/native", ".")
	w.Plan("-var", `subnets=["10.0.0.0/24"]`).OK()
	w.Plan("-var", `subnets=["10.0.0.1/24"]`).Fails("has host bits set")
}
