package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A ceiling is an upper bound on versions. The zero value is none.
type ceiling struct {
	version   *version.Version
	inclusive bool
}

func (c ceiling) isBelow(other ceiling) bool {
	if c.version == nil || other.version == nil {
		return c.version != nil
	}
	return c.version.LessThan(other.version) || c.version.Equal(other.version) && !c.inclusive && other.inclusive
}

func (c ceiling) String() string {
	if c.inclusive {
		return "version " + c.version.Original() + " or earlier"
	}
	return "below version " + c.version.Original()
}

// upperLimits returns the lowest ceiling of a requirement, and the versions that it excludes.
func (r requirement) upperLimits() (lowest ceiling, excluded []*version.Version) {
	for _, clause := range r.clauses {
		text := strings.TrimLeft(clause, "<>=!~ ")
		bound, err := version.NewVersion(text)
		if err != nil {
			continue
		}
		var found ceiling
		switch strings.TrimSpace(strings.TrimSuffix(clause, text)) {
		case "!=":
			excluded = append(excluded, bound)
		case "<":
			found = ceiling{version: bound}
		case "<=", "=", "":
			found = ceiling{bound, true}
		case "~>":
			found = ceiling{version: pessimisticCeiling(bound)}
		}
		if found.isBelow(lowest) {
			lowest = found
		}
	}
	return lowest, excluded
}

// pessimisticCeiling returns the first version that ~> refuses.
func pessimisticCeiling(bound *version.Version) *version.Version {
	written, _, _ := strings.Cut(bound.Original(), "-")
	numbers := bound.Segments()
	next := fmt.Sprintf("%d.%d", numbers[0], numbers[1]+1)
	if strings.Count(written, ".") < 2 {
		next = fmt.Sprintf("%d.0", numbers[0]+1)
	}
	found, _ := version.NewVersion(next) // The largest number has no next one, and so is no ceiling.
	return found
}

func (r requirement) allows(release *version.Version) bool {
	return module.Allows(strings.Join(r.clauses, ","), release.Core().String())
}

// compareUpperLimits takes the source of a provider, or theEngine.
func (p *pair) compareUpperLimits(name string, before, after requirement) {
	was, _ := before.upperLimits()
	is, excluded := after.upperLimits()
	var demands []string
	if is.isBelow(was) {
		demands = append(demands, "be "+is.String())
	}
	for _, release := range slices.CompactFunc(excluded, (*version.Version).Equal) {
		if before.allows(release) {
			demands = append(demands, "not be version "+release.Original())
		}
	}
	if len(demands) == 0 {
		return
	}

	found := finding{
		code: CodeRequirementNarrowed, declared: after.declared, breaking: true, use: everyCaller,
		summary: "The provider " + name,
		detail:  "A configuration that needs another version can no longer use the module.",
	}
	inUse := "The locked version"
	if name == theEngine {
		found.summary, inUse = "The engine", "The version in use"
	}
	found.summary += " must now " + diag.Join(demands, "and")
	found.requires = found.summary
	if current := p.versions[name]; current != nil && after.allows(current) {
		found.use = func(*caller) (hcl.Range, bool) { return hcl.Range{}, false }
		found.detail += fmt.Sprintf(" %s, %s, still fits.", inUse, current.Original())
	} else if current != nil {
		found.detail = fmt.Sprintf("%s, %s, no longer fits, so init fails. Keep the old module, change that version, "+
			"or replace the module's constraint with a guard_patch.", inUse, current.Original())
	}
	p.add(found)
}
