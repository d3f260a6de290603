package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// Alice and Carol leave, Bob and Dave join, and the module of Erin is renamed.
func TestNoTenantGetsTheVolumeOfAnother(t *testing.T) {
	t.Parallel()
	w := workspace(t, acctest.ReferenceTerraform, "aws", "tenants")
	var stored []string
	for in, name := range map[string]string{`module.tenant["alice"]`: "alice", "module.carol": "carol", "module.erin": "erin"} {
		for typeName, attributes := range map[string]string{
			"aws_kms_key": `"key_id": "NAME", "description": "tenant", "is_enabled": true, "key_usage": "ENCRYPT_DECRYPT",
				"customer_master_key_spec": "SYMMETRIC_DEFAULT"`,
			"aws_kms_alias":  `"name": "alias/NAME", "target_key_id": "NAME"`,
			"aws_ebs_volume": `"availability_zone": "us-east-1a", "size": 10`,
		} {
			stored = append(stored, fmt.Sprintf(`{"module": %q, "mode": "managed", "type": %q, "name": "this",
				"provider": "provider[\"registry.terraform.io/hashicorp/aws\"]",
				"instances": [{"attributes": {"id": %q, "region": "us-east-1", %s}}]}`,
				in, typeName, name, strings.ReplaceAll(attributes, "NAME", name)))
		}
	}
	w.Write("terraform.tfstate", `{"version": 4, "resources": [`+strings.Join(stored, ",")+"]}")
	savePlan(t, w, "-refresh=false")

	w.Guard("moved", "plan.json").OK().Shows("from = module.erin to = module.erin_eu", "Wrote 1 moved block for 3").Hides("#")
	w.Guard("audit", "-plan", "plan.json", "-error", "data-loss").Fails(
		`module.tenant["alice"].aws_ebs_volume.this is destroyed, and the data is lost`,
		`module.tenant["alice"].aws_kms_key.this is destroyed, and the data is lost`,
		"module.carol.aws_ebs_volume.this is destroyed, and the data is lost",
	).Hides("Confirm that", "write the moved block")
}
