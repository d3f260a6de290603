package compare

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A reader is an argument that refers to something.
type reader struct {
	// block is zero for a provider block.
	block addrs.Symbol
	// path is the name of the argument, after that of the outermost nested block: disk.size for disk { size = var.a }.
	path string
	// output is that of the module.Reference.
	output string
}

// readersIn returns the readers of each symbol of a module. It leaves out validations and checks, which make no value.
func readersIn(config *module.Config) map[addrs.Symbol][]reader {
	readers := map[addrs.Symbol][]reader{}
	add := func(block addrs.Symbol, body *module.Body) {
		read := func(prefix string, arguments []*module.Argument) {
			for _, argument := range arguments {
				for _, reference := range argument.References {
					readers[reference.Symbol] = append(readers[reference.Symbol], reader{block, prefix + argument.Name, reference.Output})
				}
			}
		}
		read("", body.SortedArguments())
		for _, nested := range body.Nested {
			read(nested.Type+".", (&module.Body{Nested: []*module.Nested{nested}}).AllArguments())
		}
	}
	for symbol, resource := range config.Resources {
		add(symbol, &resource.Body)
	}
	for _, call := range config.Calls {
		add(call.Symbol(), &call.Body)
	}
	for kind, blocks := range map[addrs.Kind]map[string]*module.Block{addrs.LocalValue: config.Locals, addrs.Output: config.Outputs} {
		for name, block := range blocks {
			add(addrs.Symbol{Kind: kind, Name: name}, &block.Body)
		}
	}
	for _, provider := range config.Providers {
		add(addrs.Symbol{}, &provider.Body)
	}
	return readers
}

// foldIdleDefaults leaves to the reader only the changed defaults that can reach something which changes. Most of a
// large module's are for features that this configuration has switched off.
func (t *transition) foldIdleDefaults() {
	r := t.reach()
	for _, c := range t.report.entries() {
		if c.Code != CodeDefaultChanged || !c.touches {
			continue
		}
		clear(r.followed)
		variable := addrs.Symbol{Kind: addrs.InputValue, Name: c.variable}
		if c.touches = r.matters(t.After.Deployment.Tree.At(c.Address), variable, ""); !c.touches {
			c.Detail = "It changes no instance of this configuration. For other callers: " + c.Detail
		}
	}
}

// A reach follows references, and so also sees the branches that an unknown value may take.
type reach struct {
	root *eval.Scope
	// changed has each argument that changes or may, as BLOCK.NAME, and touched each block that has any change.
	changed, touched set
	// unsettled has the blocks that lose instances or may. Once the user has seen to that, any argument can count.
	unsettled []string

	readers  map[*module.Config]map[addrs.Symbol][]reader
	followed set
}

func (t *transition) reach() *reach {
	r := &reach{
		root: t.After.Deployment.Root, changed: set{}, touched: set{},
		readers: map[*module.Config]map[addrs.Symbol][]reader{}, followed: set{},
	}
	lostTypes := set{}
	for _, one := range t.Removed() {
		lostTypes[one.At.Type()] = true
	}
	for _, one := range t.Instances {
		for _, argument := range one.Arguments {
			r.changed[one.At.Block()+"."+argument.Name] = true
		}
		if !one.Actions.NoOp() || len(one.Arguments) > 0 {
			for depth := range one.At {
				r.touched[one.At[:depth+1].Block()] = true
			}
		}
		// What is created may be a lost object under another address.
		if one.IsRemoved() || one.Before == nil && lostTypes[one.At.Type()] {
			r.unsettled = append(r.unsettled, one.At.Block())
		}
	}
	for _, doubt := range t.doubts {
		if doubt.MayLose || doubt.MayChange {
			r.unsettled = append(r.unsettled, blockOf(doubt))
		}
	}
	r.unsettled = slices.Compact(slices.Sorted(slices.Values(r.unsettled)))
	return r
}

// matters reports whether another value of a symbol can show in a plan. For a module call, it takes one output.
func (r *reach) matters(mod *module.Module, symbol addrs.Symbol, output string) bool {
	key := mod.AddressOf(symbol) + " " + output
	if r.followed[key] {
		return false
	}
	if r.followed[key] = true; r.readers[mod.Config] == nil {
		r.readers[mod.Config] = readersIn(mod.Config)
	}
	return slices.ContainsFunc(r.readers[mod.Config][symbol], func(found reader) bool {
		return (found.output == "" || found.output == output) && r.mattersIn(mod, found)
	})
}

func (r *reach) mattersIn(mod *module.Module, found reader) bool {
	switch kind := found.block.Kind; {
	case found.block == addrs.Symbol{}, kind == addrs.Output && mod.Parent == nil:
		return true
	case kind == addrs.LocalValue:
		return r.matters(mod, found.block, "")
	case kind == addrs.Output:
		return r.matters(mod.Parent, mod.Call.Symbol(), found.block.Name)
	}
	setting, _, _ := strings.Cut(found.path, ".")
	address, block := mod.AddressOf(found.block), mod.Config.Block(found.block)
	repeats := slices.Contains([]string{"count", "for_each", "lifecycle.enabled"}, found.path)
	overlaps := func(other string) bool {
		return addrs.IsWithin(address, other) || repeats && addrs.IsWithin(other, address)
	}
	if r.changed[address+"."+setting] || repeats && r.touched[address] || slices.ContainsFunc(r.unsettled, overlaps) {
		return true
	}
	hasInstances := func(scope *eval.Scope) bool { return len(scope.Instances(block).Possible()) > 0 }
	if !found.block.IsCall() {
		// No comparison has looked at a data source, and an argument that stays as it is passes nothing on.
		return found.block.Kind != addrs.Managed && slices.ContainsFunc(r.root.InstancesOf(mod), hasInstances) && r.matters(mod, found.block, "")
	}
	called := mod.Child(found.block.Name)
	if called == nil {
		return slices.ContainsFunc(r.root.InstancesOf(mod), hasInstances)
	}
	if !repeats {
		return r.matters(called, addrs.Symbol{Kind: addrs.InputValue, Name: setting}, "")
	}
	// Any input can take each.value.
	return len(r.root.InstancesOf(called)) > 0 && slices.ContainsFunc(called.Config.Symbols(addrs.InputValue), func(input addrs.Symbol) bool {
		return called.Call.Inputs[input.Name] != nil && len(called.Call.Inputs[input.Name].BuiltIn) > 0 && r.matters(called, input, "")
	})
}
