// Package network has the arithmetic of address ranges, and the clouds' rules for networks and subnets.
package network

import (
	"fmt"
	"iter"
	"math/big"
	"net/netip"
	"slices"
	"strings"
)

// Contains reports whether all of inner lies in outer.
func Contains(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Overlaps(inner)
}

// Size returns the number of addresses in a range.
func Size(prefix netip.Prefix) *big.Int {
	return new(big.Int).Lsh(big.NewInt(1), uint(prefix.Addr().BitLen()-prefix.Bits()))
}

// Blocks are the ranges of a network, without host bits. Unlike in a set of addresses, adjacent ones stay apart,
// because a subnet cannot span two.
type Blocks map[netip.Prefix]bool

// Contain reports whether all of a range lies in one of the blocks.
func (b Blocks) Contain(prefix netip.Prefix) bool {
	// An address has at most 129 prefixes, however many blocks there are.
	for bits := prefix.Bits(); bits >= 0; bits-- {
		if b[netip.PrefixFrom(prefix.Addr(), bits).Masked()] {
			return true
		}
	}
	return false
}

// Overlaps yields each item whose range lies in that of another, and the narrowest such other: all pairs would be
// quadratic. Of items with equal ranges, the first counts as the outer one. The ranges must have no host bits.
func Overlaps[T any](items []T, rangeOf func(T) netip.Prefix) iter.Seq2[T, T] {
	return func(yield func(inner, outer T) bool) {
		sorted := slices.Clone(items)
		slices.SortStableFunc(sorted, func(a, b T) int { return rangeOf(a).Compare(rangeOf(b)) })
		// Two ranges are either apart or nested, so in sorted order those that contain the next one form a stack.
		var open []T
		for _, next := range sorted {
			for len(open) > 0 && !rangeOf(open[len(open)-1]).Overlaps(rangeOf(next)) {
				open = open[:len(open)-1]
			}
			if len(open) > 0 {
				outer := open[len(open)-1]
				if !yield(next, outer) {
					return
				}
				if rangeOf(outer) == rangeOf(next) {
					continue
				}
			}
			open = append(open, next)
		}
	}
}

// PrefixAdvice returns a sentence that says how to fix a text that netip.ParsePrefix rejects. It does not quote the text.
func PrefixAdvice(text string) string {
	addressText, _, hasLength := strings.Cut(text, "/")
	address, err := netip.ParseAddr(addressText)
	switch {
	case text != strings.TrimSpace(text):
		return "Remove the white space around it."
	case err != nil || address.Zone() != "":
		return `Write an address without leading zeros and a length, such as "10.0.0.0/16" or "2001:db8::/32".`
	case !hasLength:
		return fmt.Sprintf("Add a length: /%d is this address alone.", address.BitLen())
	default:
		return fmt.Sprintf("Its length must be a plain number from 0 to %d.", address.BitLen())
	}
}
