package facts

import (
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// The tables in this file are model-compiled: the paths from the providers' schemas, and the rules from the pages
// cited, read as excerpts or in public copies. To cover another resource type, add a row.

// A ZoneRow is a path that holds zones, in any resource of a cloud that has it.
type ZoneRow struct {
	Path string
	// Region is the attribute that the zones must be in the region of. Without it, a zone of any region is valid.
	Region string
	// only and except limit the row to some resource types, by how their names begin.
	only, except []string
	// OrRegion is set where the path can hold a region instead.
	OrRegion bool
	// isID is set where the path holds the IDs of AWS zones, although its name does not end with _id.
	isID bool
}

// AppliesTo takes a type such as aws_subnet or data.aws_subnet.
func (row ZoneRow) AppliesTo(resourceType string) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(resourceType, prefix) }
	return (row.only == nil || slices.ContainsFunc(row.only, begins)) && !slices.ContainsFunc(row.except, begins)
}

// TakesID reports whether the path of an AWS resource holds the IDs of zones, and not their names.
func (row ZoneRow) TakesID() bool {
	return row.isID || strings.HasSuffix(row.Path, "_id")
}

// ZoneRows leaves out the paths whose zones can be in another region than the resource, such as that of a replica.
// The catalogs list their own sources.
var ZoneRows = sync.OnceValue(func() map[network.Cloud][]ZoneRow {
	inRegion := func(region string, paths ...string) []ZoneRow {
		return lists.Map(paths, func(path string) ZoneRow { return ZoneRow{Path: path, Region: region} })
	}
	return map[network.Cloud][]ZoneRow{
		network.AWS: append(
			inRegion("region",
				"availability_zone_id", "availability_zone_name", "preferred_availability_zones",
				"preferred_cache_cluster_azs", "placement.availability_zone", "compute_config.availability_zone",
				"availability_zone_address.availability_zone", "availability_zone_address.availability_zone_id",
				"availability_zone_mapping.availability_zone_id", "launch_template_config.override.availability_zone",
				"node_group_configuration.primary_availability_zone",
				"node_group_configuration.replica_availability_zones",
				"physical_connection_requirements.availability_zone"),
			// A target's zone can be "all".
			ZoneRow{Path: "availability_zone", Region: "region", except: []string{"aws_lb_target_", "aws_alb_target_"}},
			ZoneRow{Path: "availability_zones", Region: "region", except: []string{"aws_finspace_"}},
			ZoneRow{Path: "availability_zones", Region: "region", isID: true, only: []string{"aws_finspace_"}},
			ZoneRow{Path: "location.name", Region: "region", isID: true, only: []string{"aws_s3_directory_bucket"}},
			ZoneRow{Path: "names", Region: "region", only: []string{"data.aws_availability_zones"}},
			ZoneRow{Path: "zone_ids", Region: "region", isID: true, only: []string{"data.aws_availability_zones"}},
			ZoneRow{Path: "name", Region: "region", only: []string{"data.aws_availability_zone"}},
			ZoneRow{Path: "zone_id", Region: "region", only: []string{"data.aws_availability_zone"}},
			ZoneRow{Path: "locations", Region: "region", only: []string{"data.aws_ec2_instance_type_offerings"}},
		),
		// The region of Google's provider block is only a default, so it does not limit a resource's zone.
		network.GCP: append(
			inRegion("region",
				"replica_zones", "distribution_policy_zones", "cluster_config.gce_cluster_config.zone",
				"settings.location_preference.zone", "settings.location_preference.secondary_zone",
				"zone_distribution_config.zone", "config.node_config.zone"),
			// Edge networks have zones of their own.
			ZoneRow{Path: "zone", except: []string{"google_edgenetwork_", "google_pubsub_lite_", "google_filestore_"}},
			ZoneRow{Path: "zone", OrRegion: true, only: []string{"google_pubsub_lite_", "google_filestore_"}},
			ZoneRow{Path: "cluster.zone", only: []string{"google_bigtable_instance"}},
			ZoneRow{Path: "gce_zone"},
			ZoneRow{Path: "zones", Region: "region", only: []string{"google_memcache_instance"}},
			ZoneRow{Path: "location_id", Region: "region", only: []string{"google_redis_instance"}},
			ZoneRow{Path: "alternative_location_id", Region: "region", only: []string{"google_redis_instance"}},
			ZoneRow{Path: "location", OrRegion: true, only: []string{
				"google_container_cluster", "google_container_node_pool", "data.google_container_cluster",
				"google_filestore_instance", "google_notebooks_instance", "google_workbench_instance",
			}},
			ZoneRow{Path: "node_locations", Region: "location"},
			ZoneRow{Path: "node_pool.node_locations", Region: "location"},
			ZoneRow{Path: "names", Region: "region", only: []string{"data.google_compute_zones"}},
		),
		network.Azure: inRegion("location",
			"zone", "zones", "default_node_pool.zones", "frontend_ip_configuration.zones", "preferred_primary_zone",
			"high_availability.standby_availability_zone", "volume.zone", "zone_mappings.logical_zone"),
	}
})

