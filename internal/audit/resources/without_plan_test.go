package resources_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const awsInIreland = `provider "aws" { region = "eu-west-1" }
`

// unplannedWorkspace returns a workspace in which no provider is installed, and the findings that its files demand.
func unplannedWorkspace(t *testing.T, files acctest.Files) (*acctest.Workspace, []string) {
	t.Helper()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	w.ChooseEngine()
	return w, w.WriteMarked(files)
}

func TestThreeMistakesAreFoundWithoutAPlan(t *testing.T) {
	t.Parallel()
	w, want := unplannedWorkspace(t, acctest.Files{
		"terraform.tfvars": `region = "eu-west-1"
zones = [
  "eu-west-1a",
  "eu-west-1z", <warning unknown-zone>
]`,
		"main.tf": `variable "region" {}
variable "zones" { type = list(string) }
provider "aws" { region = var.region }
module "network" {
  source = "./network"
  zones  = var.zones
  ranges = [
    "10.0.0.0/20",
    "10.0.1.0/24", <warning cidr-overlap>
  ]
}
resource "aws_security_group" "web" {
  ingress = []
}
resource "aws_vpc_security_group_ingress_rule" "https" {
  security_group_id = aws_security_group.web.id <warning two-owners>
}
resource "aws_vpc_security_group_ingress_rule" "ssh" {
  security_group_id = aws_security_group.web.id
}`,
		"network/main.tf": `variable "zones" {}
variable "ranges" {}
resource "aws_vpc" "this" { cidr_block = "10.0.0.0/16" }
module "subnets" {
  source = "./subnets"
  vpc_id = aws_vpc.this.id
  zones  = var.zones
  ranges = var.ranges
}`,
		"network/subnets/main.tf": `variable "vpc_id" {}
variable "zones" {}
variable "ranges" {}
resource "aws_subnet" "this" {
  count             = length(var.zones)
  vpc_id            = var.vpc_id
  cidr_block        = var.ranges[count.index]
  availability_zone = element(var.zones, count.index)
}
resource "aws_ebs_volume" "this" {
  count             = length(var.zones)
  availability_zone = aws_subnet.this[count.index].availability_zone
}`,
	})
	w.Guard("audit", "-notes", "-format", "json").OK().WantFindings(want)
	w.Guard("audit").OK().
		InOrder(`"eu-west-1z" does not exist in eu-west-1`, "1 more finding", "var.zones", "availability_zone of module.network.module.subnets.")
	w.Guard("audit", "-error", "cidr-overlap").Fails("10.0.1.0/24")
}

