package values_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/values"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// crashingSchemas stands for any bug inside the evaluator.
type crashingSchemas struct{}

func (crashingSchemas) ObjectType(string, addrs.Kind, string) (cty.Type, bool) { panic("CANARY") }

func TestAPanicInTheEvaluatorIsGuardsOwn(t *testing.T) {
	dir := t.TempDir()
	root(data("a"), local("a", "terraform_data.a.id"), local("b", "[][0]")).WriteTo(t, dir)
	audit := func() diag.Diagnostics {
		opened, err := deployment.Open(dir, deployment.Options{Schemas: crashingSchemas{}})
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
