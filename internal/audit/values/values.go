// Package values finds the failures that a plan would have: it evaluates every instance of every block.
//
// A failure is an error only if it is certain. One that rests on an assumption is a warning, and says which.
package values

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Failures reports what the walk over the instances finds.
var Failures = &rule.Rule{
	Name:  "failures",
	Doc:   "A validation, a condition or an expression fails in some instance.",
	Reads: rule.AsPatched,
	Runs:  rule.WithoutPlan,
	Check: checkFailures,
}

func checkFailures(pass *rule.Pass) {
	for _, found := range walked.Of(pass).withoutStandIns() {
		found.reportTo(pass)
	}
}

// walked evaluates every instance of every block. It returns the failures, and notes what it cannot decide.
var walked = rule.NewAnalysis(func(pass *rule.Pass) findings {
	a := &auditor{pass: pass, validated: map[*module.Module]bool{}, inherent: map[hcl.Range]bool{}}
	a.movedTo, a.movedFrom = map[string]move{}, map[string]move{}
	visit{auditor: a, scope: pass.Root}.module()
	return a.findings
})

type auditor struct {
	pass     *rule.Pass
	findings findings
	// validated has the modules that have been checked as validate would, and inherent the places that fail there.
	// Those fail whatever the variables are, so no value is to blame.
	validated map[*module.Module]bool
	inherent  map[hcl.Range]bool
	// movedTo has the moved blocks of all modules by their origins, and movedFrom by their destinations.
	movedTo, movedFrom map[string]move
}

// A visit is a place in the walk over the instances. It is passed by value, so a change lasts for what is inside.
type visit struct {
	*auditor

	scope *eval.Scope
	// validating is set where the walk sees what validate does.
	validating bool
	// doubt, if it is set, is why a plan may not come here.
	doubt rule.Doubt
}

func (v visit) doubting(doubt rule.Doubt) visit {
	v.doubt = doubt
	return v
}

// validate checks one module as validate would, once.
func (a *auditor) validate(mod *module.Module) {
	if !a.validated[mod] {
		a.validated[mod] = true
		visit{auditor: a, scope: a.pass.Root.Validating().Of(mod), validating: true}.module()
	}
}

// validateAll is for a module that may have no instances, and the modules below it.
func (a *auditor) validateAll(mod *module.Module) {
	a.validate(mod)
	for _, child := range mod.Children {
		a.validateAll(child)
	}
}

func (v visit) module() {
	config := v.scope.Module.Config
	for _, symbol := range config.Symbols(addrs.InputValue) {
		v.variable(config.Variables[symbol.Name])
	}
	for _, symbol := range config.Symbols(addrs.LocalValue) {
		v.report(subject{block: symbol.String()}, v.scope.Argument(config.Locals[symbol.Name].Arguments["value"]).Failures)
	}
	for _, kind := range []addrs.Kind{addrs.Managed, addrs.Data, addrs.Ephemeral} {
		for _, symbol := range config.Symbols(kind) {
			v.resource(symbol, config.Resources[symbol])
		}
	}
	for _, symbol := range config.Symbols(addrs.ModuleCall) {
		v.call(config.Calls[symbol.Name])
	}
	for _, name := range slices.Sorted(maps.Keys(config.Outputs)) {
		v.output(name, config.Outputs[name])
	}
	for _, name := range slices.Sorted(maps.Keys(config.Checks)) {
		v.conditions("check."+name, v.scope.With(nil), config.Checks[name].Conditions())
	}
	if v.validating {
		return
	}
	v.providers()
	v.imports()
	v.moves()
	v.leftOut()
}

