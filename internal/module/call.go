package module

import (
	"fmt"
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
	// Block holds count, for_each and depends_on.
	Block

	Name            string
	Source, Version Setting
	Repetition      Repetition
	Inputs          map[string]*Input
	// Providers maps the called module's names to the caller's.
	Providers map[ProviderName]ProviderName

	// strayBlocks are nested blocks, which a module block cannot have.
	strayBlocks []item
}

// An Input is the argument that a module block gives for a variable.
type Input struct {
	*Argument

	References []Reference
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
	fresh := &Call{Block: Block{Range: block.DefRange}, Name: name, Version: Setting{Literal: true}, Inputs: map[string]*Input{}}
	call, diags := declare(c.Calls, name, fresh, f, block)

	items := call.define(f, block)
	if !f.Override && len(only(items, "source")) == 0 {
		return problem(block.DefRange, "The module block has no source")
	}
	call.merge(f, only(items, "count", "for_each", "depends_on"))
	for _, argument := range items {
		if argument.expr == nil || argument.iterators != nil {
			if argument.name != "lifecycle" {
				call.strayBlocks = append(call.strayBlocks, argument)
			}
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
		case "depends_on", "lifecycle":
		default:
			call.Inputs[argument.name] = &Input{Argument: call.Arguments[argument.name], References: f.references(argument)}
		}
	}
	return diags
}

// UnknownArguments returns an error for each argument or nested block of the module's call that the module has no variable for.
func (m *Module) UnknownArguments() diag.Diagnostics {
	var found diag.Diagnostics
	for _, name := range slices.Sorted(maps.Keys(m.Call.Inputs)) {
		if m.Config.Variables[name] != nil {
			continue
		}
		advice := "Remove the argument."
		if nearest, isNear := diag.Nearest(name, slices.Sorted(maps.Keys(m.Config.Variables))); isNear {
			advice = fmt.Sprintf("Did you mean %q?", nearest)
		}
		found = append(found, m.problem(CodeUnknownArgument, "Unsupported argument %q\n%s has no variable of this name. %s", name, m.Address, advice).
			At(m.Call.Inputs[name].NameRange))
	}
	for _, block := range m.Call.strayBlocks {
		found = append(found, m.problem(CodeUnknownArgument, "Unsupported block %q\nThe inputs of %s are arguments. "+
			"Write %[1]s = { ... }, with an equals sign.",
			block.name, m.Address).At(block.at))
	}
	return found
}

func (f *File) setting(expr hcl.Expression) Setting {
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
		if literal, is := node.(*hclsyntax.LiteralValueExpr); is && !literal.Val.IsNull() && literal.Val.Type() != cty.Bool &&
			!literal.Val.RawEquals(cty.StringVal("")) {
			text = ""
		}
		return nil
	})
	return text
}
