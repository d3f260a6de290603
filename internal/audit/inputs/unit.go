package inputs

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// OverriddenInputs finds the inputs of a Terragrunt unit that have no effect. They travel as TF_VAR_, which every
// variables file beats.
var OverriddenInputs = &rule.Rule{
	Name:  "overridden-inputs",
	Doc:   "A Terragrunt input loses to a variables file that has another value.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan,
	Check: checkOverridden,
}

func checkOverridden(pass *rule.Pass) {
	winners := map[string]eval.Assignment{}
	for _, assignment := range pass.Assignments {
		winners[assignment.Name] = assignment
	}
	for _, input := range pass.Assignments {
		variable, winner := pass.Tree.Root.Config.Variables[input.Name], winners[input.Name]
		if input.Origin != eval.FromUnit || winner.Origin != eval.FromFile || variable == nil || !differ(variable, input, winner) {
			continue
		}
		found := diag.Warningf(CodeOverriddenInput, "The input %q has no effect\n"+
			"A variables file sets the variable to another value, and wins, because Terragrunt passes inputs as TF_VAR_. "+
			"To keep what is deployed, remove the input. Removing the other value changes the deployment.",
			input.Name).At(input.NameRange).About("var." + input.Name)
		found.Trace = []diag.Step{{Address: "the input", Range: input.NameRange}, {Address: "the value that wins", Range: winner.NameRange}}
		pass.Report(found)
	}
}

// differ reports whether two assignments certainly give a variable different values.
func differ(variable *module.Variable, input, file eval.Assignment) bool {
	constraint, defaults := variable.Constraint()
	to := safehcl.Type{Constraint: constraint, Defaults: defaults}
	plain, _ := input.Value.UnmarkDeep()
	literal, _ := eval.Literal(file.Expr)
	lost, badInput := to.Convert(plain)
	kept, badFile := to.Convert(literal)
	if badInput != nil || badFile != nil || !lost.IsWhollyKnown() || !kept.IsWhollyKnown() {
		return false
	}
	// For a variable with no type, the input 3 arrives as "3".
	lostText, isText := eval.Text(lost)
	keptText, _ := eval.Text(kept)
	return !lost.RawEquals(kept) && (!isText || lostText != keptText)
}

// checkInput is checkAssignment for what a unit passes.
func (c *valueChecker) checkInput(given subject, input eval.Assignment) {
	given.value, given.expr, given.at = input.Value.Value, input.Expr, whereWritten(input)
	given.doubtful = func() bool { return input.Flattened || input.Value.Basis() != 0 }
	switch {
	case input.Expr == nil:
		c.report(given, given.at, "Terragrunt passes a string as it is, and for this variable's type the engine reads "+
			"that as an expression, which it is not. Give a value of the variable's type, or wrap the string in jsonencode.")
	case input.Flattened:
		c.report(given, input.NameRange, "The variable has no type, so it gets this list or map as a string of JSON. "+
			"Give the variable a type. With type = any, it takes every list and map.")
	default:
		c.check(given)
	}
}

// whereWritten returns the line that wrote an input's value, which can be in another file than its name.
func whereWritten(input eval.Assignment) hcl.Range {
	for source := range input.Value.EachContent() {
		if source.Range.Filename != "" {
			return source.Range
		}
	}
	return input.NameRange
}

// isShared reports whether a key is in one of the files that serve many units, and so may be meant for another module.
func isShared(pass *rule.Pass, key hcl.Range) bool {
	return pass.Definition.Unit != nil && pass.Definition.Unit.Shares(key)
}
