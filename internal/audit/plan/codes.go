package plan

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeBarredZone means that a service has a subnet in a zone where AWS does not offer that service.
	// Give it subnets in other zones.
	CodeBarredZone diag.Code = "barred-zone"
	// CodeTooFewZones means that all subnets of a database subnet group, an Application Load Balancer or an EKS cluster
	// are in one zone. Add a subnet in another zone.
	CodeTooFewZones diag.Code = "too-few-zones"
	// CodeCIDRReused means that a plan gives a new subnet the addresses of one that it also removes, so the apply fails
	// if the old subnet still exists at that moment. It is a warning.
	// Use a free range, a moved block, or two applies.
	CodeCIDRReused diag.Code = "cidr-reused"
	// CodeDuplicateName means that two objects would have a name that must be unique, or that a replacement with
	// create_before_destroy keeps one. It is a warning where both can succeed and share one object.
	// Give each its own name, or use an argument such as name_prefix.
	CodeDuplicateName diag.Code = "duplicate-name"
	// CodeTwoOwners means that two resources will undo each other at every apply, as inline and separate rules of one
	// security group do. It is a warning. Keep one of the two forms.
	CodeTwoOwners diag.Code = "two-owners"
	// CodeInvalidPlan means that the file given to -plan is not a plan, is too large, or is a plan that failed.
	// Give a saved plan, or what terraform show -json or tofu show -json prints for one.
	CodeInvalidPlan diag.Code = "invalid-plan"
	// CodeDataLoss means that a plan destroys or replaces a database, a bucket, a volume, a key or the like.
	// It is a warning, and leads to the line that causes it. Undo that change, or copy the data first.
	CodeDataLoss diag.Code = "data-loss"
	// CodeLooksMoved means that a plan destroys an object, and creates the same thing at another address. It is a
	// warning. Add the `moved` blocks that it gives, which `guard moved` also prints.
	CodeLooksMoved diag.Code = "looks-moved"
	// CodeNotMoved means that `guard moved` wrote no block for an object. It is a note, and gives the reason.
	CodeNotMoved diag.Code = "not-moved"
	// CodeRulesSkipped means that some rules needed the configuration that a plan was made from, and it is missing or
	// has changed since. Run guard audit -plan in the root module, after init.
	CodeRulesSkipped diag.Code = "rules-skipped"
)