func TestWhatIsAndIsNotFoundWithoutAPlan(t *testing.T) {
	t.Parallel()
	const outside = `
resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "a" {
  vpc_id     = aws_vpc.a.id
  cidr_block = "100.64.0.0/24"
}
`
	const volume = `resource "aws_ebs_volume" "a" { availability_zone = "us-east-1a" }`
	for name, files := range map[string]acctest.Files{
		"a subnet outside its VPC": {"main.tf": strings.Replace(outside, `0/24"`, `0/24" <warning cidr-outside>`, 1)},
		"an imported VPC can have more ranges": {"main.tf": outside + `import {
  to = aws_vpc.a <note undecided>
  id = "vpc-1"
}`},
		"so can one from an address manager": {"main.tf": strings.Replace(outside, `cidr_block = "10.0.0.0/16"`, `ipv4_ipam_pool_id = "a"`, 1)},
		"a block of unknown count can add a range": {"main.tf": outside + `data "aws_vpcs" "all" {}
resource "aws_vpc_ipv4_cidr_block_association" "a" {
  count      = length(data.aws_vpcs.all.ids) <note undecided>
  vpc_id     = aws_vpc.a.id
  cidr_block = "100.64.0.0/16"
}`},
		"a data source can find the VPC that gains a range": {"main.tf": outside + `data "aws_vpc" "a" {}
resource "aws_vpc_ipv4_cidr_block_association" "a" {
  vpc_id     = data.aws_vpc.a.id
  cidr_block = "100.64.0.0/16"
}`},
		"subnets overlap in a VPC that is looked up": {"main.tf": `data "aws_vpc" "a" {}
resource "aws_subnet" "a" {
  count      = 2
  vpc_id     = data.aws_vpc.a.id <note undecided>
  cidr_block = "10.0.0.0/24" <warning cidr-overlap>
}`},
		"a data source that looks for a subnet is no second one": {"main.tf": `resource "aws_subnet" "a" {
  vpc_id     = "vpc-1"
  cidr_block = "10.0.0.0/24"
}
data "aws_subnet" "a" {
  vpc_id     = "vpc-1"
  cidr_block = "10.0.0.0/24"
}`},
		"a block without instances": {"main.tf": awsInIreland + `resource "aws_ebs_volume" "a" {
  count             = 0
  availability_zone = "nowhere"
}`},
		"the region is inherited or passed": {
			"main.tf": awsInIreland + `provider "aws" {
  alias  = "virginia"
  region = "us-east-1"
}
module "passed" {
  source    = "./passed"
  providers = { aws = aws.virginia }
}
module "inherited" { source = "./inherited" }`,
			"passed/main.tf": volume, "inherited/main.tf": volume + " <warning unknown-zone>",
		},
		"no region is one note": {"main.tf": volume + " <note undecided>\n" + strings.Replace(volume, `"a"`, `"b"`, 1)},
		"a default that a real run would replace": {"main.tf": `variable "required" {}
variable "name" { default = "changeme" }
resource "aws_iam_role" "a" { name = var.name }
resource "aws_iam_role" "b" { name = var.name } <note duplicate-name>`},
		"one note for a data source, and none for what a plan lacks too": {"main.tf": awsInIreland + `data "aws_availability_zones" "all" {}
resource "terraform_data" "later" {}
resource "aws_ebs_volume" "a" {
  count             = 3
  availability_zone = data.aws_availability_zones.all.names[count.index] <note undecided>
}
resource "aws_instance" "a" { availability_zone = data.aws_availability_zones.all.names[0] }
resource "aws_instance" "b" { availability_zone = terraform_data.later.id }
resource "aws_instance" "c" { availability_zone = null }`},
		"one note for the workspace": {"main.tf": `resource "aws_iam_role" "a" { name = "a-${terraform.workspace}" } <note undecided>
resource "aws_iam_role" "b" { name = "b-${terraform.workspace}" }`},
		"a policy that is looked up can be the one that is listed": {"main.tf": `data "aws_iam_policy" "a" { name = "A" }
resource "aws_iam_role" "a" { managed_policy_arns = ["arn:aws:iam::aws:policy/A"] }
resource "aws_iam_role_policy_attachment" "a" {
  role       = aws_iam_role.a.name
  policy_arn = data.aws_iam_policy.a.arn <note undecided>
}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, want := unplannedWorkspace(t, files)
			run := w.Guard("audit", "-notes", "-format", "json").OK()
			// The line of a note is up to its cause, so only their number is compared.
			got, isNote := []string{}, func(line string) bool { return strings.HasSuffix(line, " undecided") }
			for _, found := range run.Findings() {
				got = append(got, fmt.Sprintf("%s:%d %s %s", found.File, found.Line, found.Severity, found.Code))
			}
			gotAll, wantAll := len(got), len(want)
			got, want = slices.DeleteFunc(got, isNote), slices.DeleteFunc(want, isNote)
			if gotAll != wantAll || !slices.Equal(got, want) {
				t.Errorf("want %q and %d notes:\n%s", want, wantAll-len(want), run.Output)
			}
		})
	}
}

func TestAnUnsetVariableIsNotCountedTwice(t *testing.T) {
	t.Parallel()
	w, _ := unplannedWorkspace(t, acctest.Files{"main.tf": awsInIreland + `variable "zone" {}
resource "aws_ebs_volume" "a" { availability_zone = var.zone }`})
	w.Guard("audit", "-format", "json").OK().Shows(`"unset_variables": 1`, `"undecided": 0`)
}
