package resources_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// The plans in this file are written out, for what the pinned providers cannot plan or need a real cloud to plan.

// change returns one resource change. before and after are the contents of JSON objects, or "" for null.
func change(actions, address, before, after string) string {
	object := func(attributes string) string {
		if attributes == "" {
			return "null"
		}
		return "{" + attributes + "}"
	}
	typeName, name, _ := strings.Cut(address, ".")
	provider, _, _ := strings.Cut(typeName, "_")
	return fmt.Sprintf(`{"address": %q, "mode": "managed", "type": %q, "name": %q, "provider_name": "hashicorp/%s",
		"change": {"actions": [%s], "before": %s, "after": %s}}`, address, typeName, name, provider, actions, object(before), object(after))
}

func create(address, after string) string { return change(`"create"`, address, "", after) }

func keep(address, attributes string) string {
	return change(`"no-op"`, address, attributes, attributes)
}

func update(address, before, after string) string { return change(`"update"`, address, before, after) }

// planOf gives each resource the provider block named by the end of its name, after an underscore, or else "default".
func planOf(t *testing.T, changes ...string) string {
	t.Helper()
	var blocks []string
	for _, change := range changes {
		address := strings.Split(change, `"`)[3]
		_, name, _ := strings.Cut(address, ".")
		_, provider, _ := strings.Cut(name, "_")
		blocks = append(blocks, fmt.Sprintf(`{"address": %q, "provider_config_key": %q}`, address, cmp.Or(provider, "default")))
	}
	return fmt.Sprintf(`{"format_version": "1.2", "planned_values": {}, "resource_changes": [%s], "configuration": {
		"provider_config": {
			"ireland": {"expressions": {"region": {"constant_value": "eu-west-1"}}},
			"minio": {"expressions": {"endpoints": [{"s3": {"constant_value": "http://127.0.0.1:9000"}}]}},
			"each": {"expressions": {"subscription_id": {"references": ["each.value"]}}}
		},
		"root_module": {"resources": [%s]}}}`, strings.Join(changes, ","), strings.Join(blocks, ","))
}

