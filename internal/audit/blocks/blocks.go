// Package blocks finds what the engines refuse in the language's own blocks before they evaluate anything, such as
// count beside for_each. What a provider defines is not checked here, and neither is what only some releases refuse.
package blocks

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Invalid checks each file against the forms of the language, and then the blocks of a module against each other.
var Invalid = &rule.Rule{
	Name:          "blocks",
	Doc:           "A block is not written as the language demands, or contradicts another.",
	Reads:         rule.AsPatched,
	Runs:          rule.WithoutPlan,
	IgnoresInputs: true,
	Check:         checkBlocks,
}

func checkBlocks(pass *rule.Pass) {
	// Many calls can share a folder, whose files are read only once.
	byFolder := map[*module.Config][]rule.Finding{}
	for _, mod := range pass.Tree.Modules {
		c := &checker{mod: mod}
		if _, isChecked := byFolder[mod.Config]; !isChecked {
			c.files()
			c.resources()
			byFolder[mod.Config] = slices.Clip(c.found)
		}
		c.found = byFolder[mod.Config]
		c.providers()
		c.removals()
		for _, found := range c.found {
			found.Group.Key = cmp.Or(found.Group.Key, found.Range.String()+found.Summary)
			blame := pass.Site(mod, mod.Name(), found.Range).Itself()
			pass.Report(blame.Apply(found.Diagnostic).About(mod.Address).Of(found.Summary, ""), found.Doubts...)
		}
	}
}

// A checker collects the mistakes of one module.
type checker struct {
	mod   *module.Module
	found []rule.Finding
}

func (c *checker) refuse(at hcl.Range, format string, args ...any) {
	c.add(diag.Errorf(CodeInvalidBlock, format, args...).At(at))
}

// refuseForNow is refuse for what the language could well gain, such as another argument.
func (c *checker) refuseForNow(at hcl.Range, format string, args ...any) {
	c.add(diag.Errorf(CodeInvalidBlock, format, args...).At(at), rule.OnRelease)
}

// refuser returns refuse if a mistake is certain, and otherwise refuseForNow.
func (c *checker) refuser(isCertain bool) func(at hcl.Range, format string, args ...any) {
	if isCertain {
		return c.refuse
	}
	return c.refuseForNow
}

func (c *checker) add(found diag.Diagnostic, doubts ...rule.Doubt) {
	c.found = append(c.found, rule.Finding{Diagnostic: found, Doubts: doubts})
}
