package resources_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// A schemaBlock has only the names of a schema, as decoding the types of every attribute takes seconds.
type schemaBlock struct {
	Attributes map[string]struct{} `json:"attributes"`
	Nested     map[string]struct {
		Block schemaBlock `json:"block"`
	} `json:"block_types"`
}

func (b schemaBlock) has(path string) bool {
	name, rest, isNested := strings.Cut(path, ".")
	nested, isBlock := b.Nested[name]
	if isNested {
		return nested.Block.has(rest)
	}
	_, isAttribute := b.Attributes[name]
	return isBlock || isAttribute
}

func TestKindsMatchTheProvidersSchemas(t *testing.T) {
	t.Parallel()
	for provider, fewest := range map[string]int{"aws": 60, "google": 25, "azurerm": 25} {
		w := workspace(t, acctest.ReferenceTerraform, provider, "schema")
		w.Write("main.tf", `provider "`+provider+`" {}`)
		schemas := acctest.Decode[struct {
			Providers map[string]struct {
				Resources map[string]struct{ Block schemaBlock } `json:"resource_schemas"`
			} `json:"provider_schemas"`
		}](t, w.Run("providers", "schema", "-json").OK().Stdout).Providers["registry.terraform.io/hashicorp/"+provider].Resources

		want := func(resourceType string, paths ...string) {
			schema, exists := schemas[resourceType]
			if !exists {
				t.Errorf("there is no type %s", resourceType)
			}
			for _, path := range paths {
				if path != "" && !schema.Block.has(path) {
					t.Errorf("%s has no %s", resourceType, path)
				}
			}
		}
		named := 0
		for _, kind := range facts.All() {
			if !strings.HasPrefix(kind.Type, provider+"_") {
				continue
			}
			named += min(len(kind.Name), 1)
			want(kind.Type, append(kind.Unique(), kind.Prefix, kind.SharedIf)...)
			if kind.Scope == facts.Region {
				want(kind.Type, "region")
			}
			if like := facts.Of(kind.NamedLike); kind.NamedLike != "" && (like.Scope != kind.Scope || like.Clash != kind.Clash) {
				t.Errorf("%s is not named like %s", kind.Type, kind.NamedLike)
			}
			for _, rival := range kind.Rivals {
				want(kind.Type, slices.Concat(rival.To, []string{rival.Inline})...)
				want(rival.Type, slices.Concat(rival.Refers, []string{rival.If, rival.Adds})...)
			}
		}
		if named < fewest {
			t.Errorf("%s has %d types with a unique name, want at least %d", provider, named, fewest)
		}
	}
}
