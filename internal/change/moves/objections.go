package moves

import (
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// objections finds what speaks against a pair. Each reason completes "It is taken for another thing: ...".
type objections struct {
	*homes

	// root is nil where there is no configuration.
	root *eval.Scope
	// staysBelow has, for each object that stays, its block under each module instance on the way to it.
	staysBelow map[blockBelow]bool
	// swapped has the keys that some pair has left for another of the same kind, by the module instance that has them.
	swapped     map[keyIn]bool
	differences map[link]differences
}

type blockBelow struct{ instance, block string }

type keyIn struct {
	instance string
	key      addrs.Key
}

func objectionsTo(change Change) *objections {
	staying := change.staying()
	o := &objections{
		homes: homesOf(change, staying), root: change.Root,
		staysBelow: map[blockBelow]bool{}, swapped: map[keyIn]bool{}, differences: map[link]differences{},
	}
	for _, at := range staying {
		for n := range at {
			o.staysBelow[blockBelow{at[:n].String(), at.Block()}] = true
		}
	}
	return o
}

// record takes note of a new pair.
func (o *objections) record(pair Pair, rests evidence) {
	o.follow(pair, rests)
	pair.eachStep(func(n int, from, to addrs.Step) {
		if from.Key != to.Key && from.Key.Keying() == to.Key.Keying() {
			o.swapped[keyIn{pair.Old.Address[:n].String(), from.Key}] = true
		}
	})
}

// eachStep visits the two resources of a pair, and then the module calls around them as far as both have one. n is
// the position in the old address.
func (p Pair) eachStep(visit func(n int, from, to addrs.Step)) {
	from, to := p.Old.Address, p.New.Address
	for back := 1; back <= min(len(from), len(to)); back++ {
		visit(len(from)-back, from[len(from)-back], to[len(to)-back])
	}
}

// trades reports whether a pair gives up a key of a for_each for another, as from ["ann"] to ["bob"]. Keys are
// counted, as module.team["ann"].tls_private_key.this["ann"] has one twice, and can give up either.
func (p Pair) trades() bool {
	gained := map[addrs.Key]int{}
	for _, step := range p.New.Address {
		gained[step.Key]++
	}
	for _, step := range p.Old.Address {
		gained[step.Key]--
	}
	var gains, loses bool
	for key, count := range gained {
		gains, loses = gains || key.Keyed && count > 0, loses || key.Keyed && count < 0
	}
	return gains && loses
}

const (
	otherKey     = "it has another key"
	otherInput   = "a resource beside it has another input"
	notLeftWhole = "the block was not renamed or moved as a whole"
)

// againstIdentified is for a pair that has equal identifying values in some arguments.
func (o *objections) againstIdentified(pair Pair, arguments []string) string {
	// Where Ann is the only tenant and then Bob is, a value that each tenant gets looks unique.
	if pair.trades() && !o.dependsOnNewKey(pair, arguments) {
		return otherKey
	}
	isConstant := func() bool { return o.areConstantInModule(pair.New, arguments) }
	if o.isHandedOver(pair) && isConstant() {
		return notLeftWhole
	}
	reason := o.againstAny(pair)
	if reason == otherInput && !pair.Old.isPrecious() && !isConstant() {
		return ""
	}
	return reason
}

// againstAnonymous is for a pair that no value of its own identifies.
func (o *objections) againstAnonymous(pair Pair) string {
	if reason := o.againstAny(pair); reason != "" {
		return reason
	}
	keepsSwappedKey := false
	pair.eachStep(func(n int, from, to addrs.Step) {
		isSwapped := from.Key == to.Key && o.swapped[keyIn{pair.Old.Address[:n].String(), from.Key}]
		keepsSwappedKey = keepsSwappedKey || isSwapped
	})
	// Siblings that keep the key too show that it was swapped in some other block.
	if o.siblingsGoElsewhere(pair) || keepsSwappedKey && o.backing(pair) != identified {
		return "the objects beside it go elsewhere"
	}
	return ""
}

func (o *objections) againstAny(pair Pair) (reason string) {
	if old, added := pair.Old.Provisioners, pair.New.Provisioners; old != nil && added != nil && !maps.Equal(old, added) {
		return "it has other provisioners"
	}
	if nameHasChanged(pair.Old, pair.New) {
		return "its name differs, or is not known yet"
	}
	for _, l := range o.linksOf(pair) {
		found := o.differencesOf(l)
		if found.inName {
			return "a resource beside it has another name, or one that is not known yet"
		}
		if found.inInput {
			reason = otherInput
		}
	}
	return reason
}

// whyNotWhole returns "" if the block or the module of a pair was renamed, moved or re-keyed with all its instances.
func (o *objections) whyNotWhole(pair Pair) string {
	if pair.trades() {
		return otherKey
	}
	from, to := pair.Old.Address, pair.New.Address
	shared := from[:min(from.SharedSteps(to), len(from)-1)].String()
	if o.staysBelow[blockBelow{shared, from.Block()}] || o.staysBelow[blockBelow{shared, to.Block()}] || o.isHandedOver(pair) {
		return notLeftWhole
	}
	return ""
}

// isHandedOver reports whether a pair looks like a feature that one module instance loses and another gains: the old
// block is still declared, or its module is gone and the new object is in a module beside it that was there before.
func (o *objections) isHandedOver(pair Pair) bool {
	from, to := pair.Old.Address, pair.New.Address
	if slices.Equal(from.WithoutKey(), to.WithoutKey()) {
		return false
	}
	if o.root != nil && mayDeclare(o.root, from) {
		return true
	}
	areBeside := from.SharedSteps(to) < min(len(from), len(to))-1
	return areBeside && !o.remains[home(from.Module().String())] && o.remains[home(to.Module().String())]
}

// differences is what the counterparts of two homes say of the link between them.
type differences struct {
	inName, inInput bool
	// hasPrecious is set if one of the old objects holds data or a secret.
	hasPrecious bool
}

func (o *objections) differencesOf(l link) differences {
	found, isKnown := o.differences[l]
	if isKnown {
		return found
	}
	for _, pair := range o.counterparts(l) {
		found.hasPrecious = found.hasPrecious || pair.Old.isPrecious()
		isRenamed, input := nameHasChanged(pair.Old, pair.New), differing(pair.Old, pair.New, describing)
		if !isRenamed && input == "" || o.hasOtherSeat(pair.Old, l.to) {
			continue
		}
		// A constant that differs is a change to the module's code, and says nothing of whose the instance is.
		isCode := input == "" || l.isModule && o.areConstantInModule(pair.New, []string{snapshot.ArgumentOf(input)})
		found.inName, found.inInput = found.inName || isRenamed, found.inInput || !isCode
	}
	o.differences[l] = found
	return found
}

// hasOtherSeat reports whether a home has an object's identifying values elsewhere, as after a list was sorted.
func (o *objections) hasOtherSeat(old *Object, in home) bool {
	for _, added := range o.added[in] {
		if added.Address.Last().Name == old.Address.Last().Name && len(added.identity()) > 0 &&
			!nameHasChanged(old, added) && differing(old, added, describing) == "" {
			return true
		}
	}
	return false
}

// areConstantInModule reports whether some arguments of a new object have the same value in every call of its module.
func (o *objections) areConstantInModule(added *Object, arguments []string) bool {
	if o.root == nil || len(added.Address) == 1 {
		return false
	}
	parts := partsAt(o.root.Validating(), added.Address, func(addrs.Key) bool { return true })
	for path, part := range parts {
		if !part.IsKnown() && slices.Contains(arguments, snapshot.ArgumentOf(path)) && added.mayIdentify(path) {
			return false
		}
	}
	return parts != nil
}

// dependsOnNewKey reports whether any of some arguments of a new object comes from the each of a key that the old
// object lacks.
func (o *objections) dependsOnNewKey(pair Pair, arguments []string) bool {
	if o.root == nil {
		return false
	}
	isNew := func(key addrs.Key) bool { return key.Keyed && !pair.Old.Address.HasKey(key) }
	isEach := func(cause eval.Cause) bool { return cause.IsEach }
	for path, part := range partsAt(o.root, pair.New.Address, isNew) {
		if slices.Contains(arguments, snapshot.ArgumentOf(path)) && pair.New.mayIdentify(path) && slices.ContainsFunc(part.Causes(), isEach) {
			return true
		}
	}
	return false
}

// partsAt evaluates the arguments of a resource, with an unknown each or count in place of some keys of its address.
// It returns nil if the configuration has no such resource.
func partsAt(root *eval.Scope, at addrs.Address, isUnknown func(addrs.Key) bool) snapshot.Parts {
	found := root.LocateBy(at, func(expansion *eval.Expansion, key addrs.Key) *eval.Instance {
		if isUnknown(key) {
			return expansion.Any()
		}
		return expansion.Planned(key)
	})
	if !found.Found() {
		return nil
	}
	return snapshot.PartsOf(found.Instance, found.Scope.Module.Config.Resources[at.Last().Symbol])
}
