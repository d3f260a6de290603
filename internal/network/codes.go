package network

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeCIDRSize = diag.OfNetworks.Finding("cidr-size",
		"A network or subnet is larger or smaller than the cloud allows, or is in a range that the cloud forbids. "+
			"Use a prefix length and a range that the message allows.")
	CodeCIDROutside = diag.OfNetworks.Finding("cidr-outside",
		"A subnet is not inside any one range of its network or pool, or a private address is outside its subnet. "+
			"Correct it, or add a range that contains it.")
	CodeCIDROverlap = diag.OfNetworks.Finding("cidr-overlap",
		"Two subnets of one network, two peered networks, or two other ranges that must be apart share addresses. "+
			"Give each a range of its own.")
)
