package graph

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// chain returns a root that calls count folders of 25 resources, each with an input from the one before.
func chain(count int) files {
	var module, root strings.Builder
	module.WriteString("variable \"upstream\" {}\nvariable \"tags\" {\n  default = {}\n}\nlocals {\n  r = var.upstream\n}\n")
	previous := "local.r"
	for i := range 25 {
		fmt.Fprintf(&module, `
resource "aws_thing" "r%d" {
  count  = var.upstream != null ? 1 : 0
  name   = "thing-${count.index}"
  parent = %s
  tags   = merge(var.tags, { Name = "thing" })

  dynamic "rule" {
    for_each = var.tags
    content {
      key = rule.key
    }
  }
}
`, i, previous)
		previous = fmt.Sprintf("aws_thing.r%d[0].id", i)
	}
	fmt.Fprintf(&module, "output \"last\" {\n  value = %s\n}\n", previous)

	tree, upstream := files{}, "1"
	for i := range count {
		name := fmt.Sprintf("%s%05d", pick(i < count/2, "a", "b"), i)
		fmt.Fprintf(&root, "module %q {\n  source   = \"./%[1]s\"\n  upstream = %s\n}\n", name, upstream)
		tree[name+"/main.tf"], upstream = module.String(), "module."+name+".last"
	}
	tree["main.tf"] = root.String()
	return tree
}

// BenchmarkOrder reads a tree from disk, builds its graph, and checks one half of its resources against the other.
// peak-MB is the most that the process has taken from the system so far, so the sizes go up.
func BenchmarkOrder(b *testing.B) {
	for _, count := range []int{20, 200, 2000} {
		for _, row := range []struct {
			name     string
			rule     Rule
			failures int
		}{
			{"holds", Rule{First: []string{"module.a*"}, Then: []string{"module.b*"}}, 0},
			{"fails", Rule{First: []string{"module.b*"}, Then: []string{"module.a*"}}, count / 2},
		} {
			b.Run(fmt.Sprintf("%s/modules=%d/resources=%d", row.name, count, count*25), func(b *testing.B) {
				dir := chain(count).install(b)
				b.ReportAllocs()
				for b.Loop() {
					if failures := prove(b, load(b, dir, Traits{}), row.rule); len(failures) != row.failures {
						b.Fatalf("got %d failures, want %d", len(failures), row.failures)
					}
				}
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
			})
		}
	}
}
