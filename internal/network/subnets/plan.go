package subnets

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

// A planner is one run of Plan.
type planner struct {
	Request

	state State
	// rules allow everything while the cloud is unknown.
	rules          network.Rules
	pool, reserved ranges
	// blocks is the known part of the pool, and adopted that of existing.
	blocks  network.Blocks
	adopted map[string]netip.Prefix

	subnets   []Subnet
	keysKnown bool
	found     diag.Diagnostics
}

// Plan gives each subnet its range. The state is empty for a new resource.
func Plan(request Request, state State) Result {
	p := &planner{Request: request, state: state, rules: request.Cloud.V.Rules()}
	for _, step := range []func(){
		p.readArguments, p.listSubnets, p.checkZonesDropped, p.keepAndAdopt, p.checkPlacement, p.allocate,
		p.checkForbidden, p.warnOfMoves, p.warnOfMissingZones,
	} {
		if step(); p.found.HasErrors() {
			return Result{Diagnostics: p.found}
		}
	}

	result := Result{Subnets: p.subnets, KeysKnown: p.keysKnown, Diagnostics: p.found}
	for i, subnet := range p.subnets {
		if subnet.Range.IsValid() && p.Cloud.Set {
			result.Subnets[i].UsableAddresses = p.rules.UsableAddresses(subnet.Range)
		}
	}
	result.Free = zones.Unknown[[]netip.Prefix]()
	if p.canAllocate() {
		result.Free = zones.Known(freeBlocks(p.blocks, p.taken()))
	}
	return result
}

// listSubnets lists each tier in each zone, with no range yet.
func (p *planner) listSubnets() {
	places := p.Zones.V
	if !p.Zones.Set && !p.Zones.Unknown {
		places = []zones.Value[string]{{}}
	}
	p.keysKnown = !p.Tiers.Unknown && !p.Zones.Unknown && !slices.Contains(places, zones.Unknown[string]())
	p.subnets = make([]Subnet, 0, len(p.Tiers.V)*len(places))
	for _, tier := range slices.Sorted(maps.Keys(p.Tiers.V)) {
		for _, zone := range places {
			subnet := Subnet{Tier: tier, Zone: zone, length: p.Tiers.V[tier]}
			if zone.Set {
				subnet.Key = tier + "/" + zone.V
			} else if !zone.Unknown {
				subnet.Key = tier
			}
			p.subnets = append(p.subnets, subnet)
		}
	}
	p.checkKeys()
}

// keepAndAdopt sets the ranges that do not depend on the pool: those in state, and those in existing.
func (p *planner) keepAndAdopt() {
	for i := range p.subnets {
		subnet := &p.subnets[i]
		stored, inState := p.state[subnet.Key]
		keeps := inState && stored.Bits() == subnet.length.V
		adopted, adopts := p.adopted[subnet.Key]
		switch {
		case adopts && subnet.length.Set && adopted.Bits() != subnet.length.V:
			p.fail(CodeExistingMismatch, existingPath(subnet.Key), "existing[%q] has another size than its tier\n"+
				"It is a /%d, but tier %q has /%d subnets. Correct or remove the entry, or give the subnet a tier of its own.",
				subnet.Key, adopted.Bits(), subnet.Tier, subnet.length.V)
		case adopts && keeps && adopted != stored:
			p.fail(CodeExistingMismatch, existingPath(subnet.Key), "existing[%q] differs from the range in state\n"+
				"The subnet has %s, and keeps it for as long as its key exists. Correct or remove the entry.", subnet.Key, stored)
		case adopts:
			subnet.Range = adopted
		case keeps:
			subnet.Range = stored
		}
	}
}

// canAllocate reports whether everything that decides a new range is known.
func (p *planner) canAllocate() bool {
	return p.keysKnown && p.pool.complete && p.reserved.complete && p.isExistingKnown() &&
		!slices.ContainsFunc(p.subnets, func(s Subnet) bool { return s.length.Unknown && !s.Range.IsValid() })
}

func (p *planner) isExistingKnown() bool {
	return !p.Existing.Unknown && !slices.Contains(slices.Collect(maps.Values(p.Existing.V)), zones.Unknown[string]())
}

// taken returns the reserved ranges, and those that subnets have so far.
func (p *planner) taken() []netip.Prefix {
	taken := slices.Clone(p.reserved.known)
	for _, subnet := range p.subnets {
		if subnet.Range.IsValid() {
			taken = append(taken, subnet.Range)
		}
	}
	return taken
}

func (p *planner) warnOfMoves() {
	var moved []string
	for _, subnet := range p.subnets {
		if stored, inState := p.state[subnet.Key]; inState && stored != subnet.Range {
			target := "a /" + strconv.Itoa(subnet.length.V)
			if subnet.Range.IsValid() {
				target = subnet.Range.String()
			}
			moved = append(moved, fmt.Sprintf("%q moves from %s to %s.", subnet.Key, stored, target))
		}
	}
	if len(moved) > 0 {
		// One warning names them all, as the engines hide all but the first of several with one summary.
		p.found = append(p.found, diag.Warningf(CodeSubnetMoved, "A changed prefix length moves %s\n%s\n\n"+
			"A subnet whose range changes is usually replaced. To keep it, restore the length and add a new tier.",
			diag.Count(len(moved), "subnet"), strings.Join(moved, "\n")).OnPath(cty.GetAttrPath("tiers")))
	}
}

// fail reports an error that stops the run in any mode, since there is no range to return.
func (p *planner) fail(code diag.Code, at cty.Path, format string, args ...any) {
	p.found = append(p.found, diag.Fatalf(code, format, args...).OnPath(at))
}

func (p *planner) invalid(at cty.Path, format string, args ...any) {
	p.fail(diag.CodeInvalidArgument, at, format, args...)
}

// firstFew joins the start of a list that can have thousands of entries, and counts the rest.
func firstFew(words []string) string { return diag.Join(diag.Abridged(words, 10, "other"), "and") }
