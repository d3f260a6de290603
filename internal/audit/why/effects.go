package why

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A use is a place that needs the result of a deferred data source.
type use struct {
	site  explain.Site
	cause eval.Cause
}

// data returns the data source whose result is needed.
func (u use) data() eval.Block {
	return eval.Block{Module: u.cause.Attribute.Instance.Scope.Module, Symbol: u.cause.Attribute.Symbol}
}

// An effect is what one hold does to a plan.
type effect struct {
	*eval.Hold

	// deferred has the addresses of the data sources.
	deferred []string
	// counts also has each for_each. arguments are those of managed resources.
	counts, conditions, arguments []use
}

// A replacement is an instance that a plan replaces, with the causes of each argument that forces it.
type replacement struct {
	address string
	forcing map[string][]use
}

// effects follows the results of deferred data sources to where they are needed.
type effects struct {
	*Tracer

	all          []*effect
	byHold       map[*eval.Hold]*effect
	replacements []replacement
}

func (t *Tracer) findEffects() *effects {
	e := &effects{Tracer: t, byHold: map[*eval.Hold]*effect{}}
	// A plan says whether it defers anything, which spares evaluating most.
	isDeferred := func(r *snapshot.Resource) bool { return r.Actions.Read() }
	if t.changes != nil && !slices.ContainsFunc(t.changes.After.After, isDeferred) {
		return e
	}
	t.eachScope(e.addDeferred)
	if len(e.all) > 0 {
		t.eachScope(e.addUses)
	}
	return e
}

func (e *effects) addDeferred(scope *eval.Scope) {
	for symbol, expansion := range scope.Expansions(addrs.Data) {
		for _, instance := range expansion.Possible() {
			address := scope.AddressOf(symbol.String()) + instance.Key.String()
			if e.changes != nil && !e.changes.At(address).Actions.Read() {
				continue
			}
			for _, hold := range e.blamed(instance.Deferral(symbol).Holds) {
				if e.byHold[hold] == nil {
					e.byHold[hold] = &effect{Hold: hold}
					e.all = append(e.all, e.byHold[hold])
				}
				// One whose count is unknown may not exist, and is listed only for want of another.
				if of := e.byHold[hold]; expansion.Known || len(of.deferred) == 0 {
					of.deferred = append(of.deferred, address)
				}
			}
		}
	}
}

// blamed returns the holds that are reported, of those that defer one data source. Without a plan those are only the
// depends_on of module blocks. The user's own lines are not to blame where a downloaded module defers it anyway.
func (e *effects) blamed(holds []*eval.Hold) []*eval.Hold {
	isDownloaded := func(hold *eval.Hold) bool { return hold.Module.InPackage() }
	anyDownloaded := slices.ContainsFunc(holds, isDownloaded)
	return slices.DeleteFunc(slices.Clone(holds), func(hold *eval.Hold) bool {
		return e.changes == nil && hold.Held == nil || anyDownloaded && !isDownloaded(hold)
	})
}

func (e *effects) addUses(scope *eval.Scope) {
	config := scope.Module.Config
	for _, symbol := range config.Symbols(addrs.InputValue) {
		e.addConditions(scope.With(nil), symbol.String(), config.Variables[symbol.Name].Conditions())
	}
	for _, name := range slices.Sorted(maps.Keys(config.Outputs)) {
		e.addConditions(scope.With(nil), "output."+name, config.Outputs[name].Conditions())
	}
	for _, name := range slices.Sorted(maps.Keys(config.Checks)) {
		e.addConditions(scope.With(nil), "check."+name, config.Checks[name].Conditions())
	}

	for symbol, expansion := range scope.Expansions(repeatable...) {
		if !expansion.Known && expansion.Argument != nil {
			argument := expansion.Argument
			for _, found := range e.usesOf(scope, symbol.String(), argument.Name, argument, expansion.Value) {
				e.record(found, func(of *effect) *[]use { return &of.counts })
			}
		}
		if symbol.Kind == addrs.ModuleCall {
			continue
		}
		block := config.Block(symbol)
		for _, instance := range expansion.Possible() {
			name := symbol.String() + instance.Key.String()
			e.addConditions(instance.Self(symbol), name, block.Conditions())
			if symbol.Kind == addrs.Managed {
				e.addArguments(instance, name, block)
			}
		}
	}
}

