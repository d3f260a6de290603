package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// standInSubnets stands for a cloud's subnets, each of which is replaced when its range changes.
const standInSubnets = `
resource "terraform_data" "subnet" {
  for_each         = guard_subnets.this.subnets
  triggers_replace = each.value.cidr_block
}
output "ranges" {
  value = { for key, subnet in guard_subnets.this.subnets : key => subnet.cidr_block }
}
`

func subnetsConfig(arguments string) string {
	return "resource \"guard_subnets\" \"this\" {\n" + arguments + "\n}\n" + standInSubnets
}

func TestSubnetsStayInANestedModule(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "zones" {
  type    = list(string)
  default = ["use1-az1", "use1-az2"]
}
variable "tiers" {
  type    = map(number)
  default = { private = 20, public = 24 }
}
resource "terraform_data" "vpc" { input = [var.zones, var.tiers] }
module "network" {
  source     = "./network"
  zones      = var.zones
  tiers      = var.tiers
  depends_on = [terraform_data.vpc]
}
output "ranges" { value = module.network.ranges }`)
	w.Module("network", `
variable "zones" {}
variable "tiers" {}
resource "guard_availability_zones" "this" {
  region = "us-east-1"
  zones  = var.zones
}
`+subnetsConfig(`cidr_blocks = ["10.0.0.0/16"]
zones = guard_availability_zones.this.selected
tiers = var.tiers`))

	w.Plan().Changes().Shows(`"public/use1-az2" = "10.0.33.0/24"`)
	w.Apply().OK()
	const three = `-var=zones=["use1-az1", "use1-az2", "use1-az4"]`
	w.Apply(three).OK().Shows("2 added, 3 changed, 0 destroyed")
	const tiers = "-var=tiers={ data = 24, private = 20, public = 24 }"
	w.Apply(three, tiers).OK().Shows("3 added, 2 changed, 0 destroyed")

	// The first zone is retired, and the new one gets none of its ranges.
	const retired = `-var=zones=["use1-az2", "use1-az4", "use1-az5"]`
	w.Apply(retired, tiers).OK().Shows("3 added, 3 changed, 3 destroyed")
	w.WantOutput("ranges", `{
		"private/use1-az2": "10.0.16.0/20", "public/use1-az2": "10.0.33.0/24", "data/use1-az2": "10.0.36.0/24",
		"private/use1-az4": "10.0.48.0/20", "public/use1-az4": "10.0.34.0/24", "data/use1-az4": "10.0.37.0/24",
		"private/use1-az5": "10.0.64.0/20", "public/use1-az5": "10.0.39.0/24", "data/use1-az5": "10.0.38.0/24"}`)
	w.Plan(retired, tiers).NoChanges()
	w.Plan(retired, "-var=tiers={ data = 25, private = 20, public = 24 }").Changes().
		Shows("Warning: A changed prefix length moves 3 subnets", `"data/use1-az5" moves from 10.0.38.0/24 to`)
	w.Destroy(retired, tiers).OK()
}

func TestSubnetsAdoptAnIrregularNetwork(t *testing.T) {
	t.Parallel()
	const arguments = "zones = [\"a\", \"b\"]\ntiers = { app = 24, db = 27 }\ncidr_blocks = [\"10.0.0.0/16\"]\n"
	const ranges = `{"app/a": "10.0.77.0/24", "app/b": "10.0.3.0/24", "db/a": "10.0.200.96/27", "db/b": "10.0.0.32/27"}`
	w := acctest.New(t, subnetsConfig(arguments+"existing = "+ranges))
	w.Apply().OK()
	w.Config(subnetsConfig(arguments))
	w.Apply().OK().Shows("0 added, 1 changed, 0 destroyed")
	w.WantOutput("ranges", ranges)

	w.Config(subnetsConfig(strings.Replace(arguments, "/16", "/17", 1)))
	w.Env["GUARD_MODE"] = "warn"
	w.Apply().Fails("The pool no longer holds 1 subnet in state", `"db/a" (10.0.200.96/27)`)
	w.WantOutput("ranges", ranges)

	state := w.Read("terraform.tfstate")
	w.Write("terraform.tfstate", strings.ReplaceAll(state, "10.0.3.0/24", "10.0.3.0"))
	w.Plan().Fails(`Subnet "app/b" has no valid range in state`)
	w.Write("terraform.tfstate", state)
	w.Destroy("-refresh=false").OK()
}

func TestSubnetsKeepTheirZones(t *testing.T) {
	t.Parallel()
	const pool = "cidr_blocks = [\"10.0.0.0/16\"]\ntiers = { app = 24, db = 24 }\n"
	const late = `resource "terraform_data" "late" {}`
	w := acctest.New(t, subnetsConfig(pool))
	w.Plan().Changes().Shows("Warning: These AWS subnets have no zones")
	w.Config(subnetsConfig(pool + `cloud = "gcp"`))
	w.Plan().Changes().Hides("Warning")
	w.Config(subnetsConfig(pool + `zones = ["a", "b"]`))
	w.Apply().OK().Hides("Warning")

	w.Env["GUARD_MODE"] = "warn"
	for _, rest := range []string{
		"", "zones = sensitive(null)", `existing = { app = "10.0.0.0/24", db = null }`,
		`existing = { app = "10.0.8.0/24", db = "10.0.9.0/24" }`,
	} {
		w.Config(subnetsConfig(pool + rest))
		w.Plan().Fails("zones is null, but the state has 4 subnets in zones", `"app/a", "app/b", "db/a" and "db/b"`)
	}
	w.Config(subnetsConfig(pool + `existing = { app = "10.0.0.0/24", db = "10.0.3.0/24" }`))
	w.Plan().Changes().Shows(`"db" = "10.0.3.0/24"`).Hides("no zones")

	w.Config(late + "\nresource \"guard_subnets\" \"this\" {\n" + pool + `zones = ["a", terraform_data.late.id]` + "\n}")
	w.Plan().Changes().Shows("An unknown zone can replace 2 subnets in state", `"app/b" and "db/b"`)

	w.Config(subnetsConfig(pool))
	w.Plan("-replace=guard_subnets.this").Fails("taint this resource")
	w.Run("taint", "guard_subnets.this").OK()
	w.Apply().OK()
	w.Plan().NoChanges().Hides("no zones")
}

func TestZonesInStateAreNotDroppedInSilence(t *testing.T) {
	t.Parallel()
	config := func(arguments string) string {
		return `provider "guard" { aws_region = "eu-west-1" }
resource "terraform_data" "late" { triggers_replace = "` + fmt.Sprint(len(arguments)) + `" }
resource "guard_availability_zones" "this" {
` + arguments + "\n}"
	}
	w := acctest.New(t, config("region = \"us-east-1\"\nsize = 2"))
	w.Apply().OK().Hides("Warning")
	w.Config(config("region = null\nsize = 2"))
	w.Plan().Changes().Shows("Warning: Guard chooses the zones again", "The state has use1-az1, use1-az2")
	w.Config(config("region = \"us-east-1\"\nsize = terraform_data.late.id == \"\" ? 1 : 2"))
	w.Plan().Changes().Shows("Warning: selected is unknown, although zones are in state")
}

func TestSubnetsErrors(t *testing.T) {
	t.Parallel()
	var config strings.Builder
	var want []string
	const pool, tiers = "cidr_blocks = [\"10.0.0.0/24\"]\n", "tiers = { app = 25 }\n"
	for arguments, message := range map[string]string{
		pool + tiers + `zones = ["a", "b", "c"]`: "This plan needs 3 new subnets of /25, which is 384 addresses. " +
			"The pool has 256 free addresses, and its largest free block is 10.0.0.0/24.",
		pool + tiers + `zones = []`:                                 "zones is empty",
		pool + tiers + `zones = ["a", null]`:                        "Invalid zones[1]",
		pool + tiers + `reserved = [sensitive("CANARY")]`:           "reserved[0] is not a CIDR prefix",
		pool + tiers + `existing = sensitive({ app = "CANARY/8" })`: `existing["app"] is not a CIDR prefix`,
		pool + `tiers = { half = 24.5 }`:                            `Tier "half" has no valid prefix length`,
		pool + `tiers = { none = null }`:                            `Tier "none" has no valid prefix length`,
		pool + `tiers = { tiny = 29 }`:                              `AWS does not allow the /29 subnets of tier "tiny"`,
		tiers + `cidr_blocks = [null]`:                              "Invalid cidr_blocks",
	} {
		fmt.Fprintf(&config, "resource \"guard_subnets\" \"case%d\" {\n%s\n}\n", len(want), arguments)
		want = append(want, message)
	}
	w := acctest.New(t, strings.ReplaceAll(config.String(), "CANARY", "${var.secret}")+`variable "secret" {}`)
	w.Env["GUARD_MODE"], w.Env["TF_VAR_secret"] = "warn", "CANARY"
	w.Plan().Fails(want...).Hides("CANARY")
}

// The engine fails an apply in which a value that was known at plan changes. Here it checks that for each mix of
// unknown arguments, both for new resources and for ones in state that gain and lose zones.
func TestSubnetsWithUnknownArguments(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "zones" { type = list(string) }
variable "new_tier" { type = string }
resource "terraform_data" "late" { triggers_replace = var.zones }
locals {
  late  = terraform_data.late.id != ""
  mixes = [for n in range(64) : [for bit in range(6) : floor(n / pow(2, bit)) % 2 == 1 ? local.late : true]]
  added = "${var.new_tier}/${var.zones[1]}"
}
resource "guard_subnets" "mix" {
  count       = 64
  cloud       = local.mixes[count.index][0] ? null : "gcp"
  cidr_blocks = sensitive([local.mixes[count.index][1] ? "10.0.0.0/16" : ""])
  reserved    = local.mixes[count.index][2] ? tolist(["10.0.0.0/24", null]) : null
  zones       = [var.zones[0], local.mixes[count.index][3] ? var.zones[1] : ""]
  tiers       = { app = sensitive(24), (var.new_tier) = local.mixes[count.index][4] ? 20 : 0 }
  existing    = { (local.added) = local.mixes[count.index][5] ? null : "" }
}
output "distinct" { value = distinct([for mix in guard_subnets.mix : mix.by_tier]) }
`+subnetsConfig(`cidr_blocks = local.late ? ["2001:db8::/56"] : []
zones = var.zones
tiers = { app = 64 }`)+`
output "usable" { value = tostring(guard_subnets.this.subnets["app/b"].usable_addresses) }`)

	w.Apply(`-var=zones=["a", "b"]`, "-var=new_tier=one").OK()
	w.WantOutput("usable", `"18446744073709551611"`)
	later := []string{`-var=zones=["b", "c"]`, "-var=new_tier=two"}
	// One subnet is replaced by another, and late is replaced. The subnet in zone b stays although its pool is unknown.
	w.Apply(later...).OK().Shows("2 added, 65 changed, 2 destroyed")
	w.WantOutput("distinct", `[{"app": ["10.0.2.0/24", "10.0.3.0/24"], "two": ["10.0.48.0/20", "10.0.64.0/20"]}]`)
	w.WantOutput("ranges", `{"app/b": "2001:db8:0:1::/64", "app/c": "2001:db8:0:2::/64"}`)
	w.Plan(later...).NoChanges()

	w.Write("main.tf", strings.Replace(w.Read("main.tf"), "app = 64", "app = local.late ? 64 : 60", 1))
	w.Plan(append(later, "-replace=terraform_data.late")...).Fails("tiers is unknown for a subnet in state", `"app/b" and "app/c"`)
}

