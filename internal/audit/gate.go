package audit

import (
	"errors"
	"slices"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
)

// checkRoot checks what does not differ between the deployments of a root module: its sources, and all that its
// guard_module_lock, guard_order and guard_patch blocks would check in a plan. It writes nothing.
func checkRoot(authored *deployment.Deployment, request Request) unsettled {
	if authored.Definition.Origin == deployment.Discovered {
		// What guard's blocks check is installed once, so it cannot follow a guess at the variables.
		authored = authored.As(deployment.Definition{})
	}
	once := rule.NewPass(authored, rule.OncePerRoot).Run(rules(request)...)
	found := slices.Concat(once.Unchecked, once.Findings, checkBlocks(authored))
	return unsettled{request: request, dir: authored.Dir(), found: authored.Locate(found)}
}

// checkDeployment runs the rules as each guard_audit block says, or as the request says if there is none.
func checkDeployment(authored *deployment.Deployment, request Request, earlier rule.Memory) []unsettled {
	blocks := eval.DataBlocks(authored.Tree, authored.Root, "guard_audit")
	if len(blocks) == 0 {
		return []unsettled{runRules(authored, request, earlier)}
	}
	audits := make([]unsettled, len(blocks))
	for i, block := range blocks {
		audits[i] = runAsDeclared(authored, block, request, earlier)
	}
	return audits
}

// filesOf returns the var_files of a guard_audit block.
func filesOf(block *eval.Declared) []eval.Option {
	var files []eval.Option
	for _, name := range block.Strings("var_files", eval.ValidateNotBlank) {
		files = append(files, eval.Option{VarFile: name})
	}
	return files
}

// checkBlocks evaluates the guard_module_lock, guard_order and guard_patch blocks.
func checkBlocks(authored *deployment.Deployment) diag.Diagnostics {
	tree, root := authored.Tree, authored.Root
	var found diag.Diagnostics
	locks, orders := eval.DataBlocks(tree, root, lock.BlockType), eval.DataBlocks(tree, root, graph.BlockType)
	patches := eval.DataBlocks(tree, root, "guard_patch")
	if len(tree.Missing) > 0 || slices.ContainsFunc(tree.Modules, func(mod *module.Module) bool { return mod.Vendored }) {
		return notChecked(slices.Concat(locks, orders, patches))
	}
	for _, block := range locks {
		found = append(found, checkLock(tree, block)...)
	}
	if tree.HasDownloads() && len(patches) > 0 {
		// Only a patch that is on disk can be checked in full, or can give an order.
		_, refusals := patch.InMemory(tree, authored.Variables())
		return slices.Concat(found, refusals, notChecked(slices.Concat(orders, patches)))
	}
	// An order can come from a patch.
	onDisk := sync.OnceValues(authored.AsOnDisk)
	for _, block := range orders {
		found = append(found, checkOrder(onDisk, block)...)
	}
	unpatched := patch.CheckDeclared(tree, authored.Variables())
	// The lock checks the patches too, but cannot point to their blocks.
	found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
		return d.Code == patch.CodeOutdated && slices.ContainsFunc(unpatched, func(other diag.Diagnostic) bool {
			return other.Code == d.Code && other.Severity == d.Severity
		})
	})
	return append(found, unpatched...)
}

func notChecked(blocks []*eval.Declared) (found diag.Diagnostics) {
	for _, block := range blocks {
		found = append(found, block.Locate(diag.Warningf(module.CodeNotInstalled,
			"%s was not checked\nIt needs all modules to be installed. Run guard init.", block.Address), ""))
	}
	return found
}

// runAsDeclared audits with the arguments of a guard_audit block added to the command's request.
func runAsDeclared(authored *deployment.Deployment, block *eval.Declared, request Request, earlier rule.Memory) unsettled {
	block.RefuseOthers("baseline", "errors", "ignore", "severity", "var_files")
	// Any other deployment has variables files of its own.
	if files := filesOf(block); len(files) > 0 && authored.Definition.Origin == deployment.Alone {
		authored = authored.As(deployment.Definition{Inputs: files})
	}
	request.Ignore = slices.Concat(request.Ignore, block.Strings("ignore", ValidateIgnore))
	request.Errors = slices.Concat(request.Errors, block.Strings("errors", ValidateError))
	request.WarnOnly = block.WarnsOnly()
	request, err := request.WithBaseline(authored.Tree, block.String("baseline"))
	if err != nil {
		return unsettled{found: append(block.Problems, block.Locate(diag.FromError(err), "baseline"))}
	}
	audited := runRules(authored, request, earlier)
	audited.found = append(audited.found, block.Problems...)
	return audited
}

func checkLock(tree *module.Tree, block *eval.Declared) diag.Diagnostics {
	request := lock.RequestOf(block)
	request.CommandOnly, request.BeforePatching = true, tree.HasDownloads()
	if len(block.Problems) > 0 {
		return block.Problems
	}
	_, found := lock.Run(tree, request)
	return found
}

func checkOrder(onDisk func() (*deployment.Deployment, error), block *eval.Declared) diag.Diagnostics {
	block.RefuseOthers("dir", "first", "severity", "then")
	order, warnOnly := graph.RuleOf(block), block.WarnsOnly()
	if len(block.Problems) == 0 && len(order.First) == 0 {
		block.Invalid("first", errors.New("must have at least one pattern"))
	}
	if len(block.Problems) == 0 && len(order.Then) == 0 {
		block.Invalid("then", errors.New("must have at least one pattern"))
	}
	if len(block.Problems) > 0 {
		return block.Problems
	}
	patched, err := onDisk()
	if err != nil {
		return diag.Diagnostics{diag.FromError(err)}
	}
	proof, err := patched.Graph().Prove(order)
	if err != nil {
		return diag.Diagnostics{block.Locate(diag.FromError(err), "dir")}
	}
	for i, failure := range proof.Failures {
		proof.Failures[i] = block.Locate(failure, failure.Argument())
	}
	if warnOnly {
		return proof.Failures.AsWarnings()
	}
	return proof.Failures
}
