package eval

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A Plan supplies what the source cannot say. Its values have no types, so each list or set is a tuple and each map
// an object.
type Plan interface {
	// Variable returns the value of a root variable, before it is converted to the variable's type.
	Variable(name string) (value cty.Value, found bool)
	// Resource returns an instance of a resource or a data source, as an object with unknown and Sensitive parts.
	Resource(scope *Scope, symbol addrs.Symbol, key addrs.Key) (value cty.Value, found bool)
	// Keys returns the sorted keys of a block's instances, if the plan is certain to have them all.
	Keys(scope *Scope, block *module.Block) (keys []addrs.Key, found bool)
	// Agrees reports whether an argument of a resource or an output can be the one that was planned. For the name "",
	// it reports that of a block's count or for_each, and of all that a module block passes and gets back.
	Agrees(scope *Scope, block *module.Block, argument string) bool
}

// An Attribute is one of an instance of a resource or a data source.
type Attribute struct {
	Instance *Instance
	Symbol   addrs.Symbol
	Name     string
}

// differsFromPlan reports whether there is a plan, and an argument has been edited since it was made. The argument ""
// stands for what decides the block's instances, as in Plan.Agrees.
func (s *Scope) differsFromPlan(block *module.Block, argument string) bool {
	return s.options.Plan != nil && s.phase == planning && !s.options.Plan.Agrees(s, block, argument)
}

func editedSincePlan(subject string, at hcl.Range) *Value {
	return unknownBecause(Cause{
		Kind: Undecided, Subject: subject, Reason: "differs from what was planned", Advice: "Plan again.", Range: at,
	})
}

// plannedVariable returns a root variable as the plan has it. It keeps the history of the value that the source gives,
// if that is the same.
func (s *Scope) plannedVariable(variable *module.Variable) *Value {
	name := "var." + variable.Name
	raw, found := s.options.Plan.Variable(variable.Name)
	given := &Value{Value: raw, written: &variable.Range}
	// A plan shows the default of an ephemeral variable, even where it was set.
	if !found || variable.Ephemeral {
		given = Unknown(name, "the plan does not record", variable.Range)
	}
	written := s.received(variable)
	if given.IsNull() && !variable.Nullable {
		return written
	}
	ty, defaults := variable.Constraint()
	step := s.step(name, variable.Range)
	step.Secret = variable.Sensitive || variable.Ephemeral
	value := s.convert(given, safehcl.Type{Constraint: ty, Defaults: defaults}, name, variable.Range).through(step)
	value.Value = hidden(value.Value, variable)
	if !value.IsKnown() || !value.RawEquals(written.Value) {
		return value
	}
	written.basis &^= OnDefault
	return written
}

// takeKeys gives a block the instances that the plan has, where the source cannot decide them.
func (e *Expansion) takeKeys(block *module.Block) {
	if e.Known || e.scope.options.Plan == nil || e.scope.phase != planning {
		return
	}
	keys, found := e.scope.options.Plan.Keys(e.scope, block)
	if !found {
		return
	}
	var instances []*Instance
	for _, key := range keys {
		instance := e.Planned(key)
		if instance == nil {
			return
		}
		instances = append(instances, instance)
	}
	e.Known, e.Instances = true, instances
	e.Result = Result{Value: &Value{Value: cty.True, guards: []*Value{e.Value}}}
}

// Planned returns the instance for a key that a plan has, or nil if the source cannot have that one. Where the
// instances are not known, each.value is unknown in it.
func (e *Expansion) Planned(key addrs.Key) *Instance {
	if e.Known || e.Argument == nil {
		return e.Instance(key)
	}
	if key.Counted != (e.Argument.Name == "count") || key.Keyed != (e.Argument.Name == "for_each") {
		return nil
	}
	if instance := e.planned[key]; instance != nil {
		return instance
	}
	names := map[string]*Value{}
	if key.Counted {
		index, _ := strconv.ParseInt(key.Text, 10, 64) // IndexKey wrote it.
		names["count"] = objectOf(map[string]*Value{"index": computed(cty.NumberIntVal(index))})
	} else if key.Keyed {
		names["each"] = objectOf(map[string]*Value{
			"key": computed(cty.StringVal(key.Text)), "value": computed(cty.DynamicVal, e.Value),
		})
	}
	if e.planned == nil {
		e.planned = map[addrs.Key]*Instance{}
	}
	e.planned[key] = e.scope.own.with(names, nil)
	e.planned[key].Key = key
	return e.planned[key]
}

