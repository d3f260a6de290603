// Package inputs finds mistakes in the inputs of module calls and in the root module's variables.
//
// It has two analyses. The tracer follows each key of an object from where it is written, to find those that a type
// drops or that nothing reads, and the reads that no key can reach. It runs on the syntax alone, and takes every
// branch. The checks of types use package eval, and report only what is certain for the variables given.
package inputs

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Check returns the mistakes in a tree, which can be partial, and an error for each file that it needs and cannot read.
// root is the tree with the assignments, or with unknown variables where the engine may have been given others.
func Check(
	tree *module.Tree, root *eval.Scope, assignments []eval.Assignment,
) (mistakes, unreadable diag.Diagnostics) {
	tests, unreadable := readTestFiles(tree)
	traced := trace(tree, assignments, tests)
	return slices.Concat(
		traced.droppedAttributes(),
		traced.unreadAttributes(),
		traced.impossibleReads(),
		traced.unparsed,
		checkArguments(tree),
		checkValues(tree, root, assignments, tests, traced.keyNames()),
		undeclaredVariables(tree, assignments),
	), append(unreadable, traced.unreadable...)
}
