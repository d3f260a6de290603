package plan

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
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
		name, block := c.at[:n+1].Block(), scope.Module.Config.Block(step.Symbol)
		if block == nil {
			return fmt.Sprintf("The block %s is gone, and no moved block leads it to one that exists.", name), blame
		}
		expansion := scope.Instances(block)
		instance, called := expansion.Instance(step.Key), scope.Module.Called(step)
		if instance == nil && expansion.Argument != nil {
			site := a.siteIn(scope, expansion.Argument.Name+" of "+name, expansion.Argument.Range)
			reason = "The " + site.Address + " no longer gives this instance."
			if candidates := site.Undetermined(expansion.Value); candidates != "" {
				return reason + " " + candidates, site.Itself()
			}
			return reason, blameValue(site, expansion.Value)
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

// whyReplaced names the arguments that force the replacement, and the input that they change with.
func (a *auditor) whyReplaced(c *objectChange, fallback explain.Blame) (string, explain.Blame) {
	replacement := replacementOf(c.resourceChange)
	reason := fmt.Sprintf("A change of %s forces that.", diag.Join(replacement.Arguments(), "and"))
	instance, block := a.tracer.instanceOf(c.after)
	if instance == nil {
		return reason, fallback
	}
	site := a.siteIn(instance.Scope, c.Address, block.Range)
	if blame, cause, found := site.Replaced(instance, &block.Body, replacement); found {
		return reason + " " + cause, blame
	}
	return reason + " The block no longer sets the old value.", fallback
}

func (a *auditor) siteIn(scope *eval.Scope, name string, at hcl.Range) explain.Site {
	return explain.Site{Step: diag.Step{Address: name, Range: at}, Tree: a.tracer.tree, Module: scope.Module}
}

// blameValue leads from the user's input to a site. Where there is none, it leads from a downloaded module's default.
func blameValue(site explain.Site, value *eval.Value) explain.Blame {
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
