package zones_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// These tests are here, on pinned engines, so that moto and the AWS provider start once in CI and not for each engine.
func TestOnMoto(t *testing.T) {
	moto := acctest.StartMoto(t)
	workspace := func(t *testing.T, engine string) *acctest.Workspace {
		w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
		w.Env["AWS_ENDPOINT_URL"] = moto.URL
		return w
	}

	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run("instance type that a zone lacks/"+engine, func(t *testing.T) {
			w := workspace(t, engine)
			w.Config(fmt.Sprintf(`
provider "guard" {
  aws {
    endpoint = %q
    assume_role {
      role_arn = "arn:aws:iam::123456789012:role/zones"
    }
  }
}
resource "guard_availability_zones" "this" {
  region         = "us-east-1"
  zones          = ["us-east-1e"]
  instance_types = ["m5.large", "t2.micro"]
}`, moto.URL))
			w.Plan().Fails(`"us-east-1e" does not offer the instance type "m5.large"`, "Suitable zones: us-east-1a,").Hides(`type "t2.micro"`)
		})
	}

	t.Run("a chain of roles into another account", func(t *testing.T) {
		w := workspace(t, acctest.ReferenceTerraform)
		w.Copy("examples/guides/zones/credentials", ".")
		w.Write("versions.tf", acctest.RequiredProviders)
		w.Write("token", "token\n")
		w.Plan("-var=token_file=token").Changes().Shows(`source = "aws"`)
		w.Write("main.tf", strings.Replace(w.Read("main.tf"), `["222222222222"]`, `["111111111111"]`, 1))
		w.Plan("-var=token_file=token").Fails("allowed_account_ids or forbidden_account_ids rules out")
	})

	vpcExample := func(t *testing.T, engine string) *acctest.Workspace {
		w := workspace(t, engine)
		w.AddProvider("aws")
		w.Copy("examples/guides/zones/vpc", ".")
		return w
	}
	t.Run("VPC example on Terraform", func(t *testing.T) { checkVPCExample(vpcExample(t, acctest.ReferenceTerraform)) })
	// Each command with the AWS provider takes seconds, so OpenTofu gets only one.
	t.Run("VPC example on OpenTofu", func(t *testing.T) {
		w := vpcExample(t, acctest.ReferenceTofu)
		w.Apply(`-var=zones=["use1-az6", "use1-az1"]`).OK()
		w.WantOutput("subnet_cidrs", `{
			"private/use1-az6": "10.0.0.0/20", "private/use1-az1": "10.0.16.0/20",
			"public/use1-az6": "10.0.32.0/24", "public/use1-az1": "10.0.33.0/24"}`)
	})
	// The catalog cannot map names to IDs, so ids is null here.
	t.Run("VPC example with names and the catalog", func(t *testing.T) {
		w := vpcExample(t, acctest.ReferenceTerraform)
		w.Write("main.tf", strings.Replace(w.Read("main.tf"), "aws {}", "", 1))
		w.Write("subnets/main.tf", strings.NewReplacer(`["eks"]`, "null", `["m5.large"]`, "null").Replace(w.Read("subnets/main.tf")))
		w.Apply(`-var=zones=["us-east-1b", "us-east-1a"]`).OK().Shows(`availability_zone = "us-east-1b"`)
		w.WantOutput("subnet_cidrs", `{
			"private/us-east-1b": "10.0.0.0/20", "private/us-east-1a": "10.0.16.0/20",
			"public/us-east-1b": "10.0.32.0/24", "public/us-east-1a": "10.0.33.0/24"}`)
	})

	t.Run("adopting subnets", func(t *testing.T) {
		w := workspace(t, acctest.ReferenceTerraform)
		w.AddProvider("aws")
		w.Env["AWS_REGION"] = "us-east-1"
		checkSubnetAdoptionExample(w)
	})

	t.Run("100 modules make one call of each kind", func(t *testing.T) {
		w := workspace(t, acctest.ReferenceTerraform)
		w.Config("provider \"guard\" {\n  aws {}\n}\nmodule \"subnets\" {\n  source = \"./subnets\"\n  count = 100\n}")
		w.Module("subnets", "resource \"guard_availability_zones\" \"this\" {\n  region = \"us-east-1\"\n  instance_types = [\"m5.large\"]\n}")
		count := func() [2]int {
			return [2]int{moto.Calls("DescribeAvailabilityZones"), moto.Calls("DescribeInstanceTypeOfferings")}
		}
		before := count()
		w.Plan().Changes().Shows("100 to add", "use1-az6").Hides("use1-az3")
		if after := count(); after != [2]int{before[0] + 1, before[1] + 1} {
			t.Errorf("the calls went from %v to %v", before, after)
		}
	})
}

