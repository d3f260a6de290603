package inputs

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// call follows keys through the functions that it models. Any other function uses the whole of its arguments.
func (f frame) call(expr *hclsyntax.FunctionCallExpr) *value {
	name := module.FunctionName(expr)
	f.inCall = f.inCall && name != "merge"
	f.inTry = f.inTry || name == "try" || name == "can"
	if f.followKeys(name, expr) {
		return unknown
	}
	args := lists.Map(expr.Args, f.evaluate)
	if len(args) == 0 {
		return unknown
	}
	if expr.ExpandFinal {
		args = append(args[:len(args)-1], expand(args[len(args)-1])...)
	}

	switch name {
	case "merge":
		return merge(args)
	case "concat":
		return concat(args)
	case "try", "coalesce", "coalescelist", "tomap", "sensitive", "nonsensitive":
		return anyOf(args...)
	case "tolist":
		if len(args) == 1 && args[0].hasPositions() {
			return args[0]
		}
		return listOf(elementsOf(args))
	case "values", "reverse":
		return listOf(elementsOf(args))
	case "toset":
		return &value{kind: set, rest: elementsOf(args)}
	case "flatten":
		return listOf(flatten(anyOf(args...), map[*value]bool{})...)
	case "one", "element":
		return elementsOf(args)
	case "length":
		anyOf(args...).glance()
		return unknown
	case "keys":
		anyOf(args...).iterate()
		return unknown
	case "can":
		return unknown
	case "lookup":
		if len(expr.Args) == 3 && !expr.ExpandFinal && isQuoted(expr.Args[1]) && args[1].kind == constant {
			f.noteAttempt(args[0], args[1].text, expr.Args[1].Range())
		}
		if len(args) >= 2 {
			return anyOf(append(args[2:], args[0].index(args[1]))...)
		}
	case "file":
		return f.file(expr.Args[0])
	case "templatefile", "filebase64":
		f.file(expr.Args[0]).use()
	case "jsondecode", "yamldecode":
		if len(args) == 1 {
			return f.decodeAny(args[0], name)
		}
	}
	anyOf(args...).use()
	return unknown
}

// followKeys handles length(keys(x)), which reads no key, and contains(keys(x), "k"), which reads one.
// It reports whether the call is one of these.
func (f frame) followKeys(function string, expr *hclsyntax.FunctionCallExpr) bool {
	counts, searches := function == "length" && len(expr.Args) == 1, function == "contains" && len(expr.Args) == 2
	if !counts && !searches || expr.ExpandFinal {
		return false
	}
	keys, isCall := expr.Args[0].(*hclsyntax.FunctionCallExpr)
	if !isCall || module.FunctionName(keys) != "keys" || len(keys.Args) != 1 || keys.ExpandFinal {
		return false
	}
	object := f.evaluate(keys.Args[0])
	object.glance()
	if searches {
		wanted := f.evaluate(expr.Args[1])
		wanted.use()
		object.index(wanted)
	}
	return true
}

func isQuoted(expr hclsyntax.Expression) bool {
	template, isTemplate := expr.(*hclsyntax.TemplateExpr)
	return isTemplate && template.IsStringLiteral()
}

// expand returns the arguments that a list followed by three dots stands for.
func expand(list *value) []*value {
	if list.hasPositions() {
		return list.elements
	}
	return []*value{anyOf(list.index(unknown), unknown)}
}

// elementsOf returns any element of a function's first argument.
func elementsOf(args []*value) *value {
	if len(args) == 0 {
		return unknown
	}
	return args[0].index(unknown)
}

func merge(args []*value) *value {
	merged := newMapping()
	var unnamed []*value
	for _, arg := range args {
		options, given := arg.alternatives(), map[string][]field{}
		for _, option := range options {
			if option.kind == undecodable {
				return option
			}
			merged.declaredBy = cmp.Or(merged.declaredBy, option.declaredBy)
			for name, f := range option.fields {
				given[name] = append(given[name], f)
			}
			// An argument that is not known can replace any attribute.
			if option.kind != mapping || option.rest != nil {
				unnamed = append(unnamed, anyOf(option.rest))
			}
		}
		for name, fields := range given {
			earlier, exists := merged.fields[name]
			keys, values := slices.Clone(earlier.keys), []*value{}
			maybe := len(fields) < len(options)
			for _, f := range fields {
				keys, values, maybe = append(keys, f.keys...), append(values, f.value), maybe || f.maybe
			}
			if maybe && exists {
				values, maybe = append(values, earlier.value), earlier.maybe
			}
			merged.fields[name] = field{keys: lists.Distinct(keys), value: anyOf(values...), maybe: maybe}
		}
	}
	if len(unnamed) > 0 {
		merged.rest = anyOf(unnamed...)
	}
	return merged
}

func concat(args []*value) *value {
	var elements []*value
	positionsKnown := true
	for _, arg := range args {
		if arg.hasPositions() {
			elements = append(elements, arg.elements...)
		} else {
			elements, positionsKnown = append(elements, arg.index(unknown)), false
		}
	}
	if positionsKnown && len(elements) <= maxPositions {
		return &value{kind: sequence, elements: elements}
	}
	return listOf(elements...)
}

func flatten(v *value, seen map[*value]bool) []*value {
	if seen[v] {
		return nil
	}
	seen[v] = true
	if v.kind != sequence && v.kind != set && v.kind != choice {
		return []*value{v}
	}
	var leaves []*value
	for _, part := range v.parts() {
		leaves = append(leaves, flatten(part, seen)...)
	}
	return leaves
}
