package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyfunction "github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/function"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/polyfill"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A call is a call of a function whose arguments are worked out.
type call struct {
	frame

	name string
	args []*Value
	at   hcl.Range
}

// impure has the engines' functions that need more than their arguments, with the number of those that each takes.
// A count of -1 is left to the function.
var impure = map[string]int{
	"abspath": 1, "bcrypt": -1, "can": -1, "convert": -1, "ephemeralasnull": 1, "file": 1, "filebase64": 1,
	"filebase64sha256": 1, "filebase64sha512": 1, "fileexists": 1, "filemd5": 1, "fileset": 2, "filesha1": 1,
	"filesha256": 1, "filesha512": 1, "issensitive": 1, "nonsensitive": 1, "pathexpand": 1, "plantimestamp": 0,
	"sensitive": 1, "templatefile": 2, "templatestring": 2, "timestamp": 0, "try": -1, "uuid": 0,
}

// unifying has the functions that find one type for several values. If guard lacks the type of one, that is a guess.
var unifying = []string{
	"chunklist", "coalesce", "distinct", "matchkeys", "setintersection", "setproduct", "setsubtract", "setunion",
	"tolist", "tomap", "toset",
}

var guardFunctions = sync.OnceValue(func() map[string]ctyfunction.Function {
	functions := map[string]ctyfunction.Function{}
	for _, specs := range []map[string]*ctyfunction.Spec{function.Specs(), polyfill.Specs()} {
		for name, spec := range specs {
			functions[name] = ctyfunction.New(spec)
		}
	}
	return functions
})

func (f frame) call(expr *hclsyntax.FunctionCallExpr) *Value {
	c := call{frame: f, name: strings.TrimPrefix(expr.Name, "core::"), at: expr.Range()}
	c.isCatching = c.isCatching || c.name == "try" || c.name == "can"
	switch {
	case f.closed && f.templates == 0:
		return f.fail(Invalid, c.at, "Functions are not allowed here")
	case (c.name == "try" || c.name == "can") && expr.ExpandFinal:
		return c.undecided("guard cannot call with expanded arguments")
	case c.name == "try":
		return c.try(expr.Args)
	case c.name == "can" && len(expr.Args) == 1:
		return c.can(expr.Args[0])
	case c.name == "convert" && len(expr.Args) == 2:
		return c.convert(expr.Args[0], expr.Args[1])
	}

	before := len(f.failures)
	c.args = f.evaluateAll(expr.Args)
	if first := slices.IndexFunc(f.failures[before:], func(failure *Failure) bool { return failure.Kind != Possible }); first >= 0 {
		return f.failures[before+first].value()
	}
	if !expr.ExpandFinal {
		return c.dispatch()
	}
	last := c.args[len(c.args)-1]
	if !last.IsKnown() {
		return f.operation(cty.DynamicVal, last)
	}
	if !last.hasParts() || isKeyed(last.Type()) {
		return f.fail(Invalid, c.at, "Invalid expanding argument value\nWhat comes before ... must be a list or a set.", last.shape())
	}
	c.args = c.args[:len(c.args)-1]
	for _, element := range last.Elements() {
		c.args = append(c.args, element.withMarksOf(last))
	}
	result := c.dispatch()
	return result.as(result.Value, last.shape())
}

func isOfEngines(name string) bool {
	_, isImpure := impure[name]
	return isImpure || builtin.Has(name)
}

func (c call) dispatch() *Value {
	if c.scope.dialect != nil && !c.exhausted {
		if result := c.inDialect(); result != nil {
			return result
		}
	}
	count, isImpure := impure[c.name]
	switch {
	case c.exhausted:
		return stopped()
	case isImpure && count >= 0 && count != len(c.args):
		return c.fail(Invalid, c.at, fmt.Sprintf("Wrong number of arguments\n%s takes %s, not %d.",
			c.name, diag.Count(count, "argument"), len(c.args)))
	case isImpure:
		return c.impure()
	case builtin.Has(c.name):
		return c.onRelease()
	case strings.HasPrefix(c.name, "provider::"):
		return c.ofProvider()
	case strings.HasPrefix(c.name, "assume") && polyfill.Specs()[c.name] != nil:
		return c.assume()
	case c.scope.isFromLibrary(c.name, "::"):
		return c.undecided("is from a library that guard does not read")
	}
	return c.unknownFunction()
}

