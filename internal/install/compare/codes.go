package compare

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeCompared is the heading of the report on one module: its two versions, and where to read more.
	// It is a note. With `-check`, it is also the error for breaking changes that are only counted, or not ruled out.
	CodeCompared diag.Code = "module-compared"
	// CodeVariableRemoved means that the new version of a module lacks a variable. It is breaking.
	// Remove the argument, or use the variable's new name.
	CodeVariableRemoved diag.Code = "variable-removed"
	// CodeVariableRequired means that a variable is new and has no default, or has lost its default. It is breaking.
	// Set it in the module block.
	CodeVariableRequired diag.Code = "variable-required"
	// CodeVariableAdded means that the new version of a module has one more optional variable. It is a note.
	CodeVariableAdded diag.Code = "variable-added"
	// CodeAttributeRemoved means that a variable's type has lost an attribute, at any depth, so a value for it is
	// silently dropped. It is breaking. Remove the attribute, or use its new name.
	CodeAttributeRemoved diag.Code = "attribute-removed"
	// CodeAttributeRequired means that a variable's type requires an attribute that was optional or absent.
	// It is breaking. Set the attribute in each object.
	CodeAttributeRequired diag.Code = "attribute-required"
	// CodeTypeChanged means that a variable, or a part of it, has another type. It is breaking unless the new type
	// accepts all that the old one did. Check the value that you pass.
	CodeTypeChanged diag.Code = "type-changed"
	// CodeDefaultChanged means that a variable or an optional attribute has another default.
	// To keep the old behavior, set the old value yourself.
	CodeDefaultChanged diag.Code = "default-changed"
	// CodeOutputRemoved means that the new version of a module lacks an output. It is breaking.
	// Stop reading it, or use its new name.
	CodeOutputRemoved diag.Code = "output-removed"
	// CodeOutputAdded means that the new version of a module has one more output. It is a note.
	CodeOutputAdded diag.Code = "output-added"
	// CodeResourceRemoved means that a resource is gone or has other instance keys, and no block moves it to an address
	// that exists or makes the engine forget it. It is breaking: an apply destroys what exists.
	// If it was renamed, add a `moved` block, or move it in the state.
	CodeResourceRemoved diag.Code = "resource-removed"
	// CodeResourceRetyped means that a `moved` block leads a resource to one of another type. Only the provider of
	// the new type can allow that, and the plan fails if it does not. Look for the pair in its documentation, and plan.
	CodeResourceRetyped diag.Code = "resource-retyped"
	// CodeInstanceRemoved means that this configuration has an instance with the old version and not with the new one,
	// and no block moves it or makes the engine forget it. It is breaking: an apply destroys it.
	// Where one new instance clearly matches, the fix is a `moved` block.
	CodeInstanceRemoved diag.Code = "instance-removed"
	// CodeArgumentChanged means that an argument of one of this configuration's instances gets another value,
	// or an unknown one that is made in another way.
	// It names the default or the line that causes it. A new name usually replaces the resource.
	CodeArgumentChanged diag.Code = "argument-changed"
	// CodeVariableChanged means that a variable has a new `nullable = false`, `const` or `ephemeral`, which is
	// breaking, or a new `deprecated` or `validation`, which is not. Check the value that you pass.
	CodeVariableChanged diag.Code = "variable-changed"
	// CodeOutputChanged means that an output has a new `sensitive` or `ephemeral`, which is breaking, or a new
	// `deprecated`, which is not. Check where you read it.
	CodeOutputChanged diag.Code = "output-changed"
	// CodeSubmoduleRemoved means that a folder below `modules`, which callers can name in a source, is gone.
	// It is breaking. Its callers must keep the old version.
	CodeSubmoduleRemoved diag.Code = "submodule-removed"
	// CodeRequirementRaised means that a module needs a newer engine, a newer provider or one more provider.
	// Upgrade the engine, or run `guard init -upgrade`.
	CodeRequirementRaised diag.Code = "requirement-raised"
	// CodeRequirementNarrowed means that a module has a new or lower ceiling on the version of the engine or of a
	// provider, or excludes a version. It is breaking. Use a version that fits, or patch the constraint.
	CodeRequirementNarrowed diag.Code = "requirement-narrowed"
)
