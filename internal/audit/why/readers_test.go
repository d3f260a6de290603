package why_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAdviceOnManyReadersIsAbridged(t *testing.T) {
	t.Parallel()
	config := `resource "terraform_data" "first" {}
module "m" {
  source     = "./m"
  depends_on = [terraform_data.first]
}
`
	for i := range 25 {
		config += fmt.Sprintf("resource \"terraform_data\" \"r%d\" { input = module.m.name }\n", i)
	}
	w := acctest.NewOn(t, acctest.Engine{}, "")
	acctest.Files{"main.tf": config, "m/main.tf": `data "aws_availability_zones" "all" {}
resource "terraform_data" "each" { count = length(data.aws_availability_zones.all.names) }
output "name" { value = "a" }`}.WriteTo(t, w.Dir)
	if audit := w.Guard("audit").OK().Shows("The same holds for 15 other resources"); audit.Count("waits only through an output") != 10 {
		t.Errorf("want ten readers in:\n%s", audit.Output)
	}
}
