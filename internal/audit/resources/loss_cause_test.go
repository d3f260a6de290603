package resources_test

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestALossOfDataBlamesTheInputThatChanged(t *testing.T) {
	t.Parallel()
	w := workspace(t, acctest.ReferenceTerraform, "aws", "destroyed")
	w.Write("main.tf", `
provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}
variable "project" {}
variable "env" {}
resource "aws_cloudwatch_log_group" "plain" { name = "${var.project}-${var.env}" }
resource "aws_cloudwatch_log_group" "hashed" { name = md5("${var.project}-${var.env}") }
resource "aws_cloudwatch_log_group" "counted" {
  count = length(var.project) + length(var.env) == 7 ? 1 : 0
  name  = "counted"
}
variable "on" {}
resource "aws_cloudwatch_log_group" "switched" {
  count = var.on ? 1 : 0
  name  = "switched"
}
resource "terraform_data" "suffix" { triggers_replace = var.env }
resource "aws_cloudwatch_log_group" "following" { name = terraform_data.suffix.id }`)
	w.Write("terraform.tfvars", "project = \"shop\"\nenv = \"prod\"\non = false")
	resources := []string{`{"mode": "managed", "type": "terraform_data", "name": "suffix", "instances": [{"attributes": {"id": "old"}}],
		"provider": "provider[\"terraform.io/builtin/terraform\"]"}`}
	for block, instance := range map[string]string{
		"plain":     `"attributes": {"name": "shop-dev"`,
		"hashed":    `"attributes": {"name": "0123"`,
		"counted":   `"index_key": 0, "attributes": {"name": "counted"`,
		"switched":  `"index_key": 0, "attributes": {"name": "switched"`,
		"following": `"attributes": {"name": "old"`,
	} {
		resources = append(resources, fmt.Sprintf(`{"mode": "managed", "type": "aws_cloudwatch_log_group", "name": %q,
			"instances": [{%s, "id": "x", "region": "us-east-1"}}],
			"provider": "provider[\"%s/hashicorp/aws\"]"}`, block, instance, w.Engine.Host()))
	}
	w.Write("terraform.tfstate", `{"version": 4, "resources": [`+strings.Join(resources, ",")+"]}")
	savePlan(t, w, "-refresh=false")

	const both = "candidates are var.project (terraform.tfvars line 1) and var.env (terraform.tfvars line 2)."
	want := map[string][2]string{
		"plain": {"terraform.tfvars", "comes from var.env"}, "hashed": {"main.tf", both}, "counted[0]": {"main.tf", both},
		"switched[0]": {"terraform.tfvars", "no longer gives"}, "following": {"terraform.tfvars", "goes back to terraform_data.suffix"},
	}
	for _, found := range w.Guard("audit", "-plan", "plan.json", "-format=json").Findings() {
		name := strings.TrimPrefix(found.Address, "aws_cloudwatch_log_group.")
		if found.Code == "data-loss" && found.File == want[name][0] && strings.Contains(found.Detail, want[name][1]) {
			delete(want, name)
		} else {
			t.Errorf("unexpected: %+v", found)
		}
	}
	if len(want) > 0 {
		t.Errorf("missing: %v", want)
	}
}

func TestEachAdviceOnLostDataKeepsTheObject(t *testing.T) {
	t.Parallel()
	versions := acctest.Files{"m/main.tf": `resource "random_password" "kept" { length = 7 }
«resource "random_password" "inner" { length = 8 }¦»`, "main.tf": `
resource "random_password" "user" {
  for_each = toset([«"ann", ¦»"bob"])
  length   = 9
}
resource "random_password" «"old"¦"new"» {
  count  = «2¦1»
  length = 10
}
module "team" {
  source   = "./m"
  for_each = toset([«"a", ¦»"b"])
}
«resource "random_password" "gone" { length = 11 }
resource "random_password" "removed" { length = 12 }¦
moved {
  from = random_password.old
  to   = random_password.new
}
removed {
  from = random_password.removed
  lifecycle { destroy = true }
}»
`}
	advice := regexp.MustCompile(`state rm on (\S+),|from = (\S+) and (lifecycle .*)\.|set (destroy = false) in .* main.tf`)
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
			w.AddProvider("random")
			versions.Before().WriteTo(t, w.Dir)
			w.Apply().OK()
			versions.After().WriteTo(t, w.Dir)
			savePlan(t, w)
			forms := map[string]int{}
			for _, found := range w.Guard("audit", "-plan", "plan.json", "-format=json").Findings() {
				switch match := advice.FindStringSubmatch(found.Detail); {
				case match == nil:
					t.Errorf("no advice in %+v", found)
				case match[1] != "":
					forms["state rm"]++
					w.Run("state", "rm", match[1]).OK()
				case match[2] != "":
					forms[match[2]]++
					w.Write("removed"+match[2]+".tf", "removed {\nfrom = "+match[2]+"\n"+match[3]+"\n}\n")
				default:
					forms[match[4]]++
					w.Write("main.tf", strings.Replace(w.Read("main.tf"), "destroy = true", match[4], 1))
				}
			}
			if want := map[string]int{
				"state rm": 3, "module.team.random_password.inner": 2, "random_password.gone": 1, "destroy = false": 1,
			}; !maps.Equal(forms, want) {
				t.Errorf("got the advice %v", forms)
			}
			w.Plan().OK().Shows("0 to add, 0 to change, 0 to destroy")
		})
	}
}
