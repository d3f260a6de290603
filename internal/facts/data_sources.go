package facts

import "slices"

// IsIndependent reports whether no resource can change what a type of data source reads, so that it never has a reason
// to wait for one. Such a type reads the partition, the region, the caller or the list of zones, or only puts a
// document together.
func IsIndependent(dataSourceType string) bool {
	return slices.Contains(independentTypes, dataSourceType)
}

// The list is model-compiled.
var independentTypes = []string{
	"aws_arn", "aws_availability_zone", "aws_availability_zones", "aws_caller_identity", "aws_canonical_user_id",
	"aws_default_tags", "aws_elb_service_account", "aws_iam_policy_document", "aws_iam_session_context",
	"aws_partition", "aws_region", "aws_regions", "aws_service_principal",
	"azuread_client_config", "azurerm_client_config", "azurerm_subscription",
	"google_client_config", "google_client_openid_userinfo", "google_compute_regions", "google_compute_zones",
	"google_iam_policy",
	"cloudinit_config", "null_data_source",
}

// IsDocument reports whether a type of data source only writes its arguments out as a text, so that another argument
// gives another text.
func IsDocument(dataSourceType string) bool {
	return slices.Contains([]string{"aws_iam_policy_document", "cloudinit_config", "google_iam_policy"}, dataSourceType)
}
