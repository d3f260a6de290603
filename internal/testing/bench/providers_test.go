//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// awsModule has 200 blocks of ten types, of which a quarter have instances, as in a module of optional features.
func awsModule() string {
	config := "variable \"name\" {}\nvariable \"tags\" { default = { team = \"a\" } }\n"
	for i := range 200 {
		kind, body, _ := strings.Cut([]string{
			"vpc cidr_block = cidrsubnet(\"10.0.0.0/8\", 8, count.index)",
			"subnet vpc_id = aws_vpc.r0[0].id\ncidr_block = cidrsubnet(\"10.0.0.0/16\", 8, count.index)",
			"route_table vpc_id = aws_vpc.r0[0].id",
			"security_group name_prefix = var.name\nvpc_id = aws_vpc.r0[0].id",
			"iam_role name = var.name\nassume_role_policy = jsonencode({ Version = \"2012-10-17\", Statement = [] })",
			"launch_template name_prefix = var.name\nmetadata_options { http_tokens = \"required\" }",
			"cloudwatch_log_group name = var.name\nretention_in_days = 30",
			"kms_key description = var.name",
			"sqs_queue name = var.name",
			"eks_cluster name = var.name\nrole_arn = aws_iam_role.r4[0].arn\nvpc_config { subnet_ids = aws_subnet.r1[*].id }",
		}[i%10], " ")
		config += fmt.Sprintf("resource \"aws_%s\" \"r%d\" {\ncount = %d\n%s\ntags = merge(var.tags, { Name = \"${var.name}-%[2]d-${count.index}\" })\n}\n",
			kind, i, map[bool]int{true: 2}[i < 50], body)
	}
	return config
}

// BenchmarkProviders compares guard audit -providers with validate, on root modules that use the AWS provider. Each has
// its own name, so that few bodies are equal. validate does not read that, and so one run of it stands for each root.
func BenchmarkProviders(b *testing.B) {
	w := newWorkspace(b, "", "aws")
	w.Write("modules/aws/main.tf", awsModule())
	const config = "module \"aws\" {\nsource = \"../../modules/aws\"\nname = var.name\n}\nvariable \"name\" {}\n"
	const roots = 20
	for i := range roots {
		dir := fmt.Sprint("roots/r", i)
		acctest.Files{dir + "/main.tf": config, dir + "/terraform.tfvars": fmt.Sprintf("name = \"root-%d\"\n", i)}.WriteTo(b, w.Dir)
		if i == 0 {
			w.Run("-chdir="+dir, "init").OK()
			continue
		}
		// This is what init would leave, in a fraction of its time.
		w.Write(dir+"/.terraform.lock.hcl", w.Read("roots/r0/.terraform.lock.hcl"))
		acctest.Must(b, os.Symlink("../r0/.terraform", filepath.Join(w.Dir, dir, ".terraform")))
	}
	for _, row := range []struct {
		name, dir string
		roots     float64
	}{{"empty_cache", "roots/r0", 1}, {"one_root", "roots/r0", 1}, {"twenty_roots", "roots", roots}} {
		b.Run(row.name, func(b *testing.B) {
			var peak float64
			audit := func() {
				if row.name == "empty_cache" {
					acctest.Must(b, os.RemoveAll(filepath.Join(w.Home, ".cache")))
				}
				running := w.StartGuard("audit", "-providers", "-recursive", row.dir)
				// The system's own figure for a finished process would include its providers.
				result, own := waitWithPeak(running, func() []int { return []int{running.PID()} })
				result.Shows("Audited").Hides("(-providers)")
				peak = max(peak, own)
			}
			audit()
			var times, ratios, cpuRatios []float64
			for b.Loop() {
				wall, cpu := secondsOf(audit)
				theirWall, theirCPU := secondsOf(func() { w.Run("-chdir=roots/r0", "validate").OK() })
				times, ratios, cpuRatios = append(times, wall), append(ratios, wall/theirWall/row.roots), append(cpuRatios, cpu/theirCPU/row.roots)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times), "s/audit")
			b.ReportMetric(median(ratios), "x-validate")
			b.ReportMetric(median(cpuRatios), "x-validate-cpu")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

// secondsOf returns how long a command takes, and the processor time of it and of the providers that it starts.
func secondsOf(command func()) (wall, cpu float64) {
	spent := func() float64 {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage) // It fails only on wrong arguments.
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	start, before := time.Now(), spent()
	command()
	return time.Since(start).Seconds(), spent() - before
}
