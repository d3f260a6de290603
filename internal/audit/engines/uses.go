package engines

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A use is one place that needs a feature.
type use struct {
	feature *feature
	// function is the name of the function, where the feature is one.
	function string
	at       hcl.Range
	// doubt is a sentence that says why a release without the feature may still plan. It is empty where it cannot.
	doubt string
}

// An item is an argument or a block, at any depth of a module.
type item struct {
	module *module.Module
	// path has the types of the blocks around it and its own name, as in resource.lifecycle.enabled.
	path string
	// label is the name of the variable or the module block that it is in, or the type of the resource.
	label string
	at    hcl.Range
	// One of these two is set.
	argument *module.Argument
	block    *module.Body
	// sometimesEvaluated is set in a block whose expressions a plan may never evaluate.
	sometimesEvaluated bool
}

// A finder lists the uses of some features.
type finder struct {
	features []*feature
	uses     []use
}

// findUses returns the uses of some features in a module, in the order of the source.
func findUses(mod *module.Module, wanted []*feature) []use {
	f := &finder{features: wanted}
	config := mod.Config
	top := func(blockType, label string, at hcl.Range, body *module.Body) {
		f.visitBlock(item{module: mod, path: blockType, label: label, at: at, block: body})
	}
	for _, block := range config.Blocks() {
		if len(block.Definitions) == 0 {
			top("locals", "", block.Range, &block.Body)
			continue
		}
		header := block.Definitions[0]
		top(header.Type, header.Labels[0], block.Range, &block.Body)
	}
	for _, other := range config.Other {
		top(other.Type, "", other.Range, &other.Body)
	}
	slices.SortStableFunc(f.uses, func(a, b use) int { return module.ComparePlaces(a.at, b.at) })
	return f.uses
}

// sometimesEvaluated has the blocks that even validate can leave out.
var sometimesEvaluated = []string{
	"action", "check", "import", "moved", "provider", "removed", "terraform",
	"resource.connection", "resource.provisioner", "resource.lifecycle.action_trigger",
}

func (f *finder) visitBlock(block item) {
	f.matchPath(block)
	block.sometimesEvaluated = block.sometimesEvaluated || slices.Contains(sometimesEvaluated, block.path)
	for _, argument := range block.block.SortedArguments() {
		f.visitArgument(block, argument)
	}
	for _, nested := range block.block.Nested {
		inner := block
		inner.path, inner.at, inner.block = block.path+"."+nested.Type, nested.Range, &nested.Body
		if nested.Dynamic != nil {
			if nested.Dynamic.ForEach != nil {
				// It is no argument of the block around it, where the name can mean something else.
				forEach := block
				forEach.path = inner.path + ".dynamic"
				f.visitArgument(forEach, nested.Dynamic.ForEach)
			}
			inner.sometimesEvaluated = true
		}
		f.visitBlock(inner)
	}
}

func (f *finder) visitArgument(in item, argument *module.Argument) {
	i := in
	i.path, i.at, i.argument, i.block = in.path+"."+argument.Name, argument.NameRange, argument, nil
	f.matchPath(i)
	// These take only constants, so what looks like a call in a string of JSON is text.
	describesOutput := in.path == "output" && argument.Name != "value"
	if in.path == "variable" || describesOutput || strings.HasPrefix(in.path, "terraform") {
		return
	}
	f.visitExpression(i)
	for _, read := range argument.BuiltIn {
		for _, candidate := range f.features {
			if slices.Contains(candidate.names, read.RootName()) || slices.Contains(candidate.names, module.BuiltInName(read)) {
				// The engines look a name up before they evaluate, so try does not hide it.
				found := use{feature: candidate, at: read.SourceRange()}
				if i.sometimesEvaluated {
					found.doubt = "A plan fails whenever it evaluates this expression."
				}
				f.uses = append(f.uses, found)
			}
		}
	}
}

func (f *finder) matchPath(i item) {
	for _, candidate := range f.features {
		if slices.Contains(candidate.paths, i.path) && (candidate.only == nil || candidate.only(i)) {
			f.uses = append(f.uses, use{feature: candidate, at: i.at, doubt: candidate.doubt})
		}
	}
}
