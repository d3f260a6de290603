package why

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeDeferredData = diag.OfUnknowns.Finding("deferred-data",
		"A `depends_on` or a reference keeps a plan from reading data sources, so that the plan fails, checks "+
			"move to apply, or resources are replaced. It is a note where waiting may be the point.")
	CodeUnknownInstances = diag.OfUnknowns.Finding("unknown-instances",
		"A `count` or `for_each` is unknown until apply when the state is empty, so a new environment cannot be "+
			"planned. Build it from known values.")
	CodeExplanation = diag.OfUnknowns.Code("explanation",
		"The note is the answer of `guard why`.")
	CodeUnknownAddress = diag.OfUnknowns.Code("unknown-address",
		"The address given to `guard why` matches nothing.")
)
