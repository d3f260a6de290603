package audit

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// changedSources finds the downloaded modules whose source or version is computed, and does not fit what is installed.
// The loader has seen to the literal ones. These are warnings, as init may have been given other variables.
func changedSources(tree *module.Tree, root *eval.Scope) diag.Diagnostics {
	var found diag.Diagnostics
	for _, mod := range tree.Modules[1:] {
		if mod.Unlisted || module.IsLocal(mod.Installed.Source) || mod.Call.Source.Literal && mod.Call.Version.Literal {
			continue
		}
		computed := func(name string) module.Setting {
			value, _ := root.Installing().Of(mod.Parent).Argument(mod.Call.Arguments[name]).UnmarkDeep()
			if value, err := convert.Convert(value, cty.String); err == nil && value.IsKnown() && !value.IsNull() {
				return module.Setting{Text: value.AsString(), Literal: true}
			}
			return module.Setting{}
		}
		if err := mod.CheckInstalled(computed("source"), computed("version")); err != nil {
			changed := diag.FromError(err).WithSeverity(diag.Warning)
			changed.Detail += "\n\nThe installed module was audited. If init had other variables, give the audit those."
			found = append(found, changed)
		}
	}
	return found
}
