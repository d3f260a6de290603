package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// theEngine is the key of required_version among the providers' sources.
const theEngine = ""

// A requirement is the versions of the engine or of a provider that a module accepts.
type requirement struct {
	// clauses has each condition of each constraint.
	clauses []string
	// least is the oldest version. It is nil where there is no such bound.
	least    *version.Version
	declared hcl.Range
}

func (r requirement) exceeds(other requirement) bool {
	return r.least != nil && (other.least == nil || r.least.GreaterThan(other.least))
}

func (p *pair) compareRequirements() {
	before, after := requirementsOf(p.before), requirementsOf(p.after)
	for _, name := range onlyIn(after, nil) {
		p.compareUpperLimits(name, before[name], after[name])
	}
	// A patch can lower the oldest version, but the code still needs what its author says.
	before, after = requirementsOf(cmp.Or(p.authoredBefore, p.before)), requirementsOf(cmp.Or(p.authoredAfter, p.after))
	for _, name := range onlyIn(after, nil) {
		was, existed := before[name]
		found := finding{
			code: CodeRequirementRaised, declared: after[name].declared, use: everyCaller,
			summary: "The provider " + name,
			detail:  "Run guard init -upgrade if the installed provider is missing or older.",
		}
		if name == theEngine {
			found.summary, found.detail = "The engine", "An older Terraform or OpenTofu refuses the module."
		}
		switch {
		case after[name].exceeds(was):
			found.summary += fmt.Sprintf(" must now be version %s or later", after[name].least.Original())
			found.requires = found.summary
			if was.least != nil {
				found.summary += ", up from " + was.least.Original()
			}
		case !existed && name != theEngine:
			found.summary += " is now required"
			found.requires = found.summary
		default:
			continue
		}
		p.add(found)
	}
}

// requirementsOf returns the joint requirements of a module and its local modules, by the provider's source.
func requirementsOf(top *module.Module) map[string]requirement {
	all := map[string]requirement{}
	add := func(name, constraint string, declared hcl.Range) {
		found := requirement{least: leastOf(constraint), declared: declared}
		earlier, listed := all[name]
		if listed && !found.exceeds(earlier) {
			found = earlier
		}
		found.clauses = earlier.clauses
		for clause := range strings.SplitSeq(constraint, ",") {
			if clause = strings.TrimSpace(clause); clause != "" && !slices.Contains(found.clauses, clause) {
				found.clauses = append(found.clauses, clause)
			}
		}
		all[name] = found
	}
	for _, mod := range localModules(top) {
		for _, settings := range mod.Config.OtherBlocks("terraform") {
			if required := settings.Arguments["required_version"]; required != nil {
				add(theEngine, required.Literal(), required.Range)
			}
		}
		for _, entry := range mod.Config.RequiredProviders() {
			add(providerName(mod.Config, entry.Name), entry.VersionConstraint(), entry.Range)
		}
		// A resource implies its provider.
		for _, resource := range mod.Config.Resources {
			if resource.Provider.Local != "terraform" {
				add(providerName(mod.Config, resource.Provider.Local), "", resource.Range)
			}
		}
	}
	return all
}

func providerName(config *module.Config, local string) string {
	return module.WithoutRegistry(config.ProviderSource(local))
}

func leastOf(constraint string) (least *version.Version) {
	for clause := range strings.SplitSeq(constraint, ",") {
		// What is left of an upper bound or an exclusion is no version.
		bound, err := version.NewVersion(strings.Trim(clause, ">=~ "))
		if err == nil && (least == nil || bound.GreaterThan(least)) {
			least = bound
		}
	}
	return least
}
