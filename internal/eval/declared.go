package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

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

	scope *Scope
	names Names
}

// DataBlocks returns the instances of every data block of a type, such as guard_patch, in the whole tree.
// A block whose count, for_each or enabled is not static is returned once, with that problem.
func DataBlocks(tree *module.Tree, root *Scope, dataType string) []*Declared {
	var found []*Declared
	for _, mod := range tree.Modules {
		var symbols []module.Symbol
		for symbol := range maps.Keys(mod.Config.Resources) {
			if symbol.Kind == module.Data && strings.HasPrefix(symbol.Name, dataType+".") {
				symbols = append(symbols, symbol)
			}
		}
		slices.SortFunc(symbols, func(a, b module.Symbol) int { return strings.Compare(a.Name, b.Name) })
		if len(symbols) == 0 {
			continue
		}
		for _, scope := range root.everyInstance(mod) {
			for _, symbol := range symbols {
				found = append(found, scope.declared(symbol)...)
			}
		}
	}
	return found
}

// everyInstance returns a scope for each instance of a module below this one, or one for all those of a call whose
// instances are not static.
func (s *Scope) everyInstance(mod *module.Module) []*Scope {
	if mod == s.Module {
		return []*Scope{s}
	}
	var scopes []*Scope
	for _, parent := range s.everyInstance(mod.Parent) {
		instances, known := parent.Instances(&mod.Call.Block)
		if !known || len(scopes)+len(instances) > maxInstances {
			instances = []Names{nil}
		}
		for _, names := range instances {
			scopes = append(scopes, parent.Instance(mod, names))
		}
	}
	return scopes
}

func (s *Scope) declared(symbol module.Symbol) []*Declared {
	block := Declared{
		Address: s.Module.AddressOf(symbol), Module: s.Module, Block: s.Module.Config.Resources[symbol], scope: s,
	}
	instances, known := s.Instances(&block.Block.Block)
	if !known {
		if enabled := block.Block.Enabled(); enabled != nil {
			block.notStatic(enabled.Name, enabled.Expr)
		}
		for _, name := range []string{"count", "for_each"} {
			if argument := block.Block.Arguments[name]; argument != nil {
				block.notStatic(name, argument.Expr)
			}
		}
		return []*Declared{&block}
	}
	found := make([]*Declared, len(instances))
	for i, names := range instances {
		instance := block
		instance.names = names
		found[i] = &instance
	}
	return found
}

// Value returns an argument's value, which is wholly known and not sensitive, or null.
func (d *Declared) Value(name string) cty.Value {
	switch value := d.scope.Argument(&d.Block.Block, name, d.names); {
	case value.ContainsMarked():
		d.Problems = append(d.Problems, d.Locate(diag.Errorf(CodeNotStatic, "%s of %s is sensitive\n"+
			"Guard could write it to a file or show it in a message. "+
			"If it is no secret, pass it through nonsensitive().", name, d.Address), name))
	case !value.IsWhollyKnown():
		d.notStatic(name, d.Block.Arguments[name].Expr)
	default:
		return value
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func (d *Declared) notStatic(name string, expr hcl.Expression) {
	cause := d.scope.whyUnknown(expr, d.names, map[*module.Block]bool{})
	if d.scope.Value(expr, d.names).IsWhollyKnown() {
		// Only count, for_each and enabled can be known, and still of no use.
		cause = "Its value is null, sensitive, too large, or of the wrong type."
	}
	if listsAddresses(expr) {
		cause += " If you meant an address, put it in quotes."
	}
	problem := diag.Errorf(CodeNotStatic, "%s of %s cannot be worked out before a plan\n%s", name, d.Address, cause)
	d.Problems = append(d.Problems, d.Locate(problem, name))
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
	for _, name := range slices.Sorted(maps.Keys(d.Block.Arguments)) {
		if slices.Contains(names, name) ||
			slices.Contains([]string{"count", "depends_on", "for_each", "lifecycle", "provider"}, name) {
			continue
		}
		advice := "Remove it."
		if nearest, found := diag.Nearest(name, names); found {
			advice = fmt.Sprintf("Did you mean %q?", nearest)
		}
		d.Problems = append(d.Problems, d.Locate(diag.Errorf(diag.CodeInvalidArgument,
			"Unsupported argument %q in %s\n%[1]s is not an argument of this block. %[3]s", name, d.Address, advice), name))
	}
}

// Locate places a diagnostic at an argument of the block, or at the block if it does not set that argument.
func (d *Declared) Locate(found diag.Diagnostic, argument string) diag.Diagnostic {
	return found.At(d.Block.RangeOf(argument)).About(cmp.Or(found.Address, d.Address))
}
