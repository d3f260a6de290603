package provider

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

func TestAPlanShowsTheTraceAndTheFix(t *testing.T) {
	found := diag.Errorf(CodeCheckFailed, "Too late\nWrite this:")
	found.Trace = []diag.Step{{Address: "local.a", Range: hcl.Range{Filename: "main.tf", Start: hcl.Pos{Line: 2}}}}
	found.Fix = "a = 1"
	checked := &verdict{found: diag.Diagnostics{found}}

	const want = "  local.a   main.tf line 2\n\nWrite this:\n\n  a = 1"
	if got := checked.diagnostics(modeEnforce, false)[0]; got.Summary() != "Too late" || got.Detail() != want {
		t.Errorf("got %q and %q", got.Summary(), got.Detail())
	}
	if _, failures := checked.exports(); !failures.Elements()[0].Equal(types.StringValue("Too late\n" + want)) {
		t.Errorf("got %s", failures)
	}
}
