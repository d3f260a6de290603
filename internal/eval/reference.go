package eval

import (
	"cmp"
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

func (f frame) reference(traversal hcl.Traversal) *Value {
	root := traversal.RootName()
	if value := f.boundTo(root); value != nil {
		return f.traverse(value, traversal[1:])
	}
	if f.closed {
		return f.fail(Invalid, traversal.SourceRange(), "Variables are not allowed here")
	}
	if f.scope.dialect != nil {
		return f.nameInDialect(traversal)
	}

	reference, refers := module.ParseReference(traversal)
	if !refers {
		return f.builtInName(traversal)
	}
	if reference.Kind == addrs.ModuleCall {
		if output, rest := f.oneOutput(reference, traversal); output != nil {
			return f.traverse(output, rest)
		}
	}
	length := 2
	if root == "data" || root == "ephemeral" || root == "resource" {
		length = 3
	}
	return f.traverse(f.scope.Lookup(reference.Symbol), traversal[length:])
}

// oneOutput returns the output that module.a.out or module.a[0].out names, and the rest of the traversal. It evaluates
// no other output, which lets modules feed each other. It returns nil for any other reference to a module.
func (f frame) oneOutput(reference module.Reference, traversal hcl.Traversal) (*Value, hcl.Traversal) {
	called := f.scope.Module.Child(reference.Name)
	if reference.Output == "" || called == nil || f.scope.phase != planning {
		return nil, nil
	}
	index, isKeyed := traversal[2].(hcl.TraverseIndex)
	if isKeyed != (called.Call.Repetition != module.Single) {
		return nil, nil
	}
	expansion := f.scope.Instances(&called.Call.Block)
	if !expansion.Known {
		return f.operation(cty.DynamicVal, expansion.Value).madeAsOutput(expansion, called, reference.Output, traversal), nil
	}

	key, rest := addrs.Key{}, traversal[3:]
	if isKeyed {
		text, _ := convert.Convert(index.Key, cty.String)
		key.Text, _ = textOf(text)
		key.Counted = expansion.Argument.Name == "count"
		key.Keyed, rest = !key.Counted, traversal[4:]
	}
	instance := expansion.Instance(key)
	if instance == nil && key.Counted && index.Key.Type() == cty.String {
		// It can be another spelling of a number.
		return nil, nil
	}
	if instance == nil {
		text := fmt.Sprintf("Invalid index\n%s has no such instance.", reference.Symbol)
		if len(expansion.Instances) == 0 {
			return f.failToFind(f.scope.Lookup(reference.Symbol), traversal.SourceRange(), text, expansion.shape()), nil
		}
		return f.fail(Invalid, traversal.SourceRange(), text, expansion.shape()), nil
	}
	if called.Config.Outputs[reference.Output] == nil {
		return f.missingOutput(called, reference.Output, traversal.SourceRange()), nil
	}
	output := instance.Module(called).Output(reference.Output)
	return output.as(output.Value, instance.existence), rest
}

func (f frame) missingOutput(called *module.Module, name string, at hcl.Range) *Value {
	failure := MissingOutput(called, name, at)
	f.keep([]*Failure{failure})
	return failure.value()
}

// builtInName returns the value of path.module and the like.
func (f frame) builtInName(traversal hcl.Traversal) *Value {
	name, at := module.BuiltInName(traversal), traversal.SourceRange()
	if f.scope.isFromLibrary(name, ".") {
		f.risks++
		return Unknown(name, "is from a library that guard does not read", at)
	}
	var value *Value
	switch name {
	case "path.module":
		value = computed(cty.StringVal(filepath.ToSlash(f.scope.Module.Installed.Dir)))
	case "path.root":
		value = computed(cty.StringVal("."))
	case "path.cwd":
		value = f.scope.currentDirectory(at)
	case "terraform.workspace", "tofu.workspace":
		value = f.scope.workspace(name, at)
	case "terraform.applying", "tofu.applying":
		value = onlyInPlan(name, at)
		value.Value = value.Mark(Ephemeral)
		return value
	default:
		text := name + " is not declared\n" + describeMisplaced(traversal.RootName())
		mayBeNewer := len(traversal) > 1 && slices.Contains([]string{"path", "terraform", "tofu"}, traversal.RootName()) &&
			!diag.IsSlip(name, []string{"path.cwd", "path.module", "path.root", "terraform.env", "terraform.workspace"})
		f.misplaced = append(f.misplaced, newFailure(Undeclared, at, text, unlessNewer(!mayBeNewer)))
		return onlyInPlan(name, at)
	}
	return f.traverse(value, traversal[2:])
}

func describeMisplaced(root string) string {
	switch root {
	case "each":
		return "It exists only in a block that has for_each, and not in that argument itself."
	case "count":
		return "It exists only in a block that has count, and not in that argument itself."
	case "self":
		return "It exists only in a postcondition, a provisioner and a connection."
	case "caller":
		return "It exists only in an action."
	case "symbols":
		return "A library needs a symbols block of its name."
	case "path":
		return "The paths are path.module, path.root and path.cwd."
	case "terraform", "tofu":
		return fmt.Sprintf("There are only %[1]s.workspace and %[1]s.applying.", root)
	}
	return "A reference begins with var, local, module, data or a resource type, and then a name. " +
		"If this is meant as text, put it in quotes."
}

func (s *Scope) currentDirectory(at hcl.Range) *Value {
	if s.phase != planning && s.phase != installing {
		return onlyInPlan("path.cwd", at)
	}
	return &Value{Value: cty.StringVal(filepath.ToSlash(s.tree.WorkDir)), basis: OnMachine}
}

// Workspace returns the value of terraform.workspace.
func (s *Scope) Workspace() *Value { return s.workspace("terraform.workspace", hcl.Range{}) }

func (s *Scope) workspace(name string, at hcl.Range) *Value {
	if s.phase != planning && s.phase != installing {
		return onlyInPlan(name, at)
	}
	// The default workspace needs no such file.
	stored, _ := module.ReadRegularFrom(s.options.Files, filepath.Join(s.tree.DataDir(), "environment"))
	selected := cmp.Or(s.options.Workspace, host.Getenv(s.options.Files, "TF_WORKSPACE"), strings.TrimSpace(string(stored)))
	if selected == "" && s.phase == planning {
		return unknownBecause(Cause{
			Kind: Undecided, Subject: name, Reason: "is not selected", Advice: "Set TF_WORKSPACE, or declare the workspaces in .guard.hcl.",
			Range: at, IsGlobal: true,
		}).madeAsInput("the workspace")
	}
	return computed(cty.StringVal(cmp.Or(selected, "default")))
}

func (f frame) traverse(value *Value, steps hcl.Traversal) *Value {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			value = f.attribute(value, cty.NormalizeString(step.Name), step.SrcRange)
		case hcl.TraverseIndex:
			value = f.index(value, &Value{Value: step.Key, constant: true}, step.SrcRange)
		}
	}
	return value
}

