package engines

import (
	"fmt"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Table returns the manual's table of features, in Markdown. A dagger marks a release that no test runs.
func Table() string {
	var table strings.Builder
	table.WriteString("| Feature | Terraform | OpenTofu |\n| --- | --- | --- |\n")
	for _, f := range features {
		name := strings.ToUpper(f.name[:1]) + strings.ReplaceAll(f.name[1:], "|", `\|`)
		fmt.Fprintf(&table, "| %s | %s | %s |\n", name, f.cell(module.Terraform), f.cell(module.OpenTofu))
	}
	return table.String()
}

func (f *feature) cell(engine module.Engine) string {
	switch first := f.first(engine); {
	case first == never:
		return "no"
	case !Release{engine, newestTested[engine]}.atLeast(first):
		return first + "†"
	default:
		return first
	}
}
