package plan

import (
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// The tables in this file are model-compiled: the paths from the providers' schemas, and the rules from the pages
// cited, read as excerpts or in public copies. To cover another resource type, add a row.

// A zoneRow is a path that holds zones, in any resource of a cloud that has it.
type zoneRow struct {
	path string
	// region is the attribute that the zones must be in the region of. Without it, a zone of any region is valid.
	region string
	// only and except are beginnings of resource types.
	only, except []string
	// orRegion is set where the path can hold a region instead.
	orRegion bool
}

func (row zoneRow) appliesTo(r *resource) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(r.row(), prefix) }
	return (row.only == nil || slices.ContainsFunc(row.only, begins)) && !slices.ContainsFunc(row.except, begins)
}

// takesID reports whether the path of an AWS resource holds the IDs of zones, and not their names.
func (row zoneRow) takesID() bool {
	return strings.HasSuffix(row.path, "_id") || row.path == "location.name"
}

// zoneRows leaves out the paths whose zones can be in another region than the resource, such as that of a replica.
// The catalogs list their own sources.
var zoneRows = sync.OnceValue(func() map[network.Cloud][]zoneRow {
	inRegion := func(region string, paths ...string) []zoneRow {
		rows := make([]zoneRow, len(paths))
		for i, path := range paths {
			rows[i] = zoneRow{path: path, region: region}
		}
		return rows
	}
	return map[network.Cloud][]zoneRow{
		network.AWS: append(
			inRegion("region",
				"availability_zone_id", "availability_zone_name", "availability_zones", "preferred_availability_zones",
				"preferred_cache_cluster_azs", "placement.availability_zone", "compute_config.availability_zone",
				"availability_zone_address.availability_zone", "availability_zone_address.availability_zone_id",
				"availability_zone_mapping.availability_zone_id", "launch_template_config.override.availability_zone",
				"node_group_configuration.primary_availability_zone",
				"node_group_configuration.replica_availability_zones",
				"physical_connection_requirements.availability_zone"),
			// A target's zone can be "all".
			zoneRow{path: "availability_zone", region: "region", except: []string{"aws_lb_target_", "aws_alb_target_"}},
			zoneRow{path: "location.name", region: "region", only: []string{"aws_s3_directory_bucket"}},
			zoneRow{path: "names", region: "region", only: []string{"data.aws_availability_zones"}},
			zoneRow{path: "zone_ids", region: "region", only: []string{"data.aws_availability_zones"}},
			zoneRow{path: "name", region: "region", only: []string{"data.aws_availability_zone"}},
			zoneRow{path: "zone_id", region: "region", only: []string{"data.aws_availability_zone"}},
			zoneRow{path: "locations", region: "region", only: []string{"data.aws_ec2_instance_type_offerings"}},
		),
		// The region of Google's provider block is only a default, so it does not limit a resource's zone.
		network.GCP: append(
			inRegion("region",
				"replica_zones", "distribution_policy_zones", "cluster_config.gce_cluster_config.zone",
				"settings.location_preference.zone", "settings.location_preference.secondary_zone",
				"zone_distribution_config.zone", "config.node_config.zone"),
			// Edge networks have zones of their own.
			zoneRow{path: "zone", except: []string{"google_edgenetwork_", "google_pubsub_lite_", "google_filestore_"}},
			zoneRow{path: "zone", orRegion: true, only: []string{"google_pubsub_lite_", "google_filestore_"}},
			zoneRow{path: "cluster.zone", only: []string{"google_bigtable_instance"}},
			zoneRow{path: "gce_zone"},
			zoneRow{path: "zones", region: "region", only: []string{"google_memcache_instance"}},
			zoneRow{path: "location_id", region: "region", only: []string{"google_redis_instance"}},
			zoneRow{path: "alternative_location_id", region: "region", only: []string{"google_redis_instance"}},
			zoneRow{path: "location", orRegion: true, only: []string{
				"google_container_cluster", "google_container_node_pool", "data.google_container_cluster",
				"google_filestore_instance", "google_notebooks_instance", "google_workbench_instance",
			}},
			zoneRow{path: "node_locations", region: "location"},
			zoneRow{path: "node_pool.node_locations", region: "location"},
			zoneRow{path: "names", region: "region", only: []string{"data.google_compute_zones"}},
		),
		network.Azure: inRegion("location",
			"zone", "zones", "default_node_pool.zones", "frontend_ip_configuration.zones", "preferred_primary_zone",
			"high_availability.standby_availability_zone", "volume.zone", "zone_mappings.logical_zone"),
	}
})

// A role is what a resource type is to a network.
type role int

