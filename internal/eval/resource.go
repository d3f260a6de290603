package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

// A resourceInstance is one instance of a resource, a data source or an ephemeral resource.
type resourceInstance struct {
	*Instance

	symbol addrs.Symbol
	block  *module.Resource
}

func (s *Scope) resource(symbol addrs.Symbol) *Value {
	block := s.Module.Config.Resources[symbol]
	if block == nil {
		// It is a data source inside a check block.
		return onlyInPlan(symbol.String(), hcl.Range{})
	}
	return s.Instances(&block.Block).collect(symbol, func(instance *Instance) *Value {
		return resourceInstance{instance, symbol, block}.value()
	})
}

// Self returns a context for a postcondition or a provisioner, in which self is this instance of a resource.
func (i *Instance) Self(symbol addrs.Symbol) *Instance {
	self := resourceInstance{i, symbol, i.Scope.Module.Config.Resources[symbol]}.value()
	return i.with(map[string]*Value{"self": self}, nil)
}

func (r resourceInstance) name() string { return r.symbol.String() + r.Key.String() }

func (r resourceInstance) typeName() string {
	typeName, _, _ := strings.Cut(r.symbol.Name, ".")
	return typeName
}

// value is unknown as a whole, since the provider has a say in it. Each attribute can still be asked for.
func (r resourceInstance) value() *Value {
	if r.Scope.options.Plan != nil && r.Scope.phase == planning && r.symbol.Kind != addrs.Ephemeral {
		return r.planned()
	}
	whole := r.decidedByProvider("").madeAsResource(r)
	var attributes map[string]*plugin.Attribute
	if schema := r.Scope.Schema(r.symbol); schema != nil {
		whole.Value, attributes = cty.UnknownVal(schema.Type), schema.Attributes
	}
	if r.symbol.Kind == addrs.Ephemeral {
		whole.Value = whole.Mark(Ephemeral)
	}
	if r.Scope.phase == planning {
		whole.find = func(at slot) *Value {
			step := r.Scope.step(r.name()+"."+at.name, r.block.RangeOf(at.name))
			value := r.attribute(at.name).through(step).madeAsAttribute(r, at.name)
			if r.symbol.Kind == addrs.Managed && slices.Contains(facts.AttributesOf(r.typeName()).Sensitive, at.name) {
				value.Value = value.Mark(Sensitive)
			}
			if !value.IsKnown() {
				value.attribute = &Attribute{Instance: r.Instance, Symbol: r.symbol, Name: at.name}
			}
			return bySchema(value, attributes[at.name])
		}
	}
	return whole
}

// cause returns the instance as the cause of an unknown value, or a part of the instance if that is not empty.
func (r resourceInstance) cause(kind CauseKind, part, reason string) Cause {
	name := r.name()
	if part != "" {
		name += "." + part
	}
	return Cause{
		Kind: kind, Subject: r.Scope.AddressOf(name), Reason: reason, Address: r.At(r.symbol), Part: part, Range: r.block.Range,
	}
}

func (r resourceInstance) decidedByProvider(part string) *Value {
	cause := r.cause(Undecided, part, "its provider decides")
	if r.symbol.Kind == addrs.Data {
		cause.Reason = "only a plan reads"
	}
	return unknownBecause(cause)
}

func (r resourceInstance) afterApply(attribute string, ty cty.Type) *Value {
	cause := r.cause(AfterApply, attribute, "is known only after apply")
	cause.Attribute = &Attribute{Instance: r.Instance, Symbol: r.symbol, Name: attribute}
	value := unknownBecause(cause)
	value.Value = cty.UnknownVal(ty)
	return value
}

// configured returns what the block sets an attribute to, which is null if it does not.
func (r resourceInstance) configured(name string) *Value {
	if argument := r.block.Arguments[name]; argument != nil && !module.IsMetaArgument("resource", name) {
		return r.Argument(argument).Value
	}
	// In JSON, what looks like a nested block can be an argument too.
	if len(r.block.Blocks(name)) > 0 {
		return r.decidedByProvider(name)
	}
	return computed(cty.NullVal(cty.DynamicPseudoType))
}

