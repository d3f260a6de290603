package main

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestASampleIsGeneratedAsItIsStored(t *testing.T) {
	t.Parallel()
	// A provider with no list is asked for all its types.
	for name, sample := range map[string][]string{
		"aws":     {"aws_db_instance", "aws_ebs_volume", "aws_launch_template", "aws_vpc_security_group_ingress_rule"},
		"google":  {"google_compute_disk", "google_storage_bucket"},
		"azurerm": {"azurerm_key_vault", "azurerm_managed_disk"},
		"local":   nil, "null": nil, "random": nil, "time": nil, "tls": nil, "guard": nil,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			from := source{address: guardAddress}
			if name == "guard" {
				from.binary = acctest.ProviderBinary(t)
			} else {
				acctest.InstalledProvider(t, name)
				from = pinned(acctest.Root(), name)
			}
			var offered, stored []string
			generated := ask(from, func(typeName string) bool {
				offered = append(offered, typeName)
				return sample == nil || slices.Contains(sample, typeName)
			}, io.Discard)
			if diff := cmp.Diff(facts.CatalogTypes(from.address), offered); diff != "" {
				t.Fatalf("run make catalog PROVIDERS=%s, as the types differ (-stored +offered):\n%s", name, diff)
			}
			for _, typeName := range offered {
				if sample == nil || slices.Contains(sample, typeName) {
					stored = append(stored, facts.Behaviour(from.address, typeName).Text(typeName))
				}
			}
			if diff := cmp.Diff(strings.Join(stored, "\n\n"), strings.Join(generated, "\n\n")); diff != "" {
				t.Errorf("run make catalog PROVIDERS=%s, as the rows differ (-stored +generated):\n%s", name, diff)
			}
		})
	}
}
