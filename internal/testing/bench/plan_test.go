//go:build linux

// Package bench_test times whole plans, guard and its baseline in turn. Run it with make bench.
package bench_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// withoutGuard keeps a workspace from adding guard to a baseline, whose plan would then start it.
const withoutGuard = "terraform {\n  required_providers {}\n}\n"

const (
	oneMessage  = "Too many."
	ownMessages = "Number ${count.index} is too many."
)

func checks(count int, message string) string {
	return fmt.Sprintf(`
variable "limit" { default = 100000 }
resource "guard_check" "this" {
  count = %d
  assert {
    condition     = count.index < var.limit
    error_message = "%s"
  }
}`, count, message)
}

func preconditions(resourceType string, count int, message string) string {
	return withoutGuard + fmt.Sprintf(`
variable "limit" { default = 100000 }
resource %q "this" {
  count = %d
  lifecycle {
    precondition {
      condition     = count.index < var.limit
      error_message = "%s"
    }
  }
}`, resourceType, count, message)
}

func asserts(count int) string {
	var blocks strings.Builder
	for i := range count {
		fmt.Fprintf(&blocks, "  assert {\n    condition = %d < var.limit\n    error_message = \"Rule %[1]d.\"\n  }\n", i)
	}
	return "variable \"limit\" { default = 100000 }\nresource \"guard_check\" \"this\" {\n" + blocks.String() + "}"
}

// errorEntries has the rules of asserts as entries of errors.
func errorEntries(count int) string {
	var entries strings.Builder
	for i := range count {
		fmt.Fprintf(&entries, "    %d < var.limit ? null : \"Rule %[1]d.\",\n", i)
	}
	return "variable \"limit\" { default = 100000 }\nresource \"guard_check\" \"this\" {\n  errors = [\n" + entries.String() + "  ]\n}"
}

// calls makes 5,000 calls, no two alike. The format has n for the call's number.
func calls(call string) string {
	return fmt.Sprintf(`output "count" { value = length([for n in flatten([for i in range(50) : range(100 * i, 100 * i + 100)]) : %s]) }`, call)
}

// newWorkspace has the environment of a user's shell, without the shortcuts of the tests.
func newWorkspace(b *testing.B, config string, providers ...string) *acctest.Workspace {
	b.Helper()
	w := acctest.NewOn(b, acctest.Pinned(b, acctest.ReferenceTerraform), config)
	delete(w.Env, "TF_DISABLE_PLUGIN_TLS")
	delete(w.Env, "GOGC")
	for _, provider := range providers {
		w.AddProvider(provider)
	}
	return w
}

func BenchmarkChecks(b *testing.B) {
	for _, row := range []struct {
		name    string
		count   int
		message string
		applied bool
	}{
		{"1", 1, oneMessage, false},
		{"1000", 1000, oneMessage, false},
		{"1000_own_messages", 1000, ownMessages, false},
		{"1000_no_changes", 1000, oneMessage, true},
	} {
		b.Run(row.name, func(b *testing.B) {
			guard := newWorkspace(b, checks(row.count, row.message))
			baseline := newWorkspace(b, preconditions("null_resource", row.count, row.message), "null")
			builtIn := newWorkspace(b, preconditions("terraform_data", row.count, row.message))
			if row.applied {
				for _, w := range []*acctest.Workspace{guard, baseline, builtIn} {
					w.Apply().OK()
				}
			}
			compare(b, guard, rival{"null_resource", baseline}, rival{"terraform_data", builtIn})
		})
	}
}

func BenchmarkRulesInOneCheck(b *testing.B) {
	b.Run("2000_asserts", func(b *testing.B) {
		compare(b, newWorkspace(b, asserts(2000)), rival{"200", newWorkspace(b, asserts(200))})
	})
	b.Run("2000_errors", func(b *testing.B) {
		compare(b, newWorkspace(b, errorEntries(2000)), rival{"200", newWorkspace(b, errorEntries(200))})
	})
}

func BenchmarkFunctionCalls(b *testing.B) {
	const requireTime = "terraform {\n  required_providers {\n    time = { source = \"hashicorp/time\" }\n  }\n}\n"
	compare(b, newWorkspace(b, calls(`provider::guard::urldecode("a%20${n}")`)),
		rival{"duration_parse", newWorkspace(b, requireTime+calls(`provider::time::duration_parse("${n}s")`), "time")})
}

type rival struct {
	name      string
	workspace *acctest.Workspace
}

// compare reports guard's median time, its median ratio to each rival within a round, and its peak memory.
func compare(b *testing.B, guard *acctest.Workspace, rivals ...rival) {
	b.Helper()
	// The first plans are not timed: they run init and fill the file cache.
	peak := peakMemory(guard)
	for _, other := range rivals {
		other.workspace.Plan().OK()
	}

	var times []float64
	ratios := map[string][]float64{}
	for b.Loop() {
		seconds := timePlan(guard)
		times = append(times, seconds)
		for _, other := range rivals {
			ratios[other.name] = append(ratios[other.name], seconds/timePlan(other.workspace))
		}
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "s/plan")
	b.ReportMetric(peak, "peak-MB")
	for name, values := range ratios {
		b.ReportMetric(median(values), "x-"+name)
	}
}

func timePlan(w *acctest.Workspace) float64 {
	start := time.Now()
	w.Plan().OK()
	return time.Since(start).Seconds()
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
