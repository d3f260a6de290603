package inputs

import (
	"maps"
	"slices"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func readTestFiles(pass *rule.Pass) []*module.TestFile {
	var files []*module.TestFile
	tree := pass.Tree
	for _, name := range module.TestFiles(tree.Files(), tree.WorkDir, module.DefaultTestDir) {
		file, err := module.ReadTestFile(tree.Files(), tree.WorkDir, name)
		if err != nil {
			pass.CannotRead(diag.FromError(err))
			continue
		}
		if len(file.Runs) == 0 {
			file.Runs = []module.TestRun{{Variables: file.Variables}}
		}
		files = append(files, file)
	}
	return files
}

// traceTests adds the variables of test runs to the root module's inputs, and traces the other modules that runs name.
func (t *tracer) traceTests(tests []*module.TestFile, root *eval.Scope, rootInputs inputs) {
	installed := sync.OnceValue(t.pass.Tree.TestRuns)
	var others []*eval.Scope
	given := map[*module.Module]inputs{root.Module: rootInputs}
	for _, test := range tests {
		file := t.newScope(nil)
		// Only the paths of files are worked out in the root module. A test has variables of its own.
		file.static = root.WithUnknownVariables()
		file.variables = file.frame().evaluateArguments(test.Variables)
		for _, run := range test.Runs {
			values := file.frame().evaluateArguments(run.Variables)
			assertions := assertionsOf(run)
			// An assertion sees the run's values as they are written, even those that the module does not declare.
			asWritten := t.newScope(nil)
			asWritten.static, asWritten.variables = file.static, values
			asWritten.useAssertions(assertions)

			target := root
			if run.Module != nil {
				target = t.moduleUnderTest(run.Argument("module", "source").Literal(), root, installed())
			}
			if target != nil && given[target.Module] == nil {
				given[target.Module], others = inputs{}, append(others, target)
			}
			if target != nil {
				t.assertions[target.Module] = append(t.assertions[target.Module], assertions...)
			}
			for name, v := range values {
				if target == nil {
					v.use()
				} else {
					given[target.Module][name] = append(given[target.Module][name], v)
				}
			}
		}
	}
	for _, other := range others {
		t.traceModule(other, given[other.Module], everyOutput)
	}
}

func assertionsOf(run module.TestRun) []*module.Nested {
	if run.Nested == nil {
		return nil
	}
	return run.Blocks("assert")
}

func (s *scope) useAssertions(assertions []*module.Nested) {
	f := s.frame()
	f.inAssertion = true
	f.useBody(&module.Body{Nested: assertions})
}

func (f frame) evaluateArguments(arguments map[string]*module.Argument) map[string]*value {
	values := map[string]*value{}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		values[name] = f.evaluate(module.Syntax(arguments[name].Expr))
	}
	return values
}

// moduleUnderTest returns the local module that a run names, if the root module calls it or init has installed it.
func (t *tracer) moduleUnderTest(dir string, root *eval.Scope, installed []*module.Tree) *eval.Scope {
	if !module.IsLocal(dir) {
		return nil
	}
	if called, err := t.pass.Tree.Find(dir); err == nil {
		return root.Of(called[0])
	}
	for _, tree := range installed {
		if tree.Root.Path == module.Absolute(t.pass.Tree.WorkDir, dir) {
			return eval.Root(tree, eval.Options{})
		}
	}
	return nil
}
