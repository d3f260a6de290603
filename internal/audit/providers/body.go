package providers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A body is one block, evaluated and fitted to its schema. HCL's hcldec would do that too, but only with HCL's own
// evaluator, which cannot say where a value came from.
type body struct {
	schema *plugin.Block
	// path has the types of the nested blocks that lead here, each followed by a dot. at is the block's header.
	path     string
	at       hcl.Range
	settings map[string]*setting
	// context is nil where the block stands for those of a dynamic block that are not known.
	context *eval.Instance
}

// A setting is an argument, or all the nested blocks of one type.
type setting struct {
	// path is that of the body, and then the name.
	path string
	at   hcl.Range
	// values has the value of an argument, or else the for_each of each dynamic block.
	values []*eval.Value

	// attribute is set for an argument. converted is its value as the provider gets it.
	attribute *plugin.Attribute
	converted cty.Value

	// nested is set for blocks. areUnknown says that there can be more of them.
	nested     *plugin.Nested
	blocks     []*body
	areUnknown bool
}

func (s *setting) name() string { return s.path[strings.LastIndex(s.path, ".")+1:] }

// isSecret reports whether the setting's own value may be a secret. Those in its blocks are settings of their own.
func (s *setting) isSecret() bool {
	return s.attribute != nil && s.attribute.IsSecret() && !s.converted.IsNull() || slices.ContainsFunc(s.values, (*eval.Value).ContainsMarked)
}

// all returns the setting, and those in its blocks at any depth.
func (s *setting) all() []*setting {
	all := []*setting{s}
	for _, block := range s.blocks {
		all = append(all, block.all()...)
	}
	return all
}

func (b *body) all() []*setting {
	var all []*setting
	for _, name := range slices.Sorted(maps.Keys(b.settings)) {
		all = append(all, b.settings[name].all()...)
	}
	return all
}

// value returns the body as the provider gets it, where argument gives the value of each argument.
func (b *body) value(argument func(*setting) cty.Value) cty.Value {
	given := make(map[string]cty.Value, len(b.settings))
	for name, s := range b.settings {
		switch {
		case s.attribute != nil:
			given[name] = argument(s)
		case s.areUnknown:
			given[name] = cty.UnknownVal(b.schema.Type.AttributeType(name))
		case len(s.blocks) > 0:
			blocks := make([]cty.Value, len(s.blocks))
			for i, block := range s.blocks {
				blocks[i] = block.value(argument)
			}
			given[name] = s.nested.Collect(blocks, nil)
		}
	}
	return b.schema.Fill(given)
}

// A misfit is a way in which a block does not fit its schema.
type misfit struct {
	// path is that of the setting. text has the summary on its first line.
	path, text string
	at         hcl.Range
	// values are those that the misfit follows from. There are none for a mistake in the names.
	values    []*eval.Value
	isMissing bool
}

// A reader fits one block to its schema.
type reader struct {
	// owner names the block in a message, and keyword is resource, data, ephemeral or provider.
	owner, keyword string
	misfits        []misfit
}

// read evaluates a body in a context. That is nil inside a dynamic block whose elements are not known, of which the
// engines check only the names.
func (r *reader) read(context *eval.Instance, written *module.Body, schema *plugin.Block, path string, at hcl.Range) *body {
	b := &body{schema: schema, path: path, at: at, settings: map[string]*setting{}, context: context}
	arguments, blocks := r.contentOf(written, b)
	// meant has the likely names of those that the schema lacks. If one is required, that is no second mistake.
	var meant []string
	unknown := func(kind, name string, at hcl.Range) {
		meant = append(meant, diag.Suggestions(name, schema.Names())...)
		r.add(misfit{path: path + name, at: at}, "%s has no %s %q\n%s", r.nameOf(b), kind, name,
			cmp.Or(diag.DidYouMean(name, schema.Names()), "Remove it, or use a version of the provider that has it."))
	}
	for _, argument := range arguments {
		switch name := argument.Name; {
		case schema.Attributes[name] != nil:
			b.settings[name] = r.readArgument(context, argument, schema.Attributes[name], path+name)
		case schema.Blocks[name] == nil:
			unknown("argument", name, argument.NameRange)
		case module.IsJSON(argument.Range.Filename):
			blocks = append(blocks, argument.AsBlocks()...)
		default:
			meant = append(meant, name)
			r.add(misfit{path: path + name, at: argument.NameRange}, "%s%s of %s is a block, and not an argument\n"+
				"Write it without the equals sign. To make blocks from a value, use a dynamic block.", path, name, r.owner)
		}
	}
	for _, block := range blocks {
		name, attribute := block.Type, schema.Attributes[block.Type]
		nested := schema.Blocks[name]
		if attribute != nil && !attribute.IsReadOnly() {
			nested = attribute.AsBlocks()
		}
		switch earlier := b.settings[name]; {
		case attribute != nil && module.IsJSON(block.Range.Filename):
			// Without the schema, it has looked like a block.
			b.settings[name] = &setting{path: path + name, at: block.Range, areUnknown: true}
		case nested != nil && (earlier == nil || earlier.attribute == nil):
			b.settings[name] = cmp.Or(earlier, &setting{path: path + name, at: block.Range, nested: nested})
			r.readBlocks(context, block, b.settings[name])
		case attribute != nil:
			meant = append(meant, name)
			r.add(misfit{path: path + name, at: block.Range}, "%s%s of %s is an argument, and not a block\n"+
				"Set it once, with an equals sign.", path, name, r.owner)
		case path == "" && block.Dynamic != nil && module.IsMetaArgument(r.keyword, name):
			r.add(misfit{path: name, at: block.Range}, "The block %s of %s cannot be dynamic\n"+
				"The engine reads it before it evaluates anything. Write it as a plain block.", name, r.owner)
		default:
			unknown("block", name, block.Range)
		}
	}
	r.checkCounts(b, meant)
	return b
}

