package module

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A Call is a module block.
type Call struct {
	// Block holds count, for_each and depends_on.
	Block

	Name            string
	Source, Version Setting
	Repetition      Repetition
	Inputs          map[string]*Input
	// Providers maps the called module's names to the caller's.
	Providers map[ProviderName]ProviderName
}

// An Input is the argument that a module block gives for a variable.
type Input struct {
	Range      hcl.Range
	References []Reference
	// Text is the expression, where it is fit to be shown.
	Text string
}

// A Setting is a module block's source or version. One that is not set is literal and empty.
type Setting struct {
	// Text is the value if the setting is literal, and else the expression as it is written.
	Text string
	// Literal is false where the value depends on variables, locals or functions.
	Literal bool
}

func (c *Config) addCall(f *file, block *hcl.Block) hcl.Diagnostics {
	name := block.Labels[0]
	fresh := &Call{Block: Block{Range: block.DefRange}, Name: name, Version: Setting{Literal: true}, Inputs: map[string]*Input{}}
	call, diags := declare(c.Calls, name, fresh, f, block)

	items := f.items(block.Body)
	if !f.override && len(only(items, "source")) == 0 {
		return problem(block.DefRange, "The module block has no source")
	}
	call.merge(f, only(items, "count", "for_each", "depends_on"))
	for _, argument := range items {
		if argument.expr == nil || argument.iterators != nil {
			continue
		}
		switch argument.name {
		case "source":
			call.Source = f.setting(argument.expr)
		case "version":
			call.Version = f.setting(argument.expr)
		case "count", "for_each":
			call.Repetition = f.repetition(argument)
		case "providers":
			call.Providers = passedProviders(argument.expr)
		case "depends_on":
		default:
			call.Inputs[argument.name] = &Input{Range: argument.at, References: f.references(argument), Text: f.showable(argument.expr)}
		}
	}
	return diags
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

// showable returns an expression's text if it is one line of native syntax without a string or a number, which could be a secret.
func (f *file) showable(expr hcl.Expression) string {
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative || expr.Range().Start.Line != expr.Range().End.Line {
		return ""
	}
	text := f.text(expr)
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		if literal, is := node.(*hclsyntax.LiteralValueExpr); is && !literal.Val.IsNull() && literal.Val.Type() != cty.Bool && !literal.Val.RawEquals(cty.StringVal("")) {
			text = ""
		}
		return nil
	})
	return text
}