func checkVPCExample(w *acctest.Workspace) {
	w.Plan(`-var=zones=["use1-az1", "use1-az3"]`).Fails(`"use1-az3" is barred for eks`, "module.subnets.guard_availability_zones.this")
	w.Apply().OK().Shows("7 added")
	// The only changes in place are those of guard's own resources.
	w.Apply("-var=zone_count=3").OK().Shows("2 added, 2 changed, 0 destroyed")
	const tiers = "-var=tiers={ data = 22, private = 20, public = 24 }"
	w.Apply("-var=zone_count=3", tiers).OK().Shows("3 added, 1 changed, 0 destroyed")

	const retired = `-var=retired_zones=["use1-az1"]`
	w.Apply(tiers, retired).OK().Shows("0 added, 2 changed, 3 destroyed",
		`["data/use1-az1"]: Destroying`, `["private/use1-az1"]: Destroying`, `["public/use1-az1"]: Destroying`)
	w.WantOutput("subnet_cidrs", `{
		"private/use1-az2": "10.0.16.0/20", "public/use1-az2": "10.0.33.0/24", "data/use1-az2": "10.0.40.0/22",
		"private/use1-az4": "10.0.48.0/20", "public/use1-az4": "10.0.34.0/24", "data/use1-az4": "10.0.44.0/22"}`)
	w.Plan(tiers, retired).NoChanges()
	w.Destroy(tiers, retired).OK().Shows("9 destroyed")
}

func checkSubnetAdoptionExample(w *acctest.Workspace) {
	w.Write("versions.tf", acctest.RequiredProviders)
	w.Write("vpc.tf", `resource "aws_vpc" "this" { cidr_block = "10.0.0.0/16" }`)
	w.Write("main.tf", `
resource "aws_subnet" "private" {
  count             = 2
  vpc_id            = aws_vpc.this.id
  availability_zone = ["us-east-1d", "us-east-1b"][count.index]
  cidr_block        = ["10.0.64.0/20", "10.0.16.0/20"][count.index]
}`)
	w.Apply().OK()
	w.Copy("examples/guides/zones/adopt-subnets", "example")
	w.Write("main.tf", w.Read("example/main.tf"))
	w.Apply().OK().Shows("1 added, 0 changed, 0 destroyed")

	// The guide's way back from a lost state begins with guard's resource alone.
	w.Run("state", "rm", "guard_subnets.this").OK()
	w.Apply("-target=guard_subnets.this").OK().Shows("1 added", `"10.0.64.0/20"`, `"10.0.16.0/20"`)
}

func TestAdoptionExample(t *testing.T) {
	const zones = `["us-east-1d", "us-east-1b", "us-east-1a"]`
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	w.Copy("examples/guides/zones/adopt", ".")
	w.Write("versions.tf", acctest.RequiredProviders)
	w.Apply().OK()
	w.WantOutput("zones", zones)

	w.Write("main.tf", strings.Replace(w.Read("main.tf"), "prefer =", "# prefer =", 1))
	w.Apply().OK().Shows("1 changed")
	w.WantOutput("zones", zones)

	// The resource's page offers taint as a way to choose afresh.
	w.Run("taint", "guard_availability_zones.this").OK()
	w.Apply().OK()
	w.WantOutput("zones", `["use1-az1", "use1-az2", "use1-az3"]`)
}
