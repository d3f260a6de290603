package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// maxWeight bounds the instances of one root module, which steps alone do not: a module with count = 1000 that calls
// another with count = 1000 takes few steps, and gigabytes. An instance keeps a value for each term of its
// expressions, so it weighs one for each, and weightOfInstance for itself. A weight of one is about 600 bytes.
const (
	maxWeight        = 1_000_000
	weightOfInstance = 4
	// A block may take at most this many times the weight that it leaves: with 4, the first can take four fifths of
	// maxWeight. So a runaway count does not cost the ordinary blocks after it their findings.
	takenPerLeft = 4
)

// An instanceBudget decides which blocks are expanded. Every walk over instances gets them from Scope.Instances or
// from a dynamic block's elements, so none can meet more than this allows.
type instanceBudget struct {
	taken   int
	takenBy map[repeater]int
	bodies  map[*module.Body]int
	modules map[*module.Module]int
}

func newInstanceBudget() instanceBudget {
	return instanceBudget{takenBy: map[repeater]int{}, bodies: map[*module.Body]int{}, modules: map[*module.Module]int{}}
}

// A repeater is a count or a for_each in all instances of its module.
type repeater struct {
	argument *module.Argument
	phase    phase
}

// admit takes the weight of some instances from the budget, and reports whether there was room. There always is for
// a block's very first instance, as those grow only with the source.
func (b *instanceBudget) admit(by repeater, instances, weight int) bool {
	added := instances * weight
	isFirst := instances == 1 && b.takenBy[by] == 0
	if instances > 0 && !isFirst && b.takenBy[by]+added > takenPerLeft*(maxWeight-b.taken-added) {
		return false
	}
	b.taken += added
	b.takenBy[by] += added
	return true
}

// weightOfModule is that of one instance of a module, with one of each module that it calls. A resource with count or
// for_each pays for its own instances, since in a module of optional features most of them have none.
func (b *instanceBudget) weightOfModule(mod *module.Module) int {
	if weight, known := b.modules[mod]; known {
		return weight
	}
	config := mod.Config
	weight := weightOfInstance
	for _, variable := range config.Variables {
		weight += 1 + termsOf(variable.Arguments["default"])
		for _, validation := range variable.Nested {
			weight += b.termsIn(&validation.Body)
		}
	}
	for _, blocks := range []map[string]*module.Block{config.Locals, config.Outputs, config.Checks} {
		for _, block := range blocks {
			weight += b.termsIn(&block.Body)
		}
	}
	for _, resource := range config.Resources {
		if repetition := repetitionOf(&resource.Block); repetition != nil {
			weight += termsOf(repetition)
		} else {
			weight += b.weightOfBody(&resource.Body)
		}
	}
	for _, call := range config.Calls {
		weight += b.weightOfBody(&call.Body)
	}
	for _, child := range mod.Children {
		weight += b.weightOfModule(child)
	}
	b.modules[mod] = weight
	return weight
}

func (b *instanceBudget) weightOfBody(body *module.Body) int {
	return weightOfInstance + b.termsIn(body)
}

// termsIn leaves out the content of dynamic blocks, whose elements pay for themselves.
func (b *instanceBudget) termsIn(body *module.Body) int {
	terms, known := b.bodies[body]
	if known {
		return terms
	}
	for _, argument := range body.Arguments {
		terms += termsOf(argument)
	}
	for _, nested := range body.Nested {
		if nested.Dynamic != nil {
			terms += termsOf(nested.Dynamic.ForEach)
		} else {
			terms += b.termsIn(&nested.Body)
		}
	}
	b.bodies[body] = terms
	return terms
}

// termsOf counts the literals, references and operations of an argument, which can be nil.
func termsOf(argument *module.Argument) (terms int) {
	if argument != nil {
		_ = hclsyntax.VisitAll(module.Syntax(argument.Expr), func(hclsyntax.Node) hcl.Diagnostics {
			terms++
			return nil
		})
	}
	return terms
}

// repetitionOf returns a block's count, for_each or enabled, or nil.
func repetitionOf(block *module.Block) *module.Argument {
	return cmp.Or(block.Arguments["count"], block.Arguments["for_each"], block.Enabled())
}

// admit reports whether the block may have so many instances. It may have as many as a plan shows, since that plan is
// in memory already, and is larger than they are.
func (e *Expansion) admit(instances int) bool {
	scope, paying := e.scope, instances
	weight := scope.instances.weightOfBody(&e.block.Body)
	if header := e.block.Definitions[0]; header.Type == "module" {
		// The module around the call has paid for one.
		paying = max(instances-1, 0)
		if called := scope.Module.Child(header.Labels[0]); called != nil {
			weight += scope.instances.weightOfModule(called)
		}
	}
	if scope.instances.admit(repeater{e.Argument, scope.phase}, paying, weight) {
		return true
	}
	if scope.options.Plan == nil || scope.phase != planning {
		return false
	}
	planned, _ := scope.options.Plan.Keys(scope, e.block)
	return instances <= len(planned)
}

func tooManyInstances(argument *module.Argument) *Value {
	return unknownBecause(Cause{
		Kind: Limit, Subject: "a " + argument.Name, Range: argument.Range,
		Reason: "gives more instances than guard's limit for one root module has room for",
	})
}