func TestSubnetsWithWhollyUnknownArguments(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
resource "terraform_data" "late" {}
locals { late = terraform_data.late.id != "" }
resource "guard_subnets" "zones" {
  cidr_blocks = ["10.0.0.0/16"]
  zones       = local.late ? null : ["a"]
  tiers       = { app = 24 }
}
resource "guard_subnets" "maps" {
  cidr_blocks = ["10.0.0.0/16"]
  tiers       = local.late ? { app = 24 } : {}
  existing    = local.late ? { app = "10.0.9.0/24" } : null
}
output "subnets" { value = [guard_subnets.zones.subnets, guard_subnets.maps.by_tier] }`)
	w.Apply().OK()
	w.WantOutput("subnets", `[{"app": {"tier": "app", "zone": null, "cidr_block": "10.0.0.0/24", "usable_addresses": 251}},
		{"app": ["10.0.9.0/24"]}]`)
	w.Plan().NoChanges()
}

func TestSubnetsExamples(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "")
	w.Copy("examples/resources/guard_subnets", ".")
	w.Write("versions.tf", acctest.RequiredProviders)
	w.Apply().OK()
	w.WantOutput("one_subnet", `{"tier": "public", "zone": "use1-az2", "cidr_block": "10.0.33.0/24", "usable_addresses": 251}`)
	w.WantOutput("private_ranges", `["10.0.0.0/20", "10.0.16.0/20"]`)
}

func TestSubnetsPageRenamesAZone(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(acctest.Root(), "templates/resources/subnets.md.tmpl"))
	acctest.Must(t, err)
	renamed := regexp.MustCompile("(?s)```terraform\n(.*?)```").FindStringSubmatch(string(page))[1]

	w := acctest.New(t, subnetsConfig("cidr_blocks = [\"10.0.0.0/16\"]\nzones = [\"us-east-1a\"]\ntiers = { private = 20 }"))
	w.Apply().OK()
	w.Config(strings.ReplaceAll(renamed, "aws_subnet.this", "terraform_data.subnet") + standInSubnets)
	w.Apply().OK().Shows("0 added, 1 changed, 0 destroyed")
}

func TestSubnetsInAModuleThatTakesLists(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "")
	w.Copy("examples/guides/zones/lists", ".")
	w.Write("versions.tf", acctest.RequiredProviders)
	w.Module("vpc", `
variable "azs" {}
variable "private_subnets" {}
variable "public_subnets" {}
resource "terraform_data" "private" {
  count            = length(var.private_subnets)
  triggers_replace = [var.azs[count.index], var.private_subnets[count.index]]
}`)
	w.Apply().OK()
	w.Apply(`-var=zones=["use1-az1", "use1-az2", "use1-az4"]`).OK().Shows("1 added, 1 changed, 0 destroyed")
	// As the guide admits, a subnet whose position changes is replaced.
	w.Plan(`-var=zones=["use1-az2", "use1-az4"]`).Changes().Shows("2 to add, 1 to change, 3 to destroy")
}
