package change

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// An Argument is one that an instance gets another value for, or may get. Of the parts of it that differ, it has the
// one with the gravest effect.
type Argument struct {
	// Name is that of an argument or a nested block. It can also be replace_triggered_by, or a setting of the provider.
	Name string
	// Before or After is nil where the part is absent.
	Before, After *eval.Value
	// Likeness is Different or Unsure. An unknown value that is made differently can still turn out equal, so only
	// IsCertain says that a plan sees a change.
	Likeness  eval.Likeness
	IsCertain bool
	Effect    facts.Effect
	// Upstream, if set, is the instance whose change makes this one. Deferred is then the data source between them, if any.
	Upstream *Instance
	Deferred string
}

// A gravity orders what an argument can do to its object.
type gravity int

const (
	mayUpdate gravity = iota + 1
	updates
	mayReplace
	replaces
)

func (a Argument) gravity() gravity {
	switch {
	case a.IsCertain && a.Effect == facts.Replaces:
		return replaces
	case a.Effect != facts.Updates:
		return mayReplace
	case a.IsCertain:
		return updates
	}
	return mayUpdate
}

// Forces reports whether the argument is certain to force a replacement.
func (a Argument) Forces() bool { return a.gravity() == replaces }

// A differ compares the old and the new arguments of one instance as its provider would.
type differ struct {
	*comparison

	one *Instance
	// behaviour is nil for a type that the catalog lacks.
	behaviour *facts.TypeBehaviour
	ignored   [][]string
	// isExact is set for terraform_data, which converts nothing: to it, 1 is not "1", and a list is no tuple.
	isExact bool
}

// A position is a place in the arguments.
type position struct {
	// keys leads there as ignore_changes would, as in {"disk", "0", "labels", "team"}. names has only those of the schema.
	keys, names []string
	// part is nil where the catalog lacks it. isInside is set for an element of it.
	part     *facts.Part
	isInside bool
}

func (d *differ) positionOf(name string) position {
	return position{keys: []string{name}, names: []string{name}, part: d.behaviour.Part(name)}
}

func (d *differ) descend(at position, key string, isKeyed bool) position {
	at.keys = append(slices.Clip(at.keys), key)
	// The keys of a map of objects are no names of the schema.
	if !isKeyed || !at.holdsObjects() || !at.isInside && at.part.Type != cty.NilType && at.part.Type.IsMapType() {
		at.isInside = true
		return at
	}
	at.names = append(slices.Clip(at.names), key)
	at.part, at.isInside = d.behaviour.Part(at.names...), false
	return at
}

func (p position) holdsObjects() bool {
	return p.part != nil && (p.part.IsBlock || p.part.Parts != nil)
}

// compareArguments finds what changes in the block of an instance that stays.
func (d *differ) compareArguments() {
	oldInstance, oldBlock := d.one.Before.Source()
	newInstance, newBlock := d.one.After.Source()
	for _, name := range settingsOf("resource", &oldBlock.Body, &newBlock.Body) {
		was, is := oldInstance.Setting(&oldBlock.Body, name), newInstance.Setting(&newBlock.Body, name)
		at := d.positionOf(name)
		wasIgnored, _ := oldBlock.IgnoresChanges(name)
		if isIgnored, _ := newBlock.IgnoresChanges(name); wasIgnored && !isIgnored && !is.IsNull() {
			// The object can have any value, which the plan now corrects.
			d.record(at, was, is, unsure)
		}
		if !was.IsWhollyKnown() || !is.IsWhollyKnown() {
			recipe := d.newRecipes.OfSetting(newInstance, &newBlock.Body, name)
			// A recipe does not tell 1 from "1", which only matters in an argument of terraform_data.
			if (!d.isExact || newBlock.Arguments[name] == nil) && recipe.Compare(d.oldRecipes.OfSetting(oldInstance, &oldBlock.Body, name)) == eval.Same {
				continue
			}
		}
		if facts.UnsetOf(d.one.At.Type(), name).IsInherited && was.IsNull() != is.IsNull() {
			was, is = inherited(d.one.Before, name, was), inherited(d.one.After, name, is)
			at.isInside = !was.IsNull() && !is.IsNull()
		}
		d.compare(at, present(was, oldBlock.Arguments[name] == nil), present(is, newBlock.Arguments[name] == nil))
	}
}

