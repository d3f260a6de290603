package facts

// azure follows the scopes in https://learn.microsoft.com/azure/azure-resource-manager/management/resource-name-rules,
// which also says that names ignore case. Azure updates an object that is created twice, so only the provider's
// check for an existing one refuses it. The rivals follow the notes in the provider's documentation.
// The name of a flexible server is global because it begins the server's host name.
func azure() []Kind {
	const group = ResourceGroup
	global := func(resourceType string, parent ...string) Kind {
		return unique(Checked, resourceType, Global, "name", parent...).anyCase()
	}
	inGroup := func(resourceType string, parent ...string) Kind {
		return unique(Checked, resourceType, Account, "name", append([]string{group}, parent...)...).anyCase()
	}
	byName := func(inline, rivalType, refers string) Rival {
		return Rival{Inline: inline, Type: rivalType, Refers: []string{refers, group}, To: []string{"name", group}}
	}
	return []Kind{
		unique(Checked, "azurerm_resource_group", Account, "name").anyCase(),
		inGroup("azurerm_user_assigned_identity"),
		global("azurerm_key_vault").data().against(
			byID("access_policy", "azurerm_key_vault_access_policy", "key_vault_id")),
		unnamed("azurerm_key_vault_key").data(),
		global("azurerm_key_vault_secret", "key_vault_id"),

		inGroup("azurerm_virtual_network").against(byName("subnet", "azurerm_subnet", "virtual_network_name")),
		inGroup("azurerm_subnet", "virtual_network_name"),
		inGroup("azurerm_virtual_network_peering", "virtual_network_name"),
		inGroup("azurerm_network_security_group").against(
			byName("security_rule", "azurerm_network_security_rule", "network_security_group_name")),
		inGroup("azurerm_network_security_rule", "network_security_group_name"),
		inGroup("azurerm_route_table").against(byName("route", "azurerm_route", "route_table_name")),
		inGroup("azurerm_route", "route_table_name"),
		inGroup("azurerm_public_ip"),
		inGroup("azurerm_network_interface"),
		inGroup("azurerm_lb"),
		inGroup("azurerm_application_gateway"),
		inGroup("azurerm_firewall"),
		inGroup("azurerm_dns_zone").data(),
		inGroup("azurerm_private_dns_zone").data(),

		inGroup("azurerm_linux_virtual_machine"),
		inGroup("azurerm_windows_virtual_machine").like("azurerm_linux_virtual_machine"),
		inGroup("azurerm_kubernetes_cluster"),
		global("azurerm_container_registry").data(),
		inGroup("azurerm_service_plan"),

		global("azurerm_storage_account").data().against(
			byID("network_rules", "azurerm_storage_account_network_rules", "storage_account_id")),
		global("azurerm_storage_container", "storage_account_id", "storage_account_name").data(),
		global("azurerm_storage_share", "storage_account_id", "storage_account_name").data(),
		inGroup("azurerm_managed_disk").data(),
		inGroup("azurerm_recovery_services_vault").data(),
		global("azurerm_mssql_server").data(),
		global("azurerm_mssql_database", "server_id").data(),
		global("azurerm_postgresql_flexible_server").data(),
		unnamed("azurerm_postgresql_flexible_server_database").data(),
		global("azurerm_mysql_flexible_server").data(),
		global("azurerm_cosmosdb_account").data(),
		global("azurerm_redis_cache").data(),
		global("azurerm_servicebus_namespace").data(),
		global("azurerm_eventhub_namespace").data(),
		inGroup("azurerm_log_analytics_workspace").data(),
		inGroup("azurerm_application_insights"),
	}
}
