package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

// Schema returns that of one of the module's resources, or nil if Options.Schemas does not tell.
func (s *Scope) Schema(symbol addrs.Symbol) *plugin.Block {
	if s.options.Schemas == nil {
		return nil
	}
	config := s.Module.Config
	block := config.Resources[symbol]
	if block == nil && symbol.Kind == addrs.Data {
		block = config.DataInChecks()[symbol]
	}
	if block == nil || config.ComputedSources[block.Provider.Local] != nil {
		return nil
	}
	return s.options.Schemas(config.ProviderSource(block.Provider.Local), plugin.Subject{Kind: symbol.Kind, Type: symbol.Type()})
}

// isTypedForValidate reports whether validate knows the type of a resource. Only that of Terraform does, and
// not for one that is repeated.
func (s *Scope) isTypedForValidate(symbol addrs.Symbol) bool {
	block := s.Module.Config.Resources[symbol]
	return s.phase == validating && block != nil && s.Schema(symbol) != nil && repetitionOf(&block.Block) == nil &&
		s.engine() == module.Terraform
}

// bySchema returns an attribute of a resource as its schema has it read: marked if it is sensitive, and null if it is
// write-only.
func bySchema(value *Value, attribute *plugin.Attribute) *Value {
	switch {
	case attribute == nil:
		return value
	case attribute.WriteOnly:
		value = computed(cty.NullVal(attribute.Type))
	}
	if attribute.Sensitive {
		return value.as(value.Mark(Sensitive))
	} else if attribute.IsSecret() && !value.IsNull() {
		// The engines mark only some parts of it.
		return value.as(value.Mark(disputed))
	}
	return value
}

// InvalidAttribute returns the failure of some steps from an instance of a resource, such as .tags["a"], if the schema
// does not allow them. It is nil without a schema.
func (s *Scope) InvalidAttribute(symbol addrs.Symbol, steps hcl.Traversal) *Failure {
	schema := s.Schema(symbol)
	if schema == nil || len(steps) == 0 {
		return nil
	}
	first, isAttribute := steps[0].(hcl.TraverseAttr)
	if !isAttribute {
		return nil
	} else if !schema.Type.HasAttribute(first.Name) {
		return missingAttribute(symbol, schema.Type, first.Name, first.SrcRange)
	}
	if _, diags := steps.TraverseRel(cty.UnknownVal(schema.Type)); diags.HasErrors() {
		return newFailure(Invalid, *diags[0].Subject, describe(diags))
	}
	return nil
}

// invalidSteps is InvalidAttribute for a reference, in which the engines take no name in brackets.
func (s *Scope) invalidSteps(reference module.Reference) *Failure {
	if len(reference.Rest) > 0 && s.Schema(reference.Symbol) != nil {
		if index, isIndex := reference.Rest[0].(hcl.TraverseIndex); isIndex {
			return newFailure(Invalid, index.SrcRange, "Invalid index\nRead the attribute of a resource with a dot, and not with brackets.")
		}
	}
	return s.InvalidAttribute(reference.Symbol, reference.Rest)
}

// missingInProvider fails the call of a function that its provider is known to lack, and is nil for any other. Only a
// slip of a name is certain, as with OpenTofu a provider can add functions once it is configured.
func (c call) missingInProvider(local, name string) *Value {
	config := c.scope.Module.Config
	if c.scope.options.Functions == nil || config.ProviderSources[local] == "" || config.ComputedSources[local] != nil {
		return nil
	}
	names, isKnown := c.scope.options.Functions(config.ProviderSource(local))
	if !isKnown || slices.Contains(names, name) {
		return nil
	}
	return c.fail(Invalid, c.at, fmt.Sprintf("The provider %s has no function %q\n%s", local, name,
		cmp.Or(diag.DidYouMean(name, names), "Use a version of the provider that has it.")), unlessNewer(diag.IsSlip(name, names)))
}

func missingAttribute(symbol addrs.Symbol, object cty.Type, name string, at hcl.Range) *Failure {
	remedy := cmp.Or(diag.DidYouMean(name, sortedKeys(object.AttributeTypes())), "Use a version of the provider that has it.")
	return newFailure(Undeclared, at, fmt.Sprintf("%s%s has no attribute %q\n%s", symbol.Kind, symbol.Type(), name, remedy))
}