// assume calls one of OpenTofu's own assume functions. Unlike a provider's, it leaves the marks on the parts that have
// them, and assumeequal has only those of the expected value.
func (c call) assume() *Value {
	result := c.ofGuard(c.name)
	switch {
	case !result.IsMarked():
		return result
	case c.name == "assumeequal":
		return c.args[1]
	}
	return result.Unmarked().withMarksOf(c.args...)
}

func (c call) impure() *Value {
	switch c.name {
	case "timestamp", "uuid", "bcrypt":
		if c.scope.phase != planning {
			return c.undecided("guard cannot call without a plan")
		}
		value := unknownBecause(Cause{
			Kind: AfterApply, Subject: "the function " + c.name, Reason: "is known only after apply", Range: c.at,
			Function: c.name,
		})
		value.Value = cty.UnknownVal(cty.String)
		return value
	case "sensitive":
		return c.args[0].as(c.args[0].Mark(Sensitive))
	case "nonsensitive":
		return c.args[0].as(withoutMark(c.args[0].Value, Sensitive, BesideSensitive, disputed))
	case "issensitive":
		return c.isSensitive(c.args[0])
	case "ephemeralasnull":
		if c.args[0].ContainsMarked() {
			return c.undecided("guard cannot call without a plan")
		}
		return c.args[0]
	case "templatestring":
		return c.templateString()
	case "can", "convert":
		return c.fail(Invalid, c.at, "Wrong number of arguments\n"+c.name+" does not take this many.")
	case "plantimestamp":
		return c.undecided("guard cannot call without a plan")
	}
	return c.onFiles()
}

func (c call) undecided(reason string) *Value {
	c.risks++
	return unknownBecause(Cause{Kind: Undecided, Subject: "the function " + c.name, Function: c.name, Reason: reason, Range: c.at})
}

func (c call) isSensitive(value *Value) *Value {
	switch {
	case value.HasMark(Sensitive):
		return computed(cty.True, value)
	case !value.IsKnown():
		return computed(cty.UnknownVal(cty.Bool), value)
	case value.HasMark(disputed):
		return c.undecided("the engines answer differently here")
	}
	return computed(cty.False, value)
}

func (c call) pure() *Value {
	// Loops call these three on one large value again and again, so they must not walk it.
	if c.name == "length" && len(c.args) == 1 && c.args[0].hasParts() {
		return computed(c.args[0].lengthOf(), c.args[0].shape())
	}
	if found := c.lookUpDirectly(); found != nil {
		return found
	}

	if c.name == "element" && len(c.args) == 2 && isOrdered(c.args[0].Type()) && c.args[0].hasParts() &&
		c.args[0].plain().LengthInt() > 0 && !slices.ContainsFunc(c.args, (*Value).ContainsMarked) {
		if picked := c.picked(); picked != nil {
			return picked.as(picked.Value, c.shapes()...)
		}
	}

	if !c.spendOnArguments(c.args...) {
		return stopped()
	}
	apply, isPlain := builtin.CallMarked, !slices.ContainsFunc(c.args, (*Value).ContainsMarked)
	if isPlain {
		apply = builtin.Call
	}
	if isDecoder(c.name) && len(c.args) == 1 {
		if _, isText := textOf(c.args[0].Value); isText {
			apply = func(name string, args []cty.Value) (cty.Value, error) { return c.scope.readings.decode(name, args[0]) }
		}
	}
	result, err := apply(c.name, c.values())
	if err != nil {
		return c.refused(err, true)
	}
	if !result.IsKnown() {
		c.mayFail(c.at, c.decisiveArguments()...)
	}
	value := c.traced(result)
	value.isPlain = isPlain
	if slices.Contains(unifying, c.name) && slices.ContainsFunc(c.args, (*Value).lacksType) {
		value.basis |= OnProvider
	}
	if slices.Contains(regrouping, c.name) {
		value.regroups = c.args
	}
	return c.built(value)
}

func (v *Value) lengthOf() cty.Value {
	if ty := v.Type(); ty.IsObjectType() {
		return cty.NumberIntVal(int64(len(ty.AttributeTypes()))).WithSameMarks(v.Value)
	}
	return v.Length()
}

// lookUpDirectly answers the calls of lookup that convert nothing, and returns nil for any other call.
func (c call) lookUpDirectly() *Value {
	if c.name != "lookup" || len(c.args) < 2 || len(c.args) > 3 {
		return nil
	}
	whole, key := c.args[0], c.args[1]
	name, isText := textOf(key.Value)
	if !isText || !whole.hasParts() || !isKeyed(whole.Type()) {
		return nil
	}
	if ty := whole.Type(); len(c.args) == 3 && ty.IsMapType() && !c.args[2].Type().Equals(ty.ElementType()) {
		return nil
	}
	switch {
	case whole.has(named(name)):
		found := whole.at(named(name)).withMarksOf(whole, key)
		return found.as(found.Value, key)
	case len(c.args) == 3:
		found := c.args[2].withMarksOf(whole, key)
		return found.as(found.Value, key, whole.shape())
	}
	return nil
}

