package terragrunt

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// valuesFile is where a stack writes the values of a unit.
const valuesFile = "terragrunt.values.hcl"

// A name is what a reference can begin with, or a part of that. It has either a value or parts. Parts are worked out one
// by one, which is how a local value can read another without all of them depending on each other.
type name struct {
	value func() *eval.Value
	parts map[string]*name
}

func (n *name) whole() *eval.Value {
	if n.value != nil {
		return n.value()
	}
	parts := map[string]*eval.Value{}
	for _, key := range slices.Sorted(maps.Keys(n.parts)) {
		parts[key] = n.parts[key].whole()
	}
	return eval.Object(parts)
}

func fixed(value *eval.Value) *name { return &name{value: func() *eval.Value { return value }} }

// Resolve implements eval.Dialect.
func (c *config) Resolve(reference hcl.Traversal) (*eval.Value, hcl.Traversal) {
	found, rest := c.name(reference.RootName()), reference[1:]
	if found == nil {
		return nil, nil
	}
	for ; len(rest) > 0; rest = rest[1:] {
		step, _ := rest[0].(hcl.TraverseAttr)
		if index, isIndex := rest[0].(hcl.TraverseIndex); isIndex {
			step.Name, _ = eval.Text(index.Key)
		}
		if found.parts[step.Name] == nil {
			break
		}
		found = found.parts[step.Name]
	}
	return found.whole(), rest
}

func (c *config) name(root string) *name {
	if c.names[root] == nil {
		switch root {
		case "local":
			c.names[root] = c.locals()
		case "include":
			c.names[root] = c.exposedIncludes()
		case "dependency":
			c.names[root] = c.dependencies()
		case "feature":
			c.names[root] = c.features()
		case "values":
			c.names[root] = c.stackValues()
		}
	}
	return c.names[root]
}

func (c *config) locals() *name {
	locals := &name{parts: map[string]*name{}}
	for _, block := range c.ownBlocks("locals") {
		for key, attribute := range block.Body.Attributes {
			locals.parts[key] = &name{value: func() *eval.Value {
				return c.evaluate(attribute).Named("local."+key, attribute.NameRange).Keyed(key, attribute.NameRange)
			}}
		}
	}
	return locals
}

func (c *config) exposedIncludes() *name {
	includes := &name{parts: map[string]*name{}}
	for _, included := range c.includes() {
		// A block with no label is read as include.locals.
		if included.label == "" && len(c.includes()) == 1 {
			return included.exposed()
		}
		includes.parts[included.label] = included.exposed()
	}
	return includes
}

// exposed returns the file as an exposed include or read_terragrunt_config gives it.
func (c *config) exposed() *name {
	if c.unreadable != nil {
		return fixed(c.unreadable)
	}
	parts := map[string]*name{}
	for key, attribute := range c.body.Attributes {
		parts[key] = &name{value: func() *eval.Value { return c.evaluate(attribute) }}
	}
	parts["locals"], parts["dependency"], parts["feature"] = c.name("local"), c.name("dependency"), c.name("feature")
	parts["inputs"] = &name{value: func() *eval.Value { return c.inputs().object() }}
	parts["terraform"] = &name{value: func() *eval.Value { return c.single("terraform").object() }}
	parts["remote_state"] = &name{value: func() *eval.Value { return c.remoteState().Value }}
	parts["generate"] = &name{value: func() *eval.Value {
		files := map[string]*eval.Value{}
		for _, file := range c.generated() {
			files[file.label] = file.Value
		}
		return eval.Object(files)
	}}
	return &name{parts: parts}
}

func (c *config) features() *name {
	features := &name{parts: map[string]*name{}}
	for _, flag := range slices.Concat(c.top.blocks("feature"), c.ownBlocks("feature")) {
		features.parts[flag.label()] = &name{parts: map[string]*name{"value": {value: func() *eval.Value {
			return flag.get("default").Named("feature."+flag.label(), flag.TypeRange).Assuming(eval.OnEnvironment)
		}}}}
	}
	return features
}

// stackValues is unknown for a unit that no stack has generated, such as one in a catalog.
func (c *config) stackValues() *name {
	for _, dir := range []string{filepath.Dir(c.path), c.dir} {
		if path := filepath.Join(dir, valuesFile); c.exists(path) {
			return fixed(c.attributesOf(path, "values.", startOf(c.path)))
		}
	}
	return fixed(eval.Unknown("values", "only a stack sets", startOf(c.path)))
}

// attributesOf returns those of a file of values as an object. A trace has their names after a prefix.
func (c *config) attributesOf(path, prefix string, namedAt hcl.Range) *eval.Value {
	file, attributes := c.open(path, nil, namedAt), map[string]*eval.Value{}
	for key, attribute := range file.body.Attributes {
		attributes[key] = file.evaluate(attribute).Named(prefix+key, attribute.NameRange).Keyed(key, attribute.NameRange)
	}
	return cmp.Or(file.unreadable, eval.Object(attributes))
}
