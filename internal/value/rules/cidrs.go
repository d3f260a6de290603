package rules

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

// Ranges are the networks that prefixes must lie in. The zero value allows any prefix.
type Ranges struct {
	prefixes network.Blocks
	names    []string
	unknown  bool
}

// Add allows one more network, given as a string. A null adds nothing.
func (r *Ranges) Add(block cty.Value) error {
	if !block.IsKnown() || block.IsNull() {
		r.unknown = r.unknown || !block.IsKnown()
		return nil
	}
	prefix, err := netip.ParsePrefix(block.AsString())
	if err != nil {
		return fmt.Errorf("%q is not a CIDR prefix. %s", block.AsString(), network.PrefixAdvice(block.AsString()))
	}
	if r.prefixes == nil {
		r.prefixes = network.Blocks{}
	}
	r.prefixes[prefix.Masked()] = true
	r.names = append(r.names, prefix.Masked().String())
	return nil
}

type labelledPrefix struct {
	prefix netip.Prefix
	label  string
	at     finding.Path
}

// CIDRs finds malformed prefixes, host bits, overlaps, and prefixes outside the ranges.
func CIDRs(cidrs cty.Value, within Ranges) (finding.Result, error) {
	found := new(finding.Collector)
	ranges := diag.Choices(within.names)
	var networks []labelledPrefix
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
			found.Addf(CodeMalformedPrefix, at, "%s is not a CIDR prefix. %s", name, network.PrefixAdvice(leaf.AsString()))
			return
		}

		networks = append(networks, labelledPrefix{prefix: prefix.Masked(), label: name, at: slices.Clone(at)})
		if prefix != prefix.Masked() {
			found.Addf(CodeMalformedPrefix, at, "%s has host bits set. Write %q for the network.", name, prefix.Masked())
		}
		switch {
		case ranges == "" && !within.unknown || within.prefixes.Contain(prefix):
		case within.unknown:
			found.Undecided()
		default:
			found.Addf(CodePrefixOutsideRange, at, "%s is not inside %s.", name, ranges)
		}
	})
	for inner, outer := range network.Overlaps(networks, func(n labelledPrefix) netip.Prefix { return n.prefix }) {
		found.Addf(CodeOverlappingPrefixes, inner.at, "%s overlaps %s. Give each a range of its own.", inner.label, outer.label)
	}
	return found.Result()
}
