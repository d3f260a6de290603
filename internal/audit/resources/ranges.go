package resources

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Ranges finds address ranges that overlap, or do not fit their network.
var Ranges = newRule("ranges", "Finds address ranges that overlap, or do not fit their network.", (*checker).checkRanges)

const untracedNetwork = "the network's ID or name is not known, and cannot be traced"

func (c *checker) checkRanges() {
	t := &topology{checker: c, byKey: map[string]*cloudNetwork{}, stray: newCloudNetwork()}
	if c.MayLack(func(resourceType string) bool { return facts.RangeRows()[resourceType].Role == facts.IsSecondaryRange }) {
		t.stray.pendingIPv4, t.stray.pendingIPv6 = true, true
	}
	// Resources come before data sources, so that a network or subnet that is both is known by its resource.
	byRole := map[facts.Role][]*snapshot.Resource{}
	for _, data := range []bool{false, true} {
		for _, r := range slices.Concat(c.After, c.Forgotten) {
			if row, found := facts.RangeRows()[r.QualifiedType()]; found && r.IsData() == data {
				byRole[row.Role] = append(byRole[row.Role], r)
			}
		}
	}

	for _, r := range byRole[facts.IsNetwork] {
		t.addNetwork(r, rangeRowOf(r))
		t.checkNetworkSize(r)
	}
	for _, r := range byRole[facts.IsSecondaryRange] {
		row := rangeRowOf(r)
		n := t.networkOf(r, row.Network)
		if n != nil {
			n.addRanges(r, row)
		}
		if n == nil || r.TracedField(row.Network).IsLookedUp() {
			t.stray.addRanges(r, row)
		}
		t.checkNetworkSize(r)
	}
	t.addSubnets(byRole[facts.IsSubnet])
	for _, r := range byRole[facts.IsNetwork] {
		t.addInlineSubnets(r)
	}
	for _, n := range t.networks {
		t.checkInside(n)
		t.checkApart(n)
		t.checkRangesApart(n)
		t.checkReuse(n)
	}
	for _, r := range byRole[facts.IsPeering] {
		t.checkPeering(r)
	}
	t.checkAddresses(byRole[facts.IsSubnet])
}

func allSpans(r *snapshot.Resource) []span {
	row := rangeRowOf(r)
	spans, _ := spansAt(r, slices.Concat(row.Ranges, row.IPv6Ranges)...)
	return spans
}

// rangesOf returns the arguments that have the ranges of a network or a subnet.
func rangesOf(r *snapshot.Resource) []party {
	row := rangeRowOf(r)
	return arguments(r, slices.Concat(row.Ranges, row.IPv6Ranges)...)
}

// networkNamedBy returns the argument that says which network a subnet is in. An inline subnet has only its ranges.
func networkNamedBy(r *snapshot.Resource) party {
	row := rangeRowOf(r)
	return argument(r, cmp.Or(row.Network, row.InlineSubnets))
}

func (t *topology) addSubnets(subnets []*snapshot.Resource) {
	// A data source can read a subnet that a resource manages, or that another data source reads.
	known := map[string]bool{}
	for _, r := range t.Before {
		if r.QualifiedType() == "aws_subnet" {
			known[r.Field("id").Text] = true
		}
	}
	for _, r := range subnets {
		if id := r.Field("id").Text; !r.IsData() || !known[id] {
			known[id] = true
			t.addSubnet(r)
		}
	}
	for _, r := range t.Removed {
		if rangeRowOf(r).Role == facts.IsSubnet && !r.IsData() {
			t.free(r, nil)
		}
	}
}

func (t *topology) addSubnet(r *snapshot.Resource) {
	spans := allSpans(r)
	t.checkSizes(spans, facts.IsSubnet)
	if r.IsNew() && len(spans) == 0 {
		t.leaveUndecided(r, network.CodeCIDRSize, because("the subnet's range is not known until apply"), rangesOf(r)...)
	}
	if r.Prior != nil && r.IsChanged() {
		t.free(r.Prior, r)
	}
	if n := t.networkOf(r, rangeRowOf(r).Network); n != nil {
		n.subnets = append(n.subnets, spans...)
	} else if slices.ContainsFunc(spans, func(s span) bool { return s.isNew }) {
		t.leaveUndecided(r, network.CodeCIDROverlap, untraced(untracedNetwork), networkNamedBy(r))
		if r.Cloud != network.GCP {
			t.leaveUndecided(r, network.CodeCIDROutside, untraced(untracedNetwork), networkNamedBy(r))
		}
	}
}

