package values_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/values"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// crash stands for any bug inside the evaluator.
func crash(*eval.Value) *eval.Outputs { panic("CANARY") }

func TestAPanicInTheEvaluatorIsGuardsOwn(t *testing.T) {
	dir := t.TempDir()
	root(block(`data "terraform_remote_state" "a"`, `backend = "local"`), local("a", "data.terraform_remote_state.a.outputs"),
		local("b", "[][0]")).WriteTo(t, dir)
	audit := func() diag.Diagnostics {
		opened, err := deployment.Open(dir, deployment.Options{RemoteOutputs: crash})
		acctest.Must(t, err)
		return rule.NewPass(opened, rule.WithoutPlan).Run(values.Failures, values.Bugs).Findings
	}
	func() {
		defer func() {
			if recover() == nil {
				t.Error("the panic must fail a test")
			}
		}()
		audit()
	}()
	t.Setenv(eval.CrashOnBug, "0")
	shown := strings.Join(audit().Messages(), "\n")
	if !strings.Contains(shown, "Guard has a bug") || !strings.Contains(shown, "Invalid index") || strings.Contains(shown, "CANARY") {
		t.Errorf("got %s", shown)
	}
}
