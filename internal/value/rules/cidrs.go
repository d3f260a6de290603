package rules

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

// Ranges are the networks that prefixes must lie in. The zero value allows any prefix.
type Ranges struct {
	prefixes map[netip.Prefix]bool
	names    []string
	unknown  bool
}

// Add allows one more network, given as a string. A null adds nothing.
func (r *Ranges) Add(network cty.Value) error {
	if !network.IsKnown() || network.IsNull() {
		r.unknown = r.unknown || !network.IsKnown()
		return nil
	}
	prefix, err := netip.ParsePrefix(network.AsString())
	if err != nil {
		return fmt.Errorf("%q is not a CIDR prefix. %s", network.AsString(), prefixAdvice(network.AsString()))
	}
	if r.prefixes == nil {
		r.prefixes = map[netip.Prefix]bool{}
	}
	r.prefixes[prefix.Masked()] = true
	r.names = append(r.names, prefix.Masked().String())
	return nil
}

func (r *Ranges) contain(prefix netip.Prefix) bool {
	// An address has at most 129 prefixes, however many ranges there are.
	for bits := range prefix.Bits() + 1 {
		if r.prefixes[netip.PrefixFrom(prefix.Addr(), bits).Masked()] {
			return true
		}
	}
	return false
}

type network struct {
	prefix netip.Prefix
	label  string
	at     finding.Path
}

// CIDRs finds malformed prefixes, host bits, overlaps, and prefixes outside the ranges.
func CIDRs(cidrs cty.Value, within Ranges) (finding.Result, error) {
	found := new(finding.Collector)
	ranges := diag.Choices(within.names)
	var networks []network
	finding.Leaves(cidrs, func(at finding.Path, leaf cty.Value) {
		if !leaf.IsKnown() {
			found.Undecided()
			return
		}
		if leaf.Type() != cty.String {
			found.Addf(CodeMalformedPrefix, at, `%s must be a CIDR prefix such as "10.0.0.0/16", but is %s.`, at, diag.Kind(leaf.Type()))
			return
		}
		name := label(at, leaf.AsString())
		prefix, err := netip.ParsePrefix(leaf.AsString())
		if err != nil {
			found.Addf(CodeMalformedPrefix, at, "%s is not a CIDR prefix. %s", name, prefixAdvice(leaf.AsString()))
			return
		}

		networks = append(networks, network{prefix: prefix.Masked(), label: name, at: slices.Clone(at)})
		if prefix != prefix.Masked() {
			found.Addf(CodeMalformedPrefix, at, "%s has host bits set. Write %q for the network.", name, prefix.Masked())
		}
		switch {
		case ranges == "" && !within.unknown || within.contain(prefix):
		case within.unknown:
			found.Undecided()
		default:
			found.Addf(CodePrefixOutsideRange, at, "%s is not inside %s.", name, ranges)
		}
	})
	findOverlaps(found, networks)
	return found.Result()
}

// findOverlaps reports each network once, with the narrowest one that contains it: all pairs would be quadratic.
// Two prefixes are either apart or nested, so in sorted order those that contain the next one form a stack.
func findOverlaps(found *finding.Collector, networks []network) {
	slices.SortStableFunc(networks, func(a, b network) int { return a.prefix.Compare(b.prefix) })
	var open []network
	for _, next := range networks {
		for len(open) > 0 && !open[len(open)-1].prefix.Overlaps(next.prefix) {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			outer := open[len(open)-1]
			found.Addf(CodeOverlappingPrefixes, next.at, "%s overlaps %s. Give each a range of its own.", next.label, outer.label)
			if outer.prefix == next.prefix {
				continue
			}
		}
		open = append(open, next)
	}
}

func prefixAdvice(text string) string {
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