const (
	isNetwork role = iota + 1
	// isSecondaryRange adds a range to a network.
	isSecondaryRange
	isSubnet
	isPeering
)

// resourceGroup is the attribute that an Azure network's name is unique within.
const resourceGroup = "resource_group_name"

// A rangeRow says where a resource type has its ranges and its network.
type rangeRow struct {
	role role
	// ipv6Ranges are apart from ranges because they are unknown wherever they are not set.
	ranges, ipv6Ranges []string
	// network and peer are the attributes that refer to networks.
	network, peer string
	// listsAll is set for a network whose IPv4 ranges, or all of whose ranges, are among these and listedRanges even if
	// the plan does not create it. listedRanges can include some that are no longer in use.
	listsAll     bool
	listedRanges string
	// inlineSubnets has the ranges of subnets that are blocks of the network.
	inlineSubnets string
	// unless exempts a peering from its rule, or says that a network has more ranges than it shows.
	unless []condition
}

// A condition holds if a path has a value that ends with a text. Any value ends with the empty text.
type condition struct{ path, suffix string }

func (c condition) holds(r *resource) bool {
	return slices.ContainsFunc(r.fields(c.path), func(f field) bool {
		return !f.unknown && strings.HasSuffix(f.text, c.suffix)
	})
}

func mayHoldAny(conditions []condition, r *resource) bool {
	return slices.ContainsFunc(conditions, func(c condition) bool { return c.holds(r) || r.field(c.path).unknown })
}

// rangeRows has no sizes: those are in package network, with their sources.
var rangeRows = sync.OnceValue(func() map[string]rangeRow {
	ipv4, ipv6, addressSpace := []string{"cidr_block"}, []string{"ipv6_cidr_block"}, []string{"address_space"}
	return map[string]rangeRow{
		// A subnet is a part of its VPC, and overlaps no other:
		// https://docs.aws.amazon.com/vpc/latest/userguide/subnet-sizing.html
		"aws_vpc": {role: isNetwork, ranges: ipv4, ipv6Ranges: ipv6},
		"data.aws_vpc": {
			role: isNetwork, ranges: ipv4, ipv6Ranges: ipv6,
			listsAll: true, listedRanges: "cidr_block_associations.cidr_block",
		},
		"aws_vpc_ipv4_cidr_block_association": {role: isSecondaryRange, ranges: ipv4, network: "vpc_id"},
		"aws_vpc_ipv6_cidr_block_association": {role: isSecondaryRange, ipv6Ranges: ipv6, network: "vpc_id"},
		"aws_subnet":                          {role: isSubnet, ranges: ipv4, ipv6Ranges: ipv6, network: "vpc_id"},
		"data.aws_subnet":                     {role: isSubnet, ranges: ipv4, ipv6Ranges: ipv6, network: "vpc_id"},
		// https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateVpcPeeringConnection.html
		"aws_vpc_peering_connection": {role: isPeering, network: "vpc_id", peer: "peer_vpc_id"},

		// A network has no range. Its primary and secondary ranges are unique across all regions:
		// https://cloud.google.com/vpc/docs/subnets, under "Limitations for IPv4 subnet ranges"
		"google_compute_network": {role: isNetwork},
		"google_compute_subnetwork": {
			role: isSubnet, ranges: []string{"ip_cidr_range", "secondary_ip_range.ip_cidr_range"}, network: "network",
		},

		// Subnets are inside the address space, and do not overlap:
		// https://learn.microsoft.com/azure/virtual-network/virtual-networks-faq
		"azurerm_virtual_network": {
			role: isNetwork, ranges: addressSpace, listsAll: true, inlineSubnets: "subnet.address_prefixes",
			unless: []condition{{path: "ip_address_pool"}},
		},
		"data.azurerm_virtual_network": {role: isNetwork, ranges: addressSpace, listsAll: true},
		"azurerm_subnet": {
			role: isSubnet, ranges: []string{"address_prefixes"}, network: "virtual_network_name",
		},
		// Peered address spaces do not overlap. A peering of some subnets, or of IPv6 alone, is not checked:
		// https://azure.microsoft.com/resources/samples/network-dotnet-manage-network-peering/
		// https://learn.microsoft.com/powershell/module/az.network/add-azvirtualnetworkpeering
		"azurerm_virtual_network_peering": {
			role: isPeering, network: "virtual_network_name", peer: "remote_virtual_network_id",
			unless: []condition{
				{"peer_complete_virtual_networks_enabled", "false"}, {"only_ipv6_peering_enabled", "true"},
			},
		},
	}
})

