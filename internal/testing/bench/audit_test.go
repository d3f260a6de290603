//go:build linux

package bench_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// generatedModule returns a module of 1,300 lines, and the arguments of a call that sets all its variables.
func generatedModule() (body, arguments string) {
	for i := range 72 {
		body += fmt.Sprintf(`variable "v%d" {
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
		arguments += fmt.Sprintf("  v%d = merge(local.shared, { b = { size = %[1]d } })\n", i)
	}
	return body, arguments
}

const sharedLocal = "locals {\n  shared = { a = { tags = { team = \"x\" } } }\n}\n"

// compareCommands runs two commands in turn, and reports the first one's time and its ratio to the second one's.
func compareCommands(b *testing.B, baselineName string, audit, baseline func()) {
	b.Helper()
	baseline()
	var times, ratios []float64
	for b.Loop() {
		start := time.Now()
		audit()
		audited := time.Now()
		baseline()
		times = append(times, audited.Sub(start).Seconds())
		ratios = append(ratios, audited.Sub(start).Seconds()/time.Since(audited).Seconds())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "s/audit")
	b.ReportMetric(median(ratios), "x-"+baselineName)
}

// BenchmarkAudit runs guard audit and validate on ten local modules with 13,000 lines in all.
// They use only terraform_data, so validate starts no provider, which with a cloud's provider is most of its time.
func BenchmarkAudit(b *testing.B) {
	body, arguments := generatedModule()
	files, root := acctest.Files{}, withoutGuard+sharedLocal
	for i := range 10 {
		root += fmt.Sprintf("module \"m%d\" {\n  source = \"./m%[1]d\"\n%s}\n", i, arguments)
		files[fmt.Sprintf("m%d/main.tf", i)] = body
	}
	w := newWorkspace(b, root)
	files.WriteTo(b, w.Dir)
	compareCommands(b, "validate", func() { w.Guard("audit").OK() }, func() { w.Validate().OK() })
}

// generatedRepository has some roots that each call some of 20 shared modules, and set a quarter of their variables.
func generatedRepository(roots, calls int) acctest.Files {
	body, arguments := generatedModule()
	some := strings.Join(strings.SplitAfter(arguments, "\n")[:18], "")
	files := acctest.Files{}
	for i := range roots {
		files[fmt.Sprintf("modules/m%d/main.tf", i%20)] = body
		root := sharedLocal
		for j := range calls {
			root += fmt.Sprintf("module \"m%d\" {\n  source = \"../../modules/m%[1]d\"\n%s}\n", (i+5*j)%20, some)
		}
		files[fmt.Sprintf("roots/r%d/main.tf", i)] = root
	}
	return files
}

// BenchmarkAuditOfARepository compares one audit of 60 roots with validate in each, which has no provider to start.
func BenchmarkAuditOfARepository(b *testing.B) {
	const roots = 60
	w := newWorkspace(b, "")
	generatedRepository(roots, 4).WriteTo(b, w.Dir)
	inEach := func(command string) {
		for i := range roots {
			w.Run(fmt.Sprint("-chdir=roots/r", i), command).OK()
		}
	}
	inEach("init")
	compareCommands(b, "validate",
		func() { w.Guard("audit", "-recursive", "roots", "modules").OK().Shows("60 root modules") }, func() { inEach("validate") })
}

// BenchmarkAuditAgainstMocks has both find one failed validation, among 200 resources of the AWS provider.
func BenchmarkAuditAgainstMocks(b *testing.B) {
	w := newWorkspace(b, withoutGuard+`module "queues" {
  source   = "./queues"
  for_each = { for i in range(20) : "q${i}" => i * 50 }
  delay    = each.value
}`, "aws")
	w.Write("plan.tftest.hcl", "mock_provider \"aws\" {}\nrun \"plan\" { command = plan }\n")
	w.Write("queues/main.tf", `variable "delay" {
  validation {
    condition     = var.delay <= 900
    error_message = "The delay is too long."
  }
}
resource "aws_sqs_queue" "this" {
  count         = 10
  delay_seconds = var.delay
}`)
	w.Init().OK()
	compareCommands(b, "mocks", func() { w.Guard("audit").Fails("The delay is too long.") },
		func() { w.Run("test", "-no-color").Fails("The delay is too long.") })
}

// BenchmarkDeployments audits one root of 13,000 lines with many variables files, and compares that with one audit for
// each of them.
func BenchmarkDeployments(b *testing.B) {
	for _, count := range []int{30, 300} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			body, arguments := generatedModule()
			some := strings.Join(strings.SplitAfter(arguments, "\n")[:18], "")
			root := "variable \"team\" {}\n" + strings.Replace(sharedLocal, `"x"`, "var.team", 1)
			files := acctest.Files{".guard.hcl": "deployment {\nroots = [\".\"]\nvar_files = [\"env/*.tfvars\"]\n}\n"}
			for i := range 10 {
				root += fmt.Sprintf("module \"m%d\" {\n  source = \"./m%[1]d\"\n%s}\n", i, some)
				files[fmt.Sprintf("m%d/main.tf", i)] = body
			}
			for i := range count {
				files[fmt.Sprintf("env/%d.tfvars", i)] = fmt.Sprintf("team = \"t%d\"\n", i)
			}
			w := newWorkspace(b, withoutGuard+root)
			files.WriteTo(b, w.Dir)
			var peak int64
			compareCommands(b, "separate", func() {
				together := w.Command(w.GuardPath(), "audit")
				acctest.Must(b, together.Run())
				peak = max(peak, together.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
			}, func() {
				for i := range count {
					w.Guard("audit", fmt.Sprintf("-var-file=env/%d.tfvars", i)).OK()
				}
			})
			b.ReportMetric(float64(peak)/1024, "MB")
		})
	}
}
