package patch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// hideAddedOutputs keeps the value of each module that gains an output as it was, for whatever reads it as a whole.
// A changed value could replace a resource, as with triggers_replace = module.a.
func (p *planner) hideAddedOutputs() {
	for _, folder := range p.folders {
		// The calls of this folder can lead to different downloads, which gain different outputs.
		added := map[string][]string{}
		for _, caller := range folder.modules {
			for _, child := range caller.Children {
				added[child.Call.Name] = slices.AppendSeq(added[child.Call.Name], maps.Keys(p.folderOf(child).outputs))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(added)) {
			if len(added[name]) > 0 {
				p.hideOutputs(folder, folder.modules[0].Config.Calls[name],
					slices.Compact(slices.Sorted(slices.Values(added[name]))))
			}
		}
	}
}

func (p *planner) hideOutputs(in *folder, call *module.Call, outputs []string) {
	caller := in.modules[0]
	for _, file := range caller.Config.Files {
		for _, part := range in.editor(file).fragments() {
			for _, read := range wholeReads(part.node, call) {
				if caller.InPackage() {
					part.replace(hcl.RangeBetween(read.Traversal[0].SourceRange(), read.Traversal[1].SourceRange()),
						withoutOutputs(call, outputs))
					continue
				}
				address := caller.AddressOf(module.Symbol{Kind: module.ModuleCall, Name: call.Name})
				at := part.place(read.Range())
				p.report(diag.Errorf(CodeWholeModule, "%s is read as a whole, so guard cannot add an output to it\n"+
					"A patch waits for a resource in that module, which takes a new output. "+
					"That would change the value that is read at %s, "+
					"and could replace resources. Read the outputs that you need by name, as in module.%s.NAME.",
					address, diag.Place(at), call.Name).At(at).About(address))
			}
		}
	}
}

// withoutOutputs has the same type, marks and unknown parts as the module had before it gained the outputs.
func withoutOutputs(call *module.Call, outputs []string) string {
	filter := func(instance string) string {
		return fmt.Sprintf("{ for name, value in %s : name => value if !contains([%s], name) }", instance,
			strings.Join(diag.Quoted(outputs), ", "))
	}
	switch whole := "module." + call.Name; {
	case call.Arguments["count"] != nil:
		return fmt.Sprintf("([for instance in %s : %s])", whole, filter("instance"))
	case call.Arguments["for_each"] != nil:
		return fmt.Sprintf("({ for key, instance in %s : key => %s })", whole, filter("instance"))
	case call.Enabled() != nil:
		// The module can be null. A comparison with null would make all of the result sensitive if one output is.
		return fmt.Sprintf("concat([for instance in %s[*] : %s], [null])[0]", whole, filter("instance"))
	default:
		return "(" + filter(whole) + ")"
	}
}

// The number of steps from a value to one output of a module.
const (
	fromInstance  = 1
	fromInstances = 2
)

// wholeReads returns the references to a module call through which the set of its outputs can show.
func wholeReads(root hclsyntax.Node, call *module.Call) []*hclsyntax.ScopeTraversalExpr {
	steps := fromInstance
	if call.Repetition != module.Single {
		steps = fromInstances
	}
	return usedWhole(root, steps, true, "module", call.Name)
}

// usedWhole returns the references that begin with some names, and that do not go on to select an output.
// With intoLoops, it follows the instances into a for expression or a for_each, to see how each of them is used.
func usedWhole(root hclsyntax.Node, steps int, intoLoops bool, names ...string) []*hclsyntax.ScopeTraversalExpr {
	var found []*hclsyntax.ScopeTraversalExpr
	module.Walk(root, func(node hclsyntax.Node, around []hclsyntax.Node) {
		reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		if isReference && beginsWith(reference.Traversal, names) &&
			escapes(reference, around, steps-len(reference.Traversal)+len(names), intoLoops) {
			found = append(found, reference)
		}
	})
	slices.SortFunc(found, func(a, b *hclsyntax.ScopeTraversalExpr) int {
		return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte
	})
	return found
}

func beginsWith(traversal hcl.Traversal, names []string) bool {
	if len(traversal) < len(names) || traversal.RootName() != names[0] {
		return false
	}
	for i, name := range names[1:] {
		if step, _ := traversal[i+1].(hcl.TraverseAttr); step.Name != name {
			return false
		}
	}
	return true
}

// escapes follows a value outward through the expressions around it, until they have selected an output or do something else.
func escapes(value hclsyntax.Node, around []hclsyntax.Node, steps int, intoLoops bool) bool {
	if slices.ContainsFunc(around, isAddressArgument) {
		return false
	}
	for i := len(around) - 1; i >= 0 && steps > 0; value, i = around[i], i-1 {
		switch outer := around[i].(type) {
		case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		case *hclsyntax.RelativeTraversalExpr:
			steps -= len(outer.Traversal)
		case *hclsyntax.IndexExpr:
			steps--
		case *hclsyntax.SplatExpr:
			if outer.Each != hclsyntax.Expression(outer.Item) {
				return false
			}
			steps = fromInstances
		case *hclsyntax.FunctionCallExpr:
			var follows bool
			if steps, follows = stepsAfterCall(outer, value, steps); !follows {
				return true
			}
		case *hclsyntax.BinaryOpExpr:
			return !isNull(outer.LHS) && !isNull(outer.RHS)
		case *hclsyntax.ForExpr:
			return !intoLoops || steps == fromInstance || len(usedWhole(outer, fromInstance, false, outer.ValVar)) > 0
		case *hclsyntax.Attribute:
			// The block is around its body, which is around the set of its attributes.
			owner, _ := around[i-3].(*hclsyntax.Block)
			repeats := intoLoops && outer.Name == "for_each" && i == 3 && steps == fromInstances
			return !repeats ||
				len(usedWhole(owner, fromInstances, false, "each")) > len(usedWhole(owner, fromInstance, false, "each", "key"))
		default:
			return true
		}
	}
	return steps > 0
}

func isNull(expr hclsyntax.Expression) bool {
	literal, isLiteral := expr.(*hclsyntax.LiteralValueExpr)
	return isLiteral && literal.Val.IsNull()
}

func isAddressArgument(node hclsyntax.Node) bool {
	attribute, isAttribute := node.(*hclsyntax.Attribute)
	return isAttribute && attribute.Name == "depends_on"
}

// stepsAfterCall returns the steps from a function's result to an output. follows is false for a function that could
// show them all.
func stepsAfterCall(call *hclsyntax.FunctionCallExpr, argument hclsyntax.Node, steps int) (left int, follows bool) {
	if call.Name == "try" {
		return steps, true
	}
	if call.ExpandFinal || argument != hclsyntax.Node(call.Args[0]) {
		return steps, false
	}
	switch call.Name {
	case "can":
		return 0, true
	case "lookup":
		return steps - 1, true
	case "length", "keys":
		return 0, steps == fromInstances
	case "values":
		return steps, steps == fromInstances
	case "one", "element":
		return fromInstance, steps == fromInstances
	}
	return steps, false
}