// addInlineSubnets takes the subnets only where the plan sets them. Otherwise they are a copy of the separate
// subnet resources, as those were before the plan.
func (t *topology) addInlineSubnets(r *snapshot.Resource) {
	path := rangeRowOf(r).InlineSubnets
	if path == "" || !r.Changes(path) {
		return
	}
	spans, _ := spansAt(r, path)
	t.checkSizes(spans, facts.IsSubnet)
	if n := t.networkAt(idKey(r.OwnField("id"))); n != nil {
		n.subnets = append(n.subnets, spans...)
	}
}

// free records the ranges that a subnet gives up. Its successor is nil if the plan only destroys it.
func (t *topology) free(prior, successor *snapshot.Resource) {
	n := t.networkOf(prior, rangeRowOf(prior).Network)
	if n == nil {
		return
	}
	var kept []span
	if successor != nil && !successor.Actions.CreateBeforeDestroy() {
		kept = allSpans(successor)
	}
	for _, s := range allSpans(prior) {
		if !slices.ContainsFunc(kept, func(k span) bool { return k.prefix == s.prefix }) {
			s.isFreed = true
			n.freed = append(n.freed, s)
		}
	}
}

func (t *topology) checkNetworkSize(r *snapshot.Resource) {
	spans := allSpans(r)
	t.checkSizes(spans, facts.IsNetwork)
	if r.IsNew() && len(spans) == 0 && len(rangeRowOf(r).Ranges) > 0 {
		t.leaveUndecided(r, network.CodeCIDRSize, because("the network's range is not known until apply"), rangesOf(r)...)
	}
}

func (t *topology) checkSizes(spans []span, of facts.Role) {
	for _, s := range spans {
		rules := s.owner.Cloud.Rules()
		noun, lengths := "subnet", rules.For(s.prefix).Subnet
		forbidden, isForbidden := rules.Forbids(s.prefix)
		if of == facts.IsNetwork {
			noun, lengths = "network", rules.For(s.prefix).Network
			// A wide network may be allowed around a small forbidden range, which only its subnets must avoid.
			isForbidden = isForbidden && network.Contains(forbidden, s.prefix)
		}
		switch {
		case !s.isNew:
		case !lengths.Allow(s.prefix.Bits()):
			t.report(diag.Errorf(network.CodeCIDRSize,
				"The range %s has a size that %s does not allow\nThe prefix length of a %s can be %s.",
				s.Shown(), rules.Name, noun, lengths),
				s.party())
		case isForbidden:
			reserved := snapshot.Field{Text: forbidden.String(), Sensitive: s.Sensitive}
			t.report(diag.Errorf(network.CodeCIDRSize, "The range %s has addresses that %s reserves\n"+
				"A %s cannot use %s. Choose another range.", s.Shown(), rules.Name, noun, reserved.Shown()),
				s.party())
		}
	}
}

func (t *topology) checkInside(n *cloudNetwork) {
	for _, s := range n.subnets {
		switch {
		case !s.isNew && !n.resized || s.owner.Cloud == network.GCP || n.blocks.Contain(s.prefix):
		case !n.hasAll(s.prefix):
			t.leaveUndecided(s.owner, network.CodeCIDROutside, because("the plan does not list all ranges of the network"),
				networkNamedBy(s.owner))
		case n.mayGain(s.prefix) ||
			s.owner.Cloud == network.AWS && (t.stray.mayGain(s.prefix) || t.stray.blocks.Contain(s.prefix)):
			t.leaveUndecided(s.owner, network.CodeCIDROutside, because("a range of the network is not known until apply"),
				append(rangesOf(n.owner), networkNamedBy(s.owner))...)
		default:
			t.report(diag.Errorf(network.CodeCIDROutside, "The subnet %s is outside its network\n"+
				"It must be inside a range of %s: %s. Correct the subnet, or add a range to the network.",
				s.Shown(), n.owner.Address, describeSpans(n.ranges)),
				s.party(), lists.Map(n.ranges, span.party)...)
		}
	}
}