// planned returns the instance as the plan has it.
func (r resourceInstance) planned() *Value {
	object, found := r.Scope.options.Plan.Resource(r.Scope, r.symbol, r.Key)
	if !found {
		return unknownBecause(r.cause(Undecided, "", "is not in the plan"))
	}
	return &Value{Value: object, find: func(at slot) *Value {
		step := r.Scope.step(r.name()+"."+at.name, r.block.RangeOf(at.name))
		return r.plannedAttribute(at.name, object.GetAttr(at.name)).through(step)
	}}
}

func (r resourceInstance) plannedAttribute(name string, planned cty.Value) *Value {
	if planned.IsWhollyKnown() {
		value := computed(planned)
		if !planned.Type().IsPrimitiveType() {
			// The provider's type can be a set or a map, which some operations treat differently.
			value.basis = OnProvider
		}
		return value
	}
	reason := r.afterApply(name, cty.DynamicPseudoType)
	attribute := reason.cause.Attribute
	if r.block.Arguments[name] != nil && !r.Scope.differsFromPlan(&r.block.Block, name) && r.configured(name).IsAfterApply() {
		reason = r.configured(name)
	} else if deferred := r.deferred(name); deferred != nil {
		reason = deferred
	}
	if planned.IsKnown() {
		return computed(planned, reason)
	}
	value := reason.as(planned)
	value.attribute = attribute
	return value
}

// CopyOf returns the unknown attributes of resources that the value is an unchanged copy of, nearest first.
// There are several where one resource's argument is set to another's attribute.
func (v *Value) CopyOf() []Attribute {
	var attributes []Attribute
	for ; v != nil; v = v.copyOf {
		if v.attribute != nil {
			attributes = append(attributes, *v.attribute)
		}
	}
	return attributes
}

// isID reports whether the value is the ID of a managed resource, which will be neither null nor empty.
func (v *Value) isID() bool {
	return slices.ContainsFunc(v.CopyOf(), func(attribute Attribute) bool {
		return attribute.Name == "id" && attribute.Symbol.Kind == addrs.Managed
	})
}

// regrouping has the functions whose result has the members of their arguments and no others.
var regrouping = []string{"compact", "concat", "distinct", "flatten", "reverse", "setunion", "sort", "tolist", "toset"}

// Members returns what the value will hold at a path of attribute names, through any lists and sets on the way.
// It can see into a collection that is unknown, such as a sorted list of new IDs. So the order means nothing, and a
// member may be repeated, null or empty where the value will not have it so. What it cannot see into is one member.
func (v *Value) Members(path ...string) []*Value {
	var members []*Value
	type visit struct {
		value *Value
		depth int
	}
	seen := map[visit]bool{}
	var add func(value *Value, path []string)
	add = func(value *Value, path []string) {
		origin := value
		for origin.copyOf != nil && !value.IsWhollyKnown() && !isKeyed(origin.Type()) {
			origin = origin.copyOf
		}
		if seen[visit{value, len(path)}] {
			return
		}
		seen[visit{value, len(path)}] = true

		parts := origin.regroups
		if parts == nil || value.IsWhollyKnown() {
			parts = origin.Elements()
		}
		switch {
		case origin.hasParts() && isKeyed(origin.Type()) && len(path) > 0:
			if origin.has(named(path[0])) {
				add(origin.at(named(path[0])).withMarksOf(value), path[1:])
			}
		case parts == nil || isKeyed(origin.Type()) && origin.regroups == nil:
			members = append(members, value)
		default:
			for _, part := range parts {
				add(part.withMarksOf(value), path)
			}
		}
	}
	add(v, path)
	return members
}
