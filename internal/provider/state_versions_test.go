package provider_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type storedState struct {
	Resources []struct {
		Type, Name string
		Instances  []struct {
			SchemaVersion int64 `json:"schema_version"`
			Attributes    map[string]json.RawMessage
		}
	}
}

// attributes returns every stored attribute that is not null, by its address.
func (s storedState) attributes(t *testing.T) map[string]any {
	t.Helper()
	stored := map[string]any{}
	for _, resource := range s.Resources {
		for name, text := range resource.Instances[0].Attributes {
			if value := acctest.Decode[any](t, string(text)); value != nil {
				stored[resource.Type+"."+resource.Name+"."+name] = value
			}
		}
	}
	return stored
}

func TestStateOfVersion0OpensWhole(t *testing.T) {
	t.Parallel()
	for fixture, destroyed := range map[string]string{"v0": "6 destroyed", "subnets-v0": "3 destroyed"} {
		t.Run(fixture, func(t *testing.T) {
			t.Parallel()
			w := acctest.New(t, "")
			w.Copy("internal/provider/testdata/state/"+fixture, ".")
			w.Write("terraform.tfstate", w.Read("state.json"))

			w.Apply().OK().Shows("0 added, 0 changed, 0 destroyed")
			want := acctest.Decode[storedState](t, w.Read("state.json")).attributes(t)
			if diff := cmp.Diff(want, acctest.Decode[storedState](t, w.Read("terraform.tfstate")).attributes(t)); diff != "" {
				t.Error(diff)
			}
			w.Destroy().OK().Shows(destroyed)
		})
	}
}

func TestEachResourceVersionHasAFixture(t *testing.T) {
	t.Parallel()
	fixtures, err := filepath.Glob("testdata/state/*/state.json")
	acctest.Must(t, err)
	stored := map[string][]int64{}
	for _, fixture := range fixtures {
		text, err := os.ReadFile(fixture)
		acctest.Must(t, err)
		for _, resource := range acctest.Decode[storedState](t, string(text)).Resources {
			stored[resource.Type] = append(stored[resource.Type], resource.Instances[0].SchemaVersion)
		}
	}

	served, err := provider.NewServer("test").GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	acctest.Must(t, err)
	for name, schema := range served.ResourceSchemas {
		for version := range schema.Version + 1 {
			if !slices.Contains(stored[name], version) {
				t.Errorf("no fixture holds version %d of %s", version, name)
			}
		}
	}
}