func describeSpans(spans []span) string {
	return diag.ChoicesOf(spans, func(s span) string { return s.Shown() })
}

func describeSpan(s span) string { return fmt.Sprintf("%s of %s", s.Shown(), s.owner.Address) }

func (t *topology) checkApart(n *cloudNetwork) {
	for reported, other := range network.Overlaps(n.subnets, spanPrefix) {
		if !reported.isNew {
			reported, other = other, reported
		}
		if reported.isNew {
			t.report(diag.Errorf(network.CodeCIDROverlap,
				"The subnet %s overlaps another in its network\n"+
					"It shares addresses with %s. Give each a range of its own.",
				reported.Shown(), describeSpan(other)),
				reported.party(), other.party())
		}
	}
}

// checkRangesApart compares the ranges of one VPC.
func (t *topology) checkRangesApart(n *cloudNetwork) {
	// An existing VPC shows the IPv6 range of one of its associations as its own, also one that the plan replaces.
	ranges := slices.DeleteFunc(slices.Clone(n.ranges), func(s span) bool {
		return s.owner.Cloud != network.AWS || s.owner == n.owner && s.prefix.Addr().Is6() && !s.isNew
	})
	for reported, other := range network.Overlaps(ranges, spanPrefix) {
		if !reported.isNew || reported.owner == n.owner && other.isNew {
			reported, other = other, reported
		}
		if reported.isNew {
			t.report(diag.Errorf(network.CodeCIDROverlap,
				"The range %s overlaps another of its network\nIt shares addresses with %s. Choose a free range.",
				reported.Shown(), describeSpan(other)),
				reported.party(), other.party())
		}
	}
}

func (t *topology) checkReuse(n *cloudNetwork) {
	// A network that is replaced under its old name takes its old subnets with it.
	if len(n.freed) == 0 || n.owner != nil && n.owner.IsNew() {
		return
	}
	added := slices.DeleteFunc(slices.Clone(n.subnets), func(s span) bool { return !s.isNew })
	reported := map[*snapshot.Resource]bool{}
	for taken, freed := range network.Overlaps(slices.Concat(n.freed, added), spanPrefix) {
		if taken.isFreed {
			taken, freed = freed, taken
		}
		advice := "The apply fails if it comes to this subnet while the other still has the range. " +
			"If they are the same subnet, add a moved block. Otherwise use a free range, or apply in two steps."
		if taken.owner.Prior == freed.owner {
			if !taken.owner.Actions.CreateBeforeDestroy() {
				continue
			}
			advice = "With create_before_destroy, the old subnet still exists when the new one is created. " +
				"Use a free range."
		}
		if freed.isFreed && !taken.isFreed && !reported[taken.owner] {
			reported[taken.owner] = true
			t.report(diag.Warningf(CodeCIDRReused, "The range %s is still in use\n"+
				"It overlaps %s, which this plan frees. %s", taken.Shown(), describeSpan(freed), advice),
				taken.party())
		}
	}
}

func (t *topology) checkPeering(r *snapshot.Resource) {
	row := rangeRowOf(r)
	if mayHoldAny(row.Unless, r) {
		return
	}
	local, peer := t.networkOf(r, row.Network), t.networkOf(r, row.Peer)
	if local == nil || peer == nil || len(local.ranges) == 0 || len(peer.ranges) == 0 {
		if r.IsNew() {
			t.leaveUndecided(r, network.CodeCIDROverlap, untraced("the plan does not have the ranges of both networks"),
				arguments(r, row.Network, row.Peer)...)
		}
		return
	}
	for _, ours := range local.ranges {
		for _, theirs := range peer.ranges {
			if local != peer && ours.prefix.Overlaps(theirs.prefix) && (r.IsNew() || ours.isNew || theirs.isNew) {
				t.report(diag.Errorf(network.CodeCIDROverlap, "Peered networks must not overlap\n"+
					"%s shares addresses with %s. Give one of the networks another range.",
					describeSpan(ours), describeSpan(theirs)),
					argument(r, row.Peer), ours.party(), theirs.party())
				return
			}
		}
	}
}
