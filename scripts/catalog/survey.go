package main

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

// A survey finds out how a provider plans changes to one resource type. It makes up an object, changes some of its
// parts, and reads the plan. As a plan names what forces a replacement, most calls can change many parts at once.
type survey struct {
	provider *provider
	typeName string
	root     *node
	all      []*node
	result   *facts.TypeBehaviour

	// base is what every configuration needs for the provider to plan it.
	base settings
	// idle is its plan when nothing changes.
	idle answer
	// states has the object that each configuration leads to, by its encoding.
	states  map[string]cty.Value
	batches int
	// earlierCrashes are those of the provider on other types.
	earlierCrashes int
}

// A trial is one change of one node: between two values of an attribute, or two numbers of blocks.
type trial struct {
	*node
	from, to cty.Value
	// with is an argument to put in the blocks, as a provider can take an empty block for none.
	with *node
}

func surveyType(p *provider, typeName string, schema *plugin.Block) *facts.TypeBehaviour {
	s := &survey{provider: p, typeName: typeName, states: map[string]cty.Value{}, earlierCrashes: p.crashes}
	isThorough, parts := facts.Of(typeName).Type != "", partsIn(schema)
	s.root, s.all = treeOf(schema, parts > 3*mostParts || parts > mostParts && !isThorough)
	s.result = &facts.TypeBehaviour{Parts: s.root.part.Parts}
	s.learnSamples()
	if !s.findBase() {
		return s.result
	}

	s.tryTimeouts()
	s.inRounds(func(n *node) []trial { return n.changes(isThorough && parts <= 3*mostParts) })
	if facts.Of(typeName).HoldsData {
		// Another argument of a batch can hide a replacement, and here that would cost most.
		for _, n := range s.all {
			if n.isArgument() && n.effect() == facts.Updates {
				s.try([]trial{{node: n, from: n.sample(1), to: n.sample(0)}})
			}
		}
	}
	// A provider that refuses each sample may still plan a value that it cannot check.
	s.inRounds(func(n *node) []trial {
		if !n.isArgument() || n.effect() != facts.Undecided {
			return nil
		}
		return []trial{{node: n, from: cty.NullVal(n.part.Type), to: cty.UnknownVal(n.part.Type)}}
	})
	// A block cannot be added in the same plan as the one around it.
	for depth := 1; depth <= s.all[len(s.all)-1].depth(); depth++ {
		s.inRounds(func(n *node) []trial {
			if n.nested == nil || n.part.IsIgnored || n.depth() != depth {
				return nil
			}
			return n.additions()
		})
	}
	s.conclude()
	return s.result
}

// learnSamples offers a configuration that sets everything, until the complaints teach nothing more. The framework
// checks some nested values only in a plan.
func (s *survey) learnSamples() {
	for range 12 {
		everything := settings{}
		for _, n := range s.all {
			if n.isArgument() {
				everything[n] = n.sample(len(n.texts) - 1)
			}
		}
		configured := everything.configuration(s.root)
		if learn(s.root, s.all, s.provider.validate(s.typeName, s.root.nested.Block, configured)) {
			continue
		}
		if _, a := s.settle(configured); !learn(s.root, s.all, a.errors) {
			return
		}
	}
}

// findBase looks for a configuration that the provider plans. Most need only what the schema requires. Others need the
// arguments that their errors name, or one more, or another value for one.
func (s *survey) findBase() bool {
	works := func(base settings) bool {
		followsErrors := len(base) == 0
		for range 8 {
			configured := base.configuration(s.root)
			state, answer := s.settle(configured)
			if answer.isOK() {
				answer = s.plan(state, configured, configured)
			}
			if answer.isOK() && len(answer.replacing) == 0 {
				s.base, s.idle = base, answer
				return true
			}
			if learn(s.root, s.all, answer.errors) {
				continue
			}
			i := slices.IndexFunc(s.all, func(n *node) bool {
				return followsErrors && !n.isRequired && base[n].IsNull() && (n.isArgument() || n.nested != nil) && answer.blames(n)
			})
			if i < 0 {
				break
			} else if n := s.all[i]; n.nested == nil {
				base[n] = n.sample(0)
			} else {
				base[n] = cty.NumberIntVal(1)
			}
		}
		return false
	}
	if works(settings{}) {
		return true
	}
	everything := settings{}
	for _, n := range s.all {
		if n.isArgument() {
			everything[n] = n.sample(0)
		}
	}
	for _, n := range s.all {
		for i := 0; n.isArgument() && n.depth() <= 3 && i < min(len(n.texts), 4); i++ {
			if (i > 0 || !n.isRequired) && (i == 0 || n.isRequired || len(n.tried) > 0) && works(settings{n: n.sample(i)}) {
				return true
			}
		}
	}
	return works(everything)
}