// settingsOf returns the sorted names of the arguments and nested blocks in two bodies, without the meta-arguments.
func settingsOf(blockType string, bodies ...*module.Body) []string {
	var names []string
	for _, body := range bodies {
		names = slices.AppendSeq(names, maps.Keys(body.Arguments))
		for _, nested := range body.Nested {
			names = append(names, nested.Type)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return module.IsMetaArgument(blockType, name) })
}

// inherited returns the provider block's value for an argument that is not set.
func inherited(r *snapshot.Resource, name string, own *eval.Value) *eval.Value {
	if instance, block := r.Source(); own.IsNull() {
		return instance.Scope.ProviderSetting(block.Provider, name)
	}
	return own
}

// present returns nil for a null, and for nested blocks of which there are none.
func present(value *eval.Value, areBlocks bool) *eval.Value {
	if value == nil || value.IsNull() || areBlocks && isEmpty(value) {
		return nil
	}
	return value
}

func hasParts(value *eval.Value) bool {
	return value != nil && value.IsKnown() && !value.Type().IsPrimitiveType()
}

func isEmpty(value *eval.Value) bool { return hasParts(value) && len(value.Elements()) == 0 }

// compare records each difference at and below a position. Either value is nil where it is absent.
func (d *differ) compare(at position, was, is *eval.Value) {
	covers := func(path []string) bool { return len(path) <= len(at.keys) && slices.Equal(path, at.keys[:len(path)]) }
	if was == nil && is == nil || slices.ContainsFunc(d.ignored, covers) || d.areSame(was, is) {
		return
	}
	if part := at.part; part != nil && !at.isInside {
		was, is = present(was, part.IsBlock), present(is, part.IsBlock)
		switch {
		case part.IsWriteOnly || was == nil && is == nil:
			return
		case d.one.At.Type() == "guard_check" && at.names[len(at.names)-1] == "error_message":
			// A check that passes keeps its old message, so as to plan no change.
			return
		case part.Default != cty.NilVal:
			was, is = cmp.Or(was, eval.Derived(part.Default)), cmp.Or(is, eval.Derived(part.Default))
		case part.IsComputed && is == nil:
			return
		case part.IsComputed && was == nil:
			// The provider may have chosen just that.
			d.record(at, was, is, unsure)
			return
		}
	}
	// An object of the schema counts even if it sets nothing, as an empty nested block does.
	isObject := at.holdsObjects() && hasParts(cmp.Or(was, is)) && cmp.Or(was, is).IsKeyed()
	switch {
	case hasParts(was) && hasParts(is) && was.IsKeyed() != is.IsKeyed():
		d.record(at, was, is, d.unlessConverted())
	case hasParts(was) && hasParts(is):
		d.compareParts(at, was, is)
	case was != nil && is != nil || !hasParts(cmp.Or(was, is)):
		d.record(at, was, is, d.compareSimple(at, was, is))
	case isEmpty(cmp.Or(was, is)) && !at.isInside && !isObject:
		d.record(at, was, is, d.compareBlank(at, false))
	default:
		if isObject || d.isExact || isEmpty(cmp.Or(was, is)) {
			d.record(at, was, is, certain)
		}
		d.compareParts(at, was, is)
	}
}

func (d *differ) areSame(was, is *eval.Value) bool {
	switch {
	case was == nil || is == nil:
		return false
	case was.IsWhollyKnown() && is.IsWhollyKnown():
		return was.RawEquals(is.Value)
	}
	return d.AreMadeAlike(was, is)
}

// compareParts takes two maps or objects, or two sequences, of which one can be absent.
func (d *differ) compareParts(at position, was, is *eval.Value) {
	if d.isExact && was != nil && is != nil && (kindOf(was) != kindOf(is) || isEmpty(was) && isEmpty(is) && !was.Type().Equals(is.Type())) {
		// A type that guard lacks, as that of an attribute, can make it take a list for a tuple.
		d.record(at, was, is, certainIf(was.IsWhollyKnown() && is.IsWhollyKnown()))
	}
	if cmp.Or(was, is).IsKeyed() {
		old, current := attributesOf(was), attributesOf(is)
		for _, name := range namesInEither(old, current) {
			inner := d.descend(at, name, true)
			before, after := present(old[name], false), present(current[name], false)
			if before == nil && after == nil && inner.isInside && (old[name] == nil) != (current[name] == nil) {
				d.record(inner, old[name], current[name], d.compareBlank(position{}, false))
			}
			d.compare(inner, before, after)
		}
		return
	}
	old, current := elementsOf(was), elementsOf(is)
	if at.part != nil && at.part.IsSet && !at.isInside || was != nil && is != nil && was.Type().IsSetType() && is.Type().IsSetType() {
		old, current = d.withoutCommon(old, current)
	}
	for i := range max(len(old), len(current)) {
		inner := d.descend(at, strconv.Itoa(i), false)
		before, after := elementAt(old, i), elementAt(current, i)
		if present(before, false) == nil && present(after, false) == nil && (before == nil) != (after == nil) {
			d.record(inner, before, after, d.unlessConverted())
		}
		d.compare(inner, present(before, false), present(after, false))
	}
}