// A Role is what a resource type is to a network.
type Role int

const (
	// IsNetwork is a VPC or a virtual network.
	IsNetwork Role = iota + 1
	// IsSecondaryRange adds a range to a network.
	IsSecondaryRange
	IsSubnet
	IsPeering
)

// ResourceGroup is the attribute that an Azure network's name is unique within.
const ResourceGroup = "resource_group_name"

// A RangeRow says where a resource type has its ranges and its network.
type RangeRow struct {
	Role Role
	// Ranges and IPv6Ranges are the paths that hold ranges. They are listed apart, because a plan has an IPv6 range as
	// unknown wherever it is not set, and that must not cast doubt on the IPv4 ranges.
	Ranges, IPv6Ranges []string
	// Network and Peer are the attributes that refer to networks.
	Network, Peer string
	// ListsAll is set where even a network that exists already shows all its ranges, as an Azure virtual network does.
	// An aws_vpc does not, since another configuration can have added some. For a type with IPv6Ranges, it holds only
	// for IPv4. ListedRanges is a further path with such ranges, which can include some that are no longer in use.
	ListsAll     bool
	ListedRanges string
	// InlineSubnets has the ranges of subnets that are blocks of the network.
	InlineSubnets string
	// Unless exempts a peering from its rule, or says that a network has more ranges than it shows.
	Unless []Condition
}

// A Condition holds if a path has a value that ends with a text. Any value ends with the empty text.
type Condition struct{ Path, Suffix string }