func TestWrittenPlans(t *testing.T) {
	t.Parallel()
	zone := func(region, name string) string {
		return fmt.Sprintf(`"region": %q, "availability_zone": %q`, region, name)
	}
	subnet := func(id, name, zoneID string) string {
		return fmt.Sprintf(`"id": %q, "availability_zone": %q, "availability_zone_id": %q`, id, name, zoneID)
	}
	cluster := func(version, ids string) string {
		return fmt.Sprintf(`"version": %q, "vpc_config": [{"subnet_ids": [%s]}]`, version, ids)
	}
	virtualNetwork := func(space, inline string) string {
		return fmt.Sprintf(`"id": "/n", "name": "n", "resource_group_name": "g", "address_space": [%q],
			"subnet": [{"address_prefixes": [%q]}]`, space, inline)
	}
	azureSubnet := func(prefix string) string {
		return fmt.Sprintf(`"virtual_network_name": "n", "resource_group_name": "g", "address_prefixes": [%q]`, prefix)
	}

	for name, test := range map[string]struct{ changes, ignore, want []string }{
		"a VPC of /8 and a subnet of /29": {
			changes: []string{
				create("aws_vpc.a", `"cidr_block": "10.0.0.0/8"`), create("aws_subnet.a", `"cidr_block": "10.0.0.0/29"`),
			},
			want: []string{"cidr-size aws_subnet.a", "cidr-size aws_vpc.a"},
		},
		"IPv6 sizes": {
			changes: []string{
				create("aws_subnet.a", `"ipv6_cidr_block": "2600::/62"`), create("aws_subnet.b", `"ipv6_cidr_block": "2600::/60"`),
			},
			want: []string{"cidr-size aws_subnet.a"},
		},
		"the provider block has the region before version 6": {
			changes: []string{
				create("aws_instance.a_ireland", zone("", "eu-west-1a")), create("aws_instance.b_ireland", zone("", "us-east-1a")),
			},
			want: []string{"unknown-zone aws_instance.b_ireland"},
		},
		"without a region a zone must exist somewhere": {
			changes: []string{
				create("aws_instance.a", zone("", "us-east-1a")), create("aws_instance.b", zone("", "us-east-1z")),
				create("aws_instance.c", zone("", "us-iso-east-1a")), create("aws_instance.d", zone("", "us-east-1-xyz-1a")),
			},
			want: []string{"unknown-zone aws_instance.b"},
		},
		"a zone that most accounts lack, unless the state has it": {
			changes: []string{
				create("aws_subnet.a", zone("ap-northeast-1", "ap-northeast-1b")),
				create("aws_instance.b", zone("", "ap-northeast-1b")),
				create("aws_subnet.c", `"availability_zone_id": "apne1-az3"`),
				create("aws_subnet.d", zone("eu-west-1", "ap-northeast-1b")),
				keep("aws_subnet.old", `"availability_zone_id": "usw1-az2"`),
				create("aws_subnet.e", `"availability_zone_id": "usw1-az2"`),
			},
			want: []string{
				"limited-zone aws_instance.b", "limited-zone aws_subnet.a", "limited-zone aws_subnet.c",
				"unknown-zone aws_subnet.d",
			},
		},
		"an argument takes the form of zone that its API takes": {
			changes: []string{
				create("aws_finspace_kx_volume.a", `"region": "us-east-1", "availability_zones": ["use1-az1"]`),
				create("aws_finspace_kx_volume.b", `"region": "us-east-1", "availability_zones": ["us-east-1a"]`),
				create("aws_rds_cluster.a", `"region": "us-east-1", "availability_zones": ["use1-az1"]`),
				create("aws_rds_cluster.b", `"region": "us-east-1", "availability_zones": ["us-east-1a"]`),
			},
			want: []string{"unknown-zone aws_finspace_kx_volume.b", "unknown-zone aws_rds_cluster.a"},
		},
		"zones that the catalog cannot know": {changes: []string{
			create("aws_instance.a", zone("xx-north-1", "xx-north-1a")),
			create("aws_instance.b", zone("ap-southeast-1", "ap-southeast-1-sggov-sin-1a")),
			create("google_edgenetwork_network.a", `"zone": "us-west1-edge-den1"`),
			create("google_compute_disk.a", `"zone": "https://www.googleapis.com/compute/v1/projects/p/zones/us-west1-a"`),
		}},
		"the state knows better than the catalog, in its own region": {
			changes: []string{
				keep("aws_subnet.old", zone("eu-west-1", "eu-west-1d")), create("aws_instance.a", zone("eu-west-1", "eu-west-1d")),
				create("aws_instance.b", zone("eu-west-2", "eu-west-1d")),
				keep("azurerm_public_ip.old", `"location": "westus", "zones": ["1"]`),
				create("azurerm_managed_disk.a", `"location": "West US", "zone": "1"`),
				create("azurerm_managed_disk.b", `"location": "australiacentral", "zone": "1"`),
			},
			want: []string{"unknown-zone aws_instance.b", "unknown-zone azurerm_managed_disk.b"},
		},
		"what AWS has accepted stays valid": {
			changes: []string{
				keep("aws_subnet.a", subnet("a", "us-east-1e", "use1-az3")),
				keep("aws_subnet.b", subnet("b", "us-east-1a", "use1-az1")),
				keep("aws_subnet.c", subnet("c", "us-east-1b", "use1-az2")),
				update("aws_eks_cluster.upgraded", cluster("1", `"a"`), cluster("2", `"a"`)),
				update("aws_eks_cluster.widened", cluster("1", `"a", "b"`), cluster("1", `"a", "b", "c"`)),
				update("aws_eks_cluster.moved", cluster("1", `"b", "c"`), cluster("1", `"a", "b"`)),
				create("aws_eks_cluster.outpost", cluster("1", `"a"`)+`, "outpost_config": [{}]`),
			},
			want: []string{"barred-zone aws_eks_cluster.moved"},
		},
		"two accounts can give one name to two zones": {changes: []string{
			keep("aws_subnet.a", subnet("a", "eu-west-1a", "")), keep("aws_subnet.b_ireland", subnet("b", "eu-west-1a", "")),
			create("aws_lb.a", `"load_balancer_type": "application", "subnets": ["a", "b"]`),
		}},
		"a load balancer's computed subnets are out of date": {changes: []string{
			keep("aws_subnet.a", subnet("a", "eu-west-1a", "")), keep("aws_subnet.b", subnet("b", "eu-west-1a", "")),
			keep("aws_subnet.c", subnet("c", "eu-west-1b", "")),
			update("aws_lb.a", `"subnets": ["a", "c"], "subnet_mapping": [{"subnet_id": "a"}, {"subnet_id": "c"}]`,
				`"subnets": ["a", "c"], "subnet_mapping": [{"subnet_id": "a"}, {"subnet_id": "b"}]`),
		}, want: []string{"repeated-zone aws_lb.a"}},
		"a virtual network shrinks past a subnet": {
			changes: []string{
				update("azurerm_virtual_network.n", virtualNetwork("10.0.0.0/16", "10.0.9.0/24"),
					virtualNetwork("10.0.0.0/22", "10.0.9.0/24")),
				keep("azurerm_subnet.a", azureSubnet("10.0.9.0/24")),
			},
			want: []string{"cidr-outside azurerm_subnet.a"},
		},
		"a subnet grows past its own old range": {changes: []string{
			keep("azurerm_virtual_network.n", virtualNetwork("10.0.0.0/16", "10.0.0.0/24")),
			update("azurerm_subnet.a", azureSubnet("10.0.0.0/24"), azureSubnet("10.0.0.0/23")),
		}},
		"one name in several subscriptions": {changes: []string{
			create("azurerm_subnet.a", azureSubnet("10.0.0.0/24")), create("azurerm_subnet.b_other", azureSubnet("10.0.0.0/24")),
			create("azurerm_subnet.c_each", azureSubnet("10.0.0.0/24")), create("azurerm_subnet.d_each", azureSubnet("10.0.0.0/24")),
		}},
		"ignore takes a code and a pattern": {
			changes: []string{
				create("aws_vpc.a", `"cidr_block": "10.0.0.0/8"`), create("aws_vpc.b", `"cidr_block": "10.0.0.0/8"`),
				create("aws_instance.a", zone("", "nowhere")),
			},
			ignore: []string{"cidr-size:*.a", "unknown-zone"},
			want:   []string{"cidr-size aws_vpc.b"},
		},
	} {
		request := audit.Request{Ignore: test.ignore}
		if got := listed(audit.Plan(read(t, planOf(t, test.changes...)), t.TempDir(), request).Findings); !slices.Equal(got, test.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, test.want)
		}
	}
}

