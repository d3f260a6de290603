package resources

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// rangeRowOf says what a resource is to a network, and which arguments have its ranges. It is zero for most types.
func rangeRowOf(r *snapshot.Resource) facts.RangeRow { return facts.RangeRows()[r.QualifiedType()] }

// A span is one range of a resource.
type span struct {
	snapshot.Field

	prefix netip.Prefix
	owner  *snapshot.Resource
	path   string
	// isNew is set if the apply gives the range to its owner, and isFreed if it takes the range away.
	isNew, isFreed bool
}

func spanPrefix(s span) netip.Prefix { return s.prefix }

func (s span) party() party { return party{s.owner, s.path, s.Text} }

// spansAt returns the ranges at some paths, and whether there can be more that are not known.
func spansAt(r *snapshot.Resource, paths ...string) (spans []span, pending bool) {
	for _, path := range paths {
		kept := map[string]bool{}
		if r.Prior != nil && !r.IsNew() {
			for _, f := range r.Prior.Fields(path) {
				kept[f.Text] = true
			}
		}
		for _, f := range r.Fields(path) {
			prefix, err := netip.ParsePrefix(f.Text)
			if err != nil {
				pending = true
				continue
			}
			isNew := r.IsChanged() && !kept[f.Text]
			spans = append(spans, span{Field: f, prefix: prefix.Masked(), owner: r, path: path, isNew: isNew})
		}
	}
	return spans, pending
}

// A cloudNetwork is a VPC or a virtual network as it will be after the apply. The snapshot may show only some of it.
type cloudNetwork struct {
	// owner is the resource, or else a data source, that describes it. It is nil for one that is only referred to.
	owner *snapshot.Resource
	// ambiguous is set where two resources seem to be this network, as they can be in two subscriptions.
	ambiguous bool

	// ranges has those that the network is certain to have, and blocks all that it may have.
	ranges []span
	blocks network.Blocks
	// hasAllIPv4 and hasAllIPv6 say that it has no ranges besides those in blocks, and those that are pending.
	hasAllIPv4, hasAllIPv6   bool
	pendingIPv4, pendingIPv6 bool
	// resized is set if the plan changes the ranges of an existing network.
	resized bool

	subnets, freed []span
}

func newCloudNetwork() *cloudNetwork { return &cloudNetwork{blocks: network.Blocks{}} }

func (n *cloudNetwork) addRanges(r *snapshot.Resource, row facts.RangeRow) {
	spans, pending := spansAt(r, row.Ranges...)
	ipv6Spans, pendingIPv6 := spansAt(r, row.IPv6Ranges...)
	pending = pending || mayHoldAny(row.Unless, r)
	n.pendingIPv4, n.pendingIPv6 = n.pendingIPv4 || pending, n.pendingIPv6 || pending || pendingIPv6

	spans = append(spans, ipv6Spans...)
	// A data source shows a network as it was before the plan, so a resource knows better.
	if !r.IsData() || r == n.owner {
		n.ranges = append(n.ranges, spans...)
	}
	if row.ListedRanges != "" {
		listed, unread := spansAt(r, row.ListedRanges)
		spans, n.pendingIPv4 = append(spans, listed...), n.pendingIPv4 || unread
	}
	for _, s := range spans {
		n.blocks[s.prefix] = true
	}
}

// mayGain reports whether a range of a subnet's address family is still unknown.
func (n *cloudNetwork) mayGain(subnet netip.Prefix) bool {
	return subnet.Addr().Is4() && n.pendingIPv4 || subnet.Addr().Is6() && n.pendingIPv6
}

func (n *cloudNetwork) hasAll(subnet netip.Prefix) bool {
	return subnet.Addr().Is4() && n.hasAllIPv4 || subnet.Addr().Is6() && n.hasAllIPv6
}

// A topology has the networks of a snapshot.
type topology struct {
	*checker

	// networks is in the order of the snapshot. byKey has each under the key that its subnets have, and under its ID.
	networks []*cloudNetwork
	byKey    map[string]*cloudNetwork
	// stray has the secondary ranges whose network is not known. Any network may get them.
	stray *cloudNetwork
}

