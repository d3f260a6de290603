package facts

// google follows the resource names of each API, which are also the provider's import IDs. A project's ID is unique
// everywhere, so every scope is global. The rivals follow the notes on the provider's IAM pages.
func google() []Kind {
	refused := func(resourceType, name string, parent ...string) Kind {
		return unique(Refused, resourceType, Global, name, parent...)
	}
	rows := []Kind{
		refused("google_project", "project_id").data(),
		refused("google_service_account", "account_id", "project").sharedIf("create_ignore_already_exists"),
		refused("google_project_iam_custom_role", "role_id", "project"),
		refused("google_kms_key_ring", "name", "project", "location"),
		refused("google_kms_crypto_key", "name", "key_ring").data(),
		refused("google_secret_manager_secret", "secret_id", "project").data(),

		refused("google_compute_network", "name", "project"),
		refused("google_compute_subnetwork", "name", "project", "region"),
		refused("google_compute_firewall", "name", "project"),
		refused("google_compute_route", "name", "project"),
		refused("google_compute_router", "name", "project", "region"),
		refused("google_compute_address", "name", "project", "region"),
		refused("google_compute_global_address", "name", "project"),
		refused("google_compute_health_check", "name", "project"),
		refused("google_compute_backend_service", "name", "project"),
		refused("google_compute_url_map", "name", "project"),
		refused("google_compute_global_forwarding_rule", "name", "project"),
		refused("google_dns_managed_zone", "name", "project").data(),

		refused("google_compute_instance", "name", "project", "zone"),
		refused("google_compute_instance_template", "name", "project").prefixed(),
		refused("google_container_cluster", "name", "project", "location"),
		refused("google_cloud_run_v2_service", "name", "project", "location"),
		refused("google_cloudfunctions2_function", "name", "project", "location"),
		refused("google_artifact_registry_repository", "repository_id", "project", "location").data(),

		refused("google_storage_bucket", "name").idIsName().data(),
		refused("google_compute_disk", "name", "project", "zone").data(),
		refused("google_compute_region_disk", "name", "project", "region").data(),
		refused("google_filestore_instance", "name", "project", "location", "zone").data(),
		refused("google_sql_database_instance", "name", "project").data(),
		refused("google_sql_database", "name", "project", "instance").data(),
		refused("google_redis_instance", "name", "project", "region").data(),
		refused("google_spanner_instance", "name", "project").data(),
		refused("google_spanner_database", "name", "project", "instance").data(),
		refused("google_bigtable_instance", "name", "project").data(),
		refused("google_bigquery_dataset", "dataset_id", "project").data(),
		refused("google_bigquery_table", "table_id", "project", "dataset_id").data(),
		refused("google_pubsub_topic", "name", "project"),
		refused("google_pubsub_subscription", "name", "project").data(),
	}
	rows = append(rows, iam("google_project", "project")...)
	rows = append(rows, iam("google_folder", "folder")...)
	rows = append(rows, iam("google_storage_bucket", "bucket")...)
	return append(rows, iam("google_service_account", "service_account_id")...)
}

// iam returns the rows for the access to one type. A policy owns every role, and a binding the members of one.
func iam(of, parent string) []Kind {
	whole, role := []string{parent}, []string{parent, "role", "condition.title", "condition.expression"}
	return []Kind{
		setting(of+"_iam_policy", Global, whole...).against(
			Rival{Inline: "policy_data", Type: of + "_iam_binding", Refers: whole, To: whole},
			Rival{Inline: "policy_data", Type: of + "_iam_member", Refers: whole, To: whole}),
		setting(of+"_iam_binding", Global, role...).against(
			Rival{Inline: "members", Type: of + "_iam_member", Refers: role, To: role, Adds: "member"}),
	}
}
