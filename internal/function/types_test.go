package function_test

import "testing"

func TestCheckType(t *testing.T) {
	checkRows(t, []row{
		{name: "all at once", expr: `check_type({ namex = "CANARY", port = "CANARY", tags = [] }, "object({ name = string, port = number, tags = map(string) })")`, finds: finds(`name is required, but missing. Set it to a string.`, `namex is not in the type, so Terraform would drop it. Did you mean "name"?`, `port must be a number`, `tags must be a map, but is a list.`)},
		{name: "no near name", expr: `check_type({ zzz = null }, "object({ a = optional(bool) })")`, finds: finds(`Remove it, or use "a".`)},
		{name: "odd keys", expr: `check_type({ "a b" = { c = "CANARY" } }, "map(map(bool))")`, finds: finds(`["a b"].c must be a bool`)},
		{name: "a set's elements are not quoted", expr: `check_type(toset(["CANARY", "CANARY2"]), "set(number)")`, finds: finds(`[*] must be a number`)},
		{name: "a tuple's length", expr: `check_type([1], "tuple([number, number])")`, finds: finds(`The value must be a tuple of 2 elements, but is a tuple of 1 element.`)},
		{name: "no common type", expr: `check_type({ a = [1, {}] }, "object({ a = list(any) })")`, finds: finds(`a must have elements of one type`)},
		{name: "an empty list of the wrong type", expr: `check_type(no_bools, "list(number)")`, finds: finds(`must be of type list(number), but is of type list(bool)`)},
		{name: "a typed null subject", expr: `check_type(null_list, "number")`},
		{name: "a typed null with a default", expr: `check_type({ a = null_list }, "object({ a = optional(number, 1) })")`},
		{name: "an unknown that always fits", expr: `check_type({ a = unknown, b = unknown_list, c = 1 }, "object({ a = string, b = set(string) })")`, finds: finds(`c is not in the type`)},
		{name: "an unknown that never fits", expr: `check_type({ a = unknown }, "object({ a = list(string) })")`, finds: finds(`a must be a list, but is a string`)},
		{name: "an unknown that may fit", expr: `check_type({ a = unknown, c = 1 }, "object({ a = number })")`, finds: finds(`c is not in the type`)},
		{name: "a typo in a set with unknowns", expr: `check_type(toset([{ a = unknown, c = 1 }]), "set(object({ a = number }))")`, finds: finds(`[*].c is not in the type`)},
		{name: "list alone", expr: `check_type([1], "list")`},
		{name: "map alone", expr: `check_type([1], " map ")`, finds: finds(`must be a map`)},
		{name: "list inside a type", expr: `check_type([], "list(list)")`, fails: `the type is not valid`},
		{name: "names that share a word", expr: `check_type({ cluster_version = 1 }, "object({ cluster_tags = optional(any), kubernetes_version = optional(any) })")`, finds: finds(`Did you mean "kubernetes_version" or "cluster_tags"?`)},
		{name: "many names are not listed", expr: `check_type({ zzz = 1, a = 1, b = 1, c = 1, d = 1 }, "object({ a = any, b = any, c = any, d = any })")`, finds: finds(`drop it. Remove it.`)},
		{name: "an unknown of no type", expr: `check_type([untyped], "list(string)")`, unknown: true},
		{name: "an unknown under any", expr: `check_type({ a = untyped }, "object({ a = any })")`},
		{name: "an unknown type", expr: `check_type(1, unknown)`, unknown: true},
		{name: "a bad type", expr: `check_type(unknown, "list(strng)")`, fails: `the type is not valid`},
		{name: "a huge number in a string", expr: `check_type("1e30000000", "number")`, fails: `limit for numbers`},
	})
}

func TestConformAndFill(t *testing.T) {
	checkRows(t, []row{
		{name: "nested defaults", expr: `conform([{}], "list(object({ a = optional(object({ b = optional(number, 2) }), {}) }))")`, gives: `[{ a = { b = 2 } }]`},
		{name: "known beside unknown", expr: `conform({ a = "1", b = unknown }, "object({ a = number, b = number })").a + 1`, gives: `2`},
		{name: "a certain problem beside an unknown", expr: `conform({ a = "CANARY", b = unknown }, "object({ a = number, b = number })")`, fails: `a must be a number`},
		{name: "a typed null", expr: `conform(null_list, "number") == null`, gives: `true`},
		{name: "conform keeps an undeclared null out", expr: `conform({ a = null }, "object({})")`, fails: `a is not in the type`},
		{name: "fill at depth", expr: `fill({ k = [{ a = 1 }] }, "map(set(object({ a = number, b = list(string), c = optional(bool, true) })))")`, gives: `{ k = [{ a = 1, b = null, c = true }] }`},
		{name: "fill a map", expr: `fill(tomap({ a = "x", z = null }), "object({ a = string, b = list(string) })")`, gives: `{ a = "x", b = null }`},
		{name: "fill loses nothing", expr: `fill({ a = "CANARY" }, "object({})")`, fails: `a is not in the type`},
		{name: "fill refuses an unknown that is not null", expr: `fill({ a = "id-${unknown}" }, "object({})")`, fails: `a is not in the type`},
		{name: "fill keeps known parts", expr: `fill({ a = 1, z = unknown }, "object({ a = number })").a`, gives: `1`},
	})
}

func TestEncodeVar(t *testing.T) {
	checkRows(t, []row{
		{name: "a number", expr: `encode_var("1e3", "number")`, gives: `"1000"`},
		{name: "a bool", expr: `encode_var(true, "bool")`, gives: `"true"`},
		{name: "a null list", expr: `encode_var(null, "list(string)")`, gives: `"null"`},
		{name: "a template", expr: `encode_var(["$${T}"], "list(string)")`, gives: `"[\"\u0024\u0024{T}\"]"`},
		{name: "a null number", expr: `encode_var(null, "number")`, fails: `variables file`},
		{name: "NUL", expr: `encode_var("CANARY\u0000", "string")`, fails: `NUL character`},
		{name: "infinity", expr: `encode_var([infinity], "list(number)")`, fails: `infinite`},
		{name: "a huge number", expr: `encode_var(1e30000000, "number")`, fails: `limit for numbers`},
		{name: "a misfit", expr: `encode_var({ a = "CANARY" }, "object({})")`, fails: `a is not in the type`},
		{name: "a type that text would lose", expr: `encode_var([tolist(["a"]), null_list], "list(any)")`, fails: `Declare the variable's type in full`},
		{name: "unknown", expr: `encode_var([unknown], "list(string)")`, unknown: true},
	})
}