func (c call) values() []cty.Value {
	return lists.Map(c.args, func(arg *Value) cty.Value { return arg.Value })
}

// refused reports the error of a function. Its reason is shown only if it is known to quote no value.
func (c call) refused(err error, showReason bool) *Value {
	if limits.Exceeded(err) {
		return c.stopAtLimit(c.at)
	}
	failure, isFailure := errors.AsType[*builtin.Error](err)
	if !isFailure {
		return c.fail(Invalid, c.at, "Wrong number of arguments\n"+err.Error()+".")
	}
	text, atFault := "The call of "+c.name+" fails\nIt refuses its arguments", c.args
	if failure.Argument > 0 && failure.Argument <= len(c.args) {
		text = fmt.Sprintf("The call of %s fails\nIt refuses argument %d", c.name, failure.Argument)
		atFault = c.args[failure.Argument-1 : failure.Argument]
	}
	if showReason {
		text += ": " + failure.Reason()
	}
	if slices.ContainsFunc(atFault, (*Value).lacksType) {
		return c.fail(Possible, c.at, text+".", c.args...)
	}
	// The other arguments can be part of the reason, as a prefix is for the bits that do not fit in it.
	if len(c.args) > 0 && slices.Contains([]string{"element", "index", "lookup", "slice"}, c.name) {
		return c.failToFind(c.args[0], c.at, text+".", slices.Concat(atFault, c.args)...)
	}
	return c.fail(Invalid, c.at, text+".", slices.Concat(atFault, c.args)...)
}

func (c call) ofProvider() *Value {
	parts := strings.Split(c.name, "::")
	if failed := c.missingInProvider(parts[1], parts[len(parts)-1]); failed != nil {
		return failed
	}
	_, exists := guardFunctions()[parts[len(parts)-1]]
	if len(parts) != 3 || !exists || !strings.HasSuffix(c.scope.ProviderSource(parts[1]), "/guard") ||
		c.scope.Module.Config.ProviderSources[parts[1]] == "" ||
		c.scope.phase != planning {
		return c.undecided("guard cannot call without a plan")
	}
	return c.ofGuard(parts[2])
}

func (c call) ofGuard(name string) *Value {
	if slices.ContainsFunc(c.args, func(arg *Value) bool { return arg.IsNull() && arg.Type() == cty.DynamicPseudoType }) {
		return c.undecided("OpenTofu does not call with a null that has no type")
	}
	return c.onPlainArguments(name, guardFunctions()[name])
}

func (c call) onPlainArguments(name string, called ctyfunction.Function) *Value {
	if !c.spendOnArguments(c.args...) {
		return stopped()
	}
	// A provider sees no marks, and the engines put all of them on its result.
	args, marks := cty.TupleVal(c.values()).UnmarkDeep()
	result, err := builtin.CallFunction(name, called, args.AsValueSlice())
	switch {
	case err != nil:
		// The message of require is a value.
		return c.refused(err, name != "require" && len(marks) == 0 && !c.inSecret)
	case name == "after" || name == "require" || name == "defer" && result.IsKnown():
		return c.args[0].as(result.WithMarks(marks), c.args[1:]...)
	}
	if name != "defer" {
		c.mayFail(c.at, c.args...)
	}
	return c.built(c.operation(result.WithMarks(marks), c.args...))
}

func (c call) convert(expr, typeExpr hclsyntax.Expression) *Value {
	value := c.evaluate(expr)
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(typeExpr)
	if diags.HasErrors() {
		_, isCall := typeExpr.(*hclsyntax.FunctionCallExpr)
		return c.fail(Invalid, typeExpr.Range(), describe(diags), unlessNewer(!isCall))
	}
	if !c.spendOnArguments(value) {
		return stopped()
	}
	converted, err := convertMarked(value, safehcl.Type{Constraint: ty, Defaults: defaults})
	if limits.Exceeded(err) {
		return c.stopAtLimit(c.at)
	}
	if err != nil {
		return c.refuse(c.at, "The call of convert fails\nThe value does not fit the type.", value)
	}
	c.mayMisfit(c.at, value, ty)
	result := value.as(converted)
	result.size = computed(converted).measure()
	return c.built(result)
}
