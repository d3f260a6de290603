package rule_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

func TestTheDoubtThatLowersAFindingFurthestSaysWhy(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		certain, want diag.Severity
		doubts        []rule.Doubt
		detail        string
	}{
		"no doubt": {diag.Error, diag.Error, []rule.Doubt{{}}, "Fix it."},
		"the first of equals": {
			diag.Error, diag.Warning, []rule.Doubt{rule.Warning("a"), rule.Warning("b")},
			"Fix it.\n\nThis is a warning, because a.",
		},
		"a note after a warning": {
			diag.Error, diag.Note, []rule.Doubt{rule.Warning("a"), rule.Note("b"), rule.Warning("c")},
			"Fix it.\n\nThis is only a note, because b.",
		},
		"a warning already": {diag.Warning, diag.Warning, []rule.Doubt{rule.Warning("a")}, "Fix it."},
		"never raised":      {diag.Note, diag.Note, []rule.Doubt{rule.Warning("a")}, "Fix it."},
		"without a reason":  {diag.Error, diag.Warning, []rule.Doubt{{AtMost: diag.Warning}}, "Fix it."},
		"inline, with advice": {
			diag.Warning, diag.Note, []rule.Doubt{{AtMost: diag.Note, Because: "a", Advice: "Do b.", Inline: true}},
			"Fix it. This is only a note, because a. Do b.",
		},
	} {
		got := rule.Finding{Diagnostic: diag.Diagnostic{Severity: test.certain, Detail: "Fix it."}, Doubts: test.doubts}.Weighed()
		if got.Severity != test.want || got.Detail != test.detail {
			t.Errorf("%s: got the %s %q, want the %s %q", name, got.Severity, got.Detail, test.want, test.detail)
		}
	}
}
