package provider_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var statedResult = regexp.MustCompile(`(?m)^output "(\w+)" \{\n\s*# Result: (.+)$`)

// Each function has an example, in which each output begins with a comment that states its result.
func TestFunctionExamples(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	served, err := provider.NewServer("test").GetFunctions(t.Context(), &tfprotov6.GetFunctionsRequest{})
	acctest.Must(t, err)

	w := acctest.New(t, "")
	var root strings.Builder
	var outputs []string
	for name := range served.Functions {
		example := filepath.Join("examples", "functions", name)
		w.Copy(example, name)
		w.Write(filepath.Join(name, "versions.tf"), acctest.RequiredProviders)
		fmt.Fprintf(&root, "module %q {\n  source = \"./%[1]s\"\n}\n", name)

		text, err := os.ReadFile(filepath.Join(acctest.Root(), example, "function.tf"))
		acctest.Must(t, err)
		results := statedResult.FindAllStringSubmatch(string(text), -1)
		if len(results) == 0 {
			t.Errorf("%s states no result", example)
		}
		for _, result := range results {
			output := name + "--" + result[1]
			outputs = append(outputs, output)
			fmt.Fprintf(&root, "output %q {\n  sensitive = true\n  value = [jsonencode(module.%s.%s), jsonencode(%s)]\n}\n", output, name, result[1], result[2])
		}
	}
	w.Config(root.String())

	w.Apply().OK()
	for _, output := range outputs {
		if pair := acctest.Output[[2]string](w, output); pair[0] != pair[1] {
			t.Errorf("%s is %s, but the example says %s", output, pair[0], pair[1])
		}
	}
	w.Plan().NoChanges()
	w.Destroy().OK()
}

func TestProviderCheckAndAnchorExamples(t *testing.T) {
	t.Parallel()
	api := startService(t, http.StatusOK)
	w := acctest.New(t, "")
	w.Copy("examples/provider", ".")
	w.Copy("examples/resources/guard_check", "resource")
	w.Copy("examples/data-sources/guard_check", "data")
	w.Copy("examples/resources/guard_anchor", "anchor")
	for _, module := range []string{"resource", "data", "anchor"} {
		w.Write(module+"/versions.tf", acctest.RequiredProviders)
	}
	w.Write("main.tf", fmt.Sprintf(`
variable "number" { default = 2 }
module "resource" {
  source = "./resource"
  ports  = [var.number]
}
module "data" {
  source   = "./data"
  replicas = var.number
}
module "anchor" {
  source     = "./anchor"
  health_url = %q
}`, api.URL))

	w.Plan("-var=number=0").Fails("ports: 0 is not a port.", "Production needs at least two replicas.", "Warning: t2.micro is discouraged.")
	w.Lifecycle()
	api.wantRequests(t, 3)
}

func TestDemo(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, "")
	w.Copy("examples/demo", ".")
	w.RunDemo(w.GuardPath())
	w.Plan().NoChanges()
	w.Destroy().OK()
}
