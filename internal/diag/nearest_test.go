package diag

import (
	"slices"
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("a", longestName+1)
	for _, row := range []struct {
		name, given string
		candidates  []string
		want        string
	}{
		{"swapped letters", "retires", []string{"timeout", "retries"}, "retries"},
		{"another case", "PROD", []string{"prod", "prot"}, "prod"},
		{"the nearer of two", "subnet_idz", []string{"subnet", "subnet_ids"}, "subnet_ids"},
		{"a tie goes to the first in order", "us-east-1g", []string{"us-east-1b", "us-east-1a"}, "us-east-1a"},
		{"letters, not bytes", "große", []string{"größe"}, "größe"},
		{"nothing near", "colour", []string{"retries"}, ""},
		{"one letter is near no other", "a", []string{"b"}, ""},
		{"no name", "", []string{"a"}, ""},
		{"no candidates", "a", nil, ""},
		{"too long to be a typo", long, []string{long + "b"}, ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			for range 2 {
				if got, found := Nearest(row.given, row.candidates); got != row.want || found != (row.want != "") {
					t.Errorf("got %q and %t from %q, want %q", got, found, row.candidates, row.want)
				}
				slices.Reverse(row.candidates)
			}
		})
	}
}

func TestSuggestions(t *testing.T) {
	t.Parallel()
	names := []string{
		"capacity_type", "cluster_tags", "create_iam_role", "desired_size", "kubernetes_version", "max_size", "min_size",
		"name", "disk_size", "vpc_id", "us-east-1", "module.eks.aws_eks_addon.before_compute", "module.eks.aws_iam_role.this",
		"base_domain_label", "zone_name",
	}
	for name, want := range map[string][]string{
		"desired_capacity":                 {"desired_size", "capacity_type"},
		"desiredCapacity":                  {"desired_size", "capacity_type"},
		"cluster_version":                  {"kubernetes_version", "cluster_tags"},
		"cluster_name":                     {"name", "cluster_tags"},
		"instance_size":                    {"desired_size", "disk_size", "max_size"},
		"max_sise":                         {"max_size"},
		"module.eks.aws_eks_addon.compute": {"module.eks.aws_eks_addon.before_compute"},
		"module.dns.aws_route53_zone.this": nil,
		"module.eks.bucket":                nil,
		"layer_name":                       {"name"},
		"layer_label":                      nil,
		"domain":                           {"base_domain_label"},
		"create_bucket":                    nil,
		"account_id":                       nil,
		"mars-east-77":                     nil,
		"_":                                nil,
	} {
		for range 2 {
			if got := Suggestions(name, names); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
			slices.Reverse(names)
		}
	}
}
