package plan

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// A span is one range of a resource.
type span struct {
	field

	prefix netip.Prefix
	owner  *resource
	path   string
	// isNew is set if the apply gives the range to its owner, and isFreed if it takes the range away.
	isNew, isFreed bool
}

func spanPrefix(s span) netip.Prefix { return s.prefix }

// spansAt returns the ranges at some paths, and whether there can be more that are not known.
func spansAt(r *resource, paths ...string) (spans []span, pending bool) {
	for _, path := range paths {
		kept := map[string]bool{}
		if r.prior != nil && !r.isNew() {
			for _, f := range r.prior.fields(path) {
				kept[f.text] = true
			}
		}
		for _, f := range r.fields(path) {
			prefix, err := netip.ParsePrefix(f.text)
			if err != nil {
				pending = true
				continue
			}
			isNew := r.isChanged() && !kept[f.text]
			spans = append(spans, span{field: f, prefix: prefix.Masked(), owner: r, path: path, isNew: isNew})
		}
	}
	return spans, pending
}

// A cloudNetwork is a VPC or a virtual network as it will be after the apply. The plan may show only some of it.
type cloudNetwork struct {
	// owner is the resource, or else a data source, that describes it. It is nil for one that is only referred to.
	owner *resource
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

func (n *cloudNetwork) addRanges(r *resource, row rangeRow) {
	spans, pending := spansAt(r, row.ranges...)
	ipv6Spans, pendingIPv6 := spansAt(r, row.ipv6Ranges...)
	pending = pending || mayHoldAny(row.unless, r)
	n.pendingIPv4, n.pendingIPv6 = n.pendingIPv4 || pending, n.pendingIPv6 || pending || pendingIPv6

	spans = append(spans, ipv6Spans...)
	// A data source shows a network as it was before the plan, so a resource knows better.
	if !r.isData() || r == n.owner {
		n.ranges = append(n.ranges, spans...)
	}
	if row.listedRanges != "" {
		listed, unread := spansAt(r, row.listedRanges)
		spans, n.pendingIPv4 = append(spans, listed...), n.pendingIPv4 || unread
	}
	for _, s := range spans {
		n.blocks[s.prefix] = true
	}
}

// mayGain reports whether a range of a subnet's family is not known until apply.
func (n *cloudNetwork) mayGain(subnet netip.Prefix) bool {
	return subnet.Addr().Is4() && n.pendingIPv4 || subnet.Addr().Is6() && n.pendingIPv6
}

func (n *cloudNetwork) hasAll(subnet netip.Prefix) bool {
	return subnet.Addr().Is4() && n.hasAllIPv4 || subnet.Addr().Is6() && n.hasAllIPv6
}

// A topology has the networks of a plan.
type topology struct {
	*auditor

	// networks is in the order of the plan. byKey has each under the key that its subnets have, and under its ID.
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

func (t *topology) addNetwork(r *resource, row rangeRow) {
	id := idKey(r.ownField("id"))
	key := id
	if r.cloud != network.AWS {
		if named := t.keyOf(r, r.ownField("name")); named != "" {
			key = named
		}
	}
	n := t.networkAt(key)
	switch {
	case n == nil:
		return
	case n.owner == nil:
		n.owner = r
	case !r.isData():
		n.ambiguous = true
	}
	if id != "" && t.byKey[id] == nil {
		t.byKey[id] = n
	}
	n.addRanges(r, row)
	if len(row.ranges) > 0 {
		n.hasAllIPv4 = n.hasAllIPv4 || r.isNew() || row.listsAll
		n.hasAllIPv6 = n.hasAllIPv6 || r.isNew() || row.listsAll && row.ipv6Ranges == nil
		n.resized = n.resized || !r.isNew() && slices.ContainsFunc(row.ranges, r.changes)
	}
}

// networkOf returns the network that an attribute of a resource refers to, or nil if that is not known.
func (t *topology) networkOf(r *resource, attribute string) *cloudNetwork {
	// A subnet whose block is gone has no provider to tell its subscription, but its ID begins with its network's.
	id, _, isSubnet := strings.Cut(idKey(r.field("id")), "/subnets/")
	if isSubnet && r.cloud == network.Azure && r.config == nil {
		return t.networkAt(id)
	}
	reference := t.tracer.field(r, attribute)
	switch {
	case reference.target != nil && rangeRows()[reference.target.row()].role != isNetwork:
		return nil
	case reference.target != nil:
		// A network that has a name before it has an ID is known by both.
		if n := t.byKey[idKey(reference)]; n != nil {
			return t.networkAt(idKey(reference))
		}
		return t.networkAt(t.keyOf(r, reference))
	case r.cloud == network.AWS || r.cloud == network.Azure && strings.HasPrefix(reference.text, "/"):
		return t.networkAt(idKey(reference))
	default:
		return t.networkAt(t.keyOf(r, reference))
	}
}

// idKey ignores case, as Azure does.
func idKey(id field) string { return strings.ToLower(id.identity()) }

// keyOf qualifies the name that a resource has for a network: by the project in Google Cloud, and by the subscription
// and the resource group in Azure. It returns "" if any part is not known.
func (t *topology) keyOf(r *resource, name field) string {
	var parts []string
	if r.cloud == network.Azure {
		parts = []string{t.accountOf(r), t.tracer.field(r, resourceGroup).identity(), name.identity()}
	} else {
		parts = []string{r.field("project").text, name.identity()}
		if rest, base, isPath := strings.Cut(name.text, "global/networks/"); isPath {
			parts[1] = base
			if _, project, hasProject := strings.Cut(rest, "projects/"); hasProject {
				parts[0] = strings.TrimSuffix(project, "/")
			}
		}
	}
	if slices.Contains(parts, "") {
		return ""
	}
	return strings.ToLower(string(r.cloud) + " " + strings.Join(parts, " "))
}
