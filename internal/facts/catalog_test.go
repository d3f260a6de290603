package facts_test

import (
	"compress/gzip"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var providers = []string{
	"hashicorp/aws", "hashicorp/google", "hashicorp/azurerm", "hashicorp/local", "hashicorp/null", "hashicorp/random",
	"hashicorp/time", "hashicorp/tls", "terraformproviderguard/guard",
}

func providerOf(resourceType string) string {
	name, _, _ := strings.Cut(resourceType, "_")
	return "hashicorp/" + name
}

func TestTheCatalogAnswersForNearlyEveryType(t *testing.T) {
	t.Parallel()
	for _, provider := range providers {
		types, answered := facts.CatalogTypes(provider), 0
		for _, resourceType := range types {
			if facts.Behaviour(provider, resourceType).IsAnswered {
				answered++
			}
		}
		if t.Logf("%s: %d of %d", provider, answered, len(types)); answered == 0 || answered*100 < len(types)*95 {
			t.Errorf("%s has too few answers", provider)
		}
	}
}

func TestTheCatalogAnswersForEveryTypeThatHoldsData(t *testing.T) {
	t.Parallel()
	for _, kind := range facts.All() {
		if !kind.HoldsData {
			continue
		}
		behaviour := facts.Behaviour(providerOf(kind.Type), kind.Type)
		if behaviour == nil || !behaviour.IsAnswered {
			t.Errorf("%s has no answer", kind.Type)
			continue
		}
		for _, name := range kind.Unique() {
			if behaviour.Part(name).Effect == facts.Undecided {
				t.Errorf("%s.%s is undecided", kind.Type, name)
			}
		}
	}
}

func TestTheCatalogIsOfThePinnedProvidersAndReadsBackWhole(t *testing.T) {
	t.Parallel()
	pins, err := os.ReadFile(filepath.Join(acctest.Root(), "scripts", "tools.sh"))
	acctest.Must(t, err)
	for _, provider := range providers {
		file, err := os.Open(filepath.Join("catalog", strings.Replace(provider, "/", "_", 1)+".txt.gz"))
		acctest.Must(t, err)
		reader, err := gzip.NewReader(file)
		acctest.Must(t, err)
		stored, err := io.ReadAll(reader)
		acctest.Must(t, err)
		acctest.Must(t, file.Close())

		types := facts.CatalogTypes(provider)
		version := facts.Behaviour(provider, types[0]).ProviderVersion
		if pin := "terraform-provider-" + path.Base(provider) + "=" + version + " "; path.Dir(provider) == "hashicorp" && !strings.Contains(string(pins), pin) {
			t.Errorf("the catalog has %s %s, which is not the pinned release: run make catalog", provider, version)
		}
		paragraphs := []string{version}
		for _, resourceType := range types {
			paragraphs = append(paragraphs, facts.Behaviour(provider, resourceType).Text(resourceType))
		}
		if strings.Join(paragraphs, "\n\n")+"\n" != string(stored) {
			t.Errorf("what is read of %s differs from its file", provider)
		}
	}
}

func TestAProviderIsFoundByAnyOfItsAddresses(t *testing.T) {
	t.Parallel()
	for address, isKnown := range map[string]bool{
		"hashicorp/google": true, "registry.opentofu.org/HashiCorp/google": true, "hashicorp/google-beta": true, "opentofu/google": true,
		"someone/google": false, "hashicorp/aws": false, "google": false, "": false,
	} {
		if got := facts.Behaviour(address, "google_compute_disk").Part("size"); (got != nil) != isKnown {
			t.Errorf("%q gives %v", address, got)
		}
	}
}

func partOf(t *testing.T, address string) *facts.Part {
	t.Helper()
	names := strings.Split(address, ".")
	part := facts.Behaviour(providerOf(names[0]), names[0]).Part(names[1:]...)
	if part == nil {
		t.Fatalf("the catalog lacks %s", address)
	}
	return part
}

// The expectations are model-compiled from the providers' sources and documentation, and not from the catalog.
func TestTheCatalogAgreesWithTheProvidersSources(t *testing.T) {
	t.Parallel()
	for want, addresses := range map[facts.Effect]string{
		facts.Replaces: `aws_db_instance.db_name aws_db_instance.engine aws_db_instance.storage_encrypted aws_s3_bucket.bucket
			aws_sqs_queue.fifo_queue aws_iam_role.name aws_iam_policy.description aws_iam_role_policy_attachment.role aws_subnet.cidr_block
			aws_security_group.description aws_db_parameter_group.family aws_dynamodb_table.hash_key aws_instance.root_block_device.encrypted
			aws_ecs_task_definition.container_definitions google_storage_bucket.location azurerm_key_vault.name
			random_password.length tls_self_signed_cert.private_key_pem`,
		facts.Updates: `aws_db_instance.instance_class aws_db_instance.identifier aws_ebs_volume.size aws_s3_bucket.tags
			aws_iam_role.assume_role_policy aws_security_group.ingress aws_security_group.ingress.from_port
			aws_route_table_association.route_table_id aws_db_subnet_group.subnet_ids aws_instance.root_block_device.volume_size`,
		facts.ReplacesSometimes: `aws_instance.user_data aws_instance.instance_type aws_instance.root_block_device google_compute_disk.size`,
		facts.Undecided:         `aws_db_instance.arn aws_wafv2_web_acl.rule.statement.and_statement.statement.not_statement.statement.geo_match_statement`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := partOf(t, address).Effect; got != want {
				t.Errorf("%s is %s, want %s", address, got, want)
			}
		}
	}
	for address, want := range map[string]cty.Value{
		"aws_security_group.description": cty.StringVal("Managed by Terraform"), "random_password.special": cty.True,
		"aws_instance.ebs_block_device.delete_on_termination": cty.True, "aws_vpc.region": cty.NilVal, "aws_s3_bucket.tags": cty.NilVal,
	} {
		if got := partOf(t, address).Default; !got.RawEquals(want) {
			t.Errorf("%s has the default %#v, want %#v", address, got, want)
		}
	}
	for address, want := range map[string]bool{
		"aws_launch_template.latest_version": true, "aws_launch_template.id": false, "aws_iam_role.arn": false,
	} {
		if got := partOf(t, address).UnknownAfterUpdate; got != want {
			t.Errorf("%s is unknown after an update: %t, want %t", address, got, want)
		}
	}
}

func TestAnEffectCanDependOnTheDirection(t *testing.T) {
	t.Parallel()
	size, small, large := partOf(t, "google_compute_disk.size"), cty.NumberIntVal(10), cty.NumberIntVal(50)
	for _, test := range []struct {
		before, after cty.Value
		want          facts.Effect
	}{
		{small, large, facts.Updates},
		{large, small, facts.Replaces},
		{small, cty.UnknownVal(cty.Number), facts.ReplacesSometimes},
		{cty.NullVal(cty.Number), small, facts.ReplacesSometimes},
	} {
		if got := size.EffectOf(test.before, test.after); got != test.want {
			t.Errorf("from %#v to %#v: %s, want %s", test.before, test.after, got, test.want)
		}
	}
}