// tryTimeouts takes the timeouts out of the other trials if the provider plans nothing for them alone.
func (s *survey) tryTimeouts() {
	block := s.root.find(cty.GetAttrPath("timeouts"))
	if block == s.root || len(block.children) == 0 {
		return
	}
	with := maps.Clone(s.base)
	with[block.children[0]] = block.children[0].sample(0)
	a := s.plan(s.idle.prior[s.root], s.idle.before[s.root], with.configuration(s.root))
	if a.isOK() && a.planned[s.root].RawEquals(a.prior[s.root]) {
		for _, n := range append(block.children, block) {
			n.part.IsIgnored, n.observed[facts.Otherwise] = true, facts.Updates
		}
	}
}

// changes lists the trials of an argument. The first five are alike for all, so that they share their rounds.
func (n *node) changes(isThorough bool) (trials []trial) {
	if !n.isArgument() {
		return nil
	}
	bothWays := func(a, b cty.Value) {
		trials = append(trials, trial{node: n, from: a, to: b}, trial{node: n, from: b, to: a})
	}
	null := cty.NullVal(n.part.Type)
	bothWays(n.sample(0), n.sample(1))
	trials = append(trials, trial{node: n, from: n.sample(1), to: cty.UnknownVal(n.part.Type)})
	if !n.isRequired {
		bothWays(n.sample(1), null)
	}
	// A long enumeration is sampled evenly, and always with its last value.
	most, further := 3, []int{0, 1}
	if isThorough {
		most = 5
	}
	for i, rest := 1, n.count()-2; i <= min(rest, most); i++ {
		further = append(further, 1+i*rest/min(rest, most))
	}
	for i, a := range further {
		for _, b := range further[max(i+1, 2):] {
			if i == 0 || isThorough {
				bothWays(n.sample(a), n.sample(b))
			}
		}
	}
	if isThorough && !n.isRequired && n.part.Type == cty.Bool {
		bothWays(cty.False, null)
	}
	return trials
}

// additions lists the trials of a block: one is added and removed, and then a second one.
func (n *node) additions() (trials []trial) {
	var with *node
	for _, inner := range n.children {
		if inner.isArgument() && (with == nil || with.effect() != facts.Updates && inner.effect() == facts.Updates) {
			with = inner
		}
	}
	bothWays := func(a, b int64) {
		few, many := cty.NumberIntVal(a), cty.NumberIntVal(b)
		trials = append(trials, trial{n, few, many, with}, trial{n, many, few, with})
	}
	if !n.isRequired {
		bothWays(0, 1)
	}
	if n.nested.Max != 1 && n.nested.Nesting != plugin.Single && n.nested.Nesting != plugin.Group {
		bothWays(1, 2)
	}
	return trials
}

// inRounds makes the first trial of every node, then the second, and so on, with one plan for each batch.
func (s *survey) inRounds(trialsOf func(*node) []trial) {
	var rounds [][]trial
	for _, n := range s.all {
		for i, t := range trialsOf(n) {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[i] = append(rounds[i], t)
		}
	}
	for _, round := range rounds {
		byBatch := map[int][]trial{}
		for _, t := range round {
			byBatch[t.batch] = append(byBatch[t.batch], t)
		}
		for _, batch := range slices.Sorted(maps.Keys(byBatch)) {
			s.try(byBatch[batch])
		}
	}
}

// try plans some trials together. If the plan fails, or does not say which of them replace, it divides them.
func (s *survey) try(trials []trial) {
	from, to := maps.Clone(s.base), maps.Clone(s.base)
	for _, t := range trials {
		from[t.node], to[t.node] = t.from, t.to
		if t.with != nil {
			from[t.with], to[t.with] = t.with.sample(1), t.with.sample(1)
		}
	}
	before, after := from.configuration(s.root), to.configuration(s.root)
	state := s.stateOf(before)
	answer := s.plan(state, before, after)
	isNamed := func(t trial) bool { return slices.Contains(answer.replacing, t.node) }
	switch {
	case !answer.isOK():
		s.divide(trials, func(t trial) bool { return answer.blames(t.node) })
	case len(answer.replacing) == 0 && answer.requests > s.idle.requests:
		// The provider left the decision to its cloud, as it does to learn whether two instance types share an architecture.
		if s.divide(trials, func(trial) bool { return false }); len(trials) == 1 {
			trials[0].note(facts.ReplacesSometimes)
		}
	case len(answer.replacing) == 0:
		s.noteUpdates(trials, answer)
	case len(trials) == 1 && !isNamed(trials[0]):
		// The plan blames something else, as Google's does effective_labels for labels. That counts unless it does so anyway.
		if idle := s.plan(state, before, before); idle.isOK() && len(idle.replacing) == 0 {
			trials[0].note(facts.Replaces)
		}
	default:
		for _, t := range trials {
			if isNamed(t) {
				t.note(facts.Replaces)
			}
		}
		// Those that are named are tried again without the rest, which may be why they replace.
		if !slices.ContainsFunc(trials, func(t trial) bool { return !isNamed(t) }) {
			return
		} else if slices.ContainsFunc(trials, isNamed) {
			s.divide(trials, isNamed)
			return
		}
		s.divide(trials, func(t trial) bool {
			return slices.ContainsFunc(answer.replacing, func(n *node) bool { return t.isWithin(n) || n.isWithin(t.node) })
		})
	}
}

