package plan

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/plan/static"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An evaluator evaluates the source with the plan's values, and a placeholder for each ID that is not known yet.
type evaluator struct {
	agreement agreement
	// descending spells the placeholders so that they sort the other way round.
	descending   bool
	placeholders map[string]*resource

	// scopes has nil for a module whose source is missing or disagrees with the plan.
	scopes      map[*moduleInstance]*static.Scope
	modules     map[*static.Scope]*moduleInstance
	repetitions map[blockInstance]repetition
	outputsRead map[*module.Config]map[outputName]bool
}

type blockInstance struct {
	scope *static.Scope
	block *module.Block
}

// A repetition has count or each for the instances of a block. It is nil where they cannot be worked out.
type repetition map[instanceKey]static.Names

// An outputName with no output stands for all outputs of a call.
type outputName struct{ call, output string }

// newEvaluator takes a nil tree where there is no source.
func newEvaluator(tree *module.Tree, plan *document, root *moduleInstance, shared agreement) *evaluator {
	e := &evaluator{
		agreement: shared, placeholders: map[string]*resource{},
		scopes: map[*moduleInstance]*static.Scope{root: nil}, modules: map[*static.Scope]*moduleInstance{},
		repetitions: map[blockInstance]repetition{}, outputsRead: map[*module.Config]map[outputName]bool{},
	}
	if tree == nil {
		return e
	}
	var assignments []eval.Assignment
	for name := range tree.Root.Config.Variables {
		// The plan lists defaults too, so one in the source must not stand in for a variable that the plan lacks.
		value := cty.DynamicVal
		if variable := plan.Variables[name]; variable != nil {
			value = decoded{value: variable.Value}.toCty()
		}
		assignments = append(assignments, eval.Assignment{Name: name, Expr: &hclsyntax.LiteralValueExpr{Val: value}})
	}
	scope := static.Root(tree, assignments)
	scope.Resolve = e.resolve
	e.scopes[root], e.modules[scope] = scope, root
	return e
}

func (e *evaluator) scopeOf(instance *moduleInstance) *static.Scope {
	if scope, found := e.scopes[instance]; found || instance.parent == nil {
		return scope
	}
	var scope *static.Scope
	if parent := e.scopeOf(instance.parent); parent != nil {
		child := parent.Module.Child(instance.call.name)
		if child != nil && e.agreement.ofCall(child.Call, instance.parent.recordedCall(instance.call.name)) {
			if names, exists := e.namesOf(parent, &child.Call.Block, instance.call.key); exists {
				scope = parent.Instance(child, names)
				e.modules[scope] = instance
			}
		}
	}
	e.scopes[instance] = scope
	return scope
}

func (e *evaluator) repetitionOf(scope *static.Scope, block *module.Block) repetition {
	found, cached := e.repetitions[blockInstance{scope, block}]
	if cached {
		return found
	}
	if instances, known := scope.Instances(block); known {
		found = repetition{}
		for i, names := range instances {
			var key instanceKey
			if each, keyed := names["each"]; keyed {
				key = keyOf(each.GetAttr("key"))
			} else if names != nil {
				key = indexKey(i)
			}
			found[key] = names
		}
	}
	e.repetitions[blockInstance{scope, block}] = found
	return found
}

// namesOf returns count or each for an instance that the plan has, and whether the source can have that instance.
func (e *evaluator) namesOf(scope *static.Scope, block *module.Block, key instanceKey) (static.Names, bool) {
	if instances := e.repetitionOf(scope, block); instances != nil {
		names, exists := instances[key]
		return names, exists
	}
	if key.counted {
		index, _ := strconv.ParseInt(key.text, 10, 64) // indexKey wrote it.
		count := cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(index)})
		return static.Names{"count": count}, block.Arguments["count"] != nil
	}
	each := cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(key.text), "value": cty.DynamicVal})
	return static.Names{"each": each}, key.keyed && block.Arguments["for_each"] != nil
}

// resolve gives the scopes the values of resources and module calls.
func (e *evaluator) resolve(scope *static.Scope, symbol module.Symbol) cty.Value {
	instance, values := e.modules[scope], map[instanceKey]cty.Value{}
	if symbol.Kind == module.ModuleCall {
		call := scope.Module.Config.Calls[symbol.Name]
		if call == nil || e.repetitionOf(scope, &call.Block) == nil {
			return cty.DynamicVal
		}
		for key := range e.repetitionOf(scope, &call.Block) {
			values[key] = e.outputsOf(instance.child(callInstance{symbol.Name, key}))
		}
		return combineInstances(&call.Block, values)
	}

	block := scope.Module.Config.Resources[symbol]
	if block == nil || symbol.Kind == module.Ephemeral {
		return cty.DynamicVal
	}
	for _, r := range instance.resources[symbol] {
		values[r.key] = e.valueOf(r)
	}
	// A plan with -target lacks some instances, and try would hide the error of reading one of those.
	if instances := e.repetitionOf(scope, &block.Block); instances != nil && len(instances) != len(values) {
		return cty.DynamicVal
	}
	return combineInstances(&block.Block, values)
}

