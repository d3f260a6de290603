package compare

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeCompared = diag.OfVersions.Code("module-compared",
		"The heading of the report on one module: its two versions, and where to read more. It is a note. With "+
			"`-check`, it is also the error for breaking changes that are only counted, or not ruled out.")
	CodeVariableRemoved = diag.OfVersions.Code("variable-removed",
		"The new version of a module lacks a variable. It is breaking. Remove the argument, or use the variable's "+
			"new name.")
	CodeVariableRequired = diag.OfVersions.Code("variable-required",
		"A variable is new and has no default, or has lost its default. It is breaking. Set it in the module "+
			"block.")
	CodeVariableAdded = diag.OfVersions.Code("variable-added",
		"The new version of a module has one more optional variable. It is a note.")
	CodeAttributeRemoved = diag.OfVersions.Code("attribute-removed",
		"A variable's type has lost an attribute, at any depth, so a value for it is silently dropped. It is "+
			"breaking. Remove the attribute, or use its new name.")
	CodeAttributeRequired = diag.OfVersions.Code("attribute-required",
		"A variable's type requires an attribute that was optional or absent. It is breaking. Set the attribute "+
			"in each object.")
	CodeTypeChanged = diag.OfVersions.Code("type-changed",
		"A variable, or a part of it, has another type. It is breaking unless the new type accepts all that the "+
			"old one did. Check the value that you pass.")
	CodeDefaultChanged = diag.OfVersions.Code("default-changed",
		"A variable or an optional attribute has another default. To keep the old behavior, set the old value "+
			"yourself.")
	CodeOutputRemoved = diag.OfVersions.Code("output-removed",
		"The new version of a module lacks an output. It is breaking. Stop reading it, or use its new name.")
	CodeOutputAdded = diag.OfVersions.Code("output-added",
		"The new version of a module has one more output. It is a note.")
	CodeResourceRemoved = diag.OfVersions.Code("resource-removed",
		"A resource is gone or has other instance keys, and no block moves it to an address that exists or makes "+
			"the engine forget it. It is breaking: an apply destroys what exists. If it was renamed, add a `moved` "+
			"block, or move it in the state.")
	CodeResourceRetyped = diag.OfVersions.Code("resource-retyped",
		"A `moved` block leads a resource to one of another type. Only the provider of the new type can allow "+
			"that, and the plan fails if it does not. Look for the pair in its documentation, and plan.")
	CodeInstanceRemoved = diag.OfVersions.Code("instance-removed",
		"This configuration has an instance with the old version and not with the new one, and no block moves it "+
			"or makes the engine forget it. It is breaking: an apply destroys it. Where one new instance clearly "+
			"matches, the fix is a `moved` block.")
	CodeArgumentChanged = diag.OfVersions.Code("argument-changed",
		"An argument of one of this configuration's instances gets another value, or an unknown one that is made "+
			"in another way. It names the default or the line that causes it. A new name usually replaces the "+
			"resource.")
	CodeVariableChanged = diag.OfVersions.Code("variable-changed",
		"A variable has a new `nullable = false`, `const` or `ephemeral`, which is breaking, or a new "+
			"`deprecated` or `validation`, which is not. Check the value that you pass.")
	CodeOutputChanged = diag.OfVersions.Code("output-changed",
		"An output has a new `sensitive` or `ephemeral`, which is breaking, or a new `deprecated`, which is not. "+
			"Check where you read it.")
	CodeSubmoduleRemoved = diag.OfVersions.Code("submodule-removed",
		"A folder below `modules`, which callers can name in a source, is gone. It is breaking. Its callers must "+
			"keep the old version.")
	CodeRequirementRaised = diag.OfVersions.Code("requirement-raised",
		"A module needs a newer engine, a newer provider or one more provider. Upgrade the engine, or run `guard "+
			"init -upgrade`.")
	CodeRequirementNarrowed = diag.OfVersions.Code("requirement-narrowed",
		"A module has a new or lower ceiling on the version of the engine or of a provider, or excludes a "+
			"version. It is breaking. Use a version that fits, or patch the constraint.")
)
