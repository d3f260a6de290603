package module

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// A Config is what the files of one folder declare, with the override files merged in.
// Of expressions it keeps what they refer to, and no syntax tree.
type Config struct {
	Calls     map[string]*Call
	Variables map[string]*Variable
	Locals    map[string]*Block
	Outputs   map[string]*Block
	Checks    map[string]*Block
	// Resources holds managed resources, data sources and ephemeral resources.
	Resources map[Symbol]*Resource
	Providers map[ProviderName]*Block
	// ProviderSources has the sources in required_providers, in lower case, by local name.
	ProviderSources map[string]string
}

func readConfig(dir, shownDir string, found folder) (*Config, error) {
	config := &Config{
		Calls: map[string]*Call{}, Variables: map[string]*Variable{}, Locals: map[string]*Block{}, Outputs: map[string]*Block{},
		Checks: map[string]*Block{}, Resources: map[Symbol]*Resource{}, Providers: map[ProviderName]*Block{}, ProviderSources: map[string]string{},
	}
	for i, name := range slices.Concat(found.primary, found.overrides) {
		shown := path.Join(shownDir, name)
		f, err := parseFile(filepath.Join(dir, name), shown)
		if err != nil {
			return nil, err
		}
		f.override = i >= len(found.primary)
		if diags := config.add(f); diags.HasErrors() {
			return nil, invalidFile(shown, diags)
		}
	}
	return config, nil
}

// add passes over other kinds of block, and all that the engines would refuse but that does not confuse guard.
func (c *Config) add(f *file) hcl.Diagnostics {
	name, typeAndName := []string{"name"}, []string{"type", "name"}
	content, _, diags := f.body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"}, {Type: "locals"},
		{Type: "module", LabelNames: name}, {Type: "variable", LabelNames: name}, {Type: "output", LabelNames: name},
		{Type: "check", LabelNames: name}, {Type: "provider", LabelNames: name},
		{Type: "resource", LabelNames: typeAndName}, {Type: "data", LabelNames: typeAndName}, {Type: "ephemeral", LabelNames: typeAndName},
	}})
	for _, block := range content.Blocks {
		var more hcl.Diagnostics
		switch block.Type {
		case "terraform":
			c.addProviderSources(block.Body)
		case "locals":
			c.addLocals(f, block)
		case "module":
			more = c.addCall(f, block)
		case "variable":
			more = c.addVariable(f, block)
		case "output":
			more = addBlock(c.Outputs, f, block, "value", "depends_on", "precondition")
		case "check":
			more = addBlock(c.Checks, f, block, "assert", "data")
		case "provider":
			c.addProvider(f, block)
		case "resource":
			more = c.addResource(f, block, Managed)
		case "data":
			more = c.addResource(f, block, Data)
		case "ephemeral":
			more = c.addResource(f, block, Ephemeral)
		}
		diags = append(diags, more...)
	}
	return diags
}

// declare returns what a block of a primary file adds to declared, or what one of an override file changes there.
func declare[K comparable, T any](declared map[K]*T, key K, fresh *T, f *file, block *hcl.Block) (*T, hcl.Diagnostics) {
	earlier, exists := declared[key]
	switch {
	case f.override && exists:
		return earlier, nil
	case f.override:
		return fresh, problem(block.DefRange, "There is no such "+block.Type+" block to override")
	case exists:
		return fresh, problem(block.DefRange, "Another "+block.Type+" block has the same name")
	}
	declared[key] = fresh
	return fresh, nil
}

func (c *Config) addLocals(f *file, block *hcl.Block) {
	locals, _ := block.Body.JustAttributes()
	for name, local := range locals {
		c.Locals[name] = &Block{Range: local.Range, References: f.references(item{name: name, expr: local.Expr})}
	}
}

// addBlock adds a block of which the engines evaluate only the named parts.
func addBlock(declared map[string]*Block, f *file, block *hcl.Block, evaluated ...string) hcl.Diagnostics {
	added, diags := declare(declared, block.Labels[0], &Block{Range: block.DefRange}, f, block)
	added.merge(f, only(f.items(block.Body), evaluated...))
	return diags
}
