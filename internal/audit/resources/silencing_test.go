package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestNoLossOfDataHidesAnother(t *testing.T) {
	t.Parallel()
	const config = `provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}
variable "names" { type = list(string) }
resource "aws_sqs_queue" "t" {
  for_each = toset(var.names)
  name     = "CANARY-${each.key}"
}
`
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			w := workspace(t, engine, "aws", "destroyed")
			w.Write("main.tf", config)
			store := func(name string, keys ...string) string {
				var instances []string
				for _, key := range keys {
					instances = append(instances, fmt.Sprintf(`{"index_key": %q, "attributes": `+
						`{"id": "x", "region": "us-east-1", "name": "CANARY-%[1]s", "fifo_queue": false}}`, key))
				}
				return fmt.Sprintf(`{"mode": "managed", "type": "aws_sqs_queue", "name": %q, "instances": [%s],
					"provider": "provider[\"%s/hashicorp/aws\"]"}`, name, strings.Join(instances, ","), w.Engine.Host())
			}
			state := func(resources ...string) {
				w.Write("terraform.tfstate", `{"version": 4, "resources": [`+strings.Join(resources, ",")+"]}")
			}
			audited := func(options ...string) acctest.Result {
				return w.Guard(append([]string{"audit", "-plan=plan.json", "-error=data-loss"}, options...)...).Hides("CANARY")
			}

			state(store("t", "a", "b", "c"))
			savePlan(t, w, "-refresh=false", `-var=names=["b","c"]`)
			audited("-write-baseline=b").OK().Shows("Recorded 1 finding")
			// This plan deletes everything, and is no destroy plan.
			savePlan(t, w, "-refresh=false", "-var=names=[]")
			audited().Fails(`t["a"] and 2 other objects are destroyed`, "no longer gives this instance").Hides("-destroy")
			audited("-baseline=b").Fails(`t["b"] and 1 other object are destroyed`).Hides(`t["a"]`)

			state(store("t", "a"), store("gone", "b"))
			savePlan(t, w, "-refresh=false", "-destroy", "-var=names=[]")
			audited().Fails("and 1 other object are destroyed", "-destroy", "1 error")
			audited("-ignore=data-loss:aws_sqs_queue.gone").Fails(`t["a"] is destroyed`).Hides("gone")

			state(store("old", "a"))
			savePlan(t, w, "-refresh=false", `-var=names=["a"]`)
			audited().Fails("looks moved", "1 error")
			audited("-write-baseline=b").OK()
			audited("-baseline=b").OK().FindsNothing()
			w.Write("b", strings.Replace(w.Read("b"), " data-loss ", " two-owners ", 1))
			byBaseline, byOption := audited("-baseline=b"), audited("-ignore=looks-moved")
			w.Write("main.tf", strings.Replace(config, `"t" {`, `"t" { # guard:ignore looks-moved`, 1))
			for _, silenced := range []acctest.Result{byBaseline, byOption, audited()} {
				silenced.Fails("the data is lost", "1 error").Hides("looks moved")
			}
		})
	}
}
