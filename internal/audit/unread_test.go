package audit

import "testing"

// reading returns a root module that passes a value to a module, which gives some expressions to a resource.
func reading(input, ty, expressions string, more ...string) files {
	config := root(append(more, call("m", input))...)
	return with(config, "m/main.tf", variable(ty)+"resource \"x\" \"y\" {\n  a = ["+expressions+"]\n}\n")
}

func TestUnreadAttributes(t *testing.T) {
	t.Parallel()
	const (
		size     = `try(var.in.size, 1)`
		reported = `{ <warning unread-attribute>sise = 1 }`
		silent   = `{ sise = 1 }`
	)
	expectEach(t, map[string]files{
		"try":               reading(reported, "any", size),
		"lookup":            reading(reported, "map(string)", `lookup(var.in, "size", 1)`),
		"length":            reading(reported, "any", size+`, length(var.in), length(keys(var.in))`),
		"contains":          reading(reported, "any", `contains(keys(var.in), "size")`),
		"contains it":       reading(silent, "any", size+`, contains(keys(var.in), "sise")`),
		"contains anything": reading(silent, "any", size+`, contains(keys(var.in), x.z.id)`),
		"maybe JSON":        reading(reported, "any", `try(jsondecode(var.in), var.in).size`),
		"defaults":          reading(reported, "any", `merge({ size = 1 }, var.in).size`),
		"iterated":          reading(silent, "any", size+`, [for k, v in var.in : k]`),
		"computed index":    reading(silent, "any", size+`, var.in[x.z.id]`),
		"nothing is wanted": reading(`{ size = 1, extra = 2 }`, "any", size),
		"merged beside it":  reading(`merge({ size = 1 }, { sise = 2 })`, "any", size),
		"only the parent":   reading(`{ <warning unread-attribute>disc = { sise = 1 } }`, "any", `try(var.in.disk.size, 1)`),
		"far, in the block": reading(`{ <warning unread-attribute>owner = 1 }`, "any", size),
		"far, in a local":   reading("local.a", "any", size, local("a", `{ <note unread-attribute>owner = 1 }`)),
		"near, in a local":  reading("local.a", "any", size, local("a", reported)),
		"read by the root":  reading("local.a", "any", size, local("a", silent), local("b", "local.a.sise")),
		"declared":          reading(`{ <note unread-attribute>key = 1 }`, groupType, "var.in.max_size"),
		"in a default":      root(`variable "in" { default = { sise = 1 } }`, local("a", size)),
		"in an output":      with(reading(silent, "any", size), "m/out.tf", `output "o" { value = var.in }`),
		"in a variables file": with(root(variable("any"), local("a", size)),
			"terraform.tfvars", "in = "+reported),
	})
}

func TestImpossibleReads(t *testing.T) {
	t.Parallel()
	const warning, note = "<warning impossible-read>", "<note impossible-read>"
	typed := func(expression string, more ...string) files {
		return root(append(more, variable(groupType), local("a", expression))...)
	}
	expectEach(t, map[string]files{
		"can":            typed(warning + `can(var.in["keys"])`),
		"lookup":         typed(warning + `lookup(var.in, "keys", null)`),
		"in a loop":      typed(warning + `[for g in [var.in, {}] : try(g.keys, null)]`),
		"merged":         typed(warning + `try(merge(var.in, { a = 1 }).keys, null)`),
		"far":            typed(note + `try(var.in.owner, null)`),
		"another type":   typed(warning+`try(var.in.owner, null)`, `variable "b" { type = object({ owner = string }) }`),
		"dropped":        reading(`{ <error>owner = 1 }`, groupType, warning+`try(var.in.owner, null)`),
		"one has it":     typed(`[for g in [var.in, { keys = 1 }] : try(g.keys, null)]`),
		"one is unknown": typed(`[for g in [var.in, x.y] : try(g.keys, null)]`),
		"computed keys":  typed(`try(merge(var.in, { (x.y.id) = 1 }).keys, null)`),
		"no type":        typed(`try({ key = 1 }.keys, null)`),
		"a map":          root(variable("map("+groupType+")"), local("a", `try(var.in.keys, null)`)),
		"in a test":      with(typed("1"), "a.tftest.hcl", asserting("", "!can(var.in.keys)")),
	})
}

func TestAReadThatSkipsALevel(t *testing.T) {
	t.Parallel()
	for read, remedy := range map[string]string{
		"try(var.in.inner.x, 0)":          `The key of var.in is missing, so "inner" is taken for that. Read var.in[KEY].inner.x.`,
		`lookup(var.in["inner"], "x", 0)`: "The key of var.in is missing",
		"try(var.in.a.x, 0)":              "Read inner.x.",
		"try(var.in.a.inner.x, 0)":        "",
	} {
		twice := "[" + read + ", " + read + "]"
		if remedy != "" {
			twice = "<warning impossible-read>" + twice
		}
		config := root(variable("map(object({ inner = object({ x = number }) }))"), local("a", twice))
		wantText(t, expect(t, config, Request{}), remedy)
	}
}

func asserting(variables, condition string) string {
	return "run \"a\" {\nvariables {\n" + variables + "\n}\nassert {\ncondition = " + condition + "\n}\n}\n"
}

func TestKeysThatAreReadOutOfSight(t *testing.T) {
	t.Parallel()
	decoded := func(content, other string) files {
		config := root(local("g", `yamldecode(file("data/g.yaml"))`), call("one", "local.g"), local("other", other))
		return with(config, "data/g.yaml", content)
	}
	const silent, reported = "owner: a", "<error>owner: a"
	const either = `x.y.z ? yamldecode(file("g")) : jsondecode(file("g"))`
	expectEach(t, map[string]files{
		"computed path":  decoded(silent, `yamldecode(file("data/${x.y.z}.yaml")).owner`),
		"unknown path":   decoded(silent, `yamldecode(file(x.y.z)).owner`),
		"fileset":        decoded(silent, `[for f in fileset(".", "data/*") : yamldecode(file(f)).owner]`),
		"computed text":  decoded(silent, `upper(file("data/${x.y.z}"))`),
		"template":       decoded(silent, `yamldecode(templatefile("data/g.yaml", {})).owner`),
		"another folder": decoded(reported, `yamldecode(file("teams/${x.y.z}.yaml")).owner`),
		"another suffix": decoded(reported, `jsondecode(file("data/${x.y.z}.json")).owner`),
		"any other text": decoded(reported, `upper(file(x.y.z))`),
		"asserted local": with(decoded(silent, "1"), "a.tftest.hcl", asserting("", `local.g.owner == "a"`)),
		"asserted other": with(decoded(reported, "1"), "a.tftest.hcl", asserting("", `local.g.key == "a"`)),
		"asserted variable": with(root(variable(groupType)),
			"a.tftest.hcl", asserting("in = { owner = 1 }", "var.in.owner == 1")),
		"either, of YAML": with(root(call("one", either)), "g", "key: a\n"+reported),
		"either, of JSON": with(root(call("one", either)), "g", "{\n\t<error>\"owner\": 1}"),
		"one reads for the other": with(root(call("one", `yamldecode(file("g"))`), local("a", `jsondecode(file("g")).owner`)),
			"g", `{"owner": 1}`),
	})
}
