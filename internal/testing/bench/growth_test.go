//go:build linux

package bench_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// repeated formats a text with each number from 1 to count, and with the number before that.
func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i+1, i)
	}
	return text.String()
}

// growingShapes are configurations whose audit is apt to grow with the square of their size, or worse.
var growingShapes = []struct {
	name  string
	size  int
	files func(size int) acctest.Files
	// shows is in the audit's output once it has done all the work.
	shows string
}{
	{"chain", 50, func(size int) acctest.Files {
		return acctest.Files{
			"main.tf": `module "m0" { source = "./m" }` + "\n" +
				repeated(size, "module \"m%d\" {\nsource = \"./m\"\ndepends_on = [module.m%d]\n}"),
			"m/main.tf": `data "aws_availability_zones" "all" {}
resource "terraform_data" "one" {}
resource "terraform_data" "each" { count = length(data.aws_availability_zones.all.names) }`,
		}
	}, "makes plans fail"},
	{"undeclared", 200, func(size int) acctest.Files {
		return acctest.Files{"main.tf": repeated(size, "locals { value_%d = local.missing_%d }")}
	}, "is not declared"},
	{"whole-map", 200, func(size int) acctest.Files {
		const all = "variable \"all\" { type = map(object({ size = number, tier = optional(string, \"a\") })) }\n"
		return acctest.Files{
			"terraform.tfvars": "all = {\n" + repeated(size, "k%d = { size = %d }") + "}",
			"main.tf":          all + "module \"m\" {\nsource = \"./m\"\nfor_each = var.all\nname = each.key\nall = var.all\n}",
			"m/main.tf":        all + "variable \"name\" {}\nmodule \"n\" {\nsource = \"../n\"\nname = var.name\nall = var.all\n}",
			"n/main.tf":        all + "variable \"name\" {}\noutput \"size\" { value = var.all[var.name].size }",
		}
	}, "no mistakes"},
	{"splat", 200, func(size int) acctest.Files {
		return acctest.Files{"main.tf": fmt.Sprintf(`resource "terraform_data" "a" { count = %d }
resource "terraform_data" "b" {
  count = length(terraform_data.a)
  input = [element(terraform_data.a[*].id, count.index), concat(terraform_data.a[*].id, [""])[count.index]]
}`, size)}
	}, "nothing found"},
	// Each template has a value that is not set, and each instance depends on all of them, as in a library of policies.
	{"templates", 50, func(size int) acctest.Files {
		files := acctest.Files{"main.tf": `variable "scope" {}
locals {
  rendered = { for name in fileset(path.module, "lib/*") : name => jsondecode(templatefile(name, { scope = var.scope })) }
  names    = distinct(flatten([for policy in local.rendered : policy.names]))
}
resource "terraform_data" "policy" {
  for_each = local.rendered
  lifecycle {
    precondition {
      condition     = contains(local.names, each.key)
      error_message = "Unused."
    }
  }
}`}
		for i := range size {
			files[fmt.Sprint("lib/", i)] = `{"scope": "${scope}", "names": [` + repeated(100, `"%d-%d",`) + fmt.Sprintf(`"%d"]}`, i)
		}
		return files
	}, "1 variable with no value"},
}

// BenchmarkGrowth audits each shape at two sizes. The larger should take about ten times the processor time.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range growingShapes {
		for _, size := range []int{shape.size, 10 * shape.size} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				w := newWorkspace(b, "")
				shape.files(size).WriteTo(b, w.Dir)
				var times []float64
				var peak int64
				for b.Loop() {
					audit := w.Command(w.GuardPath(), "audit")
					if output, err := audit.CombinedOutput(); !strings.Contains(string(output), shape.shows) {
						b.Fatalf("%v:\n%.2000s", err, output)
					}
					times = append(times, (audit.ProcessState.UserTime() + audit.ProcessState.SystemTime()).Seconds())
					peak = max(peak, audit.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(times), "cpu-s/audit")
				b.ReportMetric(float64(peak)/1024, "MB")
			})
		}
	}
}
