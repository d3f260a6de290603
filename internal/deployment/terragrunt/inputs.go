package terragrunt

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// inputs are the attributes of inputs, as far as they are known.
type inputs struct {
	byName map[string]input
	// others is the unknown value of a map that may have any other name. It is nil where there are no others.
	others *eval.Value
}

type input struct {
	*eval.Value

	// at is where the name is written, or else the attribute inputs that gets it from somewhere.
	at        hcl.Range
	isWritten bool
}

// inputs returns those of all layers.
func (c *config) inputs() inputs {
	if c.mergedInputs == nil {
		var merged inputs
		for _, layer := range slices.Backward(c.layers()) {
			merged = merged.over(layer.ownInputs(), layer.isDeep)
		}
		c.mergedInputs = &merged
	}
	return *c.mergedInputs
}

func (c *config) ownInputs() inputs {
	attribute := c.body.Attributes["inputs"]
	if attribute == nil {
		return inputs{others: c.unreadable}
	}
	whole := c.evaluate(attribute)
	if whole.IsKnown() && !whole.IsNull() && !whole.IsKeyed() {
		c.undecidedBy(whole, attribute.NameRange, "inputs", "They are not checked.")
		return inputs{others: eval.Unknown("inputs", "is no map", attribute.NameRange)}
	}
	call, isCall := attribute.Expr.(*hclsyntax.FunctionCallExpr)
	if whole.IsKnown() || !isCall || call.Name != "merge" || call.ExpandFinal {
		return inputsIn(whole, attribute.NameRange)
	}
	// Of merge(local.secrets, { name = "a" }), the name is known even where the secrets are not.
	var merged inputs
	for _, argument := range call.Args {
		merged = inputsIn(c.scope.Evaluate(argument).Value, attribute.NameRange).over(merged, false)
	}
	return merged
}

func inputsIn(object *eval.Value, at hcl.Range) inputs {
	if !object.IsKnown() {
		// This stands for each of the attributes, so it must not keep the type of the whole.
		return inputs{others: eval.Derived(unknown.WithSameMarks(object.Value), object)}
	}
	found := inputs{byName: map[string]input{}}
	for name, value := range object.Attributes() {
		one := input{Value: value, at: at}
		if key, isWritten := value.Key(name); isWritten {
			one.at, one.isWritten = key, true
		}
		found.byName[name] = one
	}
	return found
}

// over merges the inputs into some that lose to them.
func (upper inputs) over(lower inputs, isDeep bool) inputs {
	merged := inputs{byName: map[string]input{}, others: cmp.Or(upper.others, lower.others)}
	if upper.others != nil && lower.others != nil {
		merged.others = eval.Derived(upper.others.Value, upper.others, lower.others)
	}
	for name, kept := range lower.byName {
		if upper.others != nil {
			kept.Value = eval.Derived(upper.others.Value, upper.others, kept.Value)
		}
		merged.byName[name] = kept
	}
	for name, winner := range upper.byName {
		if under := cmp.Or(lower.byName[name].Value, lower.others); isDeep && under != nil {
			winner.Value = deepMerge(under, winner.Value)
		}
		merged.byName[name] = winner
	}
	return merged
}

func (upper inputs) object() *eval.Value {
	attributes := map[string]*eval.Value{}
	for name, one := range upper.byName {
		if attributes[name] = one.Value; one.isWritten {
			attributes[name] = one.Keyed(name, one.at)
		}
	}
	if upper.others != nil {
		return eval.Derived(upper.others.Value, upper.others, eval.Object(attributes))
	}
	return eval.Object(attributes)
}

// deepMerge merges maps key by key, and joins lists. Of anything else, the upper one wins.
func deepMerge(lower, upper *eval.Value) *eval.Value {
	isSimple := func(value *eval.Value) bool { return value.IsNull() || value.Type().IsPrimitiveType() }
	switch {
	case !upper.IsKnown(), upper.IsNull(), lower.IsNull(), isSimple(lower) && isSimple(upper):
		return upper
	case !lower.IsKnown() && isSimple(upper):
		return upper
	case !lower.IsKnown():
		return eval.Derived(cty.DynamicVal, lower, upper)
	case lower.IsKeyed() && upper.IsKeyed():
		merged := maps.Collect(lower.Attributes())
		for name, value := range upper.Attributes() {
			key, isWritten := value.Key(name)
			if merged[name] != nil {
				value = deepMerge(merged[name], value)
			}
			if merged[name] = value; isWritten {
				merged[name] = value.Keyed(name, key)
			}
		}
		return eval.Object(merged)
	case !isSimple(lower) && !isSimple(upper) && !lower.IsKeyed() && !upper.IsKeyed():
		return eval.Tuple(slices.Concat(lower.Elements(), upper.Elements()))
	}
	// Which of a map and a string wins depends on whether either is empty, and on the release.
	return eval.Unknown("a deep merge", "joins values of different kinds", hcl.Range{})
}
