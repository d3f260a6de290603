//go:build linux

package bench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// BenchmarkReviewOfARepository changes one line in one of many roots, each of which calls two of 20 shared modules.
func BenchmarkReviewOfARepository(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			w := newWorkspace(b, "")
			w.Dir = b.TempDir()
			generatedRepository(count, 2).WriteTo(b, w.Dir)
			acctest.CommitAll(b, w.Dir)
			w.Write("roots/r7/main.tf", strings.Replace(w.Read("roots/r7/main.tf"), "size = 3", "size = 4", 1))
			compareCommands(b, "audit",
				func() { w.Guard("review", "HEAD").OK().Shows("roots/r7 1 to change") },
				func() { w.Guard("audit", "-recursive").OK() })
		})
	}
}

// BenchmarkReviewOfOneRoot renames one of 20 queues, and compares the review with the plan against their state on moto.
func BenchmarkReviewOfOneRoot(b *testing.B) {
	moto := acctest.StartMoto(b)
	w := newWorkspace(b, withoutGuard+fmt.Sprintf(`provider "aws" {
  region                      = "eu-west-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  endpoints { sqs = %q }
}
variable "first" {}
resource "aws_sqs_queue" "this" {
  count = 20
  name  = count.index == 0 ? var.first : "queue-${count.index}"
}`, moto.URL), "aws")
	w.Write("terraform.tfvars", `first = "jobs"`)
	w.Write(".gitignore", ".terraform*\n*.tfstate*\n")
	w.Apply("-parallelism=20").OK()
	acctest.CommitAll(b, w.Dir)
	w.Write("terraform.tfvars", `first = "tasks"`)
	compareCommands(b, "plan", func() { w.Guard("review", "HEAD").OK().Shows("1 to replace") }, func() { w.Plan().OK().Shows("1 to destroy") })
}
