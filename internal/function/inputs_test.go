package function_test

import "testing"

func TestCombinations(t *testing.T) {
	checkRows(t, []row{
		{name: "every kind of unset", expr: `check_at_least_one({ a = null, b = "", c = false, d = [], e = {}, f = null_list, g = no_bools })`, finds: finds(`none is set`)},
		{name: "zero is set", expr: `check_exactly_one({ a = 0, b = null })`},
		{name: "a list of null is set", expr: `check_exactly_one({ a = [null], b = null })`},
		{name: "two of three", expr: `check_exactly_one({ a = 1, b = null, c = true })`, finds: finds(`Set exactly one of "a", "b" and "c": "a" and "c" are set.`)},
		{name: "a map", expr: `check_at_most_one(tomap({ a = "CANARY", b = "y", c = "z" }))`, finds: finds(`all are set`)},
		{name: "no inputs", expr: `check_exactly_one({})`, finds: finds(`there are none`)},
		{name: "all", expr: `check_all_or_none({ a = 1, b = 2 })`},
		{name: "null subject", expr: `check_exactly_one(null_list)`},
		{name: "a list for the object", expr: `check_exactly_one(["CANARY"])`, fails: `names the inputs`},
		{name: "an unknown cannot undo at least one", expr: `check_at_least_one({ a = 1, b = unknown })`},
		{name: "one unknown alone is at most one", expr: `check_at_most_one({ a = null, b = unknown })`},
		{name: "two are too many beside an unknown", expr: `check_at_most_one({ a = 1, b = 1, c = unknown })`, finds: finds(`"a" and "b" are set`)},
		{name: "neither all nor none beside an unknown", expr: `check_all_or_none({ a = 1, b = null, c = untyped })`, finds: finds(`"a" is set`)},
		{name: "an unknown with a prefix is set", expr: `check_exactly_one({ a = 1, b = "id-${unknown}" })`, finds: finds(`both are set`)},
		{name: "an unknown number may be null", expr: `check_at_least_one({ a = unknown_number })`, unknown: true},
	})
}

func TestMembers(t *testing.T) {
	checkRows(t, []row{
		{name: "all allowed", expr: `check_members(["a", null, 1, true], ["a", "1", "true", null])`},
		{name: "case counts", expr: `check_members(tomap({ env = "Prod" }), ["prod"])`, finds: finds(`"Prod" at ["env"] is not allowed. Did you mean "prod"?`)},
		{name: "a set has no places", expr: `check_members(toset(["qa"]), toset(["dev"]))`, finds: finds(`"qa" is not allowed. Use "dev".`)},
		{name: "nothing allowed", expr: `check_members("a", [])`, finds: finds(`is empty`)},
		{name: "null subject", expr: `check_members(null, unknown_list)`},
		{name: "found among the known", expr: `check_members(["a"], ["a", unknown])`},
		{name: "perhaps among the unknown", expr: `check_members(["b"], ["a", unknown])`, unknown: true},
		{name: "an unknown value", expr: `check_members(["b", unknown], ["a"])`, finds: finds(`"b" at [0] is not allowed`)},
		{name: "only an unknown value", expr: `check_members(["a", unknown], ["a"])`, unknown: true},
		{name: "null allowed", expr: `check_members(["a"], null)`, fails: `must not be null`},
		{name: "a huge number", expr: `check_members([1e30000000], ["a"])`, fails: `limit for numbers`},
	})
}

func TestCIDRs(t *testing.T) {
	checkRows(t, []row{
		{name: "neighbours", expr: `check_cidrs(["10.0.0.0/25", "10.0.0.128/25", null], "10.0.0.0/24", null)`},
		{name: "families never overlap", expr: `check_cidrs(["0.0.0.0/0", "::/0"])`},
		{name: "nor hold each other", expr: `check_cidrs(["10.0.0.0/8"], "::/0")`, finds: finds(`is not inside ::/0`)},
		{name: "wider than its range", expr: `check_cidrs("10.0.0.0/15", "10.0.0.0/16", "10.1.0.0/16")`, finds: finds(`is not inside 10.0.0.0/16 or 10.1.0.0/16`)},
		{name: "host bits", expr: `check_cidrs(["2001:db8::1/64"])`, finds: finds(`has host bits set. Write "2001:db8::/64"`)},
		{name: "host bits and an overlap", expr: `check_cidrs(["10.0.0.0/24", "10.0.0.9/24"])`, finds: finds(`has host bits`, `"10.0.0.9/24" at [1] overlaps "10.0.0.0/24" at [0]`)},
		{name: "an overlap past a sibling", expr: `check_cidrs(["10.9.0.0/16", "10.1.0.0/16", "10.0.0.0/8"])`, finds: finds(`at [1] overlaps "10.0.0.0/8"`, `at [0] overlaps "10.0.0.0/8"`)},
		{name: "three equal ones", expr: `check_cidrs(["::/0", "::/0", "::/0"])`, finds: finds(`[1] overlaps "::/0" at [0]`, `[2] overlaps "::/0" at [0]`)},
		{name: "across lists", expr: `check_cidrs({ private = ["10.0.0.0/24"], public = ["10.0.0.0/25"] })`, finds: finds(`at public[0] overlaps "10.0.0.0/24" at private[0]`)},
		{name: "malformed", expr: `check_cidrs([" 10.0.0.0/8", "010.0.0.0/8", "10.0.0.0", "10.0.0.0/33", "fe80::%e/64", 8])`, finds: finds(`white space`, `leading zeros`, `Add a length: /32`, `from 0 to 32`, `is not a CIDR prefix`, `[5] must be a CIDR prefix`)},
		{name: "a malformed range", expr: `check_cidrs([], "10.0.0.0")`, fails: `"10.0.0.0" is not a CIDR prefix`},
		{name: "inside a known range", expr: `check_cidrs(["10.0.0.0/24"], unknown, "10.0.0.0/8")`},
		{name: "perhaps inside an unknown one", expr: `check_cidrs(["10.0.0.0/24"], unknown)`, unknown: true},
		{name: "an unknown prefix", expr: `check_cidrs(["x", unknown])`, finds: finds(`"x" at [0] is not a CIDR prefix`)},
		{name: "an overlap beside an unknown range", expr: `check_cidrs(["::/0", "::/1"], unknown)`, finds: finds(`overlaps`)},
		{name: "only an unknown prefix", expr: `check_cidrs(["::/0", unknown])`, unknown: true},
		{name: "null subject", expr: `check_cidrs(null_list, unknown)`},
	})
}

