package patch

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeOutdated means that the installed modules do not have exactly the declared patches. Run `guard patch`.
	CodeOutdated diag.Code = "patch-outdated"
	// CodeCycle means that a patch would make a resource wait for itself. The message shows the cycle.
	CodeCycle diag.Code = "patch-cycle"
	// CodeConflict means that two patches contradict each other, or that a patch contradicts what the module or the
	// engine requires.
	CodeConflict diag.Code = "patch-conflict"
	// CodeOwnCode means that a patch targets the root module or a local module. Guard never edits those: make the
	// change there.
	CodeOwnCode diag.Code = "patch-own-code"
	// CodeShared means that an edit would also reach something that the patch does not target, through a shared folder
	// or a symbolic link.
	CodeShared diag.Code = "patch-shared"
	// CodeWholeModule means that an order needs a new output on a module that your code reads as a whole, which would
	// change that value. Read the outputs by name.
	CodeWholeModule diag.Code = "patch-whole-module"
	// CodeOtherRoot means that a patch of another root module has generated a file in a local module that this one
	// calls too, and that the file changes a value or makes a cycle here.
	CodeOtherRoot diag.Code = "patch-other-root"
	// CodeOutsideRoot means that a patch generated a file outside the root module's folder, where other root modules
	// may read it. It is a warning. Run `guard audit` in those.
	CodeOutsideRoot diag.Code = "patch-outside-root"
	// CodeDefersData means that a patch's order reaches a data source that is no target, through a `depends_on` or
	// a condition, so that more changes defer it to apply. It is a warning.
	CodeDefersData diag.Code = "patch-defers-data"
	// CodeDiffRefused means that a `diff` does not fit the installed version of its module, or would change which
	// modules are installed. Make the diff again from that version.
	CodeDiffRefused diag.Code = "patch-diff-refused"
	// CodeStillWaits means that a target of `remove_depends_on` still waits for the resource, through a reference. It
	// is a warning.
	CodeStillWaits diag.Code = "patch-still-waits"
	// CodeNoEffect means that a `guard_patch` block asks for no change, or that no target has an entry for its
	// `remove_depends_on` to remove. It is a warning. Correct the block, or delete it.
	CodeNoEffect diag.Code = "patch-no-effect"
	// CodeInheritsLifecycle means that a patch makes the engine force `create_before_destroy` on another resource. It
	// is a warning.
	CodeInheritsLifecycle diag.Code = "patch-inherits-lifecycle"
	// CodeNotRewritten means that `polyfill` cannot rewrite a call or a module, so that it can still fail on this
	// engine.
	CodeNotRewritten diag.Code = "patch-not-rewritten"
	// CodeOrderChanged is a note that an order was added or removed. Apply once before you replace or remove those
	// resources.
	CodeOrderChanged diag.Code = "patch-order-changed"
	// CodeGeneratedFiles is a note that guard added files to your own modules, or removed stale ones. Have git ignore
	// them.
	CodeGeneratedFiles diag.Code = "patch-generated-files"
)
