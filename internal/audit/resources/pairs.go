package resources

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A party is one side of a conflict: a resource, and the argument by which it takes part.
type party struct {
	*snapshot.Resource

	path string
}

// reportPair adds a conflict at a line that the user can edit, in a group for all the instances of the two blocks.
// The other party has no resource where one is in conflict with itself.
func (c *checker) reportPair(this, other party, found diag.Diagnostic) {
	found.Identity.Rule, found.Group.Key = this.path, found.Severity.String()+" "+this.At.Block()
	if other.Resource != nil {
		found.OtherAddress = other.Address
		found.Identity.Rule += " " + other.Address
		found.Group.Key += " " + other.At.Block()
	}

	found = c.blame(this, other).Apply(found.About(this.Address))
	if other.Resource != nil && found.Range.Filename != "" {
		if len(found.Trace) == 0 {
			found.Trace = []diag.Step{stepOf(this)}
		}
		found.Trace = append(found.Trace, stepOf(other))
	}
	// The line may spell out the name, which is a value.
	found.HideSource = true
	c.pass.Report(found)
}

func stepOf(p party) diag.Step {
	return diag.Step{Address: p.path + " of " + p.Address, Range: p.Place(p.path)}
}

// blame chooses the line where the user passes a name, or else the module block that leaves it to a default.
func (c *checker) blame(this, other party) explain.Blame {
	instance, block := this.Source()
	if instance == nil {
		return explain.Blame{Range: stepOf(this).Range}
	}
	site := c.Deployment.Site(instance.Scope.Module, stepOf(this).Address, stepOf(this).Range)
	if !slices.Contains(facts.Of(this.Type()).Name, this.path) {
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
	if call != nil && !site.Module.InPackage() && other.Resource != nil && !slices.Equal(other.At.Module(), this.At.Module()) {
		first := diag.Step{Address: site.Module.Address, Range: call.Range}
		return explain.Blame{Range: call.Range, Trace: []diag.Step{first, site.Step}}
	}
	return site.Itself()
}
