package patch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// editNested plans the edits of remove and blocks. Removals come first, so that one patch can replace a nested block.
func (p *planner) editNested(target graph.Resource) {
	wanted, in, definitions := p.changes[target], p.folderOf(target.Module), target.Config().Definitions
	for _, name := range slices.Sorted(maps.Keys(wanted.removed)) {
		path := strings.Split(name, ".")
		for _, definition := range definitions {
			in.revise(definition, func(resource block) bool {
				for _, body := range resource.bodiesAt(path[:len(path)-1]) {
					body.removeNamed(path[len(path)-1])
				}
				return resource.hasAt(path)
			})
		}
		if replacement, isSet := wanted.set[name]; isSet && len(path) == 1 {
			in.revise(definitions[0], func(resource block) bool {
				resource.setArgument(name, replacement.value)
				return false
			})
		}
	}

	for _, name := range slices.Sorted(maps.Keys(wanted.blocks)) {
		path := strings.Split(name, ".")
		definition := definitions[0]
		if wanted.removed[path[0]] == nil {
			definition = in.definitionOf(target.Config(), path[0])
		}
		in.revise(definition, func(resource block) bool {
			for _, parent := range resource.bodiesAt(path[:len(path)-1]) {
				if !parent.ensure(path[len(path)-1]) {
					p.report(wanted.blocks[name].locate(diag.Errorf(CodeConflict, "%s is an argument of %s\n"+
						"blocks changes only nested blocks, which are written without an equals sign. Give it a whole "+
						"value, in set or in the block that has it.", name, target.Address()), "blocks"))
				}
			}
			return false
		})
		in.revise(definition, func(resource block) bool {
			for _, body := range resource.bodiesAt(path) {
				p.setInBlock(target, name, body)
			}
			return false
		})
	}
}

// setInBlock sets the arguments that the patches give the nested blocks with a dotted name.
func (p *planner) setInBlock(target graph.Resource, name string, body block) {
	settings := p.changes[target].settingsIn(name)
	for _, argument := range slices.Sorted(maps.Keys(settings)) {
		if body.hasBlock(argument) {
			p.report(settings[argument].by.locate(diag.Errorf(CodeConflict, "%s.%s is a nested block of %s\n"+
				"Give it a key of its own, as in blocks = { \"%[1]s.%[2]s\" = { ... } }.",
				name, argument, target.Address()), "blocks"))
			continue
		}
		body.setArgument(argument, settings[argument].value)
	}
}

// definitionOf returns the definition whose argument or nested blocks of a name count. An override file's take the
// place of all earlier ones. If none has the name, it is the resource's own block.
func (f *folder) definitionOf(config *module.Resource, name string) module.Definition {
	for _, definition := range slices.Backward(config.Definitions) {
		if f.block(definition).has(name) {
			return definition
		}
	}
	return config.Definitions[0]
}

// ensure makes the block yield at least one nested block of a type. It returns false if the name is an argument's.
func (b block) ensure(blockType string) bool {
	dynamics := b.nested("dynamic", blockType)
	if len(b.nested(blockType)) > 0 || slices.ContainsFunc(dynamics, block.alwaysYields) {
		return true
	}
	if existing := b.attribute(blockType); existing != nil {
		// These are two ways in which JSON writes no block.
		written := strings.Join(strings.Fields(string(existing.Expr.Range().SliceBytes(b.source))), "")
		b.replace(existing.Expr.Range(), "{}")
		return b.file.JSON && (written == "null" || written == "[]")
	}
	if len(dynamics) == 0 {
		b.add(b.nestedBlock(blockType, nil))
	} else if len(dynamics) > 1 || !dynamics[0].yieldFallback(blockType) {
		b.addFallback(blockType, dynamics)
	}
	return true
}

// alwaysYields reports whether a dynamic block's for_each is written as a list with an element. One with no for_each is
// the engine's to report.
func (b block) alwaysYields() bool {
	forEach := b.attribute("for_each")
	if forEach == nil {
		return true
	}
	elements, _ := hcl.ExprList(forEach.Expr)
	return len(elements) > 0
}

// fallbackKey is the key of the one element that a dynamic block iterates over in place of none.
const fallbackKey = "guard_patch"

