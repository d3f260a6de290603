package audit

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// changedSources is for a source or a version that is computed. The loader has compared the literal ones.
var changedSources = &rule.Rule{
	Name:  "changed-sources",
	Doc:   "A module block asks for another source or version than the one that is installed.",
	Reads: rule.AsAuthored,
	Runs:  rule.OncePerRoot,
	Check: checkSources,
}

func checkSources(pass *rule.Pass) {
	for _, mod := range pass.Tree.Modules[1:] {
		if mod.Unlisted || module.IsLocal(mod.Installed.Source) || mod.Call.Source.Literal && mod.Call.Version.Literal {
			continue
		}
		computed := func(name string) module.Setting {
			value, _ := pass.Root.Installing().Of(mod.Parent).Argument(mod.Call.Arguments[name]).UnmarkDeep()
			if value, err := convert.Convert(value, cty.String); err == nil && value.IsKnown() && !value.IsNull() {
				return module.Setting{Text: value.AsString(), Literal: true}
			}
			return module.Setting{}
		}
		if err := mod.CheckInstalled(computed("source"), computed("version")); err != nil {
			changed := diag.FromError(err)
			changed.Detail += "\n\nThe installed module was audited. If init had other variables, give the audit those."
			pass.Report(changed, rule.Doubt{AtMost: diag.Warning})
		}
	}
}
