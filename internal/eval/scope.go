// Package eval works out the values of a tree of modules as a plan from empty state would, with no provider.
//
// A Scope is one instance of a module, and an Instance one of a block in it. Each value is worked out once, when it is
// first asked for, so modules can feed each other output by output. A Result has a Value and the failures that a plan
// would report. A Value knows why it is unknown, where it was written, and which assumptions it rests on.
//
// Nothing here is safe for concurrent use. It does not change the tree, so several evaluations can share one.
package eval

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// An evaluation is what the scopes of one root module share.
type evaluation struct {
	tree *module.Tree
	// engine is that of the tree, which reads the lock file to tell.
	engine func() module.Engine
	// options always has Files.
	options Options
	// assigned has the assignment that counts for each root variable.
	assigned map[string]*Assignment
	// spent is the number of steps taken.
	spent     int
	instances instanceBudget
	readings  readingBudget
	// imported has the addresses, without instance keys, that import blocks name.
	imported map[string]bool
	// dialect is nil for the engines' own language.
	dialect        Dialect
	unknownOutputs []UnknownOutput
	bugs           []hcl.Range
	// conversions has the first result of each large one.
	conversions map[conversion]*Value
}

// A phase is the moment of the engine's work that a scope stands for.
type phase int

const (
	planning phase = iota
	// validating has every variable, resource and module output unknown.
	validating
	// declaring is before any plan, when guard's commands read the arguments of its blocks. Resources and module
	// outputs are unknown, and so is all that can differ from one checkout to the next.
	declaring
	// installing is declaring for the source of a module, which can also use the workspace and the current directory.
	installing
)

// A Scope is one instance of a module.
type Scope struct {
	*evaluation

	Module *module.Module
	// Parent and Call are nil for the root module. Call is the instance of the module block.
	Parent *Scope
	Call   *Instance
	// Address reads module.a["x"].module.b. It lacks the key of a call where the scope stands for any instance.
	Address string

	phase            phase
	variablesUnknown bool
	// own evaluates what is not repeated inside the module.
	own        *Instance
	values     map[addrs.Symbol]*Value
	outputs    map[string]*Value
	expansions map[*module.Block]*Expansion
	phases     map[phase]*Scope
	shared     map[hclsyntax.Expression]sharedResult
}

// Root returns the scope of a tree's root module.
func Root(tree *module.Tree, options Options) *Scope {
	options.Files = cmp.Or(options.Files, tree.Files())
	assignments := options.Assignments
	shared := &evaluation{
		tree: tree, options: options, assigned: map[string]*Assignment{}, readings: readingBudget{files: options.Files},
		imported: importedIn(tree), instances: newInstanceBudget(), engine: sync.OnceValue(tree.Engine),
	}
	for i := range assignments {
		shared.assigned[assignments[i].Name] = &assignments[i]
	}
	return Scope{evaluation: shared, Module: tree.Root}.fresh()
}

// WithoutModule returns a scope that declares nothing, for the expressions of a file that is no module's. Functions such
// as file take their paths from dir.
func WithoutModule(files host.Files, dir string) *Scope {
	return Root(&module.Tree{WorkDir: dir, Root: &module.Module{Config: &module.Config{}}}, Options{Files: files})
}

// fresh returns a scope like this one that has worked nothing out yet.
func (s Scope) fresh() *Scope {
	s.values, s.outputs, s.expansions = map[addrs.Symbol]*Value{}, map[string]*Value{}, map[*module.Block]*Expansion{}
	s.phases, s.shared, s.own = nil, nil, &Instance{Scope: &s}
	if s.Call != nil {
		s.own.existence = s.Call.existence
	}
	return &s
}

// Of returns the scope of a module in or below this one. Where a call on the way is repeated, it stands for any
// instance, so each and count are unknown there.
func (s *Scope) Of(mod *module.Module) *Scope {
	if mod == s.Module {
		return s
	}
	return s.Of(mod.Parent).Instances(&mod.Call.Block).Any().Module(mod)
}

// WithUnknownVariables returns a new scope of the same module in which every variable is unknown.
// The modules that it calls still get what their blocks pass.
func (s *Scope) WithUnknownVariables() *Scope {
	other := s.fresh()
	other.variablesUnknown = true
	return other
}

// Validating returns the module as validate sees it, which is all that the engines check of a block with no
// instances. Every variable, resource and module output is unknown there.
func (s *Scope) Validating() *Scope { return s.in(validating) }

// Installing returns the module as init sees it when it works out a source.
func (s *Scope) Installing() *Scope { return s.in(installing) }

func (s *Scope) in(wanted phase) *Scope {
	if s.Parent != nil {
		return s.Parent.in(wanted).Of(s.Module)
	}
	if s.phase == wanted {
		return s
	}
	if s.phases[wanted] == nil {
		other := s.fresh()
		other.phase = wanted
		if s.phases == nil {
			s.phases = map[phase]*Scope{}
		}
		s.phases[wanted] = other
	}
	return s.phases[wanted]
}

// AddressOf returns the address of something in the module, such as local.name.
func (s *Scope) AddressOf(name string) string {
	if s.Address == "" {
		return name
	}
	return s.Address + "." + name
}

