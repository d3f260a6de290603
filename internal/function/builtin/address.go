package builtin

import (
	"errors"
	"net"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// CIDRContains is OpenTofu's cidrcontains.
var CIDRContains = &function.Spec{
	Description: "Tells whether an IP address or a prefix lies within a prefix, as OpenTofu's `cidrcontains` does. " +
		"Both must be IPv4 or both IPv6. Host bits in a prefix are ignored, and leading zeros are decimal: `010.0.0.1` is `10.0.0.1`.",
	Params: []function.Parameter{
		{Name: "containing_prefix", Description: "A prefix in CIDR notation, such as `10.0.0.0/16`.", Type: cty.String},
		{Name: "contained_ip_or_prefix", Description: "An address, or a prefix that must lie within the first as a whole.", Type: cty.String},
	},
	Type: function.StaticReturnType(cty.Bool),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		outer, err := parsePrefix(args[0])
		if err != nil {
			return cty.NilVal, err
		}
		first := net.ParseIP(withoutLeadingZeros(args[1].AsString()))
		last := first
		if first == nil {
			inner, err := parsePrefix(args[1])
			if err != nil {
				return cty.NilVal, function.NewArgErrorf(1, "must be an IP address, such as 10.0.1.5, or a prefix, "+
					"such as 10.0.1.0/24")
			}
			first, last = cidr.AddressRange(inner)
		}
		if family(outer.IP) != family(first) {
			return cty.NilVal, errors.New(
				"the address families differ: an " + family(outer.IP) + " prefix cannot contain " + family(first) + " addresses",
			)
		}
		return cty.BoolVal(outer.Contains(first) && outer.Contains(last)), nil
	},
}

// family counts an IPv4-mapped address, such as ::ffff:10.0.0.1, as IPv4.
func family(address net.IP) string {
	if address.To4() != nil {
		return "IPv4"
	}
	return "IPv6"
}

// parsePrefix reads a function's first argument.
func parsePrefix(text cty.Value) (*net.IPNet, error) {
	_, prefix, err := net.ParseCIDR(withoutLeadingZeros(text.AsString()))
	if err != nil {
		return nil, function.NewArgErrorf(0, "must be a prefix in CIDR notation, such as 10.0.0.0/16 or fd00::/8")
	}
	return prefix, nil
}

// withoutLeadingZeros trims each field of an address. The engines allow any number of zeros there, and Go none.
func withoutLeadingZeros(address string) string {
	const separators = ".:/"
	trimmed := make([]byte, 0, len(address))
	leading := true
	for i := range len(address) {
		endsField := i+1 == len(address) || strings.IndexByte(separators, address[i+1]) >= 0
		if leading && address[i] == '0' && !endsField {
			continue
		}
		trimmed = append(trimmed, address[i])
		leading = strings.IndexByte(separators, address[i]) >= 0
	}
	return string(trimmed)
}
