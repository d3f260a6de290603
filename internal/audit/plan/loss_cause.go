package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// replacedWithoutArgument explains a replacement that no argument forces, by the action_reason in the plan.
var replacedWithoutArgument = map[string]string{
	"replace_because_tainted": "It is tainted, as after an apply that failed.",
	"replace_by_request":      "The option -replace asks for that.",
	"replace_by_triggers":     "Its replace_triggered_by names something that changes.",
}

func (a *auditor) whyDestroyed(c *objectChange) (reason string, blame explain.Blame) {
	blame.Range = a.tracer.usersBlock(c.at)
	switch {
	case c.DeposedKey != "":
		return "It is left over from an earlier replacement.", blame
	case c.after != nil && len(c.Change.ReplacePaths) == 0:
		return cmp.Or(replacedWithoutArgument[c.ActionReason], "The plan names no argument that forces that."), blame
	case c.after != nil:
		return a.whyReplaced(c, blame)
	case !a.tracer.hasConfiguration():
		return "The configuration no longer has it.", blame
	}

	scope := a.tracer.top
	for n, step := range c.at {
		name, block := c.at[:n+1].Block(), step.In(scope.Module.Config)
		if block == nil {
			return fmt.Sprintf("The block %s is gone, and no moved block leads it to one that exists.", name), blame
		}
		expansion := scope.Instances(block)
		instance, called := expansion.Instance(step.Key), scope.Module.Child(step.CallName())
		if instance == nil && expansion.Argument != nil {
			what := expansion.Argument.Name + " of " + name
			blame = a.blameValue(scope, what, expansion.Argument.Range, expansion.Value)
			return "The " + what + " no longer gives this instance.", blame
		}
		if instance == nil {
			return fmt.Sprintf("The block %s no longer has instance keys.", name), blame
		}
		if called == nil {
			break
		}
		scope = instance.Module(called)
	}
	return "The configuration still has it, so the plan was likely made with -destroy.", blame
}

// whyReplaced traces the first of the arguments that force the replacement.
func (a *auditor) whyReplaced(c *objectChange, fallback explain.Blame) (string, explain.Blame) {
	forcing := map[string]bool{}
	for _, steps := range c.Change.ReplacePaths {
		var path string
		list, _ := steps.([]any)
		for _, step := range list {
			path = moves.Path(path, fmt.Sprint(step))
		}
		forcing[path] = true
	}
	reason := fmt.Sprintf("A change of %s forces that.", diag.Join(forcingArguments(c.Change.ReplacePaths), "and"))
	instance, block := a.tracer.instanceOf(c.after)
	if instance == nil {
		return reason, fallback
	}

	before, after, parts := a.oldObject(c), a.newObject(c), moves.PartsOf(instance, block)
	for _, path := range slices.Sorted(maps.Keys(parts)) {
		part := parts[path]
		if !moves.IsAtOrBelow(path, forcing) || part.IsKnown() && before.Values[path] == after.Values[path] {
			continue
		}
		if causes := part.Causes(); len(causes) > 0 {
			reason += fmt.Sprintf(" It depends on %s, which %s.", causes[0].Subject, causes[0].Reason)
		}
		what := moves.ArgumentOf(path) + " of " + c.Address
		return reason, a.blameValue(instance.Scope, what, part.Argument.Range, part.Value)
	}
	return reason + " The block no longer sets the old value.", fallback
}

// blameValue leads from the user's input to a site. Where there is none, it leads from a downloaded module's default.
func (a *auditor) blameValue(scope *eval.Scope, name string, at hcl.Range, value *eval.Value) explain.Blame {
	site := explain.Site{Step: diag.Step{Address: name, Range: at}, Tree: a.tracer.tree, Module: scope.Module}
	blame := site.Value(value, "")
	if blame.Given {
		return blame
	}
	for _, source := range value.Sources() {
		if len(source.Steps) > 0 && source.Steps[0].Kind == eval.Defaulted && !source.Chooses {
			blame.Trace = site.Along(source.Steps).Trace
			blame.Trace[0].Address = "default of " + blame.Trace[0].Address
			break
		}
	}
	return blame
}
