package plan

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

const untracedNetwork = "the network's ID or name is not known, and cannot be traced"

func (a *auditor) checkRanges() {
	t := &topology{auditor: a, byKey: map[string]*cloudNetwork{}, stray: newCloudNetwork()}
	// Resources come before data sources, so that a network or subnet that is both is known by its resource.
	byRole := map[role][]*resource{}
	for _, data := range []bool{false, true} {
		for _, r := range slices.Concat(a.after, a.forgotten) {
			if row, found := rangeRows()[r.row()]; found && r.isData() == data {
				byRole[row.role] = append(byRole[row.role], r)
			}
		}
	}

	for _, r := range byRole[isNetwork] {
		t.addNetwork(r, rangeRows()[r.row()])
		t.checkNetworkSize(r)
	}
	for _, r := range byRole[isSecondaryRange] {
		row := rangeRows()[r.row()]
		if n := t.networkOf(r, row.network); n != nil {
			n.addRanges(r, row)
		} else {
			t.stray.addRanges(r, row)
		}
		t.checkNetworkSize(r)
	}
	t.addSubnets(byRole[isSubnet])
	for _, r := range byRole[isNetwork] {
		t.addInlineSubnets(r)
	}
	for _, n := range t.networks {
		t.checkInside(n)
		t.checkApart(n)
		t.checkRangesApart(n)
		t.checkReuse(n)
	}
	for _, r := range byRole[isPeering] {
		t.checkPeering(r)
	}
	t.checkAddresses(byRole[isSubnet])
}

func allSpans(r *resource) []span {
	row := rangeRows()[r.row()]
	spans, _ := spansAt(r, slices.Concat(row.ranges, row.ipv6Ranges)...)
	return spans
}

func (t *topology) addSubnets(subnets []*resource) {
	// A data source can read a subnet that a resource manages, or that another data source reads.
	known := map[string]bool{}
	for _, r := range t.before {
		if r.row() == "aws_subnet" {
			known[r.field("id").text] = true
		}
	}
	for _, r := range subnets {
		if id := r.field("id").text; !r.isData() || !known[id] {
			known[id] = true
			t.addSubnet(r)
		}
	}
	for _, r := range t.removed {
		if rangeRows()[r.row()].role == isSubnet && !r.isData() {
			t.free(r, nil)
		}
	}
}

func (t *topology) addSubnet(r *resource) {
	spans := allSpans(r)
	t.checkSizes(spans, isSubnet)
	if r.isNew() && len(spans) == 0 {
		t.leaveUndecided(r, network.CodeCIDRSize, "the subnet's range is not known until apply")
	}
	if r.prior != nil && r.isChanged() {
		t.free(r.prior, r)
	}
	if n := t.networkOf(r, rangeRows()[r.row()].network); n != nil {
		n.subnets = append(n.subnets, spans...)
	} else if slices.ContainsFunc(spans, func(s span) bool { return s.isNew }) {
		t.leaveUntraced(r, network.CodeCIDROverlap, untracedNetwork)
		if r.cloud != network.GCP {
			t.leaveUntraced(r, network.CodeCIDROutside, untracedNetwork)
		}
	}
}

// addInlineSubnets takes the subnets only where the plan sets them. Otherwise they are a copy of the separate
// subnet resources, as those were before the plan.
func (t *topology) addInlineSubnets(r *resource) {
	path := rangeRows()[r.row()].inlineSubnets
	if path == "" || !r.changes(path) {
		return
	}
	spans, _ := spansAt(r, path)
	t.checkSizes(spans, isSubnet)
	if n := t.networkAt(idKey(r.ownField("id"))); n != nil {
		n.subnets = append(n.subnets, spans...)
	}
}

// free records the ranges that a subnet gives up. Its successor is nil if the plan only destroys it.
func (t *topology) free(prior, successor *resource) {
	n := t.networkOf(prior, rangeRows()[prior.row()].network)
	if n == nil {
		return
	}
	var kept []span
	if successor != nil && !successor.actions.CreateBeforeDestroy() {
		kept = allSpans(successor)
	}
	for _, s := range allSpans(prior) {
		if !slices.ContainsFunc(kept, func(k span) bool { return k.prefix == s.prefix }) {
			s.isFreed = true
			n.freed = append(n.freed, s)
		}
	}
}

func (t *topology) checkNetworkSize(r *resource) {
	spans := allSpans(r)
	t.checkSizes(spans, isNetwork)
	if r.isNew() && len(spans) == 0 && len(rangeRows()[r.row()].ranges) > 0 {
		t.leaveUndecided(r, network.CodeCIDRSize, "the network's range is not known until apply")
	}
}

func (t *topology) checkSizes(spans []span, of role) {
	for _, s := range spans {
		rules := s.owner.cloud.Rules()
		noun, lengths := "subnet", rules.For(s.prefix).Subnet
		forbidden, isForbidden := rules.Forbids(s.prefix)
		if of == isNetwork {
			noun, lengths = "network", rules.For(s.prefix).Network
			// A wide network may be allowed around a small forbidden range, which only its subnets must avoid.
			isForbidden = isForbidden && network.Contains(forbidden, s.prefix)
		}
		switch {
		case !s.isNew:
		case !lengths.Allow(s.prefix.Bits()):
			t.report(s.owner, s.path, diag.Errorf(network.CodeCIDRSize,
				"The range %s has a size that %s does not allow\nThe prefix length of a %s can be %s.",
				s.shown(), rules.Name, noun, lengths))
		case isForbidden:
			reserved := field{text: forbidden.String(), sensitive: s.sensitive}
			t.report(s.owner, s.path, diag.Errorf(network.CodeCIDRSize, "The range %s has addresses that %s reserves\n"+
				"A %s cannot use %s. Choose another range.", s.shown(), rules.Name, noun, reserved.shown()))
		}
	}
}

