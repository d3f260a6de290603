package graph

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeMissingOrder = diag.OfPatches.Code("missing-order",
		"A resource does not wait for one that a guard_order block says must come first. The message says how to "+
			"make it wait.")
	CodeOverlap = diag.OfPatches.Code("order-overlap",
		"The same resource is on both sides of an order. Narrow the patterns.")
)
