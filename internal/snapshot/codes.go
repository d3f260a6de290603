package snapshot

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var CodeInvalidPlan = diag.OfPlans.Code("invalid-plan",
	"The file given to -plan is not a plan, is too large, or is a plan that failed. Give a saved plan, or "+
		"what terraform show -json or tofu show -json prints for one.")
