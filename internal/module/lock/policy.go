package lock

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

// ValidateModulePattern refuses a pattern that could match no module. Its error completes a sentence that begins with the pattern's place.
func ValidateModulePattern(pattern string) error {
	if !strings.HasPrefix(pattern, "module.") && !strings.HasPrefix(pattern, "*") {
		return errors.New("must be the address of a module, such as module.eks.module.kms")
	}
	return module.ValidatePattern(pattern)
}

// Floating returns a message for each module whose source is not pinned, unless one of the address patterns excuses it.
func (s *Survey) Floating(excused []string) []string {
	var failures []string
	for _, mod := range s.downloads {
		reason := mod.source.Floats(mod.Call.Version.Text)
		if mod.source.FromRegistry() && !mod.Call.Version.Literal {
			reason = "Guard could not check its version, which depends on a variable or a local. Write the constraint as a literal string."
		}
		if reason == "" || slices.ContainsFunc(excused, func(pattern string) bool { return module.NewPattern(pattern).Covers(mod.Address) }) {
			continue
		}
		otherwise := "Or add"
		if calledFromDownload(mod.Module) {
			otherwise = "Its module block is in a downloaded module. If you cannot edit that, add"
		}
		failures = append(failures, fmt.Sprintf("%s has a floating source\nIt comes from %s. %s\n\n%s %q to allow_floating: it stays locked.",
			mod.Address, mod.source, reason, otherwise, mod.Address))
	}
	return failures
}

func calledFromDownload(mod *module.Module) bool {
	return mod.Parent != nil && (isDownloaded(mod.Parent) || calledFromDownload(mod.Parent))
}

// Forbidden returns a message for each module whose source matches none of the patterns.
func (s *Survey) Forbidden(allowed []string) []string {
	patterns := make([]source.Pattern, len(allowed))
	for i, text := range allowed {
		patterns[i] = source.NewPattern(text)
	}
	var failures []string
	for _, mod := range s.downloads {
		if !slices.ContainsFunc(patterns, func(pattern source.Pattern) bool { return pattern.Matches(mod.source) }) {
			failures = append(failures, fmt.Sprintf("%s comes from a source that is not allowed\n"+
				"No pattern in allowed_sources matches %s. Take the module from an allowed source, or add the source of its module block as a pattern.", mod.Address, mod.source))
		}
	}
	return failures
}