// networkAt returns the network with a key, which it adds if needed. It returns nil for an empty or ambiguous key.
func (t *topology) networkAt(key string) *cloudNetwork {
	if key != "" && t.byKey[key] == nil {
		t.byKey[key] = newCloudNetwork()
		t.networks = append(t.networks, t.byKey[key])
	}
	if found := t.byKey[key]; found != nil && !found.ambiguous {
		return found
	}
	return nil
}

func (t *topology) addNetwork(r *snapshot.Resource, row facts.RangeRow) {
	id := idKey(r.OwnField("id"))
	key := id
	if r.Cloud != network.AWS {
		if named := t.keyOf(r, r.OwnField("name")); named != "" {
			key = named
		}
	}
	n := t.networkAt(key)
	switch {
	case n == nil:
		return
	case n.owner == nil:
		n.owner = r
	case !r.IsData():
		n.ambiguous = true
	}
	if id != "" && t.byKey[id] == nil {
		t.byKey[id] = n
	}
	n.addRanges(r, row)
	if len(row.Ranges) > 0 {
		n.hasAllIPv4 = n.hasAllIPv4 || r.IsNew() || row.ListsAll
		n.hasAllIPv6 = n.hasAllIPv6 || r.IsNew() || row.ListsAll && row.IPv6Ranges == nil
		n.resized = n.resized || !r.IsNew() && slices.ContainsFunc(row.Ranges, r.Changes)
	}
}

// networkOf returns the network that an attribute of a resource refers to, or nil if that is not known.
func (t *topology) networkOf(r *snapshot.Resource, attribute string) *cloudNetwork {
	// A subnet whose block is gone has no provider to tell its subscription, but its ID begins with its network's.
	id, _, isSubnet := strings.Cut(idKey(r.Field("id")), "/subnets/")
	if isSubnet && r.Cloud == network.Azure && !r.IsDeclared() {
		return t.networkAt(id)
	}
	reference := r.TracedField(attribute)
	switch {
	case reference.Target != nil && rangeRowOf(reference.Target).Role != facts.IsNetwork:
		return nil
	case reference.Target != nil:
		// A network that has a name before it has an ID is known by both.
		if n := t.byKey[idKey(reference)]; n != nil {
			return t.networkAt(idKey(reference))
		}
		return t.networkAt(t.keyOf(r, reference))
	case r.Cloud == network.AWS || r.Cloud == network.Azure && strings.HasPrefix(reference.Text, "/"):
		return t.networkAt(idKey(reference))
	default:
		return t.networkAt(t.keyOf(r, reference))
	}
}

// idKey ignores case, as Azure does.
func idKey(id snapshot.Field) string { return strings.ToLower(id.Identity()) }

// keyOf qualifies the name that a resource has for a network: by the project in Google Cloud, and by the subscription
// and the resource group in Azure. It returns "" if any part is not known.
func (t *topology) keyOf(r *snapshot.Resource, name snapshot.Field) string {
	var parts []string
	if r.Cloud == network.Azure {
		parts = []string{r.ProviderBlock().Account, r.TracedField(facts.ResourceGroup).Identity(), name.Identity()}
	} else {
		parts = []string{r.Field("project").Text, name.Identity()}
		if _, project := parentAt(r, "project"); parts[0] == "" && project == snapshot.Unset {
			// The project is that of the provider configuration, whichever that is.
			parts[0] = r.ProviderBlock().Account
		}
		if rest, base, isPath := strings.Cut(name.Text, "global/networks/"); isPath {
			parts[1] = base
			if _, project, hasProject := strings.Cut(rest, "projects/"); hasProject {
				parts[0] = strings.TrimSuffix(project, "/")
			}
		}
	}
	if slices.Contains(parts, "") {
		return ""
	}
	return strings.ToLower(string(r.Cloud) + " " + strings.Join(parts, " "))
}
