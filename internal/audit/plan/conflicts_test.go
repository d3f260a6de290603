package plan_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/plan"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func errorAddresses(found diag.Diagnostics) []string {
	var addresses []string
	for _, d := range found {
		if d.Severity.IsError() {
			addresses = append(addresses, d.Address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

func TestConflictsBetweenNewResources(t *testing.T) {
	t.Parallel()
	w := workspace(t, acctest.ReferenceTofu, "aws", "conflicts")
	result := auditAsCommented(t, w, savePlan(t, w), "main.tf")
	if difference := cmp.Diff([]string{
		"aws_cloudwatch_log_group.same_unknown[1]", "aws_s3_bucket.global_again", "aws_security_group.second_in_one",
		"module.other_case.aws_iam_role.this", "module.second.aws_cloudwatch_log_group.this", "module.second.aws_iam_role.this",
	}, errorAddresses(result.Findings)); difference != "" {
		t.Errorf("errors, -want +got:\n%s", difference)
	}
	if difference := cmp.Diff([]string{
		"undecided aws_cloudwatch_log_group.unknown", `undecided aws_security_group_rule.harmless["untraced"]`,
		"undecided module.other_account.aws_cloudwatch_log_group.this", "undecided module.other_account.aws_iam_role.this",
	}, listed(result.Undecided)); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}

	for _, format := range []string{"text", "json", "github", "sarif"} {
		w.Guard("audit", "-plan", "plan.json", "-notes", "-format", format).
			Fails("name of module.first.aws_iam_role.this").Hides("CANARY", "canary")
	}
	w.Guard("audit", "-plan", "plan.json", "-ignore", "duplicate-name", "-ignore", "two-owners:module.inline").OK().
		Shows("aws_route.separate").Hides("beside_inline")

	// Names are in the plan. Whether rules are inline is not.
	alone := plan.Audit(read(t, w.Read("plan.json")), plan.Request{Dir: t.TempDir()})
	wantListed(t, alone.Findings, true, "duplicate-name module.second.aws_iam_role.this")
	wantListed(t, alone.Undecided, true, "undecided aws_route.separate")
}

func TestTheApplyFailsWhereANameGetsAnError(t *testing.T) {
	t.Parallel()
	w := workspace(t, acctest.ReferenceTerraform, "aws", "refused")
	w.Env["AWS_ENDPOINT_URL"] = acctest.StartMoto(t).URL
	w.Run("apply", "-no-color", "-auto-approve", "-parallelism=30").OK()
	result := auditAsCommented(t, w, savePlan(t, w, "-var=copies=2"), "main.tf")
	w.Guard("audit", "-plan", "plan.json").Fails("This replacement keeps a name", "Set name_prefix instead", "and destroys 3:")

	applied := w.Run("apply", "-no-color", "-parallelism=30", "tfplan").Fails()
	var failed []string
	for _, match := range regexp.MustCompile(`(?m)^  with (\S+),$`).FindAllStringSubmatch(applied.Output, -1) {
		failed = append(failed, match[1])
	}
	slices.Sort(failed)
	if difference := cmp.Diff(failed, errorAddresses(result.Findings)); difference != "" {
		t.Errorf("-failed +refused:\n%s\n%s", difference, applied.Output)
	}
	for _, failure := range strings.Split(applied.Output, "Error: ")[1:] {
		if !regexp.MustCompile(`(?i)already|exists|duplicate|in use`).MatchString(failure) {
			t.Errorf("failed for another reason: %s", failure)
		}
	}
}

func TestWrittenConflicts(t *testing.T) {
	t.Parallel()
	replace := func(address, before, after string) string {
		return change(`"create", "delete"`, address, before, after)
	}
	const name, inIreland = `"name": "a"`, `"name": "a", "region": "eu-west-1"`
	bucket := func(region string) string { return `"bucket": "a", "region": "` + region + `"` }
	account := func(group string) string { return `"name": "a", "resource_group_name": "` + group + `"` }

	for title, test := range map[string]struct {
		changes []string
		want    string
	}{
		"both exist":                 {[]string{keep("aws_iam_role.a", name), update("aws_iam_role.b", name, name)}, ""},
		"the other is destroyed":     {[]string{change(`"delete"`, "aws_iam_role.a", name, ""), create("aws_iam_role.b", name)}, ""},
		"the other is forgotten":     {[]string{change(`"forget"`, "aws_iam_role.a", name, ""), create("aws_iam_role.b", name)}, "error"},
		"two types with one family":  {[]string{keep("aws_lb.a", name), create("aws_alb.b", name)}, "error"},
		"two that can race":          {[]string{create("aws_lb.a", name), create("aws_lb.b", name)}, "warning"},
		"buckets in us-east-1":       {[]string{create("aws_s3_bucket.a", bucket("us-east-1")), create("aws_s3_bucket.b", bucket("us-east-1"))}, "warning"},
		"buckets in two partitions":  {[]string{create("aws_s3_bucket.a", bucket("eu-west-1")), create("aws_s3_bucket.b_cn", bucket("cn-north-1"))}, ""},
		"a provider with for_each":   {[]string{create("aws_iam_role.a_each", name), create("aws_iam_role.b_each", name)}, "note note"},
		"one name in two groups":     {[]string{create("azurerm_key_vault.a", account("x")), create("azurerm_key_vault.b", account("y"))}, "error"},
		"a replacement is renamed":   {[]string{replace("aws_iam_role.a", name, `"name": "b"`)}, ""},
		"a replacement moves":        {[]string{replace("aws_ecr_repository.a", inIreland, `"name": "a", "region": "eu-west-2"`)}, ""},
		"a replacement is shared":    {[]string{replace("aws_sns_topic.a", inIreland, inIreland)}, "warning"},
		"a replacement in a new VPC": {[]string{replace("aws_security_group.a", name+`, "vpc_id": "1"`, name+`, "vpc_id": "2"`)}, ""},
		"in the default VPC, likely": {[]string{replace("aws_security_group.a", name+`, "vpc_id": "1"`, name)}, "warning"},
	} {
		result := plan.Audit(read(t, planOf(t, test.changes...)), plan.Request{Dir: t.TempDir()})
		var severities []string
		for _, found := range slices.Concat(result.Findings, result.Undecided) {
			severities = append(severities, found.Severity.String())
		}
		if got := strings.Join(severities, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", title, got, test.want)
		}
	}
}
