package module

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A Config is what the files of one folder declare, with the override files merged in.
type Config struct {
	// Dir is the folder's absolute path, with symbolic links resolved.
	Dir string
	// Files is in the order in which the engines merge them: by name, with the override files last.
	Files []*File
	// Other has the blocks that declare nothing which an expression can refer to: terraform, moved, removed, import,
	// action, language and symbols. They are in the order of Files.
	Other []*Nested

	Calls     map[string]*Call
	Variables map[string]*Variable
	Locals    map[string]*Block
	Outputs   map[string]*Block
	Checks    map[string]*Block
	// Resources holds managed resources, data sources and ephemeral resources.
	Resources map[addrs.Symbol]*Resource
	Providers map[ProviderName]*Block
	// ProviderSources has the sources in required_providers, in lower case, by local name.
	ProviderSources map[string]string
	// ComputedSources has those that are made from variables, as Terraform 1.17 allows. Only an evaluation can tell
	// them, so ProviderSources has the source that the name implies in their place.
	ComputedSources map[string]hcl.Expression

	// nearest has the answers of NearestTo.
	nearest     map[addrs.Symbol]string
	findNearest sync.Once
}

func newConfig(dir string, files []*File) (*Config, error) {
	config := &Config{
		Dir: dir, Calls: map[string]*Call{}, Variables: map[string]*Variable{}, Locals: map[string]*Block{},
		Outputs: map[string]*Block{}, Checks: map[string]*Block{}, Resources: map[addrs.Symbol]*Resource{},
		Providers: map[ProviderName]*Block{}, ProviderSources: map[string]string{},
		ComputedSources: map[string]hcl.Expression{},
	}
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	for _, overrides := range []bool{false, true} {
		for _, f := range files {
			if f.Override != overrides {
				continue
			}
			config.Files = append(config.Files, f)
			if diags := config.add(f); diags.HasErrors() {
				return nil, InvalidFile(f.Name, diags)
			}
		}
	}
	return config, nil
}

// add skips other kinds of block. It does not validate: it refuses only what would confuse guard.
func (c *Config) add(f *File) hcl.Diagnostics {
	name, typeAndName := []string{"name"}, []string{"type", "name"}
	content, _, diags := f.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"}, {Type: "locals"}, {Type: "moved"}, {Type: "removed"}, {Type: "import"},
		{Type: "module", LabelNames: name}, {Type: "variable", LabelNames: name}, {Type: "output", LabelNames: name},
		{Type: "check", LabelNames: name}, {Type: "provider", LabelNames: name},
		{Type: "resource", LabelNames: typeAndName}, {Type: "data", LabelNames: typeAndName},
		{Type: "ephemeral", LabelNames: typeAndName}, {Type: "action", LabelNames: typeAndName}, {Type: "language"},
		{Type: "symbols", LabelNames: name},
	}})
	for _, block := range content.Blocks {
		var more hcl.Diagnostics
		switch block.Type {
		case "terraform", "moved", "removed", "import", "action", "language", "symbols":
			other := &Nested{Body: f.readBlock(block), Type: block.Type, Labels: block.Labels, Range: block.DefRange}
			c.Other = append(c.Other, other)
			c.addProviderSources(other)
		case "locals":
			c.addLocals(f, block)
		case "module":
			more = c.addCall(f, block)
		case "variable":
			more = c.addVariable(f, block)
		case "output":
			more = addBlock(c.Outputs, f, block)
		case "check":
			more = addBlock(c.Checks, f, block)
		case "provider":
			c.addProvider(f, block)
		case "resource":
			more = c.addResource(f, block, addrs.Managed)
		case "data":
			more = c.addResource(f, block, addrs.Data)
		case "ephemeral":
			more = c.addResource(f, block, addrs.Ephemeral)
		}
		diags = append(diags, more...)
	}
	return diags
}

// declare returns what a block of a primary file adds to declared, or what one of an override file changes there.
func declare[K comparable, T any](declared map[K]*T, key K, fresh *T, f *File, block *hcl.Block) (*T, hcl.Diagnostics) {
	earlier, exists := declared[key]
	switch {
	case f.Override && exists:
		return earlier, nil
	case f.Override:
		return fresh, problem(block.DefRange, "There is no such "+block.Type+" block to override")
	case exists:
		return fresh, problem(block.DefRange, "Another "+block.Type+" block has the same name")
	}
	declared[key] = fresh
	return fresh, nil
}

func (c *Config) addLocals(f *File, block *hcl.Block) {
	for name, local := range f.readBlock(block).Arguments {
		c.Locals[name] = &Block{
			Body: Body{Arguments: map[string]*Argument{"value": local}}, Range: local.Range,
			References: local.References,
		}
	}
}

func addBlock(declared map[string]*Block, f *File, block *hcl.Block) hcl.Diagnostics {
	added, diags := declare(declared, block.Labels[0], &Block{Range: block.DefRange}, f, block)
	added.define(f, block)
	return diags
}

// Blocks returns every block that declares something, and every local value, in the order of the source.
func (c *Config) Blocks() []*Block {
	var all []*Block
	for _, named := range []map[string]*Block{c.Locals, c.Outputs, c.Checks} {
		all = slices.AppendSeq(all, maps.Values(named))
	}
	all = slices.AppendSeq(all, maps.Values(c.Providers))
	for _, variable := range c.Variables {
		all = append(all, &variable.Block)
	}
	for _, resource := range c.Resources {
		all = append(all, &resource.Block)
	}
	for _, call := range c.Calls {
		all = append(all, &call.Block)
	}
	slices.SortFunc(all, func(a, b *Block) int { return ComparePlaces(a.Range, b.Range) })
	return all
}

// OtherBlocks returns the blocks of one type among Other.
func (c *Config) OtherBlocks(blockType string) []*Nested {
	return (&Body{Nested: c.Other}).Blocks(blockType)
}

// Declares reports whether the module declares a symbol. A data source inside a check block counts.
func (c *Config) Declares(symbol addrs.Symbol) bool {
	switch symbol.Kind {
	case addrs.InputValue:
		return c.Variables[symbol.Name] != nil
	case addrs.LocalValue:
		return c.Locals[symbol.Name] != nil
	case addrs.ModuleCall:
		return c.Calls[symbol.Name] != nil
	}
	return c.Resources[symbol] != nil || c.DataInChecks()[symbol] != nil
}

// DataInChecks returns the data sources inside check blocks, which Resources lacks.
func (c *Config) DataInChecks() map[addrs.Symbol]*Resource {
	found := map[addrs.Symbol]*Resource{}
	for _, check := range c.Checks {
		for _, scoped := range check.Blocks("data") {
			if len(scoped.Labels) == 2 {
				found[addrs.Symbol{Kind: addrs.Data, Name: strings.Join(scoped.Labels, ".")}] = scoped.asResource()
			}
		}
	}
	return found
}

// Symbols returns the module's symbols of one kind, sorted by name.
func (c *Config) Symbols(kind addrs.Kind) []addrs.Symbol {
	var names []string
	switch kind {
	case addrs.InputValue:
		names = slices.Collect(maps.Keys(c.Variables))
	case addrs.LocalValue:
		names = slices.Collect(maps.Keys(c.Locals))
	case addrs.ModuleCall:
		names = slices.Collect(maps.Keys(c.Calls))
	}
	for symbol := range c.Resources {
		if symbol.Kind == kind {
			names = append(names, symbol.Name)
		}
	}
	slices.Sort(names)
	return lists.Map(names, func(name string) addrs.Symbol { return addrs.Symbol{Kind: kind, Name: name} })
}