func (r resourceInstance) attribute(name string) *Value {
	isNew := r.symbol.Kind == addrs.Managed && !r.Scope.IsImported(r.symbol)
	if r.Scope.options.Recipes && r.mayIgnore(name) && (r.typeName() == "terraform_data" || !r.configured(name).IsNull()) {
		// A comparison is about objects that exist. Those keep the value that they were made with, whatever the block says.
		return r.decidedByProvider(name)
	}
	if isNew && r.typeName() == "terraform_data" {
		value := r.terraformDataAttribute(name)
		if r.mayIgnore(name) {
			return value.Assuming(OnState)
		}
		return value
	}
	if r.symbol.Kind == addrs.Data && r.typeName() == "terraform_remote_state" && name == "outputs" {
		if outputs := r.remoteOutputs(); outputs != nil {
			return outputs
		}
	}
	if foreseen := r.foreseen(name); foreseen != nil {
		return foreseen
	}
	row := facts.AttributesOf(r.typeName())
	isIdentifier := (name == "id" || name == "arn") && !slices.Contains(row.Planned, name)

	switch value := r.configured(name); {
	case r.symbol.Kind == addrs.Ephemeral:
		return r.decidedByProvider(name)
	case !value.IsKnown() && !value.isUnknownResource(),
		!value.IsNull() && (value.Type().IsPrimitiveType() || slices.Contains(row.AsConfigured, name)):
		followed := value.as(value.Value)
		followed.basis = OnProvider
		return followed
	case value.IsNull() && isNew && (isIdentifier || slices.Contains(row.AfterApply, name)):
		return r.afterApply(name, cty.String)
	case value.IsNull() && r.deferred(name) != nil:
		return r.deferred(name)
	}
	return r.decidedByProvider(name)
}

// mayIgnore reports whether ignore_changes covers any part of the argument that an attribute repeats.
func (r resourceInstance) mayIgnore(name string) bool {
	isIgnored, _ := r.block.IgnoresChanges(r.argumentBehind(name))
	return isIgnored && name != "id"
}

// argumentBehind returns the name of the argument that an attribute repeats.
func (r resourceInstance) argumentBehind(attribute string) string {
	if r.typeName() == "terraform_data" && attribute == "output" {
		return "input"
	}
	return attribute
}

// terraformDataAttribute is exact, as this resource is part of the engines and converts nothing.
func (r resourceInstance) terraformDataAttribute(name string) *Value {
	switch name {
	case "input", "triggers_replace":
		return r.configured(name)
	case "id":
		id := r.afterApply(name, cty.String)
		id.Value = id.RefineNotNull()
		return id
	case "output":
		input := r.configured("input")
		if input.IsNull() {
			return computed(input.plain(), input)
		}
		output := r.afterApply(name, input.Type())
		// The type has the keys of the input.
		output.Value = disputedBy(output.Value, input)
		if !input.IsKnown() && !input.IsAfterApply() {
			// The input may be null, and then so is the output.
			return computed(output.Value, input)
		}
		output.guards = []*Value{input.shape()}
		return output
	}
	return r.decidedByProvider(name)
}

// IsImported reports whether an import block names any instance of a resource of this module.
func (s *Scope) IsImported(symbol addrs.Symbol) bool {
	return len(s.imported) > 0 && s.imported[s.Module.AddressOf(symbol)]
}

// importedIn returns the resources that the import blocks of all modules name, without instance keys.
func importedIn(tree *module.Tree) map[string]bool {
	imported := map[string]bool{}
	for _, mod := range tree.Modules {
		for _, block := range mod.Config.OtherBlocks("import") {
			if to := block.Arguments["to"]; to != nil {
				target, _ := module.AddressIn(to.Expr, func(hclsyntax.Expression) cty.Value { return cty.Zero })
				imported[strings.TrimPrefix(mod.Address+"."+target.Block(), ".")] = true
			}
		}
	}
	return imported
}
