package resources_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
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
	parsed := savePlan(t, w)
	result := auditAsCommented(t, w, parsed, "main.tf")
	auditWithoutPlan(t, w, parsed)
	if difference := cmp.Diff([]string{
		"aws_cloudwatch_log_group.same_unknown[1]", "aws_s3_bucket.global_again", "aws_security_group.second_in_one",
		"module.other_case.aws_iam_role.this", "module.second.aws_cloudwatch_log_group.this",
		"module.second.aws_iam_role.this",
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
	alone := audit.Plan(read(t, w.Read("plan.json")), t.TempDir(), audit.Request{})
	wantListed(t, alone.Findings, true, "duplicate-name module.second.aws_iam_role.this")
	wantListed(t, alone.Undecided, true, "undecided aws_route.separate")
}

func TestTheApplyFailsWhereANameGetsAnError(t *testing.T) {
	t.Parallel()
	w := workspace(t, acctest.ReferenceTerraform, "aws", "refused")
	w.Env["AWS_ENDPOINT_URL"] = acctest.StartMoto(t).URL
	w.Run("apply", "-no-color", "-auto-approve", "-parallelism=30").OK()
	result := auditAsCommented(t, w, savePlan(t, w, "-var=copies=2"), "main.tf")
	w.Guard("audit", "-plan", "plan.json").
		Fails("This replacement keeps its name", "Set name_prefix instead", "and destroys 3:")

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
	const name, inIreland = `"name": "a"`, `"name": "a", "region": "eu-west-1"`
	role := create("aws_iam_role.b", name)
	replace := func(address, before, after string) []string {
		return []string{change(`"create", "delete"`, address, before, after)}
	}
	bucket := func(label, region string) string {
		return create("aws_s3_bucket."+label, `"bucket": "a", "region": "`+region+`"`)
	}
	vault := func(label, group string) string {
		return create("azurerm_key_vault."+label, name+`, "resource_group_name": "`+group+`"`)
	}

	for title, test := range map[string]struct {
		want    string
		changes []string
	}{
		"both exist":       {"", []string{keep("aws_iam_role.a", name), update("aws_iam_role.b", name, name)}},
		"one is destroyed": {"", []string{change(`"delete"`, "aws_iam_role.a", name, ""), role}},
		"one is forgotten": {"error", []string{change(`"forget"`, "aws_iam_role.a", name, ""), role}},
		"one family":       {"error", []string{keep("aws_lb.a", name), create("aws_alb.b", name)}},
		"a race":           {"warning", []string{create("aws_lb.a", name), create("aws_lb.b", name)}},
		"in us-east-1":     {"warning", []string{bucket("a", "us-east-1"), bucket("b", "us-east-1")}},
		"two partitions":   {"", []string{bucket("a", "eu-west-1"), bucket("b_cn", "cn-north-1")}},
		"another store":    {"note", []string{bucket("a", "eu-west-1"), bucket("b_minio", "eu-west-1")}},
		"provider for_each": {"note note",
			[]string{create("aws_iam_role.a_each", name), create("aws_iam_role.b_each", name)}},
		"two groups":         {"error", []string{vault("a", "x"), vault("b", "y")}},
		"renamed":            {"", replace("aws_iam_role.a", name, `"name": "b"`)},
		"another region":     {"", replace("aws_ecr_repository.a", inIreland, `"name": "a", "region": "eu-west-2"`)},
		"replaced by itself": {"warning", replace("aws_sns_topic.a", inIreland, inIreland)},
		"another VPC":        {"", replace("aws_security_group.a", name+`, "vpc_id": "1"`, name+`, "vpc_id": "2"`)},
		"the default VPC":    {"warning", replace("aws_security_group.a", name+`, "vpc_id": "1"`, name)},
	} {
		request := audit.Request{Ignore: []string{"data-loss", "looks-moved"}}
		result := audit.Plan(read(t, planOf(t, test.changes...)), t.TempDir(), request)
		var severities []string
		for _, found := range slices.Concat(result.Findings, result.Undecided) {
			severities = append(severities, found.Severity.String())
		}
		if got := strings.Join(severities, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", title, got, test.want)
		}
	}
}
