package resources

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeBarredZone = diag.OfPlans.Finding("barred-zone",
		"A service has a subnet in a zone where AWS does not offer that service. Give it subnets in other zones.")
	CodeTooFewZones = diag.OfPlans.Finding("too-few-zones",
		"All subnets of a database subnet group, an Application Load Balancer or an EKS cluster are in one zone. "+
			"Add a subnet in another zone.")
	CodeCIDRReused = diag.OfPlans.Finding("cidr-reused",
		"A plan gives a new subnet the addresses of one that it also removes, so the apply fails if the old "+
			"subnet still exists at that moment. It is a warning. Use a free range, a moved block, or two applies.")
	CodeDuplicateName = diag.OfPlans.Finding("duplicate-name",
		"Two objects would have a name that must be unique, or a replacement with create_before_destroy keeps "+
			"one. It is a warning where both can succeed and share one object. Give each its own name, or use an "+
			"argument such as name_prefix.")
	CodeTwoOwners = diag.OfPlans.Finding("two-owners",
		"Two resources will undo each other at every apply, as inline and separate rules of one security group "+
			"do. It is a warning. Keep one of the two forms.")
	CodeDataLoss = diag.OfPlans.Finding("data-loss",
		"A plan or a change destroys or replaces a database, a bucket, a volume, a key or the like. It is a warning, and "+
			"leads to the line that causes it. Undo that change, or copy the data first.")
	CodeLooksMoved = diag.OfPlans.Finding("looks-moved",
		"A plan or a change destroys an object, and creates the same thing at another address. It is a warning. Add the "+
			"`moved` blocks that it gives, which `guard moved` also prints.")
	CodeInstanceReplaced = diag.OfReviews.Finding("instance-replaced",
		"A change makes an apply replace an object. It is a warning in a review, and breaking in the report of an "+
			"upgrade. It names the argument that forces that. Undo the change, or plan for the outage.")
	CodeDestroyPrevented = diag.OfReviews.Finding("destroy-prevented",
		"A change removes an instance whose block has `prevent_destroy`, so the plan fails. Keep the instance, move "+
			"it, or take it out of the state.")
	CodeNotMoved = diag.OfPlans.Code("not-moved",
		"`guard moved` wrote no block for an object. It is a note, and gives the reason.")
	CodeRulesSkipped = diag.OfPlans.Finding("rules-skipped",
		"Some rules needed the configuration that a plan was made from, and it is missing or has changed since. "+
			"Run guard audit -plan in the root module, after init.")
)