func (e *effects) addConditions(instance *eval.Instance, name string, conditions []module.Condition) {
	for _, condition := range conditions {
		test := instance.Argument(condition.Test).Value
		for _, found := range e.usesOf(instance.Scope, name, condition.Type, condition.Test, test) {
			e.record(found, func(of *effect) *[]use { return &of.conditions })
		}
	}
}

func (e *effects) addArguments(instance *eval.Instance, name string, block *module.Block) {
	address := instance.Scope.AddressOf(name)
	replaced := replacement{address: address, forcing: map[string][]use{}}
	for _, argument := range e.changes.At(address).ForcingArguments() {
		replaced.forcing[argument] = nil
	}
	instance.WalkBody(&block.Body, func(evaluated eval.Evaluated) {
		uses := e.usesOf(instance.Scope, name, evaluated.Name(), evaluated.Argument, evaluated.Value)
		if earlier, forces := replaced.forcing[evaluated.Name()]; forces {
			replaced.forcing[evaluated.Name()] = append(earlier, uses...)
		}
		isCheck := strings.HasPrefix(name, "guard_check.") &&
			(evaluated.Argument.Name == "condition" || evaluated.Name() == "errors")
		for _, found := range uses {
			e.record(found, func(of *effect) *[]use {
				if isCheck {
					return &of.conditions
				}
				return &of.arguments
			})
		}
	})
	if len(replaced.forcing) > 0 {
		e.replacements = append(e.replacements, replaced)
	}
}

// usesOf returns a use for each attribute that is unknown until apply, and that a value depends on.
func (e *effects) usesOf(scope *eval.Scope, block, part string, argument *module.Argument, value *eval.Value) []use {
	var uses []use
	for _, cause := range value.Causes() {
		if cause.Attribute != nil {
			uses = append(uses, use{e.partSite(scope, block, part, argument), cause})
		}
	}
	return uses
}

// record adds a use to one list of the effect of its hold, if that is to blame.
func (e *effects) record(found use, list func(*effect) *[]use) {
	of, data := e.byHold[found.cause.Hold], found.cause.Attribute
	if of != nil && slices.Contains(e.blamed(data.Instance.Deferral(data.Symbol).Holds), of.Hold) {
		*list(of) = append(*list(of), found)
	}
}

// replacedThrough returns the uses by which a hold forces a replacement, and the addresses of the instances that are
// replaced in turn. Every argument that forces one must be unknown through the hold, or through another of them.
func (e *effects) replacedThrough(hold *eval.Hold) (direct []use, inTurn []string) {
	isReplaced := map[string]bool{}
	isByHold := func(found use) bool { return found.cause.Hold == hold }
	isThrough := func(found use) bool {
		attribute := found.cause.Attribute
		address := attribute.Instance.Scope.AddressOf(attribute.Symbol.String()) + attribute.Instance.Key.String()
		return isByHold(found) || isReplaced[address]
	}
	for before := -1; before < len(isReplaced); {
		before = len(isReplaced)
		for _, replaced := range e.replacements {
			var uses []use
			isForced := !isReplaced[replaced.address]
			for _, name := range slices.Sorted(maps.Keys(replaced.forcing)) {
				isForced = isForced && slices.ContainsFunc(replaced.forcing[name], isThrough)
				uses = append(uses, replaced.forcing[name]...)
			}
			if !isForced {
				continue
			}
			isReplaced[replaced.address] = true
			if first := slices.IndexFunc(uses, isByHold); first >= 0 {
				direct = append(direct, uses[first])
			} else {
				inTurn = append(inTurn, replaced.address)
			}
		}
	}
	return direct, inTurn
}
