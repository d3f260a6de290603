package why

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
)

// UnknownInstances reports each count and for_each that the plan certainly cannot know, in a group for each cause.
// A plan that passed knew all its instances, whatever -target left out of it.
var UnknownInstances = &rule.Rule{
	Name:  "unknown-instances",
	Doc:   "A count or for_each is unknown until apply.",
	Reads: rule.AsPatched,
	Runs:  rule.WithoutPlan | rule.DuringPlan | rule.WithFailedPlan,
	Check: withTracer((*Tracer).unknownInstances),
}

func (t *Tracer) unknownInstances(pass *rule.Pass) {
	t.eachScope(func(scope *eval.Scope) {
		if !scope.Exists() {
			return
		}
		for symbol, expansion := range scope.Expansions(repeatable...) {
			if expansion.Known || !expansion.IsAfterApply() {
				continue
			}
			causes := slices.DeleteFunc(expansion.Causes(), eval.Cause.IsByModuleHold)
			if len(causes) == 0 {
				continue
			}
			site := t.partSite(scope, symbol.String(), expansion.Argument.Name, expansion.Argument)
			blame := blameUnknown(site, causes[0])
			warning := t.describeUnknownInstances(site, expansion, causes[0]).Of("", site.Address)
			warning.Group.Key = fmt.Sprint(blame.Range, causes[0].Range)
			pass.Report(blame.Apply(warning).About(scope.Module.Address))
		}
	})
}

// blameUnknown blames the first of the user's arguments that passes an unknown value on, or else the site.
func blameUnknown(site explain.Site, cause eval.Cause) explain.Blame {
	blame := site.Itself()
	passed := slices.IndexFunc(cause.Steps, func(step *eval.Step) bool {
		return step.Kind == eval.Passed && site.IsUsers(step)
	})
	if passed >= 0 {
		blame.Range = cause.Steps[passed].Range
	}
	if len(cause.Steps) > 0 {
		along := site.Along(cause.Steps)
		blame.Trace, blame.Hidden = along.Trace, along.Hidden
	}
	return blame
}

func (t *Tracer) describeUnknownInstances(
	site explain.Site, expansion *eval.Expansion, cause eval.Cause,
) diag.Diagnostic {
	effect := "A plan from empty state fails, so a new environment cannot be made."
	if t.changes != nil {
		effect = "So this plan failed."
	}
	remedy := "Decide on a value that is known at plan, such as a bool or the length of a list that is written out."
	if expansion.Argument.Name == "for_each" {
		remedy = "Use a map whose keys are written out, as in { name = VALUE }. Its values may be unknown."
	}
	switch {
	case cause.Hold != nil:
		remedy = fmt.Sprintf("The data source waits because of %s. Use the resource's own attributes in its place, "+
			"or remove what makes it wait.", diag.Place(cause.Hold.Range))
	case cause.Function == "timestamp":
		remedy = "Use plantimestamp(), which is known at plan."
	case cause.Attribute != nil && site.Module.InPackage():
		remedy = fmt.Sprintf("Pass a value that is known at plan, such as one built from names, or use another "+
			"input of the module. Otherwise apply in two steps, the first with -target=%s.",
			cause.Attribute.Instance.Scope.Module.AddressOf(cause.Attribute.Symbol))
	}
	return diag.Warningf(CodeUnknownInstances, "The %s is unknown until apply\nIt depends on %s, which %s. %s %s",
		site.Address, cause.Subject, cause.Reason, effect, remedy)
}
