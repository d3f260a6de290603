package network

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeCIDRSize means that a network or subnet is larger or smaller than the cloud allows, or is in a range that
	// the cloud forbids. Use a prefix length and a range that the message allows.
	CodeCIDRSize diag.Code = "cidr-size"
	// CodeCIDROutside means that a subnet is not inside any one range of its network or pool, or that a private address
	// is outside its subnet. Correct it, or add a range that contains it.
	CodeCIDROutside diag.Code = "cidr-outside"
	// CodeCIDROverlap means that two subnets of one network, two peered networks, or two other ranges that must be
	// apart share addresses. Give each a range of its own.
	CodeCIDROverlap diag.Code = "cidr-overlap"
)
