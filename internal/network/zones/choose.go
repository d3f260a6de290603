package zones

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// choose keeps the stored zones in their positions, and fills the other positions.
// It returns nothing if the selection is unknown as a whole, or there are too few zones.
func (p *planner) choose() []pick {
	if p.locationUnknown() || p.Size.Unknown || !whollyKnown(p.Exclude) {
		return nil
	}
	picks, certain := p.keepStored()
	takeAll := !p.Size.Set && !p.stored.all
	if !takeAll && !slices.ContainsFunc(picks, isVacant) {
		return picks
	}

	var spare []pick
	if certain {
		spare, certain = p.candidates(picks)
	}
	for i := range picks {
		if isVacant(picks[i]) && len(spare) > 0 {
			picks[i], spare = spare[0], spare[1:]
		}
	}
	if takeAll {
		picks = append(picks, spare...)
	}

	vacant := slices.ContainsFunc(picks, isVacant)
	switch {
	case !takeAll && !vacant:
		return picks
	case !certain && p.Size.Set && slices.ContainsFunc(picks, isTaken):
		// The known positions stay known, so that growing does not replace what is in them.
		return picks
	case !certain:
		return nil
	case len(p.listing.zones) == 0:
		for i := range p.listing.diagnostics {
			p.listing.diagnostics[i].Severity = diag.Fatal
		}
		return nil
	case !p.Size.Set && slices.ContainsFunc(picks, isTaken):
		return closeGaps(picks)
	default:
		p.reportShortage(slices.DeleteFunc(picks, isVacant))
		return nil
	}
}

var vacancy = pick{text: Unknown[string]()}

func isVacant(pick pick) bool { return pick.text.Unknown }
func isTaken(pick pick) bool  { return !isVacant(pick) }

// keepStored returns a position for each zone wanted, vacant where no zone is stored or the stored one is excluded.
// They are not certain if only a listing that is still unknown can tell whether a zone is excluded.
func (p *planner) keepStored() (picks []pick, certain bool) {
	size := len(p.stored.zones)
	if p.Size.Set {
		size = p.Size.V
	}
	picks, certain = slices.Repeat([]pick{vacancy}, size), true
	for i, stored := range p.stored.zones[:min(size, len(p.stored.zones))] {
		zone, _ := p.identify(stored.text)
		switch excluded := p.excluded(zone); {
		case excluded == unsure && p.listing.pending:
			certain = false
		case excluded != same:
			picks[i] = pick{text: Known(stored.text)}
		}
	}
	return picks, certain
}

// candidates returns the zones to add, best first, and whether those are certain to be all.
//
// A preferred zone is skipped only if it is excluded. Any other problem with it is reported,
// because silently taking another zone would move an existing subnet.
func (p *planner) candidates(kept []pick) (spare []pick, complete bool) {
	var taken []catalog.Zone
	for _, pick := range lists.Filter(kept, isTaken) {
		zone, _ := p.identify(pick.text.V)
		taken = append(taken, zone)
	}
	for i, preferred := range p.Prefer.V {
		zone, _ := p.identify(preferred.V)
		switch obstacle := max(p.excluded(zone), closest(zone, taken)); {
		case preferred.Unknown || obstacle == unsure && p.listing.pending:
			return spare, false
		case obstacle != same:
			spare, taken = append(spare, pick{text: preferred, at: element("prefer", i)}), append(taken, zone)
		}
	}
	if p.Prefer.Unknown || !p.criteriaKnown() {
		return spare, false
	}

	wanted := p.spellingToFollow(spare)
	// The catalog cannot tell which Local Zones an account has opted in to, so there they come last.
	// So does a zone about which EC2 has a notice.
	last := func(zone catalog.Zone) bool {
		return zone.Local && p.listing.source.V == SourceCatalog || zone.State == catalog.StateInformation
	}
	for _, late := range []bool{false, true} {
		for _, text := range p.listing.spell(wanted, func(zone catalog.Zone) bool { return last(zone) == late }) {
			if zone, _ := p.identify(text); p.choosable(zone) && closest(zone, taken) != same {
				spare = append(spare, pick{text: Known(text)})
			}
		}
	}
	return spare, true
}

func (p *planner) spellingToFollow(preferred []pick) spelling {
	switch {
	case len(p.stored.zones) > 0:
		return p.spellingOf(p.stored.zones[0].text)
	case len(preferred) > 0:
		return p.spellingOf(preferred[0].text.V)
	case p.Cloud.V == AWS:
		return byID
	default:
		return byName
	}
}

// closeGaps shortens a selection of all zones from which some were excluded.
// The last zone fills each gap, as with a smaller size, so that the zones between keep their positions.
func closeGaps(picks []pick) []pick {
	for gap := slices.IndexFunc(picks, isVacant); gap >= 0; gap = slices.IndexFunc(picks, isVacant) {
		last := len(picks) - 1
		picks[gap] = picks[last]
		picks = picks[:last]
	}
	return picks
}

func (p *planner) reportShortage(found []pick) {
	texts := lists.Map(found, func(pick pick) string { return pick.text.V })
	var skipped []string
	for _, text := range p.listing.spell(p.spellingToFollow(found), func(zone catalog.Zone) bool { return !zone.OnRequest }) {
		zone, _ := p.identify(text)
		var causes []string
		for _, obstacle := range p.obstacles(zone, true) {
			causes = append(causes, obstacle.cause)
		}
		if zone.Constrained {
			causes = append(causes, "is constrained, so guard does not choose it")
		}
		// A large region has dozens of Local Zones that nobody asked for.
		unasked := zone.Local && !p.IncludeLocalZones.V && p.listing.source.V != SourceGiven
		if len(causes) > 0 && !unasked && !slices.Contains(texts, text) {
			skipped = append(skipped, fmt.Sprintf("%s %s.", text, strings.Join(causes, ", and ")))
		}
	}

	var at cty.Path
	summary, remedy := fmt.Sprintf("No zone in %s is suitable", p.where()), "Relax the arguments, or use another region."
	if len(found) > 0 {
		at = cty.GetAttrPath("size")
		summary = fmt.Sprintf("size asks for %s, but %s has only %s",
			diag.Count(p.Size.V, "zone"), p.where(), diag.Count(len(found), "suitable zone"))
		remedy = fmt.Sprintf("Lower size to %d, for %s.", len(found), enumerate(texts))
	}
	details := append(skipped, remedy)
	if p.listing.source.V == SourceCatalog {
		details = append(details, p.catalogNote("zone"))
	}
	p.report(diag.Fatal, CodeNotEnoughZones, at, summary, details...)
}