func (s *Scope) step(name string, at hcl.Range) *Step {
	return &Step{Step: diag.Step{Address: s.AddressOf(name), Range: at}, Module: s.Module}
}

// Argument evaluates an argument that is in no repeated block, as Instance.Argument does.
func (s *Scope) Argument(argument *module.Argument) Result { return s.own.Argument(argument) }

// Evaluate evaluates any expression in the module, as Instance.Evaluate does.
func (s *Scope) Evaluate(expr hcl.Expression) Result { return s.own.Evaluate(expr) }

// With returns a context in the module that has more names, as Instance.With does.
func (s *Scope) With(names map[string]cty.Value) *Instance { return s.own.With(names) }

// Lookup returns the value of a variable, a local value, a resource or a module call.
func (s *Scope) Lookup(symbol addrs.Symbol) *Value {
	if value, isBegun := s.values[symbol]; isBegun {
		if value == nil {
			value = inCycle(symbol.String())
			s.values[symbol] = value
		}
		return value
	}
	// A cycle that leads back here finds this placeholder, and ends.
	s.values[symbol] = nil
	s.values[symbol] = s.workOut(symbol)
	return s.values[symbol]
}

func inCycle(subject string) *Value {
	return unknownBecause(Cause{Kind: Failed, Subject: subject, Reason: "refers to itself"})
}

func (s *Scope) workOut(symbol addrs.Symbol) *Value {
	config := s.Module.Config
	switch {
	case symbol.Kind != addrs.InputValue && symbol.Kind != addrs.LocalValue && s.phase != planning && !s.isTypedForValidate(symbol):
		return onlyInPlan(symbol.String(), hcl.Range{})
	case !config.Declares(symbol):
		return unknownBecause(Cause{Kind: Failed, Subject: symbol.String(), Reason: "is not declared"})
	case symbol.Kind == addrs.InputValue:
		return s.variable(config.Variables[symbol.Name])
	case symbol.Kind == addrs.LocalValue:
		local := config.Locals[symbol.Name]
		return s.Argument(local.Arguments["value"]).through(s.step(symbol.String(), local.Range))
	case symbol.Kind == addrs.ModuleCall:
		return s.moduleCall(config.Calls[symbol.Name])
	}
	return s.resource(symbol)
}

func onlyInPlan(subject string, at hcl.Range) *Value {
	return Unknown(subject, "is known only during a plan", at).madeAsInput(subject)
}

// Output returns the value of an output that the module declares, as its caller sees it.
func (s *Scope) Output(name string) *Value {
	if value := s.outputs[name]; value != nil {
		return value
	}
	address := s.At().Then(addrs.Step{Symbol: addrs.Symbol{Kind: addrs.Output, Name: name}})
	s.outputs[name] = inCycle(s.AddressOf("output." + name))
	s.outputs[name].cause.Address = address
	block := s.Module.Config.Outputs[name]
	value := s.Argument(block.Arguments["value"]).Value
	if s.differsFromPlan(block, "value") {
		value = editedSincePlan(s.AddressOf("output."+name), block.Range)
		value.cause.Address = address
	}
	if declared := block.Arguments["type"]; declared != nil {
		if ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(declared.Expr); !diags.HasErrors() {
			value = s.convert(value, safehcl.Type{Constraint: ty, Defaults: defaults}, "output."+name, declared.Range)
		}
	}
	value = value.through(s.step("output."+name, block.RangeOf("value")))
	if block.Arguments["sensitive"].Literal() == "true" {
		value.Value = value.Mark(Sensitive)
	}
	if block.Arguments["ephemeral"].Literal() == "true" {
		value.Value = value.Mark(Ephemeral)
	}
	s.outputs[name] = value
	return value
}

// moduleCall returns all outputs of all instances of a call.
func (s *Scope) moduleCall(call *module.Call) *Value {
	called := s.Module.Child(call.Name)
	if called == nil {
		missing := unknownBecause(Cause{
			Kind: Undecided, Subject: s.Module.AddressOf(addrs.Symbol{Kind: addrs.ModuleCall, Name: call.Name}),
			Gap: diag.UninstalledModule, Reason: "is not installed", Advice: "Run guard init.", Range: call.Range,
			Address: s.At().Then(addrs.Step{Symbol: call.Symbol()}),
		}).madeAsUninstalled(s, call)
		// Its count or for_each still tells which instances there are.
		if expansion := s.Instances(&call.Block); expansion.Known {
			return expansion.collect(call.Symbol(), func(*Instance) *Value { return missing })
		}
		return missing
	}
	return s.Instances(&call.Block).collect(call.Symbol(), func(instance *Instance) *Value {
		inside := instance.Module(called)
		outputs := make(map[string]*Value, len(called.Config.Outputs))
		for _, name := range sortedKeys(called.Config.Outputs) {
			outputs[name] = inside.Output(name)
		}
		whole := objectOf(outputs)
		whole.outputsOf = inside
		return whole
	})
}

func sortedKeys[T any](named map[string]T) []string { return slices.Sorted(maps.Keys(named)) }
