package audit

import (
	"fmt"
	"strings"
	"testing"
)

// Each of these would never end, or would exhaust memory, if a value's shared parts were expanded.
func TestLocalsThatDoubleOrFormACycle(t *testing.T) {
	t.Parallel()
	for _, step := range []string{
		"[L, L]", "{ a = L, b = L }", "concat(L, L)", "flatten([L, L])", "x.y.z ? [L] : [L, L]", "[for a in L : [for b in L : [a, b]]]",
		"concat([for a in L : { a = a }], [for a in L : { b = a }])", "true ? concat(L, L) : []", "tolist(concat(L, L))",
		"[for a in [L, L] : merge({ a = a }, { b = a })]", `["${L[0]}${L[0]}"]`, "toset([L, [L]])", "flatten([for a in L : L])",
	} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			blocks := []string{local("l0", `["a", "b"]`), call("one", typo)}
			for i := range 64 {
				blocks = append(blocks, local(fmt.Sprint("l", i+1), strings.ReplaceAll(step, "L", fmt.Sprint("local.l", i))))
			}
			config := root(append(blocks, call("outer", "[local.l10]"), call("any", "local.l64"), call("last", "[local.l64]"))...)
			config["last/main.tf"] = variable("list(any)")
			expect(t, with(config, "outer/main.tf", variable("list(any)")+call("../any", "var.in")), Request{})
		})
	}
	expect(t, root(local("a", "merge(local.b, "+typo+")"), local("b", "merge(local.a, local.b)"), call("one", "local.a")), Request{})

	aliases := "a0: &a0 [x, x]\n"
	for i := range 64 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	expect(t, with(root(call("any", `yamldecode(file("g.yaml"))`)), "g.yaml", aliases), Request{})
}

// generatedTree returns about 13,000 lines for each unit of size, like the VPC and EKS modules together: a parent with
// a wide type that it passes to a child, and many variables and resources. Each unit has one mistake.
func generatedTree(size int) files {
	var attributes, passed, variables, resources strings.Builder
	for i := range 200 {
		const ty = "list(object({\n    name = optional(string)\n    size = optional(number, 1)\n  }))"
		fmt.Fprintf(&attributes, "  a%d = optional(%s, [])\n", i, ty)
		fmt.Fprintf(&passed, "  a%d = each.value.a%[1]d\n", i)
		fmt.Fprintf(&variables, "variable \"a%d\" {\n  description = \"A setting\"\n  type = %s\n  default = []\n}\n\n", i, ty)
	}
	for i := range 700 {
		fmt.Fprintf(&resources, `resource "x" "r%d" {
  for_each = { for k, v in var.a%d : k => v if v.name != null }

  name = try(coalesce(each.value.name, "${each.key}-a"), null)
  tags = merge({ Name = each.key }, local.tags)

  dynamic "disk" {
    for_each = var.a%[2]d != null ? var.a%[2]d : []
    content {
      size = disk.value.size
    }
  }
}

`, i, i%200)
	}
	config := files{}
	for i := range size {
		dir := fmt.Sprint("m", i)
		config["main.tf"] += call(dir, `{ a = { a1 = [{ name = "a" }] }, b = { a2 = [{ sise = 1 }] }, c = {} }`)
		config[dir+"/main.tf"] = variable("map(object({\n"+attributes.String()+"}))") +
			"module \"child\" {\n  source = \"./child\"\n  for_each = var.in\n" + passed.String() + "}\n"
		config[dir+"/child/variables.tf"], config[dir+"/child/main.tf"] = variables.String(), local("tags", "{}")+resources.String()
	}
	return config
}

func BenchmarkLoadAndAudit(b *testing.B) {
	for _, size := range []int{1, 10} {
		config, lines := generatedTree(size), 0
		for _, content := range config {
			lines += strings.Count(content, "\n")
		}
		b.Run(fmt.Sprint(lines, " lines"), func(b *testing.B) {
			dir := write(b, config)
			b.ReportAllocs()
			for b.Loop() {
				if found := Folders([]string{dir}, false, Request{}).Roots[0].Diagnostics; len(found) != size {
					b.Fatalf("want %d findings, got %q", size, found.Messages())
				}
			}
		})
	}
}

// Every instance fails, and each failure rests on the whole of one map.
func BenchmarkFailingInstancesThatReadOneMap(b *testing.B) {
	dir := write(b, root(local("all", `{ for pair in setproduct(range(40), range(50)) : join("-", pair) => { size = pair[0] } }`), `
resource "terraform_data" "each" {
  for_each = local.all
  input    = local.all["no-${each.key}"]
}
`))
	for b.Loop() {
		if found := Folders([]string{dir}, false, Request{}).Roots[0].Diagnostics; len(found) == 0 {
			b.Fatal("no instance fails")
		}
	}
}
