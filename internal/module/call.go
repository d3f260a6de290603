package module

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A Call is a module block.
type Call struct {
	// Block.References has only those of count, for_each, enabled and depends_on, which the whole module waits for.
	Block

	Name            string
	Source, Version Setting
	Repetition      Repetition
	// Inputs has the arguments that are no meta-arguments.
	Inputs map[string]*Argument
	// Providers maps the called module's names to the caller's.
	Providers map[ProviderName]ProviderName
}

// A Setting is a module block's source or version. One that is not set is literal and empty.
type Setting struct {
	// Text is the value if the setting is literal, and else the expression as it is written.
	Text string
	// Literal is false where the value depends on variables, locals or functions.
	Literal bool
}

func (c *Config) addCall(f *File, block *hcl.Block) hcl.Diagnostics {
	name := block.Labels[0]
	call, diags := declare(c.Calls, name, &Call{Block: Block{Range: block.DefRange}, Name: name}, f, block)
	call.define(f, block)
	if !f.Override && call.Arguments["source"] == nil {
		return problem(block.DefRange, "The module block has no source")
	}

	call.Source, call.Version = call.Arguments["source"].setting(), call.Arguments["version"].setting()
	call.Repetition = call.repetition()
	if providers := call.Arguments["providers"]; providers != nil {
		call.Providers = passedProviders(providers.Expr)
	}
	call.Inputs, call.References = map[string]*Argument{}, nil
	for name, argument := range call.Arguments {
		if !IsMetaArgument("module", name) {
			call.Inputs[name] = argument
		}
	}
	for _, escape := range call.Blocks(escapeBlock) {
		maps.Copy(call.Inputs, escape.Arguments)
	}
	for _, argument := range []*Argument{
		call.Arguments["count"], call.Arguments["for_each"], call.Enabled(), call.Arguments["depends_on"],
	} {
		if argument != nil {
			call.References = append(call.References, argument.References...)
		}
	}
	return diags
}

// UnknownArguments returns an error for each argument or nested block of the module's call that the module has no
// variable for.
func (m *Module) UnknownArguments() diag.Diagnostics {
	var found diag.Diagnostics
	for _, name := range slices.Sorted(maps.Keys(m.Call.Inputs)) {
		if m.Config.Variables[name] != nil {
			continue
		}
		advice := cmp.Or(diag.DidYouMean(name, slices.Sorted(maps.Keys(m.Config.Variables))), "Remove the argument.")
		found = append(found, m.problem(CodeUnknownArgument,
			"Unsupported argument %q\n%s has no variable of this name. %s", name, m.Address, advice).
			At(m.Call.Inputs[name].NameRange))
	}
	for _, block := range m.Call.Nested {
		if block.Type == "lifecycle" || block.Type == escapeBlock {
			continue
		}
		found = append(found, m.problem(CodeUnknownArgument, "Unsupported block %q\nThe inputs of %s are arguments. "+
			"Write %[1]s = { ... }, with an equals sign.",
			block.Type, m.Address).At(block.Range))
	}
	return found
}

// setting reads a source or a version. The argument can be nil.
func (a *Argument) setting() Setting {
	if a == nil {
		return Setting{Literal: true}
	}
	if text, literal := literalString(a.Expr); literal {
		return Setting{Text: text, Literal: true}
	}
	return Setting{Text: a.File.text(a.Expr)}
}

// Literal returns the argument's value as text, if that is a constant string, number or bool. It returns "" for any
// other value, and for a nil argument.
func (a *Argument) Literal() string {
	if a == nil {
		return ""
	}
	text, _ := literalString(a.Expr)
	return text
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

// SafeText returns the expression as it is written, if it is one line of native syntax without a string or a number,
// either of which could be a secret. Otherwise, and for a nil argument, it returns "".
func (a *Argument) SafeText() string {
	if a == nil {
		return ""
	}
	f, expr := a.File, a.Expr
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative || expr.Range().Start.Line != expr.Range().End.Line {
		return ""
	}
	text := f.text(expr)
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		if literal, is := node.(*hclsyntax.LiteralValueExpr); is && !literal.Val.IsNull() &&
			literal.Val.Type() != cty.Bool && !literal.Val.RawEquals(cty.StringVal("")) {
			text = ""
		}
		return nil
	})
	return text
}
