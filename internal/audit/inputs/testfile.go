package inputs

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A testFile is what the audit needs of a file of the test command.
type testFile struct {
	variables hcl.Attributes
	runs      []testRun
}

type testRun struct {
	variables hcl.Attributes
	// source is nil where the run tests the root module.
	source hcl.Expression
}

// effectiveVariables returns the run's variables, and those of its file that it does not replace.
func (r testRun) effectiveVariables(file *testFile) hcl.Attributes {
	all := maps.Clone(file.variables)
	maps.Copy(all, r.variables)
	return all
}

func readTestFiles(workDir string) (files []*testFile, unreadable diag.Diagnostics) {
	for _, name := range module.TestFiles(workDir, module.DefaultTestDir) {
		if file, err := readTestFile(workDir, name); err != nil {
			unreadable = append(unreadable, diag.FromError(err))
		} else {
			files = append(files, file)
		}
	}
	return files, unreadable
}

func readTestFile(workDir, name string) (*testFile, error) {
	content, err := eval.ReadRegularFile(workDir, name)
	if err != nil {
		return nil, diag.Errorf(module.CodeUnreadable, "The test file %s cannot be read\nThe cause: %v.", name, err)
	}
	parsed, err := module.ParseFile(name, content)
	if err != nil {
		return nil, err
	}
	file := &testFile{variables: argumentsOf(parsed.Body, "variables")}
	for _, block := range blocksOf(parsed.Body, "run", "name") {
		run := testRun{variables: argumentsOf(block.Body, "variables")}
		if source := argumentsOf(block.Body, "module")["source"]; source != nil {
			run.source = source.Expr
		}
		file.runs = append(file.runs, run)
	}
	if len(file.runs) == 0 {
		file.runs = []testRun{{}}
	}
	return file, nil
}

// blocksOf leaves it to the engine to refuse blocks that are malformed.
func blocksOf(body hcl.Body, blockType string, labels ...string) hcl.Blocks {
	schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: blockType, LabelNames: labels}}}
	content, _, _ := body.PartialContent(schema)
	return content.Blocks
}

// argumentsOf returns the arguments of the nested blocks of one type.
func argumentsOf(body hcl.Body, blockType string) hcl.Attributes {
	all := hcl.Attributes{}
	for _, block := range blocksOf(body, blockType) {
		arguments, _ := block.Body.JustAttributes()
		maps.Copy(all, arguments)
	}
	return all
}

// traceTests adds the variables of test runs to the root module's inputs, and traces the other modules that runs name.
func (t *tracer) traceTests(tests []*testFile, root *eval.Scope, rootInputs inputs) {
	installed := sync.OnceValue(t.tree.TestRuns)
	var others []*eval.Scope
	given := map[*module.Module]inputs{root.Module: rootInputs}
	for _, test := range tests {
		file := t.newScope(nil)
		// Only the paths of files are worked out in the root module. A test has variables of its own.
		file.static = root.WithUnknownVariables()
		file.variables = file.frame().evaluateArguments(test.variables)
		for _, run := range test.runs {
			values := maps.Clone(file.variables)
			maps.Copy(values, file.frame().evaluateArguments(run.variables))

			target := root
			if run.source != nil {
				target = t.moduleUnderTest(run.source, root, installed())
			}
			if target != nil && given[target.Module] == nil {
				given[target.Module], others = inputs{}, append(others, target)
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

func (f frame) evaluateArguments(arguments hcl.Attributes) map[string]*value {
	values := map[string]*value{}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		values[name] = f.evaluate(module.Syntax(arguments[name].Expr))
	}
	return values
}

// moduleUnderTest returns the local module that a run names, if the root module calls it or init has installed it.
func (t *tracer) moduleUnderTest(source hcl.Expression, root *eval.Scope, installed []*module.Tree) *eval.Scope {
	text, _ := eval.Literal(module.LiteralSyntax(source))
	dir := literal(text).text
	if !module.IsLocal(dir) {
		return nil
	}
	if called, err := t.tree.Find(dir); err == nil {
		return root.Of(called[0])
	}
	for _, tree := range installed {
		if tree.Root.Path == module.Absolute(t.tree.WorkDir, dir) {
			return eval.Root(tree, nil)
		}
	}
	return nil
}
