package why

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// outputKind is the prefix of an output's address, which no expression can refer to.
const outputKind module.Kind = "output."

// A step is one part of an address: a module call, or what is named at its end.
type step struct {
	module.Symbol

	// key is the zero Key where the address gives none.
	key eval.Key
}

// An address has a step for each module call on the way, and ends with what it names, which can be a call too.
type address []step

// longestAddress keeps the parser's stack safe.
const longestAddress = 4096

// parseAddress reads an address as the engines print it.
func parseAddress(text string) (parsed address, valid bool) {
	if len(text) > longestAddress {
		return nil, false
	}
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(strings.TrimSpace(text)), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, false
	}
	var names []string
	for i, part := range traversal {
		switch part := part.(type) {
		case hcl.TraverseRoot:
			names = append(names, part.Name)
		case hcl.TraverseAttr:
			names = append(names, part.Name)
		case hcl.TraverseIndex:
			if _, afterKey := traversal[i-1].(hcl.TraverseIndex); afterKey || len(names) > 0 {
				return nil, false
			}
			parsed[len(parsed)-1].key = keyOf(part.Key)
		}
		if symbol, isWhole := symbolOf(names); isWhole {
			parsed, names = append(parsed, step{Symbol: symbol}), nil
		}
	}
	isNoCall := func(one step) bool { return one.Kind != module.ModuleCall }
	return parsed, len(names) == 0 && !slices.ContainsFunc(parsed[:len(parsed)-1], isNoCall)
}

// symbolOf returns the symbol that some names spell, once there are enough of them.
func symbolOf(names []string) (symbol module.Symbol, isWhole bool) {
	if len(names) < 2 {
		return symbol, false
	}
	switch kind := module.Kind(names[0] + "."); kind {
	case module.InputValue, module.LocalValue, module.ModuleCall, outputKind:
		return module.Symbol{Kind: kind, Name: names[1]}, true
	case module.Data, module.Ephemeral:
		return module.Symbol{Kind: kind, Name: strings.Join(names[1:], ".")}, len(names) == 3
	}
	return module.Symbol{Name: strings.Join(names, ".")}, true
}

func keyOf(key cty.Value) eval.Key {
	if key.Type() == cty.String {
		return eval.NameKey(key.AsString())
	}
	index, _ := key.AsBigFloat().Int64()
	return eval.IndexKey(int(index))
}

func (a address) String() string {
	parts := make([]string, len(a))
	for i, one := range a {
		parts[i] = one.String() + one.key.String()
	}
	return strings.Join(parts, ".")
}

// covers reports whether another address is this one, but for keys that this one leaves out.
func (a address) covers(other address) bool {
	return slices.EqualFunc(a, other, func(mine, theirs step) bool {
		return mine.Symbol == theirs.Symbol && (mine.key == eval.Key{} || mine.key == theirs.key)
	})
}

// block returns the address without instance keys.
func (a address) block() string {
	keyless := slices.Clone(a)
	for i := range keyless {
		keyless[i].key = eval.Key{}
	}
	return keyless.String()
}

// BlockOf returns an address without its instance keys.
func BlockOf(text string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	parsed, _ := parseAddress(text)
	return parsed.block()
}

// unknownAddress is the error for an address that matches nothing. It names the nearest that would.
func (t *Tracer) unknownAddress(asked address) error {
	var known []string
	for _, mod := range t.tree.Modules {
		for _, kind := range []module.Kind{
			module.Managed, module.Data, module.Ephemeral, module.InputValue, module.LocalValue, module.ModuleCall,
		} {
			for _, symbol := range mod.Config.Symbols(kind) {
				known = append(known, mod.AddressOf(symbol))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(mod.Config.Outputs)) {
			known = append(known, mod.AddressOf(module.Symbol{Kind: outputKind, Name: name}))
		}
	}
	remedy := "Write it as the engines print it, with the modules that it is in."
	inModule := slices.IndexFunc(known, func(one string) bool { return strings.HasSuffix(one, "."+asked.block()) })
	if nearest, found := diag.Nearest(asked.block(), known); inModule >= 0 {
		remedy = "Did you mean " + known[inModule] + "?"
	} else if found {
		remedy = "Did you mean " + nearest + "?"
	}
	return diag.Errorf(CodeUnknownAddress, "There is no %s\n%s", asked, remedy)
}
