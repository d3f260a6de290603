package cli_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const planWithASmallSubnet = `{"format_version": "1.2", "planned_values": {}, "resource_changes": [{
	"address": "aws_subnet.a", "mode": "managed", "type": "aws_subnet", "name": "a", "provider_name": "hashicorp/aws",
	"change": {"actions": ["create"], "after": {"vpc_id": "vpc-CANARY", "cidr_block": "10.0.0.0/29"}}}]}`

func TestAuditPlanTakesAFileOrStandardInput(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Write("root/plan.json", planWithASmallSubnet)
	const closing = "Audited a plan that creates or changes 1 resource: 1 error. Not checked: 1 check that could not be decided (-notes)."

	w.Guard("audit", "-chdir=root", "-plan", "plan.json").Fails("with aws_subnet.a", closing, "(-notes)").Hides("CANARY")
	w.Guard("audit", "-plan=root/plan.json", "-notes", "root").Fails("cidr-outside could not be decided for aws_subnet.a")
	w.Guard("audit", "-plan=root/plan.json", "-ignore=cidr-size:aws_subnet.a").OK().FindsNothing()
	w.Guard("audit", "-plan=absent.json", "-format=json").Fails(`"code": "invalid-plan"`, "does not exist")

	piped := w.Command(w.GuardPath(), "audit", "-plan", "-", "-format", "json")
	piped.Stdin = strings.NewReader(planWithASmallSubnet)
	if output, err := piped.Output(); err == nil || !strings.Contains(string(output), `"address": "aws_subnet.a"`) {
		t.Errorf("got %v and:\n%s", err, output)
	}
}

func TestAuditPlanRefusesWrongUsage(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	for args, want := range map[string]string{
		"-plan=":                           "-plan needs a file",
		"-plan=p a b":                      "at most one DIR",
		"-plan=p -recursive":               "-recursive cannot be used with -plan",
		"-plan=p -var=a=CANARY":            "-var cannot be used with -plan",
		"-plan=p -ignore=cidr":             "codes: barred-zone,",
		"-plan=p -ignore=cidr-size:a.b[0]": "must not have an instance key",
		"-ignore=invalid-plan":             "an entry of -ignore must begin with",
		"-ignore=all":                      "an entry of -ignore must begin with",
		"-error=dataloss":                  "an entry of -error must begin with",
		"-error=all:":                      "must not be empty",
		"-baseline=":                       "-baseline needs a file",
		"-baseline=a -write-baseline=a":    "cannot be used with",
	} {
		if run := w.Guard(strings.Fields("audit " + args)...).Shows(want).Hides("CANARY"); run.Code != 2 {
			t.Errorf("%s: exited %d", args, run.Code)
		}
	}
}
