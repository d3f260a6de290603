//go:build linux

package bench_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// BenchmarkAudit runs guard audit and validate on ten local modules with 13,000 lines in all.
// They use only terraform_data, so validate starts no provider, which with a cloud's provider is most of its time.
func BenchmarkAudit(b *testing.B) {
	var body, arguments, root strings.Builder
	for i := range 72 {
		fmt.Fprintf(&body, `variable "v%d" {
  type = map(object({
    size = optional(number, 1)
    tags = optional(map(string), {})
  }))
  default = {}
}

resource "terraform_data" "r%[1]d" {
  for_each = var.v%[1]d
  input    = merge(each.value.tags, { size = each.value.size })
}

output "o%[1]d" {
  value = try(terraform_data.r%[1]d["a"].id, null)
}

`, i)
		fmt.Fprintf(&arguments, "  v%d = merge(local.shared, { b = { size = %[1]d } })\n", i)
	}
	for i := range 10 {
		fmt.Fprintf(&root, "module \"m%d\" {\n  source = \"./m%[1]d\"\n%s}\n", i, arguments.String())
	}
	w := newWorkspace(b, withoutGuard+"locals {\n  shared = { a = { tags = { team = \"x\" } } }\n}\n"+root.String())
	for i := range 10 {
		acctest.Files{fmt.Sprintf("m%d/main.tf", i): body.String()}.WriteTo(b, w.Dir)
	}
	w.Validate().OK()

	var times, ratios []float64
	for b.Loop() {
		start := time.Now()
		w.Guard("audit").OK()
		audited := time.Now()
		w.Validate().OK()
		times = append(times, audited.Sub(start).Seconds())
		ratios = append(ratios, audited.Sub(start).Seconds()/time.Since(audited).Seconds())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "s/audit")
	b.ReportMetric(median(ratios), "x-validate")
}
