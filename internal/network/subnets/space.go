package subnets

import (
	"maps"
	"net/netip"
	"slices"

	"go4.org/netipx"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// addressesOf returns the addresses that are in a range of included, and in none of excluded.
func addressesOf(included, excluded []netip.Prefix) *netipx.IPSet {
	var builder netipx.IPSetBuilder
	for _, prefix := range included {
		builder.AddPrefix(prefix)
	}
	for _, prefix := range excluded {
		builder.RemovePrefix(prefix)
	}
	set, _ := builder.IPSet() // It fails only for an invalid prefix.
	return set
}

// freeBlocks returns the largest ranges that lie in one block of the pool and are not taken, sorted by address.
func freeBlocks(pool network.Blocks, taken []netip.Prefix) []netip.Prefix {
	addresses := addressesOf(slices.Collect(maps.Keys(pool)), taken)
	// The set merges adjacent blocks that are wholly free, so those are listed from the pool itself.
	free := slices.DeleteFunc(addresses.Prefixes(), func(p netip.Prefix) bool { return pool[p] || !pool.Contain(p) })
	for block := range pool {
		if addresses.ContainsPrefix(block) {
			free = append(free, block)
		}
	}
	slices.SortFunc(free, netip.Prefix.Compare)
	return free
}

// A space holds free blocks by prefix length, each list sorted by address.
// Taking a range from it costs the same however many addresses it has.
type space [129][]netip.Prefix

func newSpace(sorted []netip.Prefix) *space {
	var s space
	for _, block := range sorted {
		s[block.Bits()] = append(s[block.Bits()], block)
	}
	return &s
}

// A fit says which of the free blocks that are large enough a range is cut from.
type fit int

const (
	lowestAddress fit = iota
	smallestBlock
)

// take cuts a range from the start of a free block. It returns the zero value if no block is large enough.
func (s *space) take(length int, rule fit) netip.Prefix {
	var block netip.Prefix
	for _, blocks := range slices.Backward(s[:length+1]) {
		if len(blocks) > 0 && (!block.IsValid() || rule == lowestAddress && blocks[0].Addr().Less(block.Addr())) {
			block = blocks[0]
		}
	}
	if !block.IsValid() {
		return block
	}

	s[block.Bits()] = s[block.Bits()][1:]
	for bits := block.Bits() + 1; bits <= length; bits++ {
		block = netip.PrefixFrom(block.Addr(), bits)
		upperHalf := netip.PrefixFrom(netipx.PrefixLastIP(block).Next(), bits)
		position, _ := slices.BinarySearchFunc(s[bits], upperHalf, netip.Prefix.Compare)
		s[bits] = slices.Insert(s[bits], position, upperHalf)
	}
	return block
}
