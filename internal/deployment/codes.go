package deployment

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeInvalidSettings = diag.OfAnyCommand.Code("invalid-settings",
		"The file `.guard.hcl` has a mistake, such as a pattern that matches nothing. Correct that line.")
	CodeUnknownDeployment = diag.OfAnyCommand.Code("unknown-deployment",
		"A pattern of `-deployment` matches no deployment. The message lists their names.")
)
