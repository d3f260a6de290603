//go:build linux

package bench_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const hundredModules = `
module "subnets" {
  count  = 100
  source = "./subnets"
  zones  = ["use1-az1", "use1-az2"]
}
`

func BenchmarkLiveZones(b *testing.B) {
	moto := acctest.StartMoto(b)

	guard := newWorkspace(b, hundredModules+fmt.Sprintf(`
provider "guard" {
  aws_region = "us-east-1"
  aws { endpoint = %q }
}`, moto.URL))
	guard.Module("subnets", `
variable "zones" {}
resource "guard_availability_zones" "this" { zones = var.zones }`)

	baseline := newWorkspace(b, withoutGuard+hundredModules+`
provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}`, "aws")
	baseline.Env["AWS_ENDPOINT_URL"] = moto.URL
	baseline.Module("subnets", withoutGuard+`
variable "zones" {}
data "aws_availability_zones" "this" {}
output "zones" {
  value = var.zones
  precondition {
    condition     = length(setsubtract(var.zones, data.aws_availability_zones.this.zone_ids)) == 0
    error_message = "No such zone."
  }
}`)

	compare(b, guard, rival{"aws_availability_zones", baseline})
}