func (t *topology) checkInside(n *cloudNetwork) {
	for _, s := range n.subnets {
		switch {
		case !s.isNew && !n.resized || s.owner.cloud == network.GCP || n.blocks.Contain(s.prefix):
		case !n.hasAll(s.prefix):
			t.leaveUndecided(s.owner, network.CodeCIDROutside, "the plan does not list all ranges of the network")
		case n.mayGain(s.prefix) ||
			s.owner.cloud == network.AWS && (t.stray.mayGain(s.prefix) || t.stray.blocks.Contain(s.prefix)):
			t.leaveUndecided(s.owner, network.CodeCIDROutside, "a range of the network is not known until apply")
		default:
			t.report(s.owner, s.path, diag.Errorf(network.CodeCIDROutside, "The subnet %s is outside its network\n"+
				"It must be inside a range of %s: %s. Correct the subnet, or add a range to the network.",
				s.shown(), n.owner.address, describeSpans(n.ranges)))
		}
	}
}

func describeSpans(spans []span) string {
	return diag.ChoicesOf(spans, func(s span) string { return s.shown() })
}

func describeSpan(s span) string { return fmt.Sprintf("%s of %s", s.shown(), s.owner.address) }

func (t *topology) checkApart(n *cloudNetwork) {
	for reported, other := range network.Overlaps(n.subnets, spanPrefix) {
		if !reported.isNew {
			reported, other = other, reported
		}
		if reported.isNew {
			t.report(reported.owner, reported.path, diag.Errorf(network.CodeCIDROverlap,
				"The subnet %s overlaps another in its network\n"+
					"It shares addresses with %s. Give each a range of its own.",
				reported.shown(), describeSpan(other)))
		}
	}
}

// checkRangesApart compares the ranges of one VPC.
func (t *topology) checkRangesApart(n *cloudNetwork) {
	// An existing VPC shows the IPv6 range of one of its associations as its own, also one that the plan replaces.
	ranges := slices.DeleteFunc(slices.Clone(n.ranges), func(s span) bool {
		return s.owner.cloud != network.AWS || s.owner == n.owner && s.prefix.Addr().Is6() && !s.isNew
	})
	for reported, other := range network.Overlaps(ranges, spanPrefix) {
		if !reported.isNew || reported.owner == n.owner && other.isNew {
			reported, other = other, reported
		}
		if reported.isNew {
			t.report(reported.owner, reported.path, diag.Errorf(network.CodeCIDROverlap,
				"The range %s overlaps another of its network\nIt shares addresses with %s. Choose a free range.",
				reported.shown(), describeSpan(other)))
		}
	}
}

func (t *topology) checkReuse(n *cloudNetwork) {
	// A network that is replaced under its old name takes its old subnets with it.
	if len(n.freed) == 0 || n.owner != nil && n.owner.isNew() {
		return
	}
	added := slices.DeleteFunc(slices.Clone(n.subnets), func(s span) bool { return !s.isNew })
	reported := map[*resource]bool{}
	for taken, freed := range network.Overlaps(slices.Concat(n.freed, added), spanPrefix) {
		if taken.isFreed {
			taken, freed = freed, taken
		}
		advice := "The apply fails if it comes to this subnet while the other still has the range. " +
			"If they are the same subnet, add a moved block. Otherwise use a free range, or apply in two steps."
		if taken.owner.prior == freed.owner {
			if !taken.owner.actions.CreateBeforeDestroy() {
				continue
			}
			advice = "With create_before_destroy, the old subnet still exists when the new one is created. " +
				"Use a free range."
		}
		if freed.isFreed && !taken.isFreed && !reported[taken.owner] {
			reported[taken.owner] = true
			t.report(taken.owner, taken.path, diag.Warningf(CodeCIDRReused, "The range %s is still in use\n"+
				"It overlaps %s, which this plan frees. %s", taken.shown(), describeSpan(freed), advice))
		}
	}
}

func (t *topology) checkPeering(r *resource) {
	row := rangeRows()[r.row()]
	if mayHoldAny(row.unless, r) {
		return
	}
	local, peer := t.networkOf(r, row.network), t.networkOf(r, row.peer)
	if local == nil || peer == nil || len(local.ranges) == 0 || len(peer.ranges) == 0 {
		if r.isNew() {
			t.leaveUntraced(r, network.CodeCIDROverlap, "the plan does not have the ranges of both networks")
		}
		return
	}
	for _, ours := range local.ranges {
		for _, theirs := range peer.ranges {
			if local != peer && ours.prefix.Overlaps(theirs.prefix) && (r.isNew() || ours.isNew || theirs.isNew) {
				t.report(r, row.peer, diag.Errorf(network.CodeCIDROverlap, "Peered networks must not overlap\n"+
					"%s shares addresses with %s. Give one of the networks another range.",
					describeSpan(ours), describeSpan(theirs)))
				return
			}
		}
	}
}