func TestAZoneThatADataSourceListsIsValid(t *testing.T) {
	t.Parallel()
	parsed := read(t, `{"format_version": "1.2", "planned_values": {}, "resource_changes": [`+
		create("aws_instance.a", `"region": "eu-west-1", "availability_zone": "eu-west-1d"`)+","+
		create("aws_instance.b", `"region": "eu-west-1", "availability_zone": "eu-west-1e"`)+`],
		"prior_state": {"values": {"root_module": {"resources": [{
			"address": "data.aws_availability_zones.a", "mode": "data", "type": "aws_availability_zones", "name": "a",
			"provider_name": "hashicorp/aws", "values": {"names": ["eu-west-1d"]}}]}}}}`)
	found := audit.Plan(parsed, t.TempDir(), audit.Request{}).Findings
	if len(found) != 1 || !strings.Contains(found[0].Detail, "catalog is from 20") ||
		!strings.Contains(found[0].Detail, "-ignore unknown-zone:aws_instance.b") {
		t.Errorf("got %q", found.Messages())
	}
}

func TestNullsInAPlanAreSkipped(t *testing.T) {
	t.Parallel()
	parsed := read(t, `{"format_version": "1.2", "planned_values": {}, "variables": {"a": null},
		"resource_changes": [null, {}, {"module_address": "module[", "change": {"after": 1}}, `+
		create("aws_instance.a", `"availability_zone": "us-east-1z"`)+`],
		"prior_state": {"values": {"root_module": {"resources": [null], "child_modules": [null]}}},
		"configuration": {"provider_config": {"a": null}, "root_module": {"resources": [null], "module_calls": {"a": null}}}}`)
	wantListed(t, audit.Plan(parsed, t.TempDir(), audit.Request{}).Findings, true, "unknown-zone aws_instance.a")
}

