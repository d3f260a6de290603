package patch

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An order travels from the resources that come first up through new outputs, to a module that contains both sides,
// and from there down through new variables to the target's depends_on. All that it carries is null.

// An awaited is what something in one module refers to in order to wait.
type awaited struct {
	// resources are the module's own, and outputs those of its children.
	resources, outputs []string
}

// waitFor returns an expression that depends on the references and is always a known null that is not sensitive.
// The engines ignore errors in the branch that is not taken. So it also holds for a module with no instance,
// and stays valid once init has installed a module again without guard's outputs.
func waitFor(references []string) string {
	if len(references) == 0 {
		return "null"
	}
	return "true ? null : [" + strings.Join(references, ", ") + "]"
}

// route makes the way for one target's order, and returns the entries for its depends_on.
func (p *planner) route(target graph.Resource) []string {
	var entries []string
	meetsIn := func(first graph.Resource) *module.Module { return p.meetingPoint(target, first) }
	for _, first := range lists.GroupBy(p.changes[target].firstInOrder(), meetsIn) {
		top := meetsIn(first[0])
		waited := p.carryUp(top, first)
		if top != target.Module {
			entries = append(entries, p.carryDown(top, target.Module, first, waited))
			continue
		}
		entries = append(entries, waited.resources...)
		if len(waited.outputs) > 0 {
			// An output in depends_on would stand for its whole module.
			name := "guard_after_" + shortHash(waited.outputs...)
			p.folderOf(top).locals[name] = waitFor(waited.outputs)
			entries = append(entries, "local."+name)
		}
	}
	return entries
}

// meetingPoint returns the module in which the two sides meet. That is the nearest one that contains both, unless
// another call shares its folder and must not get the order. The order then leaves that call, and comes back as an
// argument.
func (p *planner) meetingPoint(target, first graph.Resource) *module.Module {
	top := target.Module
	for !contains(top, first.Module) {
		top = top.Parent
	}
	for top.Parent != nil && slices.ContainsFunc(p.folderOf(top).modules, func(otherCall *module.Module) bool {
		otherChange := p.changes[counterpart(target, top, otherCall)]
		return otherChange == nil || otherChange.after[counterpart(first, top, otherCall)] == nil
	}) {
		top = top.Parent
	}
	return top
}

func contains(outer, inner *module.Module) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}

// pathDown returns the modules after outer on the way down to inner, ending with inner.
func pathDown(outer, inner *module.Module) []*module.Module {
	if inner == outer {
		return nil
	}
	return append(pathDown(outer, inner.Parent), inner)
}

// counterpart returns the resource that is to otherCall what r is to top. It is zero if there is no such module.
func counterpart(r graph.Resource, top, otherCall *module.Module) graph.Resource {
	for _, step := range pathDown(top, r.Module) {
		if otherCall = otherCall.Child(step.Call.Name); otherCall == nil {
			return graph.Resource{}
		}
	}
	return graph.Resource{Module: otherCall, Symbol: r.Symbol}
}

// carryUp adds outputs to the modules below in, and returns what to refer to in that module.
func (p *planner) carryUp(in *module.Module, first []graph.Resource) awaited {
	var waited awaited
	below := map[string][]graph.Resource{}
	for _, r := range first {
		if r.Module == in {
			waited.resources = append(waited.resources, referenceTo(r.Symbol))
		} else {
			name := pathDown(in, r.Module)[0].Call.Name
			below[name] = append(below[name], r)
		}
	}
	for _, call := range slices.Sorted(maps.Keys(below)) {
		child := in.Child(call)
		name := "guard_done_" + shortHash(p.folderOf(child).id, addressesWithin(child, below[call]))
		p.folderOf(child).outputs[name] = p.carryUp(child, below[call])

		// One output with any key waits for it in every instance. A splat would wait for the whole module.
		instance := ""
		if child.Call.Repetition != module.Single {
			instance = "[0]"
		}
		waited.outputs = append(waited.outputs, "module."+call+instance+"."+name)
	}
	return waited
}

// referenceTo escapes a resource whose type is a word that means something else in an expression.
func referenceTo(resource addrs.Symbol) string {

	reserved := []string{
		"count", "data", "each", "ephemeral", "local", "module", "path", "resource", "self", "terraform", "var",
	}
	if slices.Contains(reserved, resource.Type()) {
		return "resource." + resource.Name
	}
	return resource.Name
}

func addressesWithin(mod *module.Module, resources []graph.Resource) string {
	addresses := lists.Map(resources, func(r graph.Resource) string { return strings.TrimPrefix(r.Address(), mod.Address) })
	return strings.Join(addresses, " ")
}

// carryDown adds variables to the modules below top, and returns the one of the target's module.
// They are named for this one way, so that another call of the same folder leaves them at their default.
func (p *planner) carryDown(top, target *module.Module, first []graph.Resource, waited awaited) string {
	// Calls that share the folder of top must agree on the names, whichever of them is asked first.
	way := shortHash(p.folderOf(top).modules[0].Key, strings.TrimPrefix(target.Address, top.Address),
		addressesWithin(top, first))
	value := waitFor(slices.Concat(waited.resources, waited.outputs))
	for _, step := range pathDown(top, target) {
		name := "guard_after_" + shortHash(p.folderOf(step).id, way)
		p.passArgument(step, name, value)
		value = "var." + name
	}
	return value
}

// passArgument adds an argument to a module's call, and the variable to the module.
func (p *planner) passArgument(callee *module.Module, name, value string) {
	caller := p.folderOf(callee.Parent)
	if caller.passed[[2]string{callee.Call.Name, name}] {
		return
	}
	caller.passed[[2]string{callee.Call.Name, name}] = true

	// Each call of the caller's folder gets the argument, and can have a download of its own below it.
	for _, otherCall := range caller.modules {
		p.folderOf(otherCall.Child(callee.Call.Name)).variables[name] = true
	}
	if callee.Parent.InPackage() {
		call := caller.block(callee.Call.Definitions[0])
		call.add(call.argument(name, call.expression(value)))
		return
	}

	if caller.arguments[callee.Call.Name] == nil {
		caller.arguments[callee.Call.Name] = map[string]string{}
		// An override turns off the engine's own check of the block.
		for _, otherCall := range caller.modules {
			for _, unknown := range otherCall.Child(callee.Call.Name).UnknownArguments() {
				p.report(unknown.WithSeverity(diag.Fatal))
			}
		}
	}
	caller.arguments[callee.Call.Name][name] = value
}