// yieldFallback makes a dynamic block yield an empty block where it would yield none. A second dynamic block would be
// simpler, but validate refuses two for a type that can occur only once, such as timeouts.
// It returns false for content in JSON that has an object, as that could be an argument or a block.
func (b block) yieldFallback(blockType string) bool {
	iterator := blockType
	if named := b.attribute("iterator"); named != nil {
		iterator = hcl.ExprAsKeyword(named.Expr)
	}
	isFallback := fmt.Sprintf("%s.key == %q", iterator, fallbackKey)

	contents := b.nested("content")
	if b.file.JSON && slices.ContainsFunc(contents, block.hasObject) {
		return false
	}
	// An index chooses, since a condition would convert the two collections to one type.
	b.wrap(b.attribute("for_each"), "[for given in [",
		"] : [given, { "+fallbackKey+" = null }][length(given) > 0 ? 0 : 1]][0]")
	for _, content := range contents {
		arguments, _ := content.body.JustAttributes() // It complains of nested blocks, and still returns the arguments.
		for _, argument := range arguments {
			content.wrap(argument, isFallback+" ? null : ", "")
		}
		if content.native != nil {
			for _, inner := range content.native.Body.Blocks {
				block{editor: b.editor, body: inner.Body, native: inner}.leaveOutIf(isFallback)
			}
		}
	}
	return true
}

// hasObject reports whether a body in JSON has an object, or an array with one.
func (b block) hasObject() bool {
	arguments, _ := b.body.JustAttributes()
	for name := range arguments {
		if len(b.nested(name)) > 0 {
			return true
		}
	}
	return false
}

// leaveOutIf makes a nested block in native syntax yield nothing under a condition.
func (b block) leaveOutIf(condition string) {
	if b.native.Type == "dynamic" {
		if forEach := b.attribute("for_each"); forEach != nil {
			// The condition hides the errors of the collection, and the index keeps its type.
			b.wrap(forEach, "[[], "+condition+" ? null : ", "]["+condition+" ? 0 : 1]")
		}
		return
	}
	_, indent := b.lineOf(b.native.TypeRange.Start.Byte)
	// The default iterator would hide one of the same name from the content.
	b.replace(b.native.TypeRange, b.lines(fmt.Sprintf("dynamic %q {\n%s  for_each = %s ? [] : [null]\n"+
		"%[2]s  iterator = guard_block\n%[2]s  content", b.native.Type, indent, condition)))
	b.insert(b.native.CloseBraceRange.End.Byte, b.lines("\n"+indent+"}"))
}

// addFallback adds a dynamic block that yields an empty block where none of the others yields any.
func (b block) addFallback(blockType string, dynamics []block) {
	var lengths []string
	for _, dynamic := range dynamics {
		lengths = append(lengths, "length("+b.nativeText(dynamic.attribute("for_each").Expr)+")")
	}
	items := []string{
		b.argument("for_each", b.expression(strings.Join(lengths, " + ")+" > 0 ? [] : [null]")),
		b.nestedBlock("content", nil),
	}
	if b.file.JSON {
		b.add(b.nestedBlock("dynamic", []string{b.nestedBlock(blockType, items)}))
		return
	}
	b.add(b.nestedBlock(fmt.Sprintf("dynamic %q", blockType), items))
}

// wrap puts native syntax around the value of an argument.
func (e *editor) wrap(argument *hcl.Attribute, before, after string) {
	if e.file.JSON {
		e.replace(argument.Expr.Range(), e.expression(before+e.nativeText(argument.Expr)+after))
		return
	}
	e.insert(argument.Expr.Range().Start.Byte, before)
	e.insert(argument.Range.End.Byte, after)
}

// nativeText returns an expression of the editor's file in native syntax, with LF as its line ending.
func (e *editor) nativeText(expr hcl.Expression) string {
	written := strings.ReplaceAll(string(expr.Range().SliceBytes(e.source)), "\r\n", "\n")
	if !e.file.JSON {
		return written
	}
	var parts []string
	switch written[0] {
	case '"':
		return quoteTemplate(module.PlainString(expr))
	case '[':
		elements, _ := hcl.ExprList(expr)
		return "[" + strings.Join(lists.Map(elements, e.nativeText), ", ") + "]"
	case '{':
		pairs, _ := hcl.ExprMap(expr)
		for _, pair := range pairs {
			parts = append(parts, e.nativeText(pair.Key)+" = "+e.nativeText(pair.Value))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return written
}

// quoteTemplate writes a template as a quoted one. Only its literal parts take escapes.
func quoteTemplate(template string) string {
	quoted := &text{source: []byte(template)}
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	tokens, _ := hclsyntax.LexTemplate(quoted.source, "", hcl.InitialPos)
	depth := 0
	for _, token := range tokens {
		switch {
		case token.Type == hclsyntax.TokenTemplateInterp || token.Type == hclsyntax.TokenTemplateControl:
			depth++
		case token.Type == hclsyntax.TokenTemplateSeqEnd:
			depth--
		case depth == 0:
			quoted.replace(token.Range, escaper.Replace(string(token.Bytes)))
		}
	}
	return `"` + string(quoted.result()) + `"`
}
