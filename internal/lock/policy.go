package lock

import (
	"errors"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

// ValidateModulePattern refuses a pattern that could match no module.
// Its error completes a sentence that begins with the pattern's place.
func ValidateModulePattern(pattern string) error {
	if !strings.HasPrefix(pattern, "module.") && !strings.HasPrefix(pattern, "*") {
		return errors.New(`must be the address of a module, such as module.eks.module.kms, and so begin with "module."`)
	}
	return addrs.ValidatePattern(pattern)
}

// A Policy limits where modules may come from. The zero value allows everything.
type Policy struct {
	// RequirePins refuses a source from which the next init could download something else.
	RequirePins bool
	// AllowFloating has the address patterns of the modules to which RequirePins does not apply.
	AllowFloating []string
	// AllowedSources has source patterns. Nil allows any source, and an empty list allows none.
	AllowedSources []string
}

func (p Policy) check(downloads []download) diag.Diagnostics {
	var found diag.Diagnostics
	if p.AllowedSources != nil {
		found = append(found, p.forbidden(downloads)...)
	}
	if p.RequirePins {
		found = append(found, p.floating(downloads)...)
	}
	return found
}

func (p Policy) floating(downloads []download) diag.Diagnostics {
	var found diag.Diagnostics
	for _, mod := range downloads {
		reason := mod.source.Floats(mod.Call.Version.Text)
		if mod.source.FromRegistry() && !mod.Call.Version.Literal {
			reason = "Guard could not check its version, which depends on a variable or a local. " +
				"Write the constraint as a literal string."
		}
		excuses := func(pattern string) bool { return addrs.NewPattern(pattern).Covers(mod.Address) }
		if reason == "" || slices.ContainsFunc(p.AllowFloating, excuses) {
			continue
		}
		otherwise := "Or add"
		if mod.Parent.InPackage() {
			otherwise = "Its module block is in a downloaded module. If you cannot edit that, add"
		}
		floats := diag.Errorf(CodeFloatingSource,
			"%s has a floating source\nIt comes from %s. %s\n\n%s %q to allow_floating: it stays locked.",
			mod.Address, mod.source, reason, otherwise, mod.Address)
		found = append(found, atCall(mod.Module, floats).OnPath(cty.GetAttrPath("require_pins")))
	}
	return found
}

func (p Policy) forbidden(downloads []download) diag.Diagnostics {
	patterns := lists.Map(p.AllowedSources, source.NewPattern)
	var found diag.Diagnostics
	for _, mod := range downloads {
		if slices.ContainsFunc(patterns, func(pattern source.Pattern) bool { return pattern.Matches(mod.source) }) {
			continue
		}
		refused := diag.Errorf(CodeForbiddenSource, "%s comes from a source that is not allowed\n"+
			"No pattern in allowed_sources matches %s. Take the module from an allowed source, "+
			"or add the source of its module block as a pattern.", mod.Address, mod.source)
		found = append(found, atCall(mod.Module, refused).OnPath(cty.GetAttrPath("allowed_sources")))
	}
	return found
}