// RangeRows has no sizes: those are in package network, with their sources.
var RangeRows = sync.OnceValue(func() map[string]RangeRow {
	ipv4, ipv6, addressSpace := []string{"cidr_block"}, []string{"ipv6_cidr_block"}, []string{"address_space"}
	return map[string]RangeRow{
		// A subnet is a part of its VPC, and overlaps no other:
		// https://docs.aws.amazon.com/vpc/latest/userguide/subnet-sizing.html
		"aws_vpc": {Role: IsNetwork, Ranges: ipv4, IPv6Ranges: ipv6},
		"data.aws_vpc": {
			Role: IsNetwork, Ranges: ipv4, IPv6Ranges: ipv6,
			ListsAll: true, ListedRanges: "cidr_block_associations.cidr_block",
		},
		"aws_vpc_ipv4_cidr_block_association": {Role: IsSecondaryRange, Ranges: ipv4, Network: "vpc_id"},
		"aws_vpc_ipv6_cidr_block_association": {Role: IsSecondaryRange, IPv6Ranges: ipv6, Network: "vpc_id"},
		"aws_subnet":                          {Role: IsSubnet, Ranges: ipv4, IPv6Ranges: ipv6, Network: "vpc_id"},
		"data.aws_subnet":                     {Role: IsSubnet, Ranges: ipv4, IPv6Ranges: ipv6, Network: "vpc_id"},
		// https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateVpcPeeringConnection.html
		"aws_vpc_peering_connection": {Role: IsPeering, Network: "vpc_id", Peer: "peer_vpc_id"},

		// A network has no range. Its primary and secondary ranges are unique across all regions:
		// https://cloud.google.com/vpc/docs/subnets, under "Limitations for IPv4 subnet ranges"
		"google_compute_network": {Role: IsNetwork},
		"google_compute_subnetwork": {
			Role: IsSubnet, Ranges: []string{"ip_cidr_range", "secondary_ip_range.ip_cidr_range"}, Network: "network",
		},

		// Subnets are inside the address space, and do not overlap:
		// https://learn.microsoft.com/azure/virtual-network/virtual-networks-faq
		"azurerm_virtual_network": {
			Role: IsNetwork, Ranges: addressSpace, ListsAll: true, InlineSubnets: "subnet.address_prefixes",
			Unless: []Condition{{Path: "ip_address_pool"}},
		},
		"data.azurerm_virtual_network": {Role: IsNetwork, Ranges: addressSpace, ListsAll: true},
		"azurerm_subnet": {
			Role: IsSubnet, Ranges: []string{"address_prefixes"}, Network: "virtual_network_name",
		},
		// Peered address spaces do not overlap. A peering of some subnets, or of IPv6 alone, is not checked:
		// https://azure.microsoft.com/resources/samples/network-dotnet-manage-network-peering/
		// https://learn.microsoft.com/powershell/module/az.network/add-azvirtualnetworkpeering
		"azurerm_virtual_network_peering": {
			Role: IsPeering, Network: "virtual_network_name", Peer: "remote_virtual_network_id",
			Unless: []Condition{
				{"peer_complete_virtual_networks_enabled", "false"}, {"only_ipv6_peering_enabled", "true"},
			},
		},
	}
})

// An AddressRow says where a resource type has fixed private addresses, and the subnets that they must be in.
type AddressRow struct {
	Subnets   string
	Addresses []string
}

// AddressRows follows what each API's reference says of the address: that it is one from the range of the subnet.
var AddressRows = sync.OnceValue(func() map[string]AddressRow {
	row := func(subnets string, addresses ...string) AddressRow { return AddressRow{subnets, addresses} }
	balancer := row("subnet_mapping.subnet_id", "subnet_mapping.private_ipv4_address")
	return map[string]AddressRow{
		"aws_instance":                  row("subnet_id", "private_ip", "secondary_private_ips"),
		"aws_network_interface":         row("subnet_id", "private_ips", "private_ip_list"),
		"aws_nat_gateway":               row("subnet_id", "private_ip"),
		"aws_efs_mount_target":          row("subnet_id", "ip_address"),
		"aws_lb":                        balancer,
		"aws_alb":                       balancer,
		"aws_route53_resolver_endpoint": row("ip_address.subnet_id", "ip_address.ip"),
		"aws_vpc_endpoint":              row("subnet_configuration.subnet_id", "subnet_configuration.ipv4"),
		"google_compute_address":        row("subnetwork", "address"),
		"google_compute_instance":       row("network_interface.subnetwork", "network_interface.network_ip"),
		"azurerm_network_interface":     row("ip_configuration.subnet_id", "ip_configuration.private_ip_address"),
		"azurerm_lb": row(
			"frontend_ip_configuration.subnet_id", "frontend_ip_configuration.private_ip_address"),
	}
})

// A PlacementRow has the rules for the subnets of an AWS resource type.
type PlacementRow struct {
	// Title names the kind of resource in a message, with its article.
	Title string
	// Subnets are alternatives, of which a block sets one.
	Subnets []string
	// TwoZones demands subnets in two zones, except in Local Zones and on Outposts. TwoZonesIf limits the demand
	// to some resources of the type, and TwoZonesTitle then names those.
	TwoZones      bool
	TwoZonesIf    *Condition
	TwoZonesTitle string
	OnePerZone    bool
	// Service is a key of catalog.Services. ServiceIf limits it to some resources of the type.
	Service   string
	ServiceIf *Condition
	// BarredWarns is set where AWS documents a barred zone, but not that it refuses a subnet there.
	BarredWarns bool
	// Unless exempts a resource from all rules.
	Unless []Condition
}

