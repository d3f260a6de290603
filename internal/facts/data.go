package facts

import "strings"

// LosesData reports whether destroying one object loses something that the configuration cannot bring back. That holds
// for a type with HoldsData, unless the provider leaves the object behind, or its data is really somewhere else.
// A final snapshot is no exception, as whatever takes the object's place starts empty.
//
// textAt returns an argument as the object has it before the change, since that is what the provider destroys it by.
// It returns "" for one that is null or unknown, and any other text for a nested block that is there.
func LosesData(resourceType string, textAt func(argument string) string) bool {
	if !Of(resourceType).HoldsData || strings.HasPrefix(resourceType, "google_") && textAt("deletion_policy") == "ABANDON" {
		return false
	}
	// These are model-compiled from the providers' documentation.
	switch resourceType {
	case "aws_cloudwatch_log_group":
		return textAt("skip_destroy") != "true"
	case "aws_db_instance":
		// A replica is a copy. Its state loses this argument when it is promoted.
		return textAt("replicate_source_db") == ""
	case "google_sql_database_instance":
		return textAt("master_instance_name") == ""
	case "google_bigquery_table":
		return textAt("view") == "" && textAt("materialized_view") == "" && textAt("external_data_configuration") == ""
	}
	return true
}