// contentOf leaves out the meta-arguments, and takes in what the block named _ holds.
func (r *reader) contentOf(written *module.Body, b *body) (arguments []*module.Argument, blocks []*module.Nested) {
	if b.path != "" {
		return written.SortedArguments(), slices.Clip(written.Nested)
	}
	arguments = slices.DeleteFunc(written.SortedArguments(), func(argument *module.Argument) bool {
		return module.IsMetaArgument(r.keyword, argument.Name)
	})
	for _, block := range written.Nested {
		if block.Type == "_" {
			arguments, blocks = append(arguments, block.SortedArguments()...), append(blocks, block.Nested...)
		} else if block.Dynamic != nil || !module.IsMetaArgument(r.keyword, block.Type) {
			blocks = append(blocks, block)
		}
	}
	return arguments, blocks
}

func (r *reader) add(found misfit, format string, args ...any) {
	found.text = fmt.Sprintf(format, args...)
	r.misfits = append(r.misfits, found)
}

func (r *reader) nameOf(b *body) string {
	if b.path == "" {
		return r.owner
	}
	return "The block " + strings.TrimSuffix(b.path, ".") + " of " + r.owner
}

func (r *reader) readArgument(context *eval.Instance, argument *module.Argument, attribute *plugin.Attribute, path string) *setting {
	s := &setting{path: path, at: argument.Range, attribute: attribute, converted: cty.UnknownVal(attribute.Type)}
	if context == nil {
		return s
	}
	value := context.Argument(argument).Value
	s.values = []*eval.Value{value}
	plain := value.Value
	if value.ContainsMarked() {
		plain, _ = plain.UnmarkDeep()
	}
	converted, err := safehcl.Convert(plain, attribute.Constraint())
	switch {
	case attribute.IsReadOnly() && !plain.IsNull():
		r.add(misfit{path: path, at: s.at}, "%s of %s is read-only\nThe provider computes it. Remove the argument.", path, r.owner)
	case err == nil:
		s.converted = converted
	case !limits.Exceeded(err):
		detail := "It takes a value of the type " + attribute.Type.FriendlyName() + "."
		// The reason can name the keys of a map.
		if !s.isSecret() {
			detail += " This one does not fit: " + safehcl.WithPath(err).Error() + "."
		}
		r.add(misfit{path: path, at: s.at, values: s.values}, "%s of %s has the wrong type\n%s", path, r.owner, detail)
	}
	return s
}

// readBlocks adds the blocks that one written block yields.
func (r *reader) readBlocks(context *eval.Instance, block *module.Nested, into *setting) {
	// No SDK makes blocks with labels, so their values are not worth sending.
	isLabelled := into.nested.Nesting == plugin.Map
	if len(block.Labels) > 0 && !isLabelled {
		r.add(misfit{path: into.path, at: block.Range}, "The block %s of %s takes no label\nRemove it.", into.path, r.owner)
	}
	contexts, areUnknown := []*eval.Instance{nil}, isLabelled || block.Dynamic != nil
	if context != nil && !isLabelled {
		known, forEach := context.Repeated(block)
		if forEach != nil {
			into.values = append(into.values, forEach)
		}
		if areUnknown = forEach != nil && !forEach.IsKnown(); !areUnknown {
			contexts = known
		}
	}
	into.areUnknown = into.areUnknown || areUnknown
	for _, inside := range contexts {
		if read := r.read(inside, &block.Body, into.nested.Block, into.path+".", block.Range); !areUnknown {
			into.blocks = append(into.blocks, read)
		}
	}
}

// checkCounts reports the arguments that are missing, and the blocks of which there are too few or too many.
func (r *reader) checkCounts(b *body, meant []string) {
	before := len(r.misfits)
	for name, attribute := range b.schema.Attributes {
		if attribute.Required && b.settings[name] == nil && !slices.Contains(meant, name) {
			r.add(misfit{path: b.path + name, at: b.at, isMissing: true}, "%s lacks the required argument %q\nSet it.", r.nameOf(b), name)
		}
	}
	for name, nested := range b.schema.Blocks {
		s, most := cmp.Or(b.settings[name], &setting{at: b.at}), nested.Max
		if nested.Nesting == plugin.Single || nested.Nesting == plugin.Group {
			most = 1
		}
		found := misfit{path: b.path + name, at: s.at, values: s.values}
		if !s.areUnknown && len(s.blocks) < nested.Min && !slices.Contains(meant, name) {
			r.add(found, "%s has too few blocks %q\nIt needs at least %d.", r.nameOf(b), name, nested.Min)
		} else if !s.areUnknown && most > 0 && len(s.blocks) > most {
			found.at = s.blocks[most].at
			r.add(found, "%s has too many blocks %q\nIt takes at most %d.", r.nameOf(b), name, most)
		}
	}
	slices.SortFunc(r.misfits[before:], func(a, b misfit) int { return cmp.Compare(a.path, b.path) })
}
