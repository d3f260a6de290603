package resources

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
)

// placePair puts a conflict at a line that the user can edit, in a group for all the instances of the two blocks.
func placePair(pass *rule.Pass, found diag.Diagnostic, this, other party) diag.Diagnostic {
	found.Identity.Rule, found.Group.Key = this.path, found.Severity.String()+" "+this.At.Block()
	if other.Resource != nil {
		found.OtherAddress = other.Address
		found.Identity.Rule += " " + other.Address
		found.Group.Key += " " + other.At.Block()
	}

	found = blamePair(pass, this, other).Apply(found.About(this.Address))
	if other.Resource != nil && found.Range.Filename != "" {
		if len(found.Trace) == 0 {
			found.Trace = []diag.Step{this.step()}
		}
		found.Trace = append(found.Trace, other.step())
	}
	// The line may spell out the name, which is a value.
	found.HideSource = true
	return found
}

// siteOf returns the place of a party's argument. The resource's Source must exist.
func siteOf(pass *rule.Pass, p party) explain.Site {
	instance, _ := p.Source()
	return pass.Site(instance.Scope.Module, p.Address, hcl.Range{}).Part(p.path, p.Place(p.path))
}

// blamePair chooses the line where the user passes a name, or else the module block that leaves it to a default.
func blamePair(pass *rule.Pass, this, other party) explain.Blame {
	instance, block := this.Source()
	if instance == nil {
		return explain.Blame{Range: this.step().Range}
	}
	site := siteOf(pass, this)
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
