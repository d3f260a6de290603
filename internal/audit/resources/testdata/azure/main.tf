variable "endpoint" {}

provider "azurerm" {
  features {}
  metadata_host                   = var.endpoint
  subscription_id                 = "00000000-0000-0000-0000-000000000001"
  tenant_id                       = "00000000-0000-0000-0000-000000000002"
  client_id                       = "00000000-0000-0000-0000-000000000003"
  client_secret                   = "CANARY"
  use_cli                         = false
  use_msi                         = false
  use_oidc                        = false
  resource_provider_registrations = "none"
}

resource "azurerm_public_ip" "wrong" {
  for_each            = { westus = "1", "West Europe" = "7" }
  name                = "wrong-${each.value}"
  resource_group_name = "one"
  location            = each.key
  allocation_method   = "Static"
  zones               = [each.value] # want unknown-zone unknown-zone
}

resource "azurerm_public_ip" "right" {
  for_each            = { "East US" = ["1", "2"], westus = null, usgovvirginia = ["1"] }
  name                = "right" # want duplicate-name
  resource_group_name = "one"
  location            = each.key
  allocation_method   = "Static"
  zones               = each.value
}

resource "terraform_data" "suffix" {}

resource "azurerm_resource_group" "generated" {
  name     = "group-${terraform_data.suffix.id}"
  location = "eastus"
}

resource "azurerm_virtual_network" "this" {
  for_each = {
    one       = ["one", "main"], two = ["two", "main"],
    generated = [azurerm_resource_group.generated.name, "net-${terraform_data.suffix.id}"],
  }
  resource_group_name = each.value[0]
  name                = each.value[1]
  location            = "eastus"
  address_space       = ["10.0.0.0/16", "fd00::/48"]
}

resource "azurerm_subnet" "right" {
  for_each             = azurerm_virtual_network.this
  name                 = "right"
  resource_group_name  = each.value.resource_group_name
  virtual_network_name = each.value.name
  address_prefixes     = ["10.0.0.0/24", "fd00::/64"]
}

resource "azurerm_subnet" "outside" {
  for_each             = azurerm_virtual_network.this
  name                 = "outside"
  resource_group_name  = each.value.resource_group_name
  virtual_network_name = each.value.name
  address_prefixes     = ["10.1.0.0/24"] # want cidr-outside cidr-outside cidr-outside
}

resource "azurerm_subnet" "wrong" {
  name                 = "wrong"
  resource_group_name  = "ONE"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/30"] # want cidr-size cidr-overlap
}

resource "azurerm_virtual_network" "inline" {
  resource_group_name = "one"
  name                = "inline"
  location            = "eastus"
  address_space       = ["10.2.0.0/16"]
  subnet {
    name             = "outside"
    address_prefixes = ["10.3.0.0/24"] # want cidr-outside
  }
}

resource "azurerm_virtual_network" "managed" {
  resource_group_name = "one"
  name                = "managed"
  location            = "eastus"
  ip_address_pool {
    id                     = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/one/providers/Microsoft.Network/networkManagers/main/ipamPools/main"
    number_of_ip_addresses = "256"
  }
}

resource "azurerm_subnet" "managed" {
  name                 = "managed"
  resource_group_name  = "one"
  virtual_network_name = azurerm_virtual_network.managed.name
  address_prefixes     = ["10.9.0.0/24"]
}

resource "azurerm_virtual_network_peering" "this" {
  for_each                  = { overlapping = azurerm_virtual_network.this["two"].id, apart = azurerm_virtual_network.inline.id }
  name                      = each.key
  resource_group_name       = "one"
  virtual_network_name      = "main"
  remote_virtual_network_id = each.value # want cidr-overlap
}

resource "azurerm_virtual_network_peering" "some_subnets" {
  name                                   = "some"
  resource_group_name                    = "one"
  virtual_network_name                   = "main"
  remote_virtual_network_id              = azurerm_virtual_network.this["two"].id
  peer_complete_virtual_networks_enabled = false
  local_subnet_names                     = ["a"]
  remote_subnet_names                    = ["b"]
}

resource "azurerm_subnet" "addressed" {
  name                 = "addressed"
  resource_group_name  = "one"
  virtual_network_name = "addressed"
  address_prefixes     = ["10.50.0.0/24"]
}

resource "azurerm_network_interface" "fixed" {
  for_each            = { right = "10.50.0.9", wrong = "10.51.0.9" }
  name                = each.key
  resource_group_name = "one"
  location            = "eastus"
  ip_configuration {
    name                          = "first"
    subnet_id                     = azurerm_subnet.addressed.id
    private_ip_address_allocation = "Static"
    private_ip_address            = each.value # want cidr-outside
  }
}

resource "azurerm_subnet" "beside_inline" {
  name                 = "separate"
  resource_group_name  = azurerm_virtual_network.inline.resource_group_name
  virtual_network_name = azurerm_virtual_network.inline.name # want two-owners
  address_prefixes     = ["10.2.1.0/24"]
}

resource "azurerm_network_security_group" "generated" {
  name                = "group-${terraform_data.suffix.id}"
  resource_group_name = azurerm_resource_group.generated.name
  location            = "eastus"
  security_rule       = []
}

resource "azurerm_network_security_rule" "separate" {
  name                        = "separate"
  resource_group_name         = azurerm_network_security_group.generated.resource_group_name
  network_security_group_name = azurerm_network_security_group.generated.name # want two-owners
  priority                    = 100
  direction                   = "Inbound"
  access                      = "Deny"
  protocol                    = "*"
  source_port_range           = "*"
  destination_port_range      = "*"
  source_address_prefix       = "*"
  destination_address_prefix  = "*"
}
