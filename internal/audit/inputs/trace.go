package inputs

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A tracer follows keys through a tree, from the root down. It visits each module call once, for all its instances.
type tracer struct {
	pass *rule.Pass
	// keys is in the order in which they were met.
	keys        []*writtenKey
	keysByPlace map[keyPlace]*writtenKey
	// documents has the files that the configuration reads, by absolute path.
	documents map[string]*document
	// computedFiles has the files whose paths guard cannot work out.
	computedFiles []*document
	// attempts has the reads that have a fallback.
	attempts map[keyPlace]*attempt
	// assertions has the assert blocks of the test runs, by the module under test.
	assertions map[*module.Module][]*module.Nested
	// declared has every variable of every module call, in the order in which they were traced.
	declared []tracedVariable
	// readVariables has the variables that some expression refers to.
	readVariables map[*module.Variable]bool
	// parsedPieces is the size of the documents so far.
	parsedPieces int
}

// A tracedVariable is a variable in one module call, with the outermost level of its type.
type tracedVariable struct {
	*module.Variable

	slot *slot
}

// inputs has the values that a module's variables can be given, by name.
type inputs map[string][]*value

// An output names one output of a child module. Without a name it stands for all of them.
type output struct{ call, name string }

// A scope is one module call while it is traced.
type scope struct {
	*tracer

	module    *module.Module
	inPackage bool
	// static works out the paths of files. It is nil, like module, for text that is in no module.
	static      *eval.Scope
	variables   map[string]*value
	locals      map[string]*value
	readOutputs map[output]bool
}

func trace(pass *rule.Pass) *tracer {
	t := &tracer{
		pass: pass, keysByPlace: map[keyPlace]*writtenKey{}, documents: map[string]*document{},
		attempts: map[keyPlace]*attempt{}, assertions: map[*module.Module][]*module.Nested{},
		readVariables: map[*module.Variable]bool{},
	}
	given := inputs{}
	// An assignment that a later one replaces is traced too, since other runs use it.
	for _, assignment := range pass.Assignments {
		if assignment.Expr != nil {
			from := frame{scope: t.newScope(nil), origin: origin{option: assignment.Option(), inValuesFile: true}}
			given[assignment.Name] = append(given[assignment.Name], from.evaluate(assignment.Expr))
		}
	}
	root := eval.Root(pass.Tree, eval.Options{Assignments: pass.Assignments})
	t.traceTests(testFiles.Of(pass), root, given)
	t.traceModule(root, given, everyOutput)
	return t
}

func everyOutput(string) bool { return true }

func (t *tracer) newScope(of *eval.Scope) *scope {
	s := &scope{
		tracer: t, static: of,
		variables: map[string]*value{}, locals: map[string]*value{}, readOutputs: map[output]bool{},
	}
	if of != nil {
		s.module, s.inPackage = of.Module, of.Module.InPackage()
	}
	return s
}

func (s *scope) frame() frame { return frame{scope: s, origin: origin{inPackage: s.inPackage}} }

// traceModule traces a module and those below it. isRead tells which of its outputs the caller reads.
// Keys are not followed back up through outputs, so an output that is read uses its whole value.
func (t *tracer) traceModule(of *eval.Scope, given inputs, isRead func(output string) bool) {
	s, config := t.newScope(of), of.Module.Config
	for _, name := range slices.Sorted(maps.Keys(config.Variables)) {
		s.variables[name] = s.variable(config.Variables[name], given[name])
	}
	for _, name := range slices.Sorted(maps.Keys(config.Locals)) {
		s.local(name)
	}
	s.useOtherBlocks()
	s.useAssertions(t.assertions[of.Module])
	for name, block := range config.Outputs {
		s.frame().useBody(&block.Body, "value")
		argument := block.Arguments["value"]
		if argument == nil {
			continue
		}
		if result := s.frame().evaluate(module.Syntax(argument.Expr)); isRead(name) {
			result.use()
		} else {
			result.export()
		}
	}

	// One call's arguments can read another's outputs, so all are evaluated before any child is traced.
	arguments := map[string]inputs{}
	for _, name := range slices.Sorted(maps.Keys(config.Calls)) {
		arguments[name] = s.callArguments(config.Calls[name], of.Module.Child(name))
	}
	for _, child := range of.Module.Children {
		call := child.Call.Name
		t.traceModule(of.Of(child), arguments[call], func(name string) bool {
			return s.readOutputs[output{call, name}] || s.readOutputs[output{call, ""}]
		})
	}
}

