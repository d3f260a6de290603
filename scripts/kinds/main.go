// Command kinds prints the manual's list of resource types, from the table in package facts.
// A dagger marks a type that holds data.
package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
)

const (
	global   = "Unique everywhere"
	account  = "Unique in an account"
	region   = "Unique in a region"
	parent   = "Unique in a parent, such as a project or a resource group"
	settings = "One for each parent"
	others   = "Others"
	inline   = "Inline arguments"
)

func main() {
	for _, provider := range []string{"aws", "google", "azurerm", "random", "tls"} {
		lists := map[string][]string{}
		for _, kind := range facts.All() {
			name, belongs := strings.CutPrefix(kind.Type, provider+"_")
			if !belongs {
				continue
			}
			if heading := headingOf(kind); kind.HoldsData {
				lists[heading] = append(lists[heading], "`"+name+"`†")
			} else if heading != others {
				lists[heading] = append(lists[heading], "`"+name+"`")
			}
			for _, rival := range kind.Rivals {
				if entry := "`" + name + "." + rival.Inline + "`"; !slices.Contains(lists[inline], entry) {
					lists[inline] = append(lists[inline], entry)
				}
			}
		}
		fmt.Printf("\n| `%s_` | Types |\n| --- | --- |\n", provider)
		for _, heading := range []string{global, account, region, parent, others, settings, inline} {
			if len(lists[heading]) > 0 {
				fmt.Printf("| %s | %s |\n", heading, strings.Join(lists[heading], ", "))
			}
		}
	}
}

func headingOf(kind facts.Kind) string {
	switch {
	case kind.Clash == facts.Allowed:
		return others
	case kind.Clash == facts.Overwritten:
		return settings
	case len(kind.Parent) > 0:
		return parent
	case kind.Scope == facts.Global:
		return global
	case kind.Scope == facts.Account:
		return account
	}
	return region
}
