//go:build linux

package bench_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// BenchmarkUnits audits many small Terragrunt units. Each includes a file that generates its backend, and reads
// another, and nine in ten depend on the one before. The baseline checks only the names of the inputs.
func BenchmarkUnits(b *testing.B) {
	terragrunt := acctest.Tool(b, "terragrunt", "terragrunt")
	for _, count := range []int{200, 2000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			files := acctest.Files{
				"modules/app/main.tf": `variable "name" {}
variable "env" {}
variable "upstream" { default = "" }
variable "size" {
  type = number
  validation {
    condition     = var.size <= 10
    error_message = "At most 10."
  }
}
resource "terraform_data" "this" { input = [var.name, var.env, var.upstream, var.size] }
output "name" { value = var.name }`,
				"live/env.hcl": `locals { env = "prod" }`,
				"live/root.hcl": `remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_parent_terragrunt_dir()}/states/${path_relative_to_include()}" }
}
inputs = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals`,
			}
			for i := range count {
				dependency, upstream := "", `""`
				if i%10 > 0 {
					dependency = fmt.Sprintf("dependency \"up\" {\n  config_path  = \"../u%d\"\n  mock_outputs = { name = \"a\" }\n}", i-1)
					upstream = "dependency.up.outputs.name"
				}
				files[fmt.Sprintf("live/u%d/terragrunt.hcl", i)] = fmt.Sprintf(`include "root" { path = find_in_parent_folders("root.hcl") }
terraform { source = "../../modules/app" }
%s
inputs = { name = "u%d", size = 2, upstream = %s }`, dependency, i, upstream)
			}
			w := newWorkspace(b, "")
			w.Dir = b.TempDir()
			files.WriteTo(b, w.Dir)
			w.Env["TG_TF_PATH"], w.Env["TG_NO_AUTO_PROVIDER_CACHE_DIR"] = w.Engine.Path, "true"
			compareCommands(b, "terragrunt",
				func() { w.Guard("audit", "-recursive").OK().Shows(fmt.Sprint(count, " root modules: nothing found")) },
				func() { w.Exec(terragrunt, "hcl", "validate", "--all", "--inputs").OK() })
		})
	}
}
