package graph

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeMissingOrder means that a resource does not wait for one that a guard_order block says must come first. The
	// message says how to make it wait.
	CodeMissingOrder diag.Code = "missing-order"
	// CodeOverlap means that the same resource is on both sides of an order. Narrow the patterns.
	CodeOverlap diag.Code = "order-overlap"
)
