package patch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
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
				p.hideOutputs(folder, folder.modules[0].Config.Calls[name], sortedOnce(added[name]))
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
				address := caller.AddressOf(addrs.Symbol{Kind: addrs.ModuleCall, Name: call.Name})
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

// A nesting says where in a value the outputs of a module are, from the outside in. It is empty for a value that cannot
// show which outputs there are, such as one output.
type nesting []container

type container int

const (
	// inInstance is the object that has an attribute for each output.
	inInstance container = iota
	inList
	inMap
)

// after returns the nesting of what some indexes or attributes select.
func (n nesting) after(steps int) nesting { return n[min(steps, len(n)):] }

func (n nesting) inside(outer container) nesting {
	if len(n) == 0 {
		return nil
	}
	return append(nesting{outer}, n...)
}

// isCollection reports whether the value has instances as its elements, so that its own keys are not the outputs.
func (n nesting) isCollection() bool { return len(n) > 1 }

// wholeReads returns the references to a module call through which the set of its outputs can show.
func wholeReads(root hclsyntax.Node, call *module.Call) []*hclsyntax.ScopeTraversalExpr {
	outputs := nesting{inInstance}
	switch {
	case call.Arguments["count"] != nil:
		outputs = outputs.inside(inList)
	case call.Arguments["for_each"] != nil:
		outputs = outputs.inside(inMap)
	}
	return usedWhole(root, outputs, true, "module", call.Name)
}

// usedWhole returns the references that begin with some names, and that do not go on to select an output.
// With intoLoops, it follows the instances into a for expression or a for_each, to see how each of them is used.
func usedWhole(root hclsyntax.Node, outputs nesting, intoLoops bool, names ...string) []*hclsyntax.ScopeTraversalExpr {
	var found []*hclsyntax.ScopeTraversalExpr
	module.Walk(root, func(node hclsyntax.Node, around []hclsyntax.Node) {
		reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		if isReference && beginsWith(reference.Traversal, names) &&
			escapes(reference, around, outputs.after(len(reference.Traversal)-len(names)), intoLoops) {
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

// escapes follows a value outward through the expressions around it, until they have selected an output or do
// something else.
func escapes(value hclsyntax.Node, around []hclsyntax.Node, outputs nesting, intoLoops bool) bool {
	block, argument := topLevelArgument(around)
	if argument != nil && argument.Name == "depends_on" && block.Type != "locals" {
		return false
	}
	for i := len(around) - 1; i >= 0 && len(outputs) > 0; value, i = around[i], i-1 {
		switch outer := around[i].(type) {
		case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
			continue
		case *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr, *hclsyntax.SplatExpr:
			outputs = selected(outer, value, outputs)
		case *hclsyntax.FunctionCallExpr:
			var follows bool
			if outputs, follows = afterCall(outer, value, outputs); !follows {
				return true
			}
		case *hclsyntax.BinaryOpExpr:
			return !module.IsNull(outer.LHS) && !module.IsNull(outer.RHS)
		case *hclsyntax.ForExpr:
			return !intoLoops || !outputs.isCollection() ||
				len(usedWhole(outer, outputs.after(1), false, outer.ValVar)) > 0
		case *hclsyntax.Attribute:
			repeats := outer == argument && outer.Name == "for_each" && block.Type != "locals"
			if !intoLoops || !repeats || !outputs.isCollection() {
				return true
			}
			keys := usedWhole(block, outputs.after(1), false, "each", "key")
			return len(usedWhole(block, outputs, false, "each")) > len(keys)
		default:
			return true
		}
	}
	return len(outputs) > 0
}

// topLevelArgument returns the block that a walk began at, and the argument of that block which the walk is in.
// Both are nil if it is in none.
func topLevelArgument(around []hclsyntax.Node) (*hclsyntax.Block, *hclsyntax.Attribute) {
	// The walk enters a block, its body, the set of its arguments, and then one of them.
	if len(around) < 4 {
		return nil, nil
	}
	block, isBlock := around[0].(*hclsyntax.Block)
	argument, isArgument := around[3].(*hclsyntax.Attribute)
	if !isBlock || !isArgument {
		return nil, nil
	}
	return block, argument
}

// selected returns the nesting of a chain of attributes, indexes and splats, given that of the value which it begins
// with.
func selected(chain, start hclsyntax.Node, outputs nesting) nesting {
	if chain == start {
		return outputs
	}
	switch link := chain.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return selected(link.Source, start, outputs).after(len(link.Traversal))
	case *hclsyntax.IndexExpr:
		return selected(link.Collection, start, outputs).after(1)
	case *hclsyntax.SplatExpr:
		// A splat takes anything but a list as a list of one element.
		element := selected(link.Source, start, outputs)
		if len(element) > 0 && element[0] == inList {
			element = element.after(1)
		}
		return selected(link.Each, link.Item, element).inside(inList)
	}
	// The value is the key of an index. Putting back what that index takes off keeps it whole.
	return outputs.inside(inList)
}

// afterCall returns the nesting of a function's result. follows is false for a function that could show the outputs.
func afterCall(
	call *hclsyntax.FunctionCallExpr, argument hclsyntax.Node, outputs nesting,
) (result nesting, follows bool) {
	if call.Name == "try" {
		return outputs, true
	}
	if call.ExpandFinal || argument != hclsyntax.Node(call.Args[0]) {
		return nil, false
	}
	switch call.Name {
	case "can":
		return nil, true
	case "lookup":
		return outputs.after(1), true
	case "length", "keys":
		return nil, outputs.isCollection()
	case "values":
		return outputs.after(1).inside(inList), outputs.isCollection()
	case "one", "element":
		return outputs.after(1), outputs.isCollection()
	}
	return nil, false
}
