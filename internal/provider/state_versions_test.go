package provider_test

import (
	"encoding/json"
	"fmt"
	"os"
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
	w := acctest.New(t, "")
	w.Copy("internal/provider/testdata/state/v0", ".")
	w.Write("terraform.tfstate", w.Read("state.json"))

	w.Apply().OK().Shows("0 added, 0 changed, 0 destroyed")
	want := acctest.Decode[storedState](t, w.Read("state.json")).attributes(t)
	if diff := cmp.Diff(want, acctest.Decode[storedState](t, w.Read("terraform.tfstate")).attributes(t)); diff != "" {
		t.Error(diff)
	}
	w.Destroy().OK().Shows("6 destroyed")
}

func TestEachResourceVersionHasAFixture(t *testing.T) {
	t.Parallel()
	served, err := provider.NewServer("test").GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	acctest.Must(t, err)
	for name, schema := range served.ResourceSchemas {
		for version := range schema.Version + 1 {
			text, err := os.ReadFile(fmt.Sprintf("testdata/state/v%d/state.json", version))
			acctest.Must(t, err)
			found := false
			for _, resource := range acctest.Decode[storedState](t, string(text)).Resources {
				found = found || resource.Type == name && resource.Instances[0].SchemaVersion == version
			}
			if !found {
				t.Errorf("no fixture holds version %d of %s", version, name)
			}
		}
	}
}
