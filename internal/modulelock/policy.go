package modulelock

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/depgraph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/modules"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/modulesource"
)

// ValidateModulePattern refuses a pattern that could match no module. Its error completes a sentence that begins with the pattern's place.
func ValidateModulePattern(pattern string) error {
	if !strings.HasPrefix(pattern, "module.") && !strings.HasPrefix(pattern, "*") {
		return errors.New("must be the address of a module, such as module.eks.module.kms")
	}
	return depgraph.ValidatePattern(pattern)
}

// Floating returns a message for each module whose source is not pinned, unless one of the address patterns excuses it.
func (s *Survey) Floating(excused []string) []string {
	var failures []string
	for _, module := range s.downloads {
		reason := module.source.Floats(module.Call.Version.Text)
		if module.source.FromRegistry() && !module.Call.Version.Literal {
			reason = "Guard could not check its version, which depends on a variable or a local. Write the constraint as a literal string."
		}
		if reason == "" || slices.ContainsFunc(excused, func(pattern string) bool { return depgraph.Covers(pattern, module.Address) }) {
			continue
		}
		otherwise := "Or add"
		if calledFromDownload(module.Module) {
			otherwise = "Its module block is in a downloaded module. If you cannot edit that, add"
		}
		failures = append(failures, fmt.Sprintf("%s has a floating source\nIt comes from %s. %s\n\n%s %q to allow_floating: it stays locked.",
			module.Address, module.source, reason, otherwise, module.Address))
	}
	return failures
}

func calledFromDownload(module *modules.Module) bool {
	return module.Parent != nil && (isDownloaded(module.Parent) || calledFromDownload(module.Parent))
}

// Forbidden returns a message for each module whose source matches none of the patterns.
func (s *Survey) Forbidden(allowed []string) []string {
	patterns := make([]modulesource.Pattern, len(allowed))
	for i, text := range allowed {
		patterns[i] = modulesource.NewPattern(text)
	}
	var failures []string
	for _, module := range s.downloads {
		if !slices.ContainsFunc(patterns, func(pattern modulesource.Pattern) bool { return pattern.Matches(module.source) }) {
			failures = append(failures, fmt.Sprintf("%s comes from a source that is not allowed\n"+
				"No pattern in allowed_sources matches %s. Take the module from an allowed source, or add the source of its module block as a pattern.", module.Address, module.source))
		}
	}
	return failures
}
