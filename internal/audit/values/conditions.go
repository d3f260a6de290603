package values

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func (v visit) variable(variable *module.Variable) {
	name := "var." + variable.Name
	v.report(subject{"type", name}, v.scope.PossibleMisfits(variable))
	for _, condition := range variable.Conditions() {
		test := v.scope.Validation(variable, condition.Test)
		check := subject{"validation", name}
		if v.validating && test.Failed() && v.scope.Parent != nil {
			// Here the condition has seen a value, so its failure is not inherent in the module.
			v.reportGiven(check, test.Failures)
			continue
		}
		v.message(check, condition.Message, v.scope.Argument(condition.Message))
		site := v.site(check, condition.Test.Range)
		if !v.isFalse(check, condition.Test, test) {
			continue
		}
		existence := v.scope.With(nil).Existence()
		v.add(finding{
			site: site, blame: site.Value(test.Value, v.scope.AddressOf(name)),
			doubt: v.doubtAbout(test.Value, existence),
			Diagnostic: diag.Errorf(CodeFailedValidation, "The value of %s fails its validation\n%s",
				v.scope.AddressOf(name), messageOf(condition.Message)),
		})
	}
}

// message checks an error_message, which can be nil. The engines evaluate it even where the condition holds.
func (v visit) message(check subject, argument *module.Argument, message eval.Result) {
	v.report(check, message.Failures)
	if _, isText := eval.Text(message.Value.Value); message.IsKnown() && !message.IsNull() && !isText && !v.validating {
		v.fail(check, argument.Range, "Invalid error_message\nIt must be a string, and is "+diag.Kind(message.Type())+".", message.Value)
	}
}

// reportGiven is report for failures that validate finds with a value in hand.
func (v visit) reportGiven(check subject, failures []*eval.Failure) {
	v.report(check, failures)
	for _, failure := range failures {
		delete(v.inherent, failure.Range)
	}
}

// conditions checks preconditions, postconditions or assertions, and reports whether a plan goes on after them.
func (v visit) conditions(name string, instance *eval.Instance, conditions []module.Condition) (passes bool) {
	passes = true
	for _, condition := range conditions {
		check, test := subject{condition.Type, name}, instance.Argument(condition.Test)
		v.message(check, condition.Message, instance.Argument(condition.Message))
		switch {
		case v.validating && condition.Type == "assert":
			v.report(check, v.scope.InvalidReferences(condition.Test))
			continue
		case v.validating && !strings.HasPrefix(name, string(addrs.Output)):
			// validate evaluates the condition of a resource, and does not look at the result.
			v.report(check, test.Failures)
			continue
		case !v.isFalse(check, condition.Test, test):
			continue
		}
		passes = false
		site := v.site(check, condition.Test.Range)
		found := finding{
			site: site, blame: site.Value(test.Value, ""), doubt: v.doubtAbout(test.Value, instance.Existence()),
			Diagnostic: diag.Errorf(CodeFailedPrecondition, "The %s fails\n%s", site.Address,
				messageOf(condition.Message)),
		}
		if condition.Type == "assert" {
			found.Severity = diag.Warning
		}
		v.add(found)
	}
	return passes
}

// isFalse reports whether a condition is false. It reports one that fails, is no bool, or is undecided.
func (v visit) isFalse(check subject, argument *module.Argument, test eval.Result) bool {
	v.report(check, test.Failures)
	// The engines pass over an unknown condition before they look at its type.
	if !test.IsKnown() {
		if !v.validating {
			v.pass.UndecidedBy(v.site(check, argument.Range), test.Value)
		}
		return false
	}
	plain, _ := test.UnmarkDeep()
	truth, err := convert.Convert(plain, cty.Bool)
	if err != nil || truth.IsNull() {
		v.fail(check, argument.Expr.Range(), "Invalid condition\nA condition must be true or false, and not null.", test.Value)
		return false
	}
	return truth.False()
}

// A verb is a place for a value in the text of format.
var verb = regexp.MustCompile(`%[-+# 0-9.\[\]]*[a-zA-Z]`)

// messageOf returns an error_message as its author wrote it, with dots in place of all that is computed.
func messageOf(message *module.Argument) string {
	if message != nil {
		if text := strings.TrimSpace(writtenText(module.Syntax(message.Expr))); text != computed && text != "" {
			return text
		}
	}
	return "The condition is false. Its message is computed, and a plan shows it."
}

func writtenText(expr hclsyntax.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if expr.Val.Type() == cty.String && expr.Val.IsKnown() && !expr.Val.IsNull() {
			return expr.Val.AsString()
		}
	case *hclsyntax.ParenthesesExpr:
		return writtenText(expr.Expression)
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range expr.Parts {
			if _, isText := part.(*hclsyntax.LiteralValueExpr); isText {
				text.WriteString(writtenText(part))
			} else {
				text.WriteString(computed)
			}
		}
		return text.String()
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "format" && len(expr.Args) > 0 {
			return verb.ReplaceAllString(writtenText(expr.Args[0]), computed)
		}
	}
	return computed
}

// computed stands for a part of a message that could hold a value.
const computed = "..."