func TestAZoneThatMostAccountsLackIsNeverSuggested(t *testing.T) {
	t.Parallel()
	parsed := read(t, planOf(t,
		create("aws_subnet.a", `"region": "ap-northeast-1", "availability_zone": "ap-northeast1b"`)))
	found := audit.Plan(parsed, t.TempDir(), audit.Request{}).Findings
	if len(found) != 1 || !strings.Contains(found[0].Detail, "ap-northeast-1c") ||
		strings.Contains(found[0].Detail, "-1b") {
		t.Errorf("got %q", found.Messages())
	}
}

func TestAZoneOfAnUnlistedRegionIsUndecided(t *testing.T) {
	t.Parallel()
	result := audit.Plan(read(t, planOf(t,
		create("google_tpu_v2_vm.a", `"zone": "us-central2-b"`),
		create("aws_instance.a", `"availability_zone": "us-north-9a"`),
		create("google_compute_disk.a", `"zone": "us-central1-z"`),
	)), t.TempDir(), audit.Request{})
	wantListed(t, result.Findings, true, "unknown-zone google_compute_disk.a")
	wantListed(t, result.Undecided, true, "undecided aws_instance.a", "undecided google_tpu_v2_vm.a")
}

func TestAZoneInTheWrongArgumentNamesTheRightOne(t *testing.T) {
	t.Parallel()
	for after, want := range map[string]string{
		`"availability_zone": "use1-az1", "availability_zone_id": null`:   "Set availability_zone_id instead",
		`"availability_zone": null, "availability_zone_id": "us-east-1a"`: "Set availability_zone instead",
		`"availability_zone": "use1-az1"`:                                 "Give the zone's name",
	} {
		found := audit.Plan(read(t, planOf(t, create("aws_subnet.a", after))), t.TempDir(), audit.Request{}).Findings
		if len(found) != 1 || found.HasErrors() || !strings.Contains(found[0].Detail, want) {
			t.Errorf("%s: got %q, want %q", after, found.Messages(), want)
		}
	}
}

func TestALoadBalancerIsNamedByItsKind(t *testing.T) {
	t.Parallel()
	for kind, want := range map[string][]string{
		"network": {"A load balancer can have only one subnet in each zone"},
		"application": {
			"The subnets of an Application Load Balancer must be in two zones",
			"A load balancer can have only one subnet in each zone",
		},
	} {
		parsed := read(t, planOf(t,
			keep("aws_subnet.a", `"id": "a", "availability_zone_id": "use1-az1"`),
			keep("aws_subnet.b", `"id": "b", "availability_zone_id": "use1-az1"`),
			create("aws_lb.a", `"subnets": ["a", "b"], "load_balancer_type": "`+kind+`"`)))
		found := audit.Plan(parsed, t.TempDir(), audit.Request{}).Findings
		if !slices.EqualFunc(found, want, func(d diag.Diagnostic, summary string) bool { return d.Summary == summary }) {
			t.Errorf("%s: got %q, want %q", kind, found.Messages(), want)
		}
	}
}