// divide tries the suspects apart from the others, or else each half. They stay apart in later rounds.
func (s *survey) divide(trials []trial, isSuspect func(trial) bool) {
	if len(trials) == 1 {
		return
	}
	others := slices.DeleteFunc(slices.Clone(trials), isSuspect)
	suspects := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !isSuspect(t) })
	if len(suspects) == 0 || len(others) == 0 {
		suspects, others = trials[:len(trials)/2], trials[len(trials)/2:]
	}
	s.batches++
	for _, t := range suspects {
		t.batch = s.batches
	}
	s.try(suspects)
	s.try(others)
}

func (t trial) note(effect facts.Effect) {
	direction := facts.DirectionOf(t.from, t.to)
	t.observed[direction] = t.observed[direction].And(effect)
}

// noteUpdates reads a plan that replaces nothing. A change that the provider has dropped shows nothing.
func (s *survey) noteUpdates(trials []trial, a answer) {
	for _, t := range trials {
		old, planned := a.prior[t.node], a.planned[t.node]
		if t.nested == nil && !s.isSame(old, planned) || t.nested != nil && len(t.objectsIn(old)) != len(t.objectsIn(planned)) {
			t.note(facts.Updates)
		} else if t.part.IsBlock && t.to.RawEquals(cty.Zero) && len(t.objectsIn(planned)) > 0 {
			// No schema says which blocks are computed.
			t.part.IsComputed = true
		}
	}
	for n, planned := range a.planned {
		old, existed := a.prior[n]
		if existed && n.part.IsComputed && a.before[n].IsNull() && a.after[n].IsNull() && !s.isSame(old, planned) {
			n.part.UnknownAfterUpdate = true
		}
	}
}

func (s *survey) isSame(a, b cty.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() == b.IsNull() || s.result.IsLegacy && isZero(a) && isZero(b)
	}
	return a.RawEquals(b)
}

func (n *node) effect() (effect facts.Effect) {
	for _, observed := range n.observed {
		effect = effect.And(observed)
	}
	return effect
}

// conclude turns the observations into effects.
func (s *survey) conclude() {
	holdsReplacing := map[*node]bool{}
	for _, n := range s.all {
		for outer := n.parent; outer != nil && n.effect() >= facts.Replaces; outer = outer.parent {
			holdsReplacing[outer] = true
		}
	}
	for _, n := range s.all {
		n.part.Effect = n.effect()
		s.result.IsAnswered = s.result.IsAnswered || n.part.Effect != facts.Undecided && !n.part.IsIgnored
		// What a new block does depends on what it sets. And to the older SDK, a block of a set that changes at all is a
		// new block, so the same holds for each of its arguments.
		dependsOnOthers := holdsReplacing[n]
		for outer := n.parent; outer != nil; outer = outer.parent {
			dependsOnOthers = dependsOnOthers || s.result.IsLegacy && outer.part.IsSet && holdsReplacing[outer]
		}
		switch {
		case (n.part.IsAbridged || s.hasGivenUp()) && n.part.Effect == facts.Updates:
			n.part.Effect = facts.Undecided
		case dependsOnOthers && n.part.Effect == facts.Updates:
			n.part.Effect = facts.ReplacesSometimes
		case !dependsOnOthers && n.nested == nil && n.part.Effect == facts.ReplacesSometimes &&
			(n.part.Type == cty.Number || n.part.Type == cty.Bool || n.observed[facts.Otherwise] != facts.ReplacesSometimes):
			// If some strings replace and others do not, the one that was set and unset says nothing of the rest.
			if n.part.ByDirection = n.observed; n.part.IsComputed && s.result.IsLegacy {
				// The change is then from whatever the cloud has chosen.
				n.part.ByDirection[facts.FromNull] = facts.Undecided
			}
		}
		if n.hasManyDefaults {
			n.part.Default = cty.NilVal
		}
	}
	// A type with no arguments has nothing to answer.
	s.result.IsAnswered = s.result.IsAnswered || !slices.ContainsFunc(s.all, (*node).isArgument)
}
