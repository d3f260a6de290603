package review

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

var (
	CodeUnknownRevision = diag.OfReviews.Code("unknown-revision",
		"`guard review` cannot find the revision to compare with: the name is unknown, or the clone lacks its commits "+
			"or files. The message has the command that fetches them.")
	CodeDeploymentRemoved = diag.OfReviews.Finding("deployment-removed",
		"The base has a deployment that the working tree lacks. It is a warning: removing the code destroys nothing, so "+
			"its objects stay behind. Destroy them from the base first, or move them to another state.")
)