func (s *scope) variable(variable *module.Variable, given []*value) *value {
	var typeExpr hcl.Expression
	if argument := variable.Arguments["type"]; argument != nil {
		typeExpr = argument.Expr
	}
	target := s.newSlot("var."+variable.Name, "var."+variable.Name, typeExpr)
	s.declared = append(s.declared, tracedVariable{variable, target})
	if argument := variable.Arguments["default"]; argument != nil {
		target.receive(s.defaultValue(argument.Expr))
	}
	for _, v := range given {
		target.receive(v)
	}
	return target.result()
}

func (s *scope) defaultValue(expr hcl.Expression) *value {
	f := s.frame()
	f.inDefault = true
	return f.evaluate(module.LiteralSyntax(expr))
}

func (s *scope) local(name string) *value {
	if s.locals[name] == nil {
		// A local value that refers to itself finds this.
		s.locals[name] = unknown
		if s.module != nil && s.module.Config.Locals[name] != nil {
			s.locals[name] = s.frame().evaluate(module.Syntax(s.module.Config.Locals[name].Arguments["value"].Expr))
		}
	}
	return s.locals[name]
}

// callArguments evaluates a module block. child is nil if the module is not installed.
func (s *scope) callArguments(call *module.Call, child *module.Module) inputs {
	f := s.frame()
	f.inCall = true
	f = f.withEach(&call.Block)
	for _, nested := range call.Nested {
		f.useBody(&nested.Body)
	}
	given := inputs{}
	for _, name := range slices.Sorted(maps.Keys(call.Arguments)) {
		if name == "for_each" || name == "depends_on" {
			continue
		}
		v := f.evaluate(module.Syntax(call.Arguments[name].Expr))
		if child != nil && call.Inputs[name] != nil && child.Config.Variables[name] != nil {
			given[name] = []*value{v}
		} else {
			v.use()
		}
	}
	return given
}

// withEach binds each if the block has for_each.
func (f frame) withEach(block *module.Block) frame {
	forEach := block.Arguments["for_each"]
	if forEach == nil {
		return f
	}
	f = f.bindIterator("each", f.evaluate(module.Syntax(forEach.Expr)))
	f.bound.repeated = block
	return f
}

// useOtherBlocks records what resources, validation rules, providers and every other kind of block use.
func (s *scope) useOtherBlocks() {
	f, config := s.frame(), s.module.Config
	for _, variable := range config.Variables {
		f.useBody(&variable.Body, "type", "default")
	}
	for _, resource := range config.Resources {
		f.withEach(&resource.Block).useBody(&resource.Body, "for_each")
	}
	for _, provider := range config.Providers {
		f.useBody(&provider.Body)
	}
	for _, check := range config.Checks {
		f.useBody(&check.Body)
	}
	f.useBody(&module.Body{Nested: config.Other})
}

// useBody uses the nested blocks of a body, and its arguments except those of the given names.
func (f frame) useBody(body *module.Body, except ...string) {
	for name, argument := range body.Arguments {
		if name != "depends_on" && !slices.Contains(except, name) {
			f.use(module.Syntax(argument.Expr))
		}
	}
	for _, nested := range body.Nested {
		inside := f
		if dynamic := nested.Dynamic; dynamic != nil && dynamic.ForEach != nil {
			inside = f.bindIterator(dynamic.Iterator, f.evaluate(module.Syntax(dynamic.ForEach.Expr)))
			if dynamic.Labels != nil {
				inside.use(module.Syntax(dynamic.Labels.Expr))
			}
		}
		inside.useBody(&nested.Body)
	}
}