// An addressRow says where a resource type has fixed private addresses, and the subnets that they must be in.
type addressRow struct {
	subnets   string
	addresses []string
}

// addressRows follows what each API's reference says of the address: that it is one from the range of the subnet.
var addressRows = sync.OnceValue(func() map[string]addressRow {
	row := func(subnets string, addresses ...string) addressRow { return addressRow{subnets, addresses} }
	balancer := row("subnet_mapping.subnet_id", "subnet_mapping.private_ipv4_address")
	return map[string]addressRow{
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

// A placementRow has the rules for the subnets of an AWS resource type.
type placementRow struct {
	// title names the kind of resource in a message, with its article.
	title string
	// subnets are alternatives, of which a block sets one.
	subnets []string
	// twoZones demands subnets in two zones, except in Local Zones and on Outposts. twoZonesIf limits the demand
	// to some resources of the type, and twoZonesTitle then names those.
	twoZones      bool
	twoZonesIf    *condition
	twoZonesTitle string
	onePerZone    bool
	// service is a key of catalog.Services. serviceIf limits it to some resources of the type.
	service   string
	serviceIf *condition
	// barredWarns is set where AWS documents a barred zone, but not that it refuses a subnet there.
	barredWarns bool
	// unless exempts a resource from all rules.
	unless []condition
}

// placementRows has no cache subnet groups, because one zone is enough for those.
// The catalog of services lists the sources of the barred zones.
var placementRows = sync.OnceValue(func() map[string]placementRow {
	subnetIDs := []string{"subnet_ids"}
	// https://docs.aws.amazon.com/AmazonRDS/latest/APIReference/API_CreateDBSubnetGroup.html, and for Local Zones
	// https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_VPC.WorkingWithRDSInstanceinaVPC.html
	// The APIs of DocumentDB and Neptune have the same error, DBSubnetGroupDoesNotCoverEnoughAZs.
	database := placementRow{title: "a database subnet group", subnets: subnetIDs, twoZones: true}
	// Subnets and SubnetMappings of CreateLoadBalancer, and
	// https://docs.aws.amazon.com/elasticloadbalancing/latest/application/application-load-balancers.html
	balancer := placementRow{
		title: "a load balancer", subnets: []string{"subnets", "subnet_mapping.subnet_id"}, onePerZone: true,
		twoZones: true, twoZonesIf: &condition{"load_balancer_type", "application"},
		twoZonesTitle: "an Application Load Balancer",
	}
	return map[string]placementRow{
		"aws_db_subnet_group":      database,
		"aws_docdb_subnet_group":   database,
		"aws_neptune_subnet_group": database,
		"aws_lb":                   balancer,
		"aws_alb":                  balancer,
		// Subnets in CloudFormation's schema of AWS::ElasticLoadBalancing::LoadBalancer
		"aws_elb": {title: "a load balancer", subnets: []string{"subnets"}, onePerZone: true},
		// The API references of CreateTransitGatewayVpcAttachment, CreateFirewall and DirectoryVpcSettings
		"aws_ec2_transit_gateway_vpc_attachment": {
			title: "a transit gateway attachment", subnets: subnetIDs, onePerZone: true,
		},
		"aws_networkfirewall_firewall": {
			title: "a firewall", subnets: []string{"subnet_mapping.subnet_id"}, onePerZone: true,
		},
		"aws_directory_service_directory": {
			title: "a directory", subnets: []string{"vpc_settings.subnet_ids"}, onePerZone: true,
		},
		// https://docs.aws.amazon.com/eks/latest/userguide/network-reqs.html, which does not apply to Outposts
		"aws_eks_cluster": {
			title: "an EKS cluster", subnets: []string{"vpc_config.subnet_ids"}, twoZones: true, service: "eks",
			unless: []condition{{path: "outpost_config"}},
		},
		// ClientSubnets in CloudFormation's reference of AWS::MSK::Cluster
		"aws_msk_cluster": {
			title: "an MSK cluster", subnets: []string{"broker_node_group_info.client_subnets"}, onePerZone: true,
			service: "msk",
		},
		"aws_db_proxy": {
			subnets: []string{"vpc_subnet_ids"}, service: "rds_proxy", barredWarns: true,
		},
		"aws_vpclattice_resource_gateway": {subnets: subnetIDs, service: "vpc_lattice", barredWarns: true},
		// https://docs.aws.amazon.com/vpc/latest/privatelink/create-interface-endpoint.html
		"aws_vpc_endpoint": {
			title: "a VPC endpoint", subnets: subnetIDs, onePerZone: true,
			service: "ses_smtp_vpc_endpoint", serviceIf: &condition{"service_name", ".email-smtp"},
		},
	}
})
