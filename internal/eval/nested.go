package eval

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An Evaluated is one argument of a body, in one instance of the blocks around it.
type Evaluated struct {
	// Path has the types of the nested blocks around the argument.
	Path     []string
	Argument *module.Argument
	Result
	// Repeats is set for the for_each of a dynamic block, whose type ends the path. If that is unknown, so are the
	// blocks that it yields.
	Repeats bool
}

// Walk evaluates a nested block once for each block that it yields, and the blocks inside those in turn.
func (i *Instance) Walk(nested *module.Nested, visit func(Evaluated)) { i.walk(nested, nil, visit) }

func (i *Instance) walk(nested *module.Nested, outer []string, visit func(Evaluated)) {
	path := append(slices.Clip(outer), nested.Type)
	contexts := []*Instance{i}
	if dynamic := nested.Dynamic; dynamic != nil && dynamic.ForEach != nil {
		var result Result
		contexts, result = i.elementsOf(nested)
		visit(Evaluated{Path: path, Argument: dynamic.ForEach, Result: result, Repeats: true})
	}
	arguments := slices.DeleteFunc(nested.SortedArguments(), func(argument *module.Argument) bool {
		return !argument.Evaluated
	})
	for _, context := range contexts {
		for _, argument := range arguments {
			visit(Evaluated{Path: path, Argument: argument, Result: context.Argument(argument)})
		}
		for _, inner := range nested.Nested {
			context.walk(inner, path, visit)
		}
	}
}

// dynamicElements is what elementsOf returned. It is kept, so that every walk sees the same, and only the first pays.
type dynamicElements struct {
	contexts []*Instance
	result   Result
}

// elementsOf returns a context for each element of a dynamic block's for_each, and the result of that argument.
func (i *Instance) elementsOf(nested *module.Nested) (contexts []*Instance, result Result) {
	dynamic := nested.Dynamic
	if kept, done := i.elements[dynamic]; done {
		return kept.contexts, kept.result
	}
	given := i.Argument(dynamic.ForEach)
	result = i.run(dynamic.ForEach.Range, func(f frame) *Value {
		at := dynamic.ForEach.Expr.Range()
		switch {
		case nested.IsGuess && (given.IsNull() || given.Type().IsPrimitiveType()):
			return Unknown("a key named dynamic", "only the provider's schema tells from a dynamic block", nested.Range)
		case given.IsNull():
			return f.fail(Invalid, at, "Invalid for_each of a dynamic block\nIts value must not be null.",
				given.shape())
		case given.Type().IsPrimitiveType():
			return f.fail(Invalid, at, "Invalid for_each of a dynamic block\nIts value must be a collection, and is "+
				diag.Kind(given.Type())+".", given.Value)
		case !given.IsKnown():
			return given.Value
		case !i.Scope.instances.admit(repeater{dynamic.ForEach, i.Scope.phase}, given.plain().LengthInt(),
			i.Scope.instances.weightOfBody(&nested.Body)):
			return tooManyInstances(dynamic.ForEach)
		}
		for at, element := range given.slots() {
			key := given.keyOf(at, element)
			iterator := objectOf(map[string]*Value{"key": key, "value": element}).withMarksOf(given.Value)
			contexts = append(contexts, i.with(map[string]*Value{dynamic.Iterator: iterator}, key))
		}
		return given.Value
	})
	result.Failures = slices.Concat(given.Failures, result.Failures)
	if len(contexts) > 0 {
		if i.elements == nil {
			i.elements = map[*module.Dynamic]dynamicElements{}
		}
		i.elements[dynamic] = dynamicElements{contexts, result}
	}
	return contexts, result
}

// Contexts returns one context for each block that a nested block yields. It has none where those are not known.
func (i *Instance) Contexts(nested *module.Nested) []*Instance {
	contexts, _ := i.Repeated(nested)
	return contexts
}

// Repeated is Contexts, together with the for_each of a dynamic block. That is unknown where the blocks are, and nil for
// a block that is written out.
func (i *Instance) Repeated(nested *module.Nested) (contexts []*Instance, forEach *Value) {
	if nested.Dynamic == nil || nested.Dynamic.ForEach == nil {
		return []*Instance{i}, nil
	}
	contexts, result := i.elementsOf(nested)
	return contexts, result.Value
}

// WalkBody evaluates all that a resource's body gives to its provider, which is all but the meta-arguments.
func (i *Instance) WalkBody(body *module.Body, visit func(Evaluated)) {
	for _, argument := range body.SortedArguments() {
		if !module.IsMetaArgument("resource", argument.Name) {
			visit(Evaluated{Argument: argument, Result: i.Argument(argument)})
		}
	}
	for _, nested := range body.Nested {
		if !module.IsMetaArgument("resource", nested.Type) {
			i.Walk(nested, visit)
		}
	}
}

// Name returns the argument or the type of nested block, directly in the body, that holds this argument.
func (e Evaluated) Name() string {
	if len(e.Path) > 0 {
		return e.Path[0]
	}
	return e.Argument.Name
}
