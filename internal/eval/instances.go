package eval

import (
	"cmp"
	"maps"
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// An Instance is one instance of a resource or of a module block, or one element of a dynamic block in it.
type Instance struct {
	Scope *Scope
	Key   addrs.Key

	// names has each or count, and the iterators of dynamic blocks.
	names map[string]*Value
	// existence stands for all that decides whether there is such an instance. It can be nil.
	existence *Value
	results   map[*module.Argument]Result
	elements  map[*module.Dynamic]dynamicElements
	called    *Scope
	deferral  *Deferral
	// forecast is the answer of Forecast, and isForeseen says that it has been asked for.
	forecast   *Forecast
	isForeseen bool
	// unaffordable is set for a stand-in that the budget has no room for. It is the value of each of its expressions.
	unaffordable *Value
}

// Module returns the scope of the module that this instance of a module block calls.
func (i *Instance) Module(called *module.Module) *Scope {
	if i.called == nil {
		i.called = Scope{
			evaluation: i.Scope.evaluation, Module: called, Parent: i.Scope, Call: i, phase: i.Scope.phase,
			Address: i.Scope.AddressOf("module."+called.Call.Name) + i.Key.String(),
		}.fresh()
	}
	return i.called
}

// With returns a context that has more names than the instance, such as the iterators of a for expression.
func (i *Instance) With(names map[string]cty.Value) *Instance {
	added := make(map[string]*Value, len(names))
	for name, value := range names {
		added[name] = computed(value)
	}
	return i.with(added, nil)
}

// with returns a context with more names, which exists only because of a guard.
func (i *Instance) with(added map[string]*Value, guard *Value) *Instance {
	names := maps.Clone(i.names)
	if names == nil {
		names = added
	}
	maps.Copy(names, added)
	existence := &Value{Value: cty.True, guards: []*Value{guard, i.existence}}
	return &Instance{Scope: i.Scope, Key: i.Key, names: names, existence: existence}
}

// Existence stands for all that decides whether there is such an instance. Ask it for its Basis or its Sources.
func (i *Instance) Existence() *Value { return &Value{Value: cty.True, guards: []*Value{i.existence}} }

// An Expansion is the instances of a block.
type Expansion struct {
	// Argument is count, for_each or enabled. It is nil for a block that has none, and so has one instance.
	Argument *module.Argument
	// Result is that of the argument, and fails if its value is of no use. Where the instances are not known, its
	// Causes say why.
	Result
	Known bool
	// Instances is sorted by key.
	Instances []*Instance

	scope       *Scope
	block       *module.Block
	byKey       map[addrs.Key]*Instance
	anyInstance *Instance
	// planned has the instances that only a plan shows.
	planned map[addrs.Key]*Instance
}

// Instances expands the count, for_each or enabled of a resource, or of a module, provider or import block.
func (s *Scope) Instances(block *module.Block) *Expansion {
	if expansion := s.expansions[block]; expansion != nil {
		return expansion
	}
	expansion := &Expansion{scope: s, block: block, Argument: repetitionOf(block)}
	s.expansions[block] = expansion
	if s.differsFromPlan(block, "") {
		expansion.Value = editedSincePlan("a block", block.Range)
		return expansion
	}
	if expansion.Argument == nil {
		expansion.Known, expansion.Instances = true, []*Instance{{Scope: s, existence: s.own.existence}}
		expansion.Value = computed(cty.True)
		return expansion
	}

	// A cycle that leads back here finds this placeholder, and ends.
	expansion.Value = inCycle(expansion.Argument.Name)
	given := s.Argument(expansion.Argument)
	expanded := s.own.run(expansion.Argument.Range, func(f frame) *Value { return expansion.expand(f, given.Value) })
	expansion.Result = Result{Value: expanded.Value, Failures: slices.Concat(given.Failures, expanded.Failures)}
	if expansion.Known = expansion.Known && expanded.IsKnown(); !expansion.Known {
		expansion.Instances = nil
	}
	expansion.takeKeys(block)
	return expansion
}

// expand returns the argument's value, or an unknown one that says why there are no instances to tell.
func (e *Expansion) expand(f frame, given *Value) *Value {
	name, at := e.Argument.Name, e.Argument.Expr.Range()
	invalid := func(reason string) *Value {
		return f.fail(Invalid, at, "Invalid "+name+"\nIts value "+reason+".", given.shape())
	}
	switch {
	case given.HasMark(Ephemeral) && name == "count" && e.scope.engine() != module.Terraform:
		return Unknown("an ephemeral count", "only OpenTofu takes", e.Argument.Range)
	case given.HasMark(Ephemeral):
		return invalid("is ephemeral, and the instances of a block must last")
	case given.IsNull():
		return invalid("must not be null")
	case name == "for_each":
		return e.expandForEach(given, invalid)
	case name == "count":
		return e.expandCount(given, invalid)
	}
	if given.HasMark(Sensitive) {
		return invalid("is sensitive, and would show in whether the block has an instance")
	}
	enabled, err := convert.Convert(given.plain(), cty.Bool)
	if err != nil {
		return invalid("must be true or false")
	}
	if e.Known = enabled.IsKnown(); e.Known && enabled.True() {
		e.Instances = []*Instance{e.scope.own.with(nil, given)}
	}
	return given
}

func (e *Expansion) expandCount(given *Value, invalid func(reason string) *Value) *Value {
	plain, _ := given.UnmarkDeep()
	number, err := safehcl.Convert(plain, cty.Number)
	if err != nil {
		return invalid("must be a whole number, and is " + diag.Kind(given.Type()))
	}
	if !number.IsKnown() {
		return given
	}
	count, accuracy := number.AsBigFloat().Int64()
	if count < 0 || accuracy != big.Exact {
		return invalid("must be a whole number, and not negative")
	}
	if e.Known = count < maxSteps && e.admit(int(count)); !e.Known {
		return tooManyInstances(e.Argument)
	}
	for index := range int(count) {
		position := &Value{Value: cty.NumberIntVal(int64(index)), inputs: []*Value{given}}
		e.add(addrs.IndexKey(index), "count", map[string]*Value{"index": position}, given)
	}
	return given
}

func (e *Expansion) expandForEach(given *Value, invalid func(reason string) *Value) *Value {
	ty := given.Type()
	switch {
	case given.HasMark(Sensitive):
		return invalid("is sensitive, and would show in the addresses of the instances. " +
			"If its keys are no secret, iterate over nonsensitive(keys(...))")
	case isOrdered(ty):
		return invalid("must be a map or a set of strings, and is " + diag.Kind(ty) +
			". For a list of strings, use toset(...)")
	case ty.IsPrimitiveType():
		return invalid("must be a map or a set of strings, and is " + diag.Kind(ty))
	case !given.IsKnown():
		return given
	case given.IsMarked():
		return Unknown("a for_each", "newer engines refuse as sensitive", e.Argument.Range)
	case ty.IsSetType() && !given.IsWhollyKnown():
		return computed(cty.UnknownVal(ty), given).madeBy(func(r *Recipes) Recipe { return r.of(given) })
	}
	if e.Known = e.admit(given.LengthInt()); !e.Known {
		return tooManyInstances(e.Argument)
	}
	for at, element := range given.slots() {
		key := given.keyOf(at, element)
		text, isText := textOf(key.Value)
		if !isText {
			return invalid("must be a map or a set of strings, and is a set with null or with other things in it")
		}
		e.add(addrs.NameKey(text), "each", map[string]*Value{"key": key, "value": element}, key)
	}
	return given
}

func (e *Expansion) add(key addrs.Key, name string, attributes map[string]*Value, guard *Value) {
	instance := e.scope.own.with(map[string]*Value{name: objectOf(attributes)}, guard)
	instance.Key = key
	e.Instances = append(e.Instances, instance)
}

// Instance returns the instance with a key, or nil.
func (e *Expansion) Instance(key addrs.Key) *Instance {
	if len(e.byKey) != len(e.Instances) {
		e.byKey = make(map[addrs.Key]*Instance, len(e.Instances))
		for _, instance := range e.Instances {
			e.byKey[instance.Key] = instance
		}
	}
	return e.byKey[key]
}

// Any returns an instance that stands for each one that the block has or could have. Its each or count is unknown.
func (e *Expansion) Any() *Instance {
	if e.Argument == nil && e.Known {
		return e.Instances[0]
	}
	if e.anyInstance != nil {
		return e.anyInstance
	}
	unknown := func(name string, ty cty.Type) *Value {
		if !e.IsKnown() {
			return computed(cty.UnknownVal(ty), e.Value).madeAsIterator(e, name)
		}
		value := onlyInPlan(name, e.Argument.Range)
		value.Value, value.cause.IsEach = cty.UnknownVal(ty), e.Argument.Name == "for_each"
		return value
	}
	names := map[string]*Value{}
	switch cmp.Or(e.Argument, &module.Argument{}).Name {
	case "count":
		names["count"] = objectOf(map[string]*Value{"index": unknown("count.index", cty.Number)})
	case "for_each":
		names["each"] = objectOf(map[string]*Value{
			"key": unknown("each.key", cty.String), "value": unknown("each.value", cty.DynamicPseudoType),
		})
	}
	e.anyInstance = e.scope.own.with(names, nil)
	if e.Argument != nil && !e.admit(1) {
		e.anyInstance.unaffordable = tooManyInstances(e.Argument)
	}
	return e.anyInstance
}

// collect returns what a reference to the whole block gives: a tuple, an object, the one instance, or null.
func (e *Expansion) collect(symbol addrs.Symbol, valueOf func(*Instance) *Value) *Value {
	if !e.Known {
		return computed(cty.DynamicVal, e.Value).madeAsInstances(e, valueOf)
	}
	if e.Argument == nil {
		return valueOf(e.Instances[0])
	}
	elements, attributes := make([]*Value, len(e.Instances)), map[string]*Value{}
	for i, instance := range e.Instances {
		elements[i] = valueOf(instance)
		attributes[instance.Key.Text] = elements[i]
	}
	whole := computed(cty.NullVal(cty.DynamicPseudoType))
	switch {
	case e.Argument.Name == "count":
		whole = tupleOf(elements)
	case e.Argument.Name == "for_each":
		whole = objectOf(attributes)
	case len(elements) == 1:
		whole = elements[0].as(elements[0].Value)
	}
	whole.guards = []*Value{e.shape()}
	if len(elements) == 0 {
		// The trace of whatever fails on the empty result would otherwise not name the block.
		step := e.scope.step(symbol.String(), e.Argument.Range)
		step.Address = e.Argument.Name + " of " + step.Address
		whole.guards[0] = e.shape().through(step)
	}
	return whole
}

// Possible returns the instances or, where they are not known, the one that stands for any.
func (e *Expansion) Possible() []*Instance {
	if e.Known {
		return e.Instances
	}
	return []*Instance{e.Any()}
}

// InstancesOf returns the scopes of all instances of a module in or below this one. Where the instances of a call on
// the way are not known, one scope stands for them.
func (s *Scope) InstancesOf(mod *module.Module) []*Scope {
	if mod == s.Module {
		return []*Scope{s}
	}
	var scopes []*Scope
	for _, parent := range s.InstancesOf(mod.Parent) {
		for _, instance := range parent.Instances(&mod.Call.Block).Possible() {
			scopes = append(scopes, instance.Module(mod))
		}
	}
	return scopes
}

// Exists reports whether the scope is that of an instance which the configuration is known to have.
func (s *Scope) Exists() bool {
	return s.Parent == nil ||
		s.Parent.Exists() && s.Parent.Instances(&s.Module.Call.Block).Instance(s.Call.Key) == s.Call
}

// Keys stands for which instances there are, and not for each.value. Ask it for its Basis or its Sources.
func (e *Expansion) Keys() *Value { return e.shape() }
