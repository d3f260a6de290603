package module

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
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
