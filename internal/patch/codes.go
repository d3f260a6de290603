package patch

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeOutdated = diag.OfPatches.Code("patch-outdated",
		"The installed modules do not have exactly the declared patches. Run `guard patch`.")
	CodeCycle = diag.OfPatches.Code("patch-cycle",
		"A patch would make a resource wait for itself. The message shows the cycle.")
	CodeConflict = diag.OfPatches.Code("patch-conflict",
		"Two patches contradict each other, or a patch contradicts what the module or the engine requires.")
	CodeOwnCode = diag.OfPatches.Code("patch-own-code",
		"A patch targets the root module or a local module. Guard never edits those: make the change there.")
	CodeShared = diag.OfPatches.Code("patch-shared",
		"An edit would also reach something that the patch does not target, through a shared folder or a symbolic "+
			"link.")
	CodeWholeModule = diag.OfPatches.Code("patch-whole-module",
		"An order needs a new output on a module that your code reads as a whole, which would change that value. "+
			"Read the outputs by name.")
	CodeOtherRoot = diag.OfPatches.Code("patch-other-root",
		"A patch of another root module has generated a file in a local module that this one calls too, and the "+
			"file changes a value or makes a cycle here.")
	CodeOutsideRoot = diag.OfPatches.Code("patch-outside-root",
		"A patch generated a file outside the root module's folder, where other root modules may read it. It is a "+
			"warning. Run `guard audit` in those.")
	CodeDefersData = diag.OfPatches.Code("patch-defers-data",
		"A patch's order reaches a data source that is no target, through a `depends_on` or a condition, so that "+
			"more changes defer it to apply. It is a warning.")
	CodeDiffRefused = diag.OfPatches.Code("patch-diff-refused",
		"A `diff` does not fit the installed version of its module, or would change which modules are installed. "+
			"Make the diff again from that version.")
	CodeStillWaits = diag.OfPatches.Code("patch-still-waits",
		"A target of `remove_depends_on` still waits for the resource, through a reference. It is a warning.")
	CodeNoEffect = diag.OfPatches.Code("patch-no-effect",
		"A `guard_patch` block asks for no change, or no target has an entry for its `remove_depends_on` to "+
			"remove. It is a warning. Correct the block, or delete it.")
	CodeInheritsLifecycle = diag.OfPatches.Code("patch-inherits-lifecycle",
		"A patch makes the engine force `create_before_destroy` on another resource. It is a warning.")
	CodeNotRewritten = diag.OfPatches.Code("patch-not-rewritten",
		"`polyfill` cannot rewrite a call or a module, so that it can still fail on this engine.")
	CodeOrderChanged = diag.OfPatches.Code("patch-order-changed",
		"A note that an order was added or removed. Apply once before you replace or remove those resources.")
	CodeGeneratedFiles = diag.OfPatches.Code("patch-generated-files",
		"A note that guard added files to your own modules, or removed stale ones. Have git ignore them.")
)
