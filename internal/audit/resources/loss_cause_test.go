package resources_test

import (
	"fmt"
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
}`)
	w.Write("terraform.tfvars", "project = \"shop\"\nenv = \"prod\"")
	var resources []string
	for block, instance := range map[string]string{
		"plain":   `"attributes": {"name": "shop-dev"`,
		"hashed":  `"attributes": {"name": "0123"`,
		"counted": `"index_key": 0, "attributes": {"name": "counted"`,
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
