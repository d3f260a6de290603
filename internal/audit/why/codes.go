package why

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeDeferredData means that a `depends_on` or a reference keeps a plan from reading data sources, so that the
	// plan fails, checks move to apply, or resources are replaced. It is a note where waiting may be the point.
	CodeDeferredData diag.Code = "deferred-data"
	// CodeUnknownInstances means that a `count` or `for_each` is unknown until apply when the state is empty, so a new
	// environment cannot be planned. Build it from known values.
	CodeUnknownInstances diag.Code = "unknown-instances"
	// CodeExplanation means that the note is the answer of `guard why`.
	CodeExplanation diag.Code = "explanation"
	// CodeUnknownAddress means that the address given to `guard why` matches nothing.
	CodeUnknownAddress diag.Code = "unknown-address"
)
