// Package inputs finds mistakes in the inputs of module calls and in the root module's variables.
//
// It has two analyses. The tracer follows each key of an object from where it is written, to find those that a type
// drops. It runs on the syntax alone, and takes every branch. The checks of types use package eval, and report only
// what is certain for the variables given.
package inputs

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/ignore"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Check returns the mistakes in a tree, which can be partial, and an error for each file that it needs and cannot read.
// duringPlan says that the engine may have been given variables that are not among the assignments.
func Check(
	tree *module.Tree, assignments []eval.Assignment, ignored ignore.List, duringPlan bool,
) (mistakes, unreadable diag.Diagnostics) {
	tests, unreadable := readTestFiles(tree.WorkDir)
	traced := trace(tree, assignments, tests)
	return slices.Concat(
		traced.droppedAttributes(ignored),
		checkArguments(tree),
		checkValues(tree, assignments, tests, traced.keyNames(), duringPlan),
		undeclaredVariables(tree, assignments),
	), append(unreadable, traced.unreadable...)
}
