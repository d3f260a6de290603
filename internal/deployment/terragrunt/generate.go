package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// Settings are the attributes of a generate or a remote_state block. Either can also be written as an attribute, to take
// it from another file.
type Settings struct {
	*eval.Value

	At    hcl.Range
	label string
	// contents is the expression of a generate block's text, or nil.
	contents hclsyntax.Expression
}

// mayDeclare is false for a template that never names a type of block, and interpolates only after an equals sign. Most
// that guard cannot work out are such, with the account of a provider or a backend.
func (s Settings) mayDeclare(blockType string) bool {
	template, isTemplate := s.contents.(*hclsyntax.TemplateExpr)
	if !isTemplate {
		return true
	}
	line := ""
	for _, part := range template.Parts {
		literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		if isLiteral {
			written, _ := eval.Text(literal.Val)
			line += written
		}
		if strings.Contains(line, blockType) || !isLiteral && !strings.Contains(line, "=") {
			return true
		}
		line = line[strings.LastIndex(line, "\n")+1:]
	}
	return false
}

// remoteState returns that of the last layer which has one. Its value is null if none has.
func (c *config) remoteState() Settings {
	for _, layer := range slices.Backward(c.layers()) {
		if blocks := layer.ownBlocks("remote_state"); len(blocks) > 0 {
			return Settings{Value: blocks[0].object(), At: blocks[0].rangeOf("config")}
		}
		if attribute := layer.body.Attributes["remote_state"]; attribute != nil {
			return Settings{Value: layer.evaluate(attribute), At: attribute.NameRange}
		}
		if layer.unreadable != nil {
			return Settings{Value: layer.unreadable}
		}
	}
	return Settings{Value: null()}
}

// generated returns the files that the layers generate.
func (c *config) generated() []Settings {
	var files []Settings
	add := func(file Settings) {
		files = append(slices.DeleteFunc(files, func(earlier Settings) bool { return earlier.label == file.label }), file)
	}
	for _, layer := range c.layers() {
		for _, block := range layer.ownBlocks("generate") {
			file := Settings{Value: block.object(), At: block.rangeOf("contents"), label: block.label()}
			if contents := block.Body.Attributes["contents"]; contents != nil {
				file.contents = contents.Expr
			}
			add(file)
		}
		if attribute := layer.body.Attributes["generate"]; attribute != nil {
			all := layer.evaluate(attribute)
			for label, file := range all.Attributes() {
				add(Settings{Value: file, At: attribute.NameRange, label: label})
			}
			if !all.IsKnown() {
				files = append(files, Settings{Value: all, At: attribute.NameRange})
			}
		}
	}
	return files
}

// generates reports whether the unit may generate a file that declares a variable or a local value.
func (c *config) generates() bool {
	return slices.ContainsFunc(c.generated(), func(file Settings) bool {
		content, isKnown := text(file.Get("contents"))
		return !isKnown || strings.Contains(content, "variable") || strings.Contains(content, "locals")
	})
}

// WorkIn returns the files as Terragrunt would give them to the engine: the module in a folder, with the unit's own
// files copied over it, and then the generated ones. It writes nothing.
func (u *Unit) WorkIn(dir string) host.Files {
	u.workDir, u.copied = dir, u.copyTo(dir)
	files := u.config.files
	if entries, _ := files.ReadDir(u.Dir); dir != u.Dir && len(entries) > 1 {
		files = u.copied
	}
	contents := map[string][]byte{}
	for _, file := range u.config.generated() {
		name, hasName := text(file.Get("path"))
		path, disabled := module.Absolute(dir, name), file.Get("disable")
		if _, err := files.Stat(path); is(disabled, "true") || hasName && err == nil && is(file.Get("if_exists"), "skip") {
			continue
		}
		content, isKnown := text(file.Get("contents"))
		if isKnown = isKnown && hasName && disabled.IsKnown(); !isKnown {
			u.lack(file, name)
		}
		if hasName {
			contents[path], u.generatedAt[path] = nil, file.At
		}
		if isKnown {
			contents[path] = []byte(content + "\n")
			u.assumed |= file.Get("contents").Basis() | disabled.Basis()
		}
	}
	if len(contents) == 0 {
		return files
	}
	return host.Overlay(files, contents, nil)
}

// lack records that a generated file is not known. Its name is empty if even that is not.
func (u *Unit) lack(file Settings, name string) {
	effect := "No name that it may declare is reported as undeclared."
	switch kind := module.KindOf(filepath.Base(name)); {
	case kind == module.VariablesKind:
		effect = "It may set any variable."
		if len(module.AutomaticVariables([]string{name})) > 0 {
			u.arguments = slices.Insert(u.arguments, 0, argument{unknown: eval.Derived(unknown, file.Value), at: file.At})
		}
	case name == "" || strings.Contains(name, "override"):
		u.IsPartial, u.doubt = true, "a generated file that guard cannot work out may override the module"
	case kind == module.ConfigKind:
		u.IsPartial = true
	default:
		return
	}
	u.Unread = append(u.Unread, file.Value)
	u.MayLackOutputs = u.MayLackOutputs || u.IsPartial && file.mayDeclare("output")
	u.MayLackVariables = u.MayLackVariables || u.IsPartial && file.mayDeclare("variable")
	u.config.undecidedBy(file.Value, file.At, "a generated file", effect)
}
