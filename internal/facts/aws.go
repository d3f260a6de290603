package facts

// aws follows the API reference of the action that creates each object: what it says of the name, and its errors.
// A setting is one that the API puts as a whole, given only its parent. The rivals follow the provider's documentation.
// Those of a queue and a topic set the same attribute as the inline policy does.
func aws() []Kind {
	rules := []Rival{
		byID("ingress", "aws_security_group_rule", "security_group_id").where("type", "ingress"),
		byID("egress", "aws_security_group_rule", "security_group_id").where("type", "egress"),
		byID("ingress", "aws_vpc_security_group_ingress_rule", "security_group_id"),
		byID("egress", "aws_vpc_security_group_egress_rule", "security_group_id"),
	}
	entries := []Rival{
		byID("ingress", "aws_network_acl_rule", "network_acl_id").where("egress", "false"),
		byID("egress", "aws_network_acl_rule", "network_acl_id").where("egress", "true"),
	}
	routes := byID("route", "aws_route", "route_table_id")

	return []Kind{
		// Identity and keys
		unique(Refused, "aws_iam_role", Account, "name").anyCase().prefixed().idIsName().against(
			byID("inline_policy", "aws_iam_role_policy", "role"),
			byID("managed_policy_arns", "aws_iam_role_policy_attachment", "role").adding("policy_arn")),
		unique(Refused, "aws_iam_user", Account, "name").anyCase().idIsName(),
		unique(Refused, "aws_iam_group", Account, "name").anyCase().idIsName(),
		unique(Refused, "aws_iam_policy", Account, "name").anyCase().prefixed(),
		unique(Refused, "aws_iam_instance_profile", Account, "name").anyCase().prefixed(),
		unique(Refused, "aws_iam_openid_connect_provider", Account, "url"),
		unique(Refused, "aws_iam_saml_provider", Account, "name"),
		unique(Shared, "aws_iam_role_policy", Account, "name", "role").prefixed(),
		unique(Shared, "aws_iam_user_policy", Account, "name", "user").prefixed(),
		unique(Shared, "aws_iam_group_policy", Account, "name", "group").prefixed(),
		unnamed("aws_kms_key").data().against(byID("policy", "aws_kms_key_policy", "key_id")),
		setting("aws_kms_key_policy", Region, "key_id"),
		unique(Refused, "aws_kms_alias", Region, "name").prefixed(),
		unique(Refused, "aws_secretsmanager_secret", Region, "name").prefixed().data(),
		setting("aws_secretsmanager_secret_policy", Global, "secret_arn"),
		unique(Refused, "aws_ssm_parameter", Region, "name").sharedIf("overwrite"),
		unique(Refused, "aws_ssm_document", Region, "name"),
		unnamed("aws_cognito_user_pool").data(),

		// Networks
		unique(Refused, "aws_security_group", Region, "name", "vpc_id").anyCase().prefixed().against(rules...),
		unnamed("aws_default_security_group").against(rules...),
		unnamed("aws_network_acl").against(entries...),
		unnamed("aws_route_table").against(routes),
		unnamed("aws_default_route_table").against(routes),
		unique(Checked, "aws_lb", Region, "name").prefixed(),
		unique(Checked, "aws_alb", Region, "name").prefixed().like("aws_lb"),
		unique(Checked, "aws_lb_target_group", Region, "name").prefixed(),
		unique(Checked, "aws_alb_target_group", Region, "name").prefixed().like("aws_lb_target_group"),
		unique(Shared, "aws_lb_listener", Global, "port", "load_balancer_arn"),
		unique(Refused, "aws_lb_listener_rule", Global, "priority", "listener_arn"),
		unnamed("aws_route53_zone").data().against(Rival{
			Inline: "vpc", Type: "aws_route53_zone_association", Refers: []string{"zone_id"}, To: []string{"zone_id"},
		}),
		unique(Refused, "aws_cloudfront_cache_policy", Account, "name"),
		unique(Refused, "aws_cloudfront_function", Account, "name"),
		unique(Refused, "aws_cloudfront_origin_access_control", Account, "name"),
		unique(Refused, "aws_cloudfront_response_headers_policy", Account, "name"),
		unique(Refused, "aws_wafv2_web_acl", Region, "name", "scope").prefixed(),

		// Compute
		unique(Refused, "aws_key_pair", Region, "key_name").prefixed(),
		unique(Refused, "aws_launch_template", Region, "name").prefixed(),
		unique(Refused, "aws_placement_group", Region, "name"),
		unique(Refused, "aws_autoscaling_group", Region, "name").prefixed().idIsName(),
		unique(Refused, "aws_eks_cluster", Region, "name").idIsName(),
		unique(Refused, "aws_eks_node_group", Region, "node_group_name", "cluster_name").prefixed(),
		unique(Refused, "aws_eks_addon", Region, "addon_name", "cluster_name"),
		unique(Refused, "aws_eks_access_entry", Region, "principal_arn", "cluster_name"),
		unique(Shared, "aws_ecs_cluster", Region, "name"),
		setting("aws_ecs_cluster_capacity_providers", Region, "cluster_name"),
		unique(Refused, "aws_ecr_repository", Region, "name").idIsName().data(),
		setting("aws_ecr_repository_policy", Region, "repository"),
		setting("aws_ecr_lifecycle_policy", Region, "repository"),
		unique(Refused, "aws_lambda_function", Region, "function_name").idIsName(),
		unique(Refused, "aws_lambda_alias", Region, "name", "function_name"),
		unique(Shared, "aws_sfn_state_machine", Region, "name").prefixed(),
		unique(Refused, "aws_codebuild_project", Region, "name"),
		unique(Refused, "aws_codepipeline", Region, "name"),

		// Storage
		unique(Refused, "aws_s3_bucket", Global, "bucket").prefixed().idIsName().checkedIn("us-east-1").data().against(
			byID("policy", "aws_s3_bucket_policy", "bucket"),
			byID("cors_rule", "aws_s3_bucket_cors_configuration", "bucket"),
			byID("lifecycle_rule", "aws_s3_bucket_lifecycle_configuration", "bucket"),
			byID("logging", "aws_s3_bucket_logging", "bucket")),
		setting("aws_s3_bucket_policy", Global, "bucket"),
		setting("aws_s3_bucket_cors_configuration", Global, "bucket"),
		setting("aws_s3_bucket_lifecycle_configuration", Global, "bucket"),
		setting("aws_s3_bucket_logging", Global, "bucket"),
		setting("aws_s3_bucket_notification", Global, "bucket"),
		setting("aws_s3_bucket_ownership_controls", Global, "bucket"),
		setting("aws_s3_bucket_public_access_block", Global, "bucket"),
		setting("aws_s3_bucket_replication_configuration", Global, "bucket"),
		setting("aws_s3_bucket_server_side_encryption_configuration", Global, "bucket"),
		setting("aws_s3_bucket_versioning", Global, "bucket"),
		setting("aws_s3_bucket_website_configuration", Global, "bucket"),
		unnamed("aws_ebs_volume").data(),
		unique(Refused, "aws_efs_file_system", Region, "creation_token").data(),
		setting("aws_efs_file_system_policy", Region, "file_system_id"),
		unnamed("aws_fsx_lustre_file_system").data(),
		unnamed("aws_fsx_windows_file_system").data(),
		unique(Refused, "aws_backup_vault", Region, "name").data(),

		// Databases
		unique(Refused, "aws_db_instance", Region, "identifier").anyCase().prefixed().data(),
		unique(Refused, "aws_rds_cluster_instance", Region, "identifier").anyCase().prefixed().like("aws_db_instance"),
		unique(Refused, "aws_rds_cluster", Region, "cluster_identifier").anyCase().prefixed().data(),
		unique(Refused, "aws_docdb_cluster", Region, "cluster_identifier").anyCase().prefixed().data(),
		unique(Refused, "aws_neptune_cluster", Region, "cluster_identifier").anyCase().prefixed().data(),
		unique(Refused, "aws_db_subnet_group", Region, "name").anyCase().prefixed(),
		unique(Refused, "aws_db_parameter_group", Region, "name").anyCase().prefixed(),
		unique(Refused, "aws_db_option_group", Region, "name").anyCase().prefixed(),
		unique(Refused, "aws_rds_cluster_parameter_group", Region, "name").anyCase().prefixed(),
		unique(Refused, "aws_db_proxy", Region, "name"),
		unique(Refused, "aws_dynamodb_table", Region, "name").data(),
		unique(Refused, "aws_elasticache_cluster", Region, "cluster_id").anyCase(),
		unique(Refused, "aws_elasticache_replication_group", Region, "replication_group_id").anyCase().data(),
		unique(Refused, "aws_elasticache_subnet_group", Region, "name").anyCase(),
		unique(Refused, "aws_elasticache_parameter_group", Region, "name"),
		unique(Refused, "aws_memorydb_cluster", Region, "name").prefixed().data(),
		unique(Refused, "aws_redshift_cluster", Region, "cluster_identifier").data(),
		unique(Refused, "aws_redshift_subnet_group", Region, "name"),
		unique(Checked, "aws_opensearch_domain", Region, "domain_name").data(),
		unique(Checked, "aws_elasticsearch_domain", Region, "domain_name").like("aws_opensearch_domain").data(),

		// Messages and logs
		unique(Shared, "aws_sqs_queue", Region, "name").prefixed().data().against(
			byID("policy", "aws_sqs_queue_policy", "queue_url")),
		setting("aws_sqs_queue_policy", Global, "queue_url"),
		unique(Shared, "aws_sns_topic", Region, "name").prefixed().against(
			byID("policy", "aws_sns_topic_policy", "arn")),
		setting("aws_sns_topic_policy", Global, "arn"),
		unique(Refused, "aws_kinesis_stream", Region, "name").data(),
		unique(Refused, "aws_kinesis_firehose_delivery_stream", Region, "name"),
		unique(Refused, "aws_msk_cluster", Region, "cluster_name").data(),
		unique(Refused, "aws_cloudwatch_log_group", Region, "name").prefixed().data(),
		unique(Shared, "aws_cloudwatch_metric_alarm", Region, "alarm_name"),
		unique(Shared, "aws_cloudwatch_dashboard", Account, "dashboard_name"),
		unique(Refused, "aws_cloudwatch_event_bus", Region, "name"),
		unique(Shared, "aws_cloudwatch_event_rule", Region, "name", "event_bus_name").prefixed(),
		unique(Refused, "aws_cloudtrail", Region, "name"),
	}
}
