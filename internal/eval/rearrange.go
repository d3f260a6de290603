package eval

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// traced returns the result of a built-in function. Where the function only picks or rearranges the parts of its
// arguments, each part keeps its own history. Any other result depends on all of the arguments.
func (c call) traced(result cty.Value) *Value {
	if !result.IsKnown() {
		if sliced := c.sliceOfUndecided(); sliced != nil {
			return sliced
		}
		unknown := slices.DeleteFunc(slices.Clone(c.args), func(arg *Value) bool { return arg.IsKnown() })
		picked := c.picked()
		switch {
		case picked != nil && !picked.IsKnown():
			return picked.as(result, c.shapes()...)
		case len(unknown) == 0:
			return c.operation(result, c.args...)
		}
		// An argument that is unknown as a whole is reason enough, whatever is unknown inside the others.
		value := c.operation(result, unknown...)
		value.guards = c.args
		return value
	}
	if picked := c.picked(); picked != nil {
		return picked.as(result, c.shapes()...)
	}
	if find := c.finder(); find != nil {
		return &Value{Value: result, find: find, inputs: c.args, guards: c.shapes()}
	}
	switch c.name {
	case "keys", "length":
		return computed(result, c.shapes()...)
	case "alltrue", "anytrue":
		for _, element := range c.args[0].Elements() {
			if element.plain().RawEquals(cty.BoolVal(c.name == "anytrue")) {
				return &Value{Value: result, inputs: []*Value{element}}
			}
		}
	}
	if slices.ContainsFunc(c.args, func(arg *Value) bool { return !arg.IsWhollyKnown() }) {
		c.risks++
	}
	return &Value{Value: result, inputs: c.args, builtBy: textFunctions[c.name]}
}

// sliceOfUndecided returns a slice of a list that a plan knows and guard does not, such as the first three zones of a
// region. Its length is certain wherever the plan passes. It returns nil for any other call.
func (c call) sliceOfUndecided() *Value {
	if c.name != "slice" || c.args[0].IsKnown() || c.args[0].hasCause(AfterApply) {
		return nil
	}
	list := tupleOf(nil)
	start, startKnown, _ := slotOf(list, c.args[1])
	end, endKnown, _ := slotOf(list, c.args[2])
	if !startKnown || !endKnown || end.position <= start.position || !c.spend(end.position*stepsPerItem) {
		return nil
	}
	c.risks++
	element := computed(cty.DynamicVal, c.args[0])
	list = tupleOf(slices.Repeat([]*Value{element}, end.position-start.position))
	list.guards, list.basis = c.args[1:], OnProvider
	return list.withMarksOf(c.args...)
}

// shapes returns what decides where the parts of the arguments go.
func (c call) shapes() []*Value { return lists.Map(c.args, (*Value).shape) }

// picked returns the argument, or the part of one, that the result is a conversion of. It can be nil.
func (c call) picked() *Value {
	if len(c.args) == 0 {
		return nil
	}
	first := c.args[0]
	switch c.name {
	case "tobool", "tolist", "tomap", "tonumber", "toset", "tostring":
		return first
	case "coalesce", "coalescelist":
		for _, arg := range c.args {
			if !c.isEmpty(arg) {
				return knownOrLast(arg, c.args)
			}
		}
	case "one":
		if elements := first.Elements(); len(elements) == 1 {
			return elements[0]
		}
	case "element":
		at, valid, _ := slotOf(first, c.args[1])
		if valid && first.hasParts() && !at.isNamed() {
			return first.at(slot{position: at.position % first.plain().LengthInt()})
		}
	case "lookup":
		if name, isText := textOf(c.args[1].Value); isText && first.has(named(name)) {
			return first.at(named(name))
		} else if isText && first.IsKnown() && len(c.args) == 3 {
			return c.args[2]
		}
	}
	return nil
}

// knownOrLast returns the first argument of coalesce that is not empty, if that is certain to be the result. An unknown
// one may turn out empty, so it is certain in coalesce(a.id, ""), and not in coalesce(a.id, "none").
func knownOrLast(candidate *Value, args []*Value) *Value {
	if candidate.IsKnown() || candidate.isID() || candidate == args[len(args)-1] {
		return candidate
	}
	return nil
}

// finder returns where each part of the result comes from, or nil for a function that is not modelled.
func (c call) finder() func(slot) *Value {
	positional := func(elements func() []*Value) func(slot) *Value {
		once := sync.OnceValue(elements)
		return func(at slot) *Value { return byPosition(once())(at) }
	}
	switch c.name {
	case "merge":
		return func(at slot) *Value {
			for _, arg := range slices.Backward(c.args) {
				if arg.has(at) {
					return arg.at(at)
				}
			}
			return nil
		}
	case "concat", "values":
		return positional(func() []*Value { return elementsOfAll(c.args) })
	case "flatten":
		return positional(func() []*Value { return flattened(c.args[0], nil) })
	case "reverse":
		return positional(func() []*Value {
			elements := c.args[0].Elements()
			slices.Reverse(elements)
			return elements
		})
	case "slice":
		start, _, _ := slotOf(c.args[0], c.args[1])
		return positional(func() []*Value { return c.args[0].Elements()[start.position:] })
	case "zipmap":
		byName := sync.OnceValue(func() map[string]*Value {
			values, attributes := c.args[1].Elements(), map[string]*Value{}
			for i, key := range c.args[0].Elements() {
				if name, isText := textOf(key.Value); isText && i < len(values) {
					attributes[name] = values[i].as(values[i].Value, key)
				}
			}
			return attributes
		})
		return func(at slot) *Value { return byName()[at.name] }
	}
	return nil
}

func elementsOfAll(collections []*Value) []*Value {
	var elements []*Value
	for _, collection := range collections {
		elements = append(elements, collection.Elements()...)
	}
	return elements
}

// flattened appends the elements of nested sequences. Each is guarded by the sequence that it was in.
func flattened(sequence *Value, leaves []*Value) []*Value {
	for _, element := range sequence.Elements() {
		if element.hasParts() && !isKeyed(element.Type()) {
			leaves = flattened(element, leaves)
		} else {
			leaves = append(leaves, element.as(element.Value, sequence.shape()))
		}
	}
	return leaves
}