// isResourceWith reports whether the value is a resource whose type, if it has one, has the attribute.
func (v *Value) isResourceWith(name string) bool {
	ty := v.Type()
	return v.isUnknownResource() && (ty == cty.DynamicPseudoType || ty.IsObjectType() && ty.HasAttribute(name))
}

func (f frame) attribute(whole *Value, name string, at hcl.Range) *Value {
	if whole.has(named(name)) || whole.isResourceWith(name) {
		return whole.at(named(name)).withMarksOf(whole)
	}
	value, diags := hcl.GetAttr(whole.Value, name, &at)
	if !diags.HasErrors() {
		if whole.Type().IsMapType() {
			f.mayFail(at, whole)
		}
		return f.operation(value, whole).madeByIndex(whole, computed(cty.StringVal(name)))
	}
	if absent := f.absentOutput(whole, name, at); absent != nil {
		return absent
	}
	for origin := whole; origin != nil && origin.Type().Equals(whole.Type()); origin = origin.copyOf {
		if origin.outputsOf != nil {
			return f.missingOutput(origin.outputsOf.Module, name, at)
		}
		if cause := origin.cause; cause != nil && cause.Address != nil && cause.Part == "" && whole.Type().IsObjectType() {
			failure := missingAttribute(cause.Address[len(cause.Address)-1].Symbol, whole.Type(), name, at)
			f.keep([]*Failure{failure})
			return failure.value()
		}
	}
	return f.failToFind(whole, at, describe(diags)+f.nearestAttribute(whole, name, " Did you mean %q?"), whole.shape())
}

// nearestAttribute fills a sentence with an attribute that is nearly the one in the source, or returns "". It names
// no other, as a key can be a secret.
func (f frame) nearestAttribute(whole *Value, name, sentence string) string {
	if !whole.Type().IsObjectType() || whole.IsNull() || f.hides(whole) {
		return ""
	}
	if nearest, found := diag.Nearest(name, sortedKeys(whole.Type().AttributeTypes())); found {
		return fmt.Sprintf(sentence, nearest)
	}
	return ""
}

func (f frame) index(whole, key *Value, at hcl.Range) *Value {
	place, valid, err := slotOf(whole, key)
	if limits.Exceeded(err) {
		return f.stopAtLimit(at)
	}
	if valid && (whole.has(place) || place.isNamed() && whole.isResourceWith(place.name)) {
		part := whole.at(place).withMarksOf(whole)
		if key.constant {
			return part
		}
		return part.as(disputedBy(part.Value, key), key)
	}
	if valid && key.constant && place.isNamed() {
		if absent := f.absentOutput(whole, place.name, at); absent != nil {
			return absent
		}
	}
	value, diags := hcl.Index(whole.Value, key.Value, &at)
	if diags.HasErrors() {
		return f.failToFind(whole, at, describe(diags), key, whole.shape())
	}
	if ty := whole.Type(); !key.IsKnown() || !ty.IsObjectType() && !ty.IsTupleType() {
		f.mayFail(at, key, whole)
	}
	return f.operation(value, key, whole.shape()).madeByIndex(whole, key)
}

// slotOf returns the slot that a known key stands for in a collection of this kind.
func slotOf(whole, key *Value) (at slot, valid bool, err error) {
	if !key.IsKnown() || key.IsNull() || !key.Type().IsPrimitiveType() {
		return slot{}, false, nil
	}
	if !isOrdered(whole.Type()) {
		name, err := safehcl.Convert(key.plain(), cty.String)
		if err != nil {
			return slot{}, false, err
		}
		return named(name.AsString()), true, nil
	}
	number, err := safehcl.Convert(key.plain(), cty.Number)
	if err != nil {
		return slot{}, false, err
	}
	position, accuracy := number.AsBigFloat().Int64()
	return slot{position: int(position)}, accuracy == big.Exact && position >= 0 && position < maxSteps, nil
}
