package function_test

import "testing"

func TestCheckSchema(t *testing.T) {
	checkRows(t, []row{
		{name: "strings", expr: `check_schema("CANARY", { minLength = 9, pattern = "^a", enum = ["a", 1] })`, finds: finds(`must be "a" or 1.`, `at least 9 characters`, `the pattern ^a`)},
		{name: "const", expr: `check_schema("CANARY", { const = "a" })`, finds: finds(`must be "a".`)},
		{name: "formats", expr: `check_schema(["CANARY", "CANARY", "CANARY("], { prefixItems = [{ format = "email" }, { format = "date-time" }, { format = "regex" }] })`, finds: finds(`[0] must have the format "email"`, `"date-time"`, `RE2`)},
		{name: "numbers", expr: `check_schema(2.5, { maximum = 0.5, exclusiveMinimum = 3, multipleOf = 2 })`, finds: finds(`a multiple of 2.`, `at most 0.5.`, `more than 3.`)},
		{name: "exact decimals", expr: `check_schema(0.3, "{\"multipleOf\": 0.1}")`},
		{name: "a fraction", expr: `check_schema(2.5, { type = "integer" })`, finds: finds(`but is a number with a fraction`)},
		{name: "lists", expr: `check_schema(["CANARY", "CANARY"], { uniqueItems = true, maxItems = 1, contains = { type = "number" } })`, finds: finds(`at #/contains`, `at most 1 element`, `elements 0 and 1 are equal`)},
		{name: "a key that is a number", expr: `check_schema({ "0" = [1] }, { additionalProperties = { items = false } })`, finds: finds(`["0"][0] is not allowed`)},
		{name: "the nearest name", expr: `check_schema({ prot = 1 }, { properties = { port = {} }, additionalProperties = false })`, finds: finds(`prot is not in the schema. Did you mean "port"?`)},
		{name: "the nearest name through allOf", expr: `check_schema({ prot = 1 }, { allOf = [{ properties = { port = {} } }], unevaluatedProperties = false })`, finds: finds(`Did you mean "port"?`)},
		{name: "names keep their place", expr: `check_schema({ a = { X = 1 }, b = { Y = 1 }, c = {} }, { additionalProperties = { propertyNames = { pattern = "^[a-z]" } } })`, finds: finds(`The name of a.X must match`, `The name of b.Y must match`)},
		{name: "dependent attributes", expr: `check_schema({ cert = 1 }, { dependentRequired = { cert = ["key"] } })`, finds: finds(`key is required where "cert" is set`)},
		{name: "alternatives of other types", expr: `check_schema(1, { anyOf = [{ type = "string" }, { type = "array" }] })`, finds: finds(`must be a string or a list, but is a number`)},
		{name: "the alternative that was meant", expr: `check_schema({}, { oneOf = [{ type = "string" }, { required = ["a"] }] })`, finds: finds(`a is required`)},
		{name: "several alternatives", expr: `check_schema({}, { anyOf = [{ required = ["a"] }, { required = ["b"] }] })`, finds: finds(`(1) a is required, but missing. (2) b is required`)},
		{name: "too many alternatives", expr: `check_schema(1, { oneOf = [true, true] })`, finds: finds(`matches both 1 and 2`)},
		{name: "not", expr: `check_schema("CANARY", { not = { type = "string" } })`, finds: finds(`must not match the schema at #/not`)},
		{name: "draft 7", expr: `check_schema(["a", 1], { "$schema" = "http://json-schema.org/draft-07/schema#", items = [{ enum = ["b"] }], additionalItems = false })`, finds: finds(`1 element more`, `[0] must be "b"`)},
		{name: "recursion", expr: `check_schema({ next = { next = 1 } }, { type = "object", properties = { next = { "$ref" = "#" } } })`, finds: finds(`next.next must be an object`)},
		{name: "null is the schema's to judge", expr: `check_schema(null_list, { type = "array" })`, finds: finds(`but is null`)},
		{name: "an unknown that nothing looks at", expr: `check_schema({ id = untyped }, { required = ["id", "name"] })`, finds: finds(`name is required`)},
		{name: "an unknown of the right type", expr: `check_schema({ id = "i-${unknown}" }, { properties = { id = { type = "string" } } })`},
		{name: "an unknown that may be null", expr: `check_schema({ id = unknown }, { properties = { id = { type = "string" } } })`, unknown: true},
		{name: "an unknown schema", expr: `check_schema(1, { type = unknown })`, unknown: true},
		{name: "not JSON", expr: `check_schema(1, "{\n CANARY")`, fails: `not valid JSON at line 2, column 2`},
		{name: "no text", expr: `check_schema(1, "")`, fails: `not valid JSON`},
		{name: "not a schema", expr: `check_schema(1, { properties = { a = { minimum = "CANARY" } } })`, fails: `properties.a.minimum must be a number`},
		{name: "lookahead", expr: `check_schema(1, { pattern = "(?=a)" })`, fails: `RE2`},
		{name: "a dangling reference", expr: `check_schema(1, { "$ref" = "#/$defs/a" })`, fails: `"#/$defs/a" not found`},
		{name: "a relative reference", expr: `check_schema(1, { "$ref" = "other.json" })`, fails: `refers to "other.json", but guard fetches no $ref`},
		{name: "a circle under not", expr: `check_schema(1, { not = { "$ref" = "#" } })`, fails: `refers back to itself`},
		{name: "a dynamic circle", expr: `check_schema(1, { "$dynamicAnchor" = "a", "$dynamicRef" = "#a" })`, fails: `refers back to itself`},
		{name: "a huge number in the schema", expr: `check_schema(1, "{\"minimum\": 1e30000000}")`, fails: `limit for numbers`},
		{name: "a huge number in the value", expr: `check_schema(1e30000000, true)`, fails: `limit for numbers`},
	})
}
