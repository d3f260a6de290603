package modules

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/limits"
)

// A Config is what the files of one folder declare, with the override files merged in. Its maps are by name.
type Config struct {
	Calls     map[string]*Call
	Variables map[string]*Variable
	// ProviderSources has the sources in required_providers, in lower case, by local name.
	ProviderSources map[string]string
}

// A Call is a module block.
type Call struct {
	Name            string
	Source, Version Setting
}

// A Setting is a module block's source or version. One that is not set is literal and empty.
type Setting struct {
	// Text is the value if the setting is literal, and else the expression as it is written.
	Text string
	// Literal is false where the value depends on variables, locals or functions.
	Literal bool
}

// A Variable is a variable block.
type Variable struct {
	Name string
	// Type is the type expression in native syntax, with its optional defaults. It is empty where none is declared.
	Type string
	// Required is whether it has no default.
	Required bool
}

func readConfig(dir, shownDir string, found folder) (*Config, error) {
	config := &Config{Calls: map[string]*Call{}, Variables: map[string]*Variable{}, ProviderSources: map[string]string{}}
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

func (c *Config) add(f *file) hcl.Diagnostics {
	content, _, diags := f.body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"}, {Type: "module", LabelNames: []string{"name"}}, {Type: "variable", LabelNames: []string{"name"}},
	}})
	for _, block := range content.Blocks {
		switch block.Type {
		case "terraform":
			c.addProviderSources(block.Body)
		case "module":
			diags = append(diags, c.addCall(f, block)...)
		case "variable":
			diags = append(diags, c.addVariable(f, block)...)
		}
	}
	return diags
}

// declare returns what a block of a primary file adds to declared, or what one of an override file changes there.
func declare[T any](declared map[string]*T, key string, fresh *T, f *file, block *hcl.Block) (*T, hcl.Diagnostics) {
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

func (c *Config) addCall(f *file, block *hcl.Block) hcl.Diagnostics {
	name := block.Labels[0]
	call, diags := declare(c.Calls, name, &Call{Name: name, Version: Setting{Literal: true}}, f, block)
	content, _, more := block.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "source", Required: !f.override}, {Name: "version"}}})
	if source, set := content.Attributes["source"]; set {
		call.Source = f.setting(source.Expr)
	}
	if version, set := content.Attributes["version"]; set {
		call.Version = f.setting(version.Expr)
	}
	return append(diags, more...)
}

func (f *file) setting(expr hcl.Expression) Setting {
	if text, literal := literalString(expr); literal {
		return Setting{Text: text, Literal: true}
	}
	return Setting{Text: f.text(expr)}
}

func literalString(expr hcl.Expression) (text string, literal bool) {
	// With a context, a string in JSON is a template too.
	value, diags := expr.Value(&hcl.EvalContext{})
	if diags.HasErrors() || !value.IsKnown() || limits.CheckResult(value) != nil {
		return "", false
	}
	value, err := convert.Convert(value, cty.String)
	if err != nil || value.IsNull() {
		return "", err == nil
	}
	return value.AsString(), true
}

func (c *Config) addVariable(f *file, block *hcl.Block) hcl.Diagnostics {
	name := block.Labels[0]
	variable, diags := declare(c.Variables, name, &Variable{Name: name, Required: true}, f, block)
	content, _, more := block.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "type"}, {Name: "default"}}})
	if declared, set := content.Attributes["type"]; set {
		variable.Type = f.typeText(declared.Expr)
	}
	if _, set := content.Attributes["default"]; set {
		variable.Required = false
	}
	return append(diags, more...)
}

func (f *file) typeText(expr hcl.Expression) string {
	text := f.text(expr)
	if f.json {
		if value, _ := expr.Value(nil); value.Type() == cty.String {
			text = strings.TrimSpace(value.AsString())
		}
	}
	// Only a variable block takes these two without an element type.
	if text == "list" || text == "map" {
		return text + "(any)"
	}
	return text
}

func (c *Config) addProviderSources(settings hcl.Body) {
	content, _, _ := settings.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "required_providers"}}})
	for _, block := range content.Blocks {
		requirements, _ := block.Body.JustAttributes()
		for name, requirement := range requirements {
			// An entry without a source, or with only a version, implies this one.
			c.ProviderSources[name] = "hashicorp/" + name
			pairs, _ := hcl.ExprMap(requirement.Expr)
			for _, pair := range pairs {
				if key, _ := literalString(pair.Key); key == "source" {
					source, _ := literalString(pair.Value)
					c.ProviderSources[name] = strings.ToLower(source)
				}
			}
		}
	}
}
