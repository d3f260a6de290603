package eval

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// InvalidReferences returns a failure for each reference of an argument that the engines refuse before they evaluate
// anything, and so even inside try: one to something that is not declared, with an instance key too few or too many,
// or to an attribute that a schema lacks.
func (s *Scope) InvalidReferences(argument *module.Argument) []*Failure {
	var failures []*Failure
	for _, reference := range argument.References {
		if !s.Module.Config.Declares(reference.Symbol) {
			failures = append(failures, UndeclaredSymbol(s.Module, reference))
		} else if text := describeWrongKey(s.Module.Config.Resources[reference.Symbol], reference); text != "" {
			failures = append(failures, newFailure(Invalid, reference.Range, text))
		} else if failure := s.invalidSteps(reference); failure != nil {
			failures = append(failures, failure)
		}
	}
	for _, traversal := range argument.Malformed {
		text := "Invalid attribute of count\nThe only one is count.index."
		if traversal.RootName() == "each" {
			text = "Invalid attribute of each\nThe only ones are each.key and each.value. " +
				"For an attribute of the element, write each.value.NAME."
		}
		failures = append(failures, newFailure(Invalid, traversal.SourceRange(), text))
	}
	return failures
}

// describeWrongKey returns "" if a reference has an instance key where it needs one, and none elsewhere. The resource
// is nil for any other symbol.
func describeWrongKey(resource *module.Resource, reference module.Reference) string {
	if resource == nil {
		return ""
	}
	if resource.Repetition == module.Single {
		if !reference.Keyed {
			return ""
		}
		return fmt.Sprintf("Unexpected resource instance key\n%s has neither count nor for_each. Remove the key.",
			reference.Symbol)
	}
	if !reference.SkipsKey {
		return ""
	}
	const text = "Missing resource instance key\n%s has %s. Choose an instance first, as in %[1]s[%[3]s]."
	if resource.Arguments["count"] != nil {
		return fmt.Sprintf(text, reference.Symbol, "count", "0")
	}
	return fmt.Sprintf(text, reference.Symbol, "for_each", `"KEY"`)
}

// UndeclaredSymbol returns the failure of a reference to something that a module does not declare.
func UndeclaredSymbol(mod *module.Module, reference module.Reference) *Failure {
	symbol := reference.Symbol
	remedy := "Declare it, or correct the name."
	if nearest := mod.Config.NearestTo(symbol); nearest != "" {
		remedy = fmt.Sprintf("Did you mean %s?", addrs.Symbol{Kind: symbol.Kind, Name: nearest})
	}
	isCertain := !mayBeNewerName(symbol)

	// A slip of the prefix is as common as a misspelt name.
	for _, kind := range []addrs.Kind{addrs.Managed, addrs.Data, addrs.InputValue, addrs.LocalValue} {
		if other := (addrs.Symbol{Kind: kind, Name: symbol.Name}); mod.Config.Declares(other) {
			remedy, isCertain = fmt.Sprintf("Did you mean %s?", other), true
		}
	}
	return newFailure(Undeclared, reference.Range, fmt.Sprintf("%s is not declared\n%s", symbol, remedy), unlessNewer(isCertain))
}

// MissingOutput returns the failure of reading an output that a called module does not have.
func MissingOutput(called *module.Module, name string, at hcl.Range) *Failure {
	remedy := cmp.Or(diag.DidYouMean(name, sortedKeys(called.Config.Outputs)), "Add the output to the module, or correct the name.")
	return newFailure(Undeclared, at, fmt.Sprintf("module.%s has no output %q\n%s", called.Call.Name, name, remedy))
}