// PlacementRows has no cache subnet groups, because one zone is enough for those.
// The catalog of services lists the sources of the barred zones.
var PlacementRows = sync.OnceValue(func() map[string]PlacementRow {
	subnetIDs := []string{"subnet_ids"}
	// https://docs.aws.amazon.com/AmazonRDS/latest/APIReference/API_CreateDBSubnetGroup.html, and for Local Zones
	// https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_VPC.WorkingWithRDSInstanceinaVPC.html
	// The APIs of DocumentDB and Neptune have the same error, DBSubnetGroupDoesNotCoverEnoughAZs.
	database := PlacementRow{Title: "a database subnet group", Subnets: subnetIDs, TwoZones: true}
	// Subnets and SubnetMappings of CreateLoadBalancer, and
	// https://docs.aws.amazon.com/elasticloadbalancing/latest/application/application-load-balancers.html
	balancer := PlacementRow{
		Title: "a load balancer", Subnets: []string{"subnets", "subnet_mapping.subnet_id"}, OnePerZone: true,
		TwoZones: true, TwoZonesIf: &Condition{"load_balancer_type", "application"},
		TwoZonesTitle: "an Application Load Balancer",
	}
	return map[string]PlacementRow{
		"aws_db_subnet_group":      database,
		"aws_docdb_subnet_group":   database,
		"aws_neptune_subnet_group": database,
		"aws_lb":                   balancer,
		"aws_alb":                  balancer,
		// Subnets in CloudFormation's schema of AWS::ElasticLoadBalancing::LoadBalancer
		"aws_elb": {Title: "a load balancer", Subnets: []string{"subnets"}, OnePerZone: true},
		// The API references of CreateTransitGatewayVpcAttachment, CreateFirewall and DirectoryVpcSettings
		"aws_ec2_transit_gateway_vpc_attachment": {
			Title: "a transit gateway attachment", Subnets: subnetIDs, OnePerZone: true,
		},
		"aws_networkfirewall_firewall": {
			Title: "a firewall", Subnets: []string{"subnet_mapping.subnet_id"}, OnePerZone: true,
		},
		"aws_directory_service_directory": {
			Title: "a directory", Subnets: []string{"vpc_settings.subnet_ids"}, OnePerZone: true,
		},
		// https://docs.aws.amazon.com/eks/latest/userguide/network-reqs.html, which does not apply to Outposts
		"aws_eks_cluster": {
			Title: "an EKS cluster", Subnets: []string{"vpc_config.subnet_ids"}, TwoZones: true, Service: "eks",
			Unless: []Condition{{Path: "outpost_config"}},
		},
		// ClientSubnets in CloudFormation's reference of AWS::MSK::Cluster
		"aws_msk_cluster": {
			Title: "an MSK cluster", Subnets: []string{"broker_node_group_info.client_subnets"}, OnePerZone: true,
			Service: "msk",
		},
		"aws_db_proxy": {
			Subnets: []string{"vpc_subnet_ids"}, Service: "rds_proxy", BarredWarns: true,
		},
		"aws_vpclattice_resource_gateway": {Subnets: subnetIDs, Service: "vpc_lattice", BarredWarns: true},
		// https://docs.aws.amazon.com/vpc/latest/privatelink/create-interface-endpoint.html
		"aws_vpc_endpoint": {
			Title: "a VPC endpoint", Subnets: subnetIDs, OnePerZone: true,
			Service: "ses_smtp_vpc_endpoint", ServiceIf: &Condition{"service_name", ".email-smtp"},
		},
	}
})
