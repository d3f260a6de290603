package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Declared is one instance of a data block whose arguments are read without a plan.
// An argument that cannot be read counts as not set, and adds to Problems.
type Declared struct {
	// Address has no instance keys.
	Address  string
	Module   *module.Module
	Block    *module.Resource
	Problems diag.Diagnostics

	instance *Instance
}

// DataBlocks returns the instances of every data block of a type, such as guard_patch, in the whole tree.
// A block whose count, for_each or enabled is not static is returned once, with that problem.
func DataBlocks(tree *module.Tree, root *Scope, dataType string) []*Declared {
	var found []*Declared
	for _, mod := range tree.Modules {
		symbols := slices.DeleteFunc(mod.Config.Symbols(addrs.Data), func(symbol addrs.Symbol) bool {
			return !strings.HasPrefix(symbol.Name, dataType+".")
		})
		if len(symbols) == 0 {
			continue
		}
		for _, scope := range root.in(declaring).InstancesOf(mod) {
			for _, symbol := range symbols {
				found = append(found, scope.declared(symbol)...)
			}
		}
	}
	return found
}

func (s *Scope) declared(symbol addrs.Symbol) []*Declared {
	block := Declared{Address: s.Module.AddressOf(symbol), Module: s.Module, Block: s.Module.Config.Resources[symbol]}
	expansion := s.Instances(&block.Block.Block)
	if !expansion.Known {
		block.instance = expansion.Any()
		block.notStatic(expansion.Argument, s.Argument(expansion.Argument))
		return []*Declared{&block}
	}
	found := make([]*Declared, len(expansion.Instances))
	for i, instance := range expansion.Instances {
		one := block
		one.instance = instance
		found[i] = &one
	}
	return found
}

// Value returns an argument's value, which is wholly known and not sensitive, or null.
func (d *Declared) Value(name string) cty.Value {
	switch result := d.instance.Argument(d.Block.Arguments[name]); {
	case result.ContainsMarked():
		d.Problems = append(d.Problems, d.Locate(diag.Errorf(CodeNotStatic, "%s of %s is sensitive\n"+
			"Guard could write it to a file or show it in a message. "+
			"If it is no secret, pass it through nonsensitive().", name, d.Address), name))
	case !result.IsWhollyKnown():
		d.notStatic(d.Block.Arguments[name], result)
	default:
		return result.Value.Value
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func (d *Declared) notStatic(argument *module.Argument, result Result) {
	explanation := result.WhyNotStatic()
	if listsAddresses(argument.Expr) {
		explanation += " If you meant an address, put it in quotes."
	}
	problem := diag.Errorf(CodeNotStatic, "%s of %s cannot be worked out before a plan\n%s", argument.Name, d.Address,
		explanation)
	d.Problems = append(d.Problems, d.Locate(problem, argument.Name))
}

// WhyNotStatic gives the cause and the remedy for a value that is needed before a plan, and is of no use.
func (r Result) WhyNotStatic() string {
	causes := r.Causes()
	if failed(r.Failures) && r.Failures[0].Kind != Undeclared {
		return fmt.Sprintf("It fails on %s. %s. %s", diag.Place(r.Failures[0].Range), r.Failures[0].Summary,
			r.Failures[0].Detail)
	}
	if len(causes) == 0 {
		return "Its value is null, sensitive, too large, or of the wrong type."
	}
	return fmt.Sprintf("It depends on %s, which %s. %s", causes[0].Subject, causes[0].Reason,
		cmp.Or(causes[0].Advice, "Use only literals, locals, pure functions and root variables."))
}

// listsAddresses reports whether an expression is a list with an unquoted resource or module in it, as depends_on
// takes.
func listsAddresses(expr hcl.Expression) bool {
	elements, _ := hcl.ExprList(expr)
	return slices.ContainsFunc(elements, func(element hcl.Expression) bool {
		traversal, diags := hcl.AbsTraversalForExpr(element)
		if diags.HasErrors() {
			return false
		}
		reference, refers := module.ParseReference(traversal)
		return refers && reference.Kind != addrs.LocalValue && reference.Kind != addrs.InputValue
	})
}

// WarnsOnly reports whether the argument severity asks for warnings.
func (d *Declared) WarnsOnly() bool {
	severity := d.String("severity")
	if !slices.Contains([]string{"", diag.Error.String(), diag.Warning.String()}, severity) {
		d.Invalid("severity", errors.New(`must be "error" or "warning"`))
	}
	return severity == diag.Warning.String()
}

// String returns a string argument, or "".
func (d *Declared) String(name string) string { return decode[string](d, name, cty.String, "a string") }

// Bool returns a bool argument, or nil.
func (d *Declared) Bool(name string) *bool { return decode[*bool](d, name, cty.Bool, "true or false") }

// Strings returns a list argument, or nil. Each element must pass valid, whose error completes a sentence about it.
func (d *Declared) Strings(name string, valid func(string) error) []string {
	texts := decode[[]string](d, name, cty.List(cty.String), "a list of strings, none of them null")
	for i, text := range texts {
		if err := valid(text); err != nil {
			d.Invalid(name, fmt.Errorf("has an element, at index %d, that %w", i, err))
			return nil
		}
	}
	return texts
}

func decode[T string | *bool | []string](d *Declared, name string, ty cty.Type, wanted string) T {
	var decoded, unset T
	value := d.Value(name)
	if value.IsNull() {
		return unset
	}
	value, err := convert.Convert(value, ty)
	if err != nil || gocty.FromCtyValue(value, &decoded) != nil {
		d.Invalid(name, errors.New("must be "+wanted))
		return unset
	}
	return decoded
}

// Invalid adds a problem. The reason completes a sentence that begins with the argument's name.
func (d *Declared) Invalid(name string, reason error) {
	d.Problems = append(d.Problems, d.Locate(diag.Errorf(diag.CodeInvalidArgument, "Invalid %s in %s\n%[1]s %[3]v.",
		name, d.Address, reason), name))
}

// RefuseOthers adds a problem for each argument that is neither one of the names nor a meta-argument.
func (d *Declared) RefuseOthers(names ...string) {
	for _, name := range sortedKeys(d.Block.Arguments) {
		if slices.Contains(names, name) || module.IsMetaArgument("data", name) {
			continue
		}
		advice := cmp.Or(diag.DidYouMean(name, names), "Remove it.")
		d.Problems = append(d.Problems, d.Locate(diag.Errorf(diag.CodeInvalidArgument,
			"Unsupported argument %q in %s\n%[1]s is not an argument of this block. %[3]s", name, d.Address, advice),
			name))
	}
}

// Locate places a diagnostic at an argument of the block, or at the block if it does not set that argument.
func (d *Declared) Locate(found diag.Diagnostic, argument string) diag.Diagnostic {
	return found.At(d.Block.RangeOf(argument)).About(cmp.Or(found.Address, d.Address))
}

// ValidateNotBlank is for Strings, where an element can be any text, such as a file name.
func ValidateNotBlank(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("must not be empty")
	}
	return nil
}
