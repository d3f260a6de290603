package why

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// unknownAddress is the error for an address that matches nothing. It names the nearest that would.
func (t *Tracer) unknownAddress(asked addrs.Address) error {
	var known []string
	for _, mod := range t.Tree.Modules {
		for _, kind := range []addrs.Kind{
			addrs.Managed, addrs.Data, addrs.Ephemeral, addrs.InputValue, addrs.LocalValue, addrs.ModuleCall,
		} {
			for _, symbol := range mod.Config.Symbols(kind) {
				known = append(known, mod.AddressOf(symbol))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(mod.Config.Outputs)) {
			known = append(known, mod.AddressOf(addrs.Symbol{Kind: addrs.Output, Name: name}))
		}
	}
	remedy := "Write it as the engines print it, with the modules that it is in."
	inModule := slices.IndexFunc(known, func(one string) bool { return strings.HasSuffix(one, "."+asked.Block()) })
	if nearest, found := diag.Nearest(asked.Block(), known); inModule >= 0 {
		remedy = "Did you mean " + known[inModule] + "?"
	} else if found {
		remedy = "Did you mean " + nearest + "?"
	}
	return diag.Errorf(CodeUnknownAddress, "There is no %s\n%s", asked, remedy)
}