func TestVersion(t *testing.T) {
	checkRows(t, []row{
		{name: "a tag", expr: `check_version("v10.2", "~> 10.0")`},
		{name: "patch level", expr: `check_version("10.1.0", "~> 10.0.0")`, finds: finds(`does not meet`)},
		{name: "excluded", expr: `check_version("1.5.0", ">= 1.2, != 1.5.0")`, finds: finds(`does not meet`)},
		{name: "a pre-release", expr: `check_version("10.1.0-rc1", "~> 10.0")`, finds: finds(`A pre-release meets only`)},
		{name: "a vendor's suffix", expr: `check_version("v1.29.3-eks-adc7111", ">= 1.28")`, finds: finds(`split("-", version)[0]`)},
		{name: "no version", expr: `check_version("main", unknown)`, finds: finds(`"main" is not a version`)},
		{name: "no constraint", expr: `check_version(unknown, "^1.0")`, fails: `"^1.0" is not a version constraint`},
		{name: "null subject", expr: `check_version(null, unknown)`},
		{name: "unknown", expr: `check_version(unknown, "> 1")`, unknown: true},
	})
}

func TestQuoting(t *testing.T) {
	checkRows(t, []row{
		{name: "double quotes", expr: `check_quoting({ a = ["\"CANARY\""] })`, finds: finds(`a[0] is wrapped in literal double quotes`)},
		{name: "with a last newline", expr: `check_quoting("\"a \\\"b\\\"\"\n")`, finds: finds(`literal double quotes`)},
		{name: "around a Windows path", expr: `check_quoting("\"C:\\dir\"")`, finds: finds(`literal double quotes`)},
		{name: "around nothing", expr: `check_quoting("\"\"")`, finds: finds(`literal double quotes`)},
		{name: "around JSON", expr: `check_quoting(["\"{\"a\":1}\"", "'{\"a\":1}'"])`, finds: finds(`double quotes`, `single quotes`)},
		{name: "escaped quotes", expr: `check_quoting("\\\"CANARY\\\"")`, finds: finds(`with backslashes`)},
		{name: "twice", expr: `check_quoting(["\"[\\\"CANARY\\\"]\"", "\"\\\"a\\\"\"", "{\\\"a\\\":1}"])`, finds: finds(`encoded twice`, `encoded twice`, `encoded twice`)},
		{name: "Python lists", expr: `check_quoting(["['CANARY']", "[u'a', \"it's\"]", "[True, None, 1.5]", "[('a',)]"])`, finds: finds(`Python list`, `Python list`, `Python list`, `Python list`)},
		{name: "Python dicts", expr: `check_quoting(["{'a': {'b': [1]}}", "{1: 'a'}"])`, finds: finds(`Python dict`, `Python dict`)},
		{name: "honest JSON", expr: `check_quoting(["[\"a\"]", "[]", "{}", "[1, 2]", "{\"a\": \"['b']\"}", "{\"a\": \"{\\\"b\\\":1}\"}", "true"])`},
		{name: "text with quotes", expr: `check_quoting(["\"a\" and \"b\"", "'a' or 'b'", "it's", "say \"hi\"", "\"", "'", "", "6\""])`},
		{name: "text with brackets", expr: `check_quoting(["[prod] it's 'up'", "{{ x['a'] }}", "['a'] + b", "[::1]", "[None of it]", "[01]", "\\\\host\\share"])`},
		{name: "unknowns that are safe", expr: `check_quoting([unknown_number, "id-${unknown}", null])`},
		{name: "an unknown string", expr: `check_quoting(["'a'", unknown])`, finds: finds(`single quotes`)},
		{name: "null as text", expr: `check_quoting({ x = "null", y = ["null\n"] })`, finds: finds(`x is the text "null"`, `y[0] is the text "null"`)},
		{name: "other words for nothing", expr: `check_quoting(["None", "NULL", "nul", "n", "nullable", "none-${unknown}"])`},
		{name: "an unknown that may become null", expr: `check_quoting("nul${unknown}")`, unknown: true},
	})
}