// combineInstances returns what a reference to a whole block gives: a tuple, an object or the one instance.
func combineInstances(block *module.Block, values map[instanceKey]cty.Value) cty.Value {
	valueAt := func(key instanceKey) cty.Value {
		if value, found := values[key]; found {
			return value
		}
		return cty.DynamicVal
	}
	switch {
	case block.Arguments["count"] != nil:
		elements := make([]cty.Value, len(values))
		for i := range elements {
			elements[i] = valueAt(indexKey(i))
		}
		return cty.TupleVal(elements)
	case block.Arguments["for_each"] != nil:
		attributes := make(map[string]cty.Value, len(values))
		for key, value := range values {
			attributes[key.text] = value
		}
		return cty.ObjectVal(attributes)
	default:
		return valueAt(instanceKey{})
	}
}

func (e *evaluator) outputsOf(instance *moduleInstance) cty.Value {
	scope := e.scopeOf(instance)
	if scope == nil {
		return cty.DynamicVal
	}
	read, outputs := e.outputsReadBy(scope.Parent.Module.Config), map[string]cty.Value{}
	for name, recorded := range instance.config.Outputs {
		outputs[name] = cty.DynamicVal
		block := scope.Module.Config.Outputs[name]
		isRead := read[outputName{instance.call.name, name}] || read[outputName{call: instance.call.name}]
		if isRead && block != nil && e.agreement.ofArgument(block.Arguments["value"], recorded.get().Expression) {
			outputs[name] = scope.Argument(block, "value", nil)
		}
	}
	return cty.ObjectVal(outputs)
}

// outputsReadBy saves evaluating the hundred outputs of a module for the two that its caller reads.
func (e *evaluator) outputsReadBy(config *module.Config) map[outputName]bool {
	if e.outputsRead[config] != nil {
		return e.outputsRead[config]
	}
	read := map[outputName]bool{}
	add := func(references []module.Reference) {
		for _, reference := range references {
			if reference.Kind == module.ModuleCall {
				read[outputName{reference.Name, reference.Output}] = true
			}
		}
	}
	for _, blocks := range []map[string]*module.Block{config.Locals, config.Outputs} {
		for _, block := range blocks {
			add(block.References)
		}
	}
	for _, block := range config.Resources {
		add(block.References)
	}
	for _, call := range config.Calls {
		add(call.References)
		for _, input := range call.Inputs {
			add(input.References)
		}
	}
	e.outputsRead[config] = read
	return read
}

// valueOf returns a resource's planned value, with placeholders for what identifies it and its network.
func (e *evaluator) valueOf(r *resource) cty.Value {
	attributes := r.attributes.attributesToCty()
	if !r.isChanged() {
		return cty.ObjectVal(attributes)
	}
	isPending := func(name string) bool { return r.attributes.attribute(name).unknown == true }
	for _, name := range identifiersOf(r) {
		if isPending(name) {
			attributes[name] = e.placeholder(r, name)
		}
	}
	// Modules read a VPC's ID from its secondary range, so that their subnets wait for that range.
	for _, name := range []string{rangeRows()[r.row()].network, resourceGroup} {
		if isPending(name) {
			if values, found := e.argument(r, name); found && len(values) == 1 && values[0].Type() == cty.String {
				attributes[name] = values[0]
			}
		}
	}
	return cty.ObjectVal(attributes)
}

func identifiersOf(r *resource) []string {
	if rangeRows()[r.row()].role == isNetwork || r.typeName == "azurerm_resource_group" {
		return []string{"id", "self_link", "name"}
	}
	return []string{"id"}
}

// placeholder begins as the IDs of subnets and VPCs do, since modules test for that. It sorts before or after all real IDs.
func (e *evaluator) placeholder(r *resource, attribute string) cty.Value {
	order := fmt.Sprintf("!%09d", r.ordinal)
	if e.descending {
		order = fmt.Sprintf("~%09d", 999_999_999-r.ordinal)
	}
	text := strings.TrimPrefix(r.typeName, "aws_") + "-" + order + attribute
	e.placeholders[text] = r
	return cty.StringVal(text)
}

// toCty makes each list or set a tuple and each map an object, as a plan has no types.
func (d decoded) toCty() cty.Value {
	if d.unknown == true {
		return cty.DynamicVal
	}
	switch value := d.value.(type) {
	case string:
		return cty.StringVal(value)
	case bool:
		return cty.BoolVal(value)
	case float64:
		return cty.NumberFloatVal(value)
	case []any:
		elements := make([]cty.Value, len(value))
		for i := range value {
			elements[i] = d.element(i).toCty()
		}
		return cty.TupleVal(elements)
	case map[string]any:
		return cty.ObjectVal(d.attributesToCty())
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

func (d decoded) attributesToCty() map[string]cty.Value {
	known, _ := d.value.(map[string]any)
	unknown, _ := d.unknown.(map[string]any)
	attributes := make(map[string]cty.Value, len(known)+len(unknown))
	for name, value := range known {
		attributes[name] = decoded{value: value, unknown: unknown[name]}.toCty()
	}
	for name, isUnknown := range unknown {
		if isUnknown == true {
			attributes[name] = cty.DynamicVal
		}
	}
	return attributes
}
