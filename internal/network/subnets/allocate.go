package subnets

import (
	"fmt"
	"maps"
	"math/big"
	"net/netip"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// allocate gives a range to each subnet that has none.
func (p *planner) allocate() {
	if !p.canAllocate() {
		return
	}
	var waiting []*Subnet
	for i := range p.subnets {
		if !p.subnets[i].Range.IsValid() {
			waiting = append(waiting, &p.subnets[i])
		}
	}
	if len(waiting) == 0 {
		return
	}
	// Each size divides all larger ones. So if the largest go first, a subnet is left over only if no arrangement fits.
	slices.SortStableFunc(waiting, func(a, b *Subnet) int { return a.length.V - b.length.V })

	rule := smallestBlock
	if len(p.state) == 0 {
		rule = lowestAddress
	}
	// A range that this plan frees is not available yet, as the old subnet may outlive the creation of a new one.
	taken := p.taken()
	free := freeBlocks(p.blocks, slices.AppendSeq(slices.Clone(taken), maps.Values(p.state)))
	if leftOver := place(waiting, free, rule); len(leftOver) > 0 {
		remedy := "Add a range to cidr_blocks, or use longer prefixes."
		if len(place(waiting, freeBlocks(p.blocks, taken), rule)) == 0 {
			remedy = "There would be room in the ranges that this plan frees, but their old subnets may still exist " +
				"when the new ones are created. Apply the removal first, or add a range to cidr_blocks."
			if slices.ContainsFunc(waiting, func(subnet *Subnet) bool { return p.state[subnet.Key].IsValid() }) {
				remedy += " To resize a subnet where it is, give its new range in existing."
			}
		}
		p.fail(CodeNoRoom, cty.GetAttrPath("cidr_blocks"), "No room in the pool for %s\nNo free block is left for %s. %s %s\n\n%s",
			diag.Count(len(leftOver), "subnet"), firstFew(leftOver), p.describeNeed(waiting), describeFree(free), remedy)
	}
}

// place sets the ranges of subnets, in order. It returns the quoted keys of those that do not fit.
func place(subnets []*Subnet, free []netip.Prefix, rule fit) (leftOver []string) {
	available := newSpace(free)
	for _, subnet := range subnets {
		if subnet.Range = available.take(subnet.length.V, rule); !subnet.Range.IsValid() {
			leftOver = append(leftOver, strconv.Quote(subnet.Key))
		}
	}
	return leftOver
}

func (p *planner) describeNeed(subnets []*Subnet) string {
	counts, addresses := map[int]int{}, new(big.Int)
	for _, subnet := range subnets {
		counts[subnet.length.V]++
		addresses.Add(addresses, network.Size(netip.PrefixFrom(p.pool.known[0].Addr(), subnet.length.V)))
	}
	var sizes []string
	for _, length := range slices.Sorted(maps.Keys(counts)) {
		sizes = append(sizes, fmt.Sprintf("%s of /%d", diag.Count(counts[length], "new subnet"), length))
	}
	return fmt.Sprintf("This plan needs %s, which is %s addresses.", diag.Join(sizes, "and"), addresses)
}

func describeFree(free []netip.Prefix) string {
	if len(free) == 0 {
		return "The pool has no free block."
	}
	addresses := new(big.Int)
	for _, block := range free {
		addresses.Add(addresses, network.Size(block))
	}
	largest := slices.MinFunc(free, func(a, b netip.Prefix) int { return a.Bits() - b.Bits() })
	return fmt.Sprintf("The pool has %s free addresses, and its largest free block is %s.", addresses, largest)
}