// leftOut checks or counts the expressions that no other block reads.
func (v visit) leftOut() {
	config := v.scope.Module.Config
	for _, local := range slices.Sorted(maps.Keys(config.ComputedSources)) {
		of, source := subject{"source", "provider." + local}, v.scope.Evaluate(config.ComputedSources[local])
		v.report(of, source.Failures)
		v.pass.UndecidedBy(v.site(of, config.ComputedSources[local].Range()), source.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(config.Checks)) {
		for _, data := range config.Checks[name].Blocks("data") {
			v.scope.With(nil).WalkBody(&data.Body, v.checking("check."+name))
		}
	}
	for _, block := range config.OtherBlocks("action") {
		name := "action." + strings.Join(block.Labels, ".")
		v.pass.UndecidedBy(v.site(subject{block: name}, block.Range), eval.Unknown(name, "guard does not evaluate", block.Range))
	}
}

// eachInstance calls check for each instance of a block, or for one that stands for all where they are not known.
func (v visit) eachInstance(name string, block *module.Block, check func(visit, *eval.Instance)) {
	v.addresses(name, block.Arguments["depends_on"])
	expansion := v.scope.Instances(block)
	if v.validating {
		if expansion.Argument != nil {
			v.atRepetition(expansion.Argument).report(subject{expansion.Argument.Name, name}, expansion.Failures)
		}
		check(v, expansion.Any())
		return
	}

	for _, instance := range expansion.Instances {
		check(v, instance)
	}
	if len(expansion.Instances) == 0 || expansion.Failed() {
		// The engines check every block as validate does, however many instances it has.
		v.validate(v.scope.Module)
	}
	if expansion.Argument == nil {
		return
	}
	repetition := subject{expansion.Argument.Name, name}
	v.report(repetition, expansion.Failures)
	// A plan stops at an error that the argument reads, so nothing in the block is news.
	if !expansion.Known && !expansion.Failed() && !expansion.FollowsFailure() {
		v.pass.UndecidedBy(v.site(repetition, expansion.Argument.Range), expansion.Value)
		check(v.doubting(rule.UnknownInstances), expansion.Any())
	}
}

// atRepetition returns the visit for a count, for_each or enabled as validate sees it.
func (v visit) atRepetition(argument *module.Argument) visit {
	isSkipped := argument.Name == "enabled" || argument.Name == "for_each" && v.scope.Argument(argument).Failed()
	if isSkipped && !slices.ContainsFunc(v.pass.Root.InstancesOf(v.scope.Module), (*eval.Scope).Exists) {
		return v.doubting(rule.Warning("OpenTofu may not check this in a module that has no instances"))
	}
	return v
}

func (v visit) call(call *module.Call) {
	name, called := "module."+call.Name, v.scope.Module.Child(call.Name)
	v.eachInstance(name, &call.Block, func(v visit, instance *eval.Instance) {
		if v.validating {
			// validate lets the inputs of any module block use both count and each.
			for argument, root := range map[string]string{"count": "count", "for_each": "each"} {
				if call.Arguments[argument] == nil {
					instance = instance.With(map[string]cty.Value{root: cty.DynamicVal})
				}
			}
		}
		for _, input := range slices.Sorted(maps.Keys(call.Inputs)) {
			of, given := subject{input, name + instance.Key.String()}, instance.Argument(call.Inputs[input])
			if v.report(of, given.Failures); called != nil {
				v.ephemeralInput(of, called, call.Inputs[input], given.Value)
			}
		}
		if !v.validating {
			v.providerKeys(name+instance.Key.String(), instance, call.Arguments["providers"])
		}
		if called != nil && !v.validating {
			v.scope = instance.Module(called)
			v.module()
		}
	})
	if called != nil && !v.validating && len(v.scope.Instances(&call.Block).Instances) == 0 {
		v.validateAll(called)
	}
}

func (v visit) resource(symbol addrs.Symbol, block *module.Resource) {
	var before, after []module.Condition
	for _, condition := range block.Conditions() {
		if condition.Type == "precondition" {
			before = append(before, condition)
		} else {
			after = append(after, condition)
		}
	}
	if repetition := cmp.Or(block.Arguments["count"], block.Arguments["for_each"]); repetition != nil {
		v.doubting(rule.Warning("OpenTofu may take the resource to have no instances")).
			selfReference(symbol, v.scope.With(nil), repetition)
	}
	v.eachInstance(symbol.String(), &block.Block, func(v visit, instance *eval.Instance) {
		name := symbol.String() + instance.Key.String()
		// A precondition is there to stop the plan before it comes to the arguments.
		if !v.conditions(name, instance, before) {
			return
		}
		check := v.checking(name)
		instance.WalkBody(&block.Body, func(found eval.Evaluated) {
			check(found)
			v.ephemeralInResource(symbol, name, found)
			v.selfReference(symbol, instance, found.Argument)
		})
		for _, nested := range block.Nested {
			if nested.Type == "provisioner" && v.validating {
				instance.Self(symbol).Walk(nested, check)
			} else if nested.Type == "connection" || nested.Type == "provisioner" {
				instance.Self(symbol).Walk(nested, v.doubting(rule.Warning("a plan does not run provisioners")).checking(name))
			}
		}
		if len(after) > 0 {
			v.conditions(name, instance.Self(symbol), after)
		}
		if !v.validating {
			v.triggers(name, block, instance)
			v.providerKeys(name, instance, block.Arguments["provider"])
			v.guardCheck(symbol, block, instance)
			v.guardNetwork(symbol, block, instance)
		}
	})
}

// addresses checks a list such as depends_on, which can be nil.
func (v visit) addresses(block string, list *module.Argument) {
	if list != nil {
		v.report(subject{list.Name, block}, v.scope.InvalidReferences(list))
	}
}

// checking returns what checks each argument of a block.
func (v visit) checking(block string) func(eval.Evaluated) {
	return func(found eval.Evaluated) {
		if len(found.Failures) > 0 {
			v.report(subject{found.Argument.Name, block}, found.Failures)
		}
		if found.Repeats && !found.IsKnown() && !v.validating {
			dynamic := subject{"dynamic " + found.Path[len(found.Path)-1], block}
			v.pass.UndecidedBy(v.site(dynamic, found.Argument.Range), found.Value)
		}
	}
}

func (v visit) output(name string, block *module.Block) {
	output := subject{block: "output." + name}
	v.addresses(output.block, block.Arguments["depends_on"])
	if !v.conditions(output.block, v.scope.With(nil), block.Conditions()) {
		return
	}
	result := v.scope.Argument(block.Arguments["value"])
	v.report(output, result.Failures)
	v.hiddenInOutput(output, block, result.Value)
	if v.validating {
		return
	}
	if declared := block.Arguments["type"]; declared != nil {
		isMisfit := func(cause eval.Cause) bool { return cause.Kind == eval.Failed && cause.Range == declared.Range }
		if slices.ContainsFunc(v.scope.Output(name).Causes(), isMisfit) {
			v.fail(output, block.RangeOf("value"), "Invalid output value\nThe value does not fit the type of the output.", result.Value)
		}
	}
}

func (v visit) providers() {
	providers := v.scope.Module.Config.Providers
	for _, name := range module.SortedProviders(providers) {
		block := providers[name]
		inside := v
		if !v.scope.Module.Uses(block) {
			inside = v.doubting(rule.UnusedProvider)
		}
		address := "provider." + name.Local
		inside.eachInstance(address, block, func(v visit, instance *eval.Instance) {
			instance.WalkBody(&block.Body, v.checking(address))
		})
	}
}