// kindOf tells a list from a tuple and a set, and a map from an object.
func kindOf(value *eval.Value) [2]bool {
	return [2]bool{value.Type().IsCollectionType(), value.Type().IsSetType()}
}

func attributesOf(value *eval.Value) map[string]*eval.Value {
	if value == nil {
		return nil
	}
	return maps.Collect(value.Attributes())
}

func elementsOf(value *eval.Value) []*eval.Value {
	if value == nil {
		return nil
	}
	return value.Elements()
}

func elementAt(elements []*eval.Value, i int) *eval.Value {
	if i < len(elements) {
		return elements[i]
	}
	return nil
}

// withoutCommon returns the elements that only one of two sets has, each once.
func (d *differ) withoutCommon(old, current []*eval.Value) (removed, added []*eval.Value) {
	keysOf := func(elements []*eval.Value, recipes *eval.Recipes) (keys []string, has map[string]bool) {
		has = map[string]bool{}
		for _, element := range elements {
			key, isComplete := recipes.OfArgument(element).Key()
			// A provider converts 80 to "80".
			if text, isText := eval.Text(element.Value); isText && !d.isExact {
				key = d.SameText(text)
			} else if !isComplete {
				key = fmt.Sprintf("%p", element)
			}
			keys, has[key] = append(keys, key), true
		}
		return keys, has
	}
	without := func(elements []*eval.Value, keys []string, others map[string]bool) (left []*eval.Value) {
		for i, element := range elements {
			if !others[keys[i]] {
				left, others[keys[i]] = append(left, element), true
			}
		}
		return left
	}
	oldKeys, wasThere := keysOf(old, d.oldRecipes)
	newKeys, isThere := keysOf(current, d.newRecipes)
	return without(old, oldKeys, isThere), without(current, newKeys, wasThere)
}

// record keeps a difference if it is the gravest so far in its argument.
func (d *differ) record(at position, was, is *eval.Value, found finding) {
	if found == same {
		return
	}
	argument := Argument{Name: at.keys[0], Before: was, After: is, Likeness: eval.Different, IsCertain: found == certain}
	if is != nil && !is.IsWhollyKnown() {
		if pending := d.newRecipes.Of(is).Pending(); pending != nil {
			argument.Upstream, argument.Deferred = d.upstreamOf(*pending)
			argument.IsCertain = true
		}
	}
	if found == unsure && !argument.IsCertain {
		argument.Likeness = eval.Unsure
	}
	if at.part != nil {
		argument.Effect = at.part.Effect
		if argument.IsCertain && !at.isInside {
			argument.Effect = at.part.EffectOf(asGiven(was, at.part), asGiven(is, at.part))
		}
	}
	d.one.addArgument(argument)
}

// asGiven returns a value as the provider gets it, as far as the direction of a change goes.
func asGiven(value *eval.Value, part *facts.Part) cty.Value {
	if value == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	plain, _ := value.UnmarkDeep()
	if part.Type == cty.NilType || !part.Type.IsPrimitiveType() {
		return plain
	}
	converted, err := safehcl.Convert(plain, part.Type)
	if err != nil {
		return cty.DynamicVal
	}
	return converted
}

func (c *Instance) addArgument(argument Argument) {
	c.isUpdated = c.isUpdated || argument.IsCertain
	at := slices.IndexFunc(c.Arguments, func(earlier Argument) bool { return earlier.Name == argument.Name })
	switch {
	case at < 0:
		c.Arguments = append(c.Arguments, argument)
	case cmp.Or(cmp.Compare(argument.gravity(), c.Arguments[at].gravity()), cmp.Compare(argument.Likeness, c.Arguments[at].Likeness)) > 0:
		c.Arguments[at] = argument
	}
}
