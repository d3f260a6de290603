package plan

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
)

// A party is one side of a conflict: a resource, and the argument by which it takes part.
type party struct {
	*resource

	path string
}

// reportPair adds a conflict at a line that the user can edit, in a group for all the instances of the two blocks.
// The other party has no resource where one is in conflict with itself.
func (a *auditor) reportPair(this, other party, found diag.Diagnostic) {
	found.Identity.Rule, found.Group.Key = this.path, found.Severity.String()+" "+blockAddress(this.resource)
	if other.resource != nil {
		if a.ignored.Covers(found.Code, blockAddress(other.resource)) {
			return
		}
		found.Identity.Rule += " " + other.address
		found.Group.Key += " " + blockAddress(other.resource)
	}

	found = a.blame(this, other).Apply(found.About(this.address))
	if other.resource != nil && found.Range.Filename != "" {
		if len(found.Trace) == 0 {
			found.Trace = []diag.Step{a.stepOf(this)}
		}
		found.Trace = append(found.Trace, a.stepOf(other))
	}
	// The line may spell out the name, which is a value.
	found.HideSource = true
	a.result.Findings = append(a.result.Findings, found)
}

func (a *auditor) stepOf(p party) diag.Step {
	return diag.Step{Address: p.path + " of " + p.address, Range: a.tracer.place(p.resource, p.path)}
}

// blame chooses the line where the user passes a name, or else the module block that leaves it to a default.
func (a *auditor) blame(this, other party) explain.Blame {
	instance, block := a.tracer.instanceOf(this.resource)
	if instance == nil {
		return explain.Blame{Range: a.stepOf(this).Range}
	}
	site := explain.Site{Step: a.stepOf(this), Tree: a.tracer.tree, Module: instance.Scope.Module}
	if !slices.Contains(facts.Of(this.typeName).Name, this.path) {
		return site.Itself()
	}
	value := instance.Argument(block.Arguments[this.path]).Value
	isPassed := slices.ContainsFunc(value.Sources(), func(source eval.Source) bool {
		return !source.Chooses && len(source.Steps) > 0 &&
			source.Steps[0].Kind != eval.Defaulted && site.IsUsers(source.Steps[0])
	})
	if blame := site.Value(value, ""); isPassed && blame.Given {
		return blame
	}
	// One line cannot give two calls of a module different names.
	call := site.Module.Call
	if call != nil && !site.Module.InPackage() && other.resource != nil && other.module != this.module {
		first := diag.Step{Address: site.Module.Address, Range: call.Range}
		return explain.Blame{Range: call.Range, Trace: []diag.Step{first, site.Step}}
	}
	return site.Itself()
}
