package main

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

// An answer is a plan, with what it was made from.
type answer struct {
	before, after, prior, planned body
	// replacing has the parts that force a replacement.
	replacing []*node
	errors    []plugin.Diagnostic
	// requests counts those that the provider made to its cloud meanwhile.
	requests int64
}

func (a answer) isOK() bool { return a.planned != nil }

// blames reports whether an error names the node.
func (a answer) blames(n *node) bool {
	return slices.ContainsFunc(a.errors, func(told plugin.Diagnostic) bool { return n.isNamedIn(told.Summary + " " + told.Detail) })
}

// hasGivenUp bounds the time for one type, as each crash costs about a second.
func (s *survey) hasGivenUp() bool { return s.provider.crashes-s.earlierCrashes >= 40 }

// plan asks what becomes of an object when its configuration changes.
func (s *survey) plan(state, before, after cty.Value) answer {
	a := answer{before: s.root.spread(before, body{}), after: s.root.spread(after, body{}), prior: s.root.spread(state, body{})}
	if s.hasGivenUp() {
		return a
	}
	requestsBefore := s.provider.requests.Load()
	told := s.provider.plan(s.typeName, s.root.nested.Block, state, s.root.propose(after, a.prior, a.before, a.after), after)
	a.requests = s.provider.requests.Load() - requestsBefore
	if a.errors = told.Diagnostics; told.planned.IsNull() {
		return a
	}
	s.result.IsLegacy = told.LegacyTypeSystem
	a.planned = s.root.spread(told.planned, body{})
	for _, path := range told.RequiresReplace {
		// The engine passes over a path whose value stays, such as the id that the older SDK always adds.
		n := s.root.find(path.Cty())
		old, planned := a.prior[n], a.planned[n]
		if old.IsNull() != planned.IsNull() || !old.IsNull() && !old.RawEquals(planned) {
			a.replacing = append(a.replacing, n)
		}
	}
	return a
}

// stateOf returns the state of an object that was made from a configuration.
func (s *survey) stateOf(configured cty.Value) cty.Value {
	key := string(must(s.root.nested.Encode(configured)).Msgpack)
	if _, isKnown := s.states[key]; !isKnown {
		s.states[key], _ = s.settle(configured)
	}
	return s.states[key]
}

// settle makes up a state with nothing left to change. One plan gives it the defaults and the spellings that the
// provider would store. What only the cloud could tell is then filled in. If the plan fails, the state is a best guess.
func (s *survey) settle(configured cty.Value) (cty.Value, answer) {
	state := s.root.rewrite(configured, func(n *node, value cty.Value) cty.Value {
		if n.part.IsReadOnly && (n.isID() || n.part.Type.IsPrimitiveType() && n.depth() == 1) {
			return n.sample(0)
		}
		return value
	})
	// The older SDK gives defaults only to those blocks of a set that are new.
	withoutSets := must(cty.Transform(state, func(_ cty.Path, value cty.Value) (cty.Value, error) {
		if t := value.Type(); t.IsSetType() && t.ElementType().IsObjectType() && !value.IsNull() {
			return zeroOf(t), nil
		}
		return value, nil
	}))
	a := s.plan(withoutSets, configured, configured)
	if a.isOK() {
		s.noteDefaults(a)
		state = a.planned[s.root]
	}
	return cty.UnknownAsNull(s.root.rewrite(state, func(n *node, value cty.Value) cty.Value {
		switch {
		case !a.isOK() && value.IsNull() && n.part.Default != cty.NilVal:
			return n.part.Default
		case !a.isOK() && value.IsNull() && n.part.IsComputed && !s.idle.prior[n].IsNull():
			return s.idle.prior[n]
		case value.IsWhollyKnown() && (!value.IsNull() || !n.part.IsComputed):
			return value
		case n.part.Type.IsPrimitiveType() && (n.part.IsReadOnly || !s.result.IsLegacy):
			return n.sample(0)
		}
		// To the older SDK this says that the argument is not in use, so it trips none of the provider's checks.
		return zeroOf(n.part.Type)
	})), a
}

func (s *survey) noteDefaults(a answer) {
	for n, planned := range a.planned {
		configured, isInConfiguration := a.after[n]
		switch {
		case !n.isArgument() || !isInConfiguration || !configured.IsNull() || planned.IsNull() || !planned.IsWhollyKnown():
		case s.result.IsLegacy && (n.part.IsComputed || isZero(planned) && planned.Type() != cty.Bool):
			// There a computed argument has no default, and the SDK itself writes zeros for null.
		case planned.Type() == cty.String && slices.Contains(inherited, planned.AsString()):
		case n.part.Default == cty.NilVal:
			n.part.Default = planned
		case !n.part.Default.RawEquals(planned):
			n.hasManyDefaults = true
		}
	}
}
