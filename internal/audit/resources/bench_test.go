package resources_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const benchmarkModule = `
resource "aws_vpc" "this" {}
locals { vpc_id = try(aws_vpc.this.id, "") }
resource "aws_subnet" "this" {
  count  = 6
  vpc_id = local.vpc_id
}
resource "aws_db_subnet_group" "this" { subnet_ids = aws_subnet.this[*].id }
resource "aws_security_group" "this" {
  vpc_id = local.vpc_id
  egress = []
}
resource "aws_vpc_security_group_egress_rule" "this" { security_group_id = aws_security_group.this.id }
`

// benchmarkPlan has module instances of ten new resources, all of which are traced. Each has as many attributes as a
// real subnet, and is in the planned values too. Every subnet group is in one zone. All security groups have one name,
// each in its own VPC, and both inline and separate rules.
func benchmarkPlan(instances int) string {
	var padding, pending strings.Builder
	for i := range 10 {
		fmt.Fprintf(&padding, `, "an_ordinary_attribute_%d": false, "an_attribute_that_is_null_%[1]d": null`, i)
		fmt.Fprintf(&pending, `, "a_computed_attribute_%d": true`, i)
	}
	var changes, values []string
	for i := range instances {
		add := func(typeName, index, known, unknown string) {
			named := fmt.Sprintf(`"address": "module.net[%d].%s.this[%s]", "mode": "managed", "type": %[2]q, "name": "this",
				"index": %[3]s, "provider_name": "registry.terraform.io/hashicorp/aws"`, i, typeName, index)
			after := fmt.Sprintf(`{"region": "eu-west-1", "tags": {"Name": "benchmark"}%s%s}`, known, &padding)
			values = append(values, fmt.Sprintf(`{%s, "values": %s}`, named, after))
			changes = append(changes, fmt.Sprintf(`{%s, "module_address": "module.net[%d]", "change": {"actions": ["create"],
				"after": %s, "after_unknown": {"id": true%s%s}, "after_sensitive": {"tags": {}}}}`, named, i, after, unknown, &pending))
		}
		add("aws_vpc", "null", `, "cidr_block": "10.0.0.0/16"`, "")
		add("aws_db_subnet_group", "null", fmt.Sprintf(`, "name": "group-%d"`, i), `, "subnet_ids": true`)
		add("aws_security_group", "null", `, "name": "web"`, `, "vpc_id": true`)
		add("aws_vpc_security_group_egress_rule", "null", "", `, "security_group_id": true`)
		for n := range 6 {
			known := fmt.Sprintf(`, "cidr_block": "10.0.%d.0/24", "availability_zone": "eu-west-1a"`, n)
			add("aws_subnet", fmt.Sprint(n), known, `, "vpc_id": true`)
		}
	}
	return fmt.Sprintf(`{"format_version": "1.2", "planned_values": {"root_module": {"resources": [%s]}}, "resource_changes": [%s],
		"configuration": {"root_module": {"module_calls": {"net": {"module": {"resources": [
			{"address": "aws_vpc.this", "provider_config_key": "aws"},
			{"address": "aws_subnet.this", "provider_config_key": "aws", "expressions": {"vpc_id": {"references": ["local.vpc_id"]}}},
			{"address": "aws_security_group.this", "provider_config_key": "aws",
				"expressions": {"vpc_id": {"references": ["local.vpc_id"]}, "egress": {"constant_value": []}}},
			{"address": "aws_vpc_security_group_egress_rule.this", "expressions": {
				"security_group_id": {"references": ["aws_security_group.this.id", "aws_security_group.this"]}}},
			{"address": "aws_db_subnet_group.this", "expressions": {"subnet_ids": {"references": ["aws_subnet.this"]}}}
		]}}}}}}`, strings.Join(values, ","), strings.Join(changes, ","))
}

func BenchmarkAudit(b *testing.B) {
	for _, resources := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(resources), func(b *testing.B) {
			dir, instances := b.TempDir(), resources/10
			acctest.Must(b, os.Mkdir(filepath.Join(dir, "net"), 0o750))
			for name, content := range map[string]string{
				"main.tf":     fmt.Sprintf("module \"net\" {\n source = \"./net\"\n count = %d\n}\n", instances),
				"net/main.tf": benchmarkModule,
				"plan.json":   benchmarkPlan(instances),
			} {
				acctest.Must(b, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
			}
			for b.Loop() {
				parsed, err := snapshot.ReadFile(filepath.Join(dir, "plan.json"))
				acctest.Must(b, err)
				result := audit.Plan(parsed, dir, audit.Request{})
				if len(result.Findings) != instances+1 || len(result.Undecided) > 0 {
					b.Fatalf("%d findings, and %d undecided", len(result.Findings), len(result.Undecided))
				}
			}
		})
	}
}
