package compare

import (
	"maps"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A pair is two versions of one module.
type pair struct {
	before, after *module.Module
	// authoredBefore and authoredAfter lack the patches, and can be nil.
	authoredBefore, authoredAfter *module.Module
	// name is how summaries refer to the module. It is empty for the top one of two folders.
	name string
	// caller is nil where two folders are compared.
	caller *caller
	// versions has those of the engine and the providers that the caller uses, as far as they are known.
	versions map[string]*version.Version

	changes []entry
}

// A finding is an entry before it is worded for its reader.
type finding struct {
	code diag.Code
	// subject is the variable, output or resource, as the module itself would refer to it.
	subject string
	// block is the address of a removed block from the root, without instance keys.
	block           string
	summary, detail string
	// declared is the place in the module.
	declared        hcl.Range
	breaking, minor bool
	requires        string
	// use returns where the caller is affected, if it is. It can be nil, for a change that affects no caller.
	use func(*caller) (hcl.Range, bool)
}

func (p *pair) add(found finding) {
	c := entry{
		breaking: found.breaking, minor: found.minor, touches: true, requires: found.requires,
		block: found.block,
	}
	c.Diagnostic = diag.Diagnostic{
		Code: found.code, Severity: diag.Warning, Summary: found.summary, Detail: found.detail,
		Range: found.declared, Address: found.subject,
	}
	if found.code == CodeVariableAdded || found.code == CodeOutputAdded {
		c.Severity, c.minor = diag.Note, true
	}
	if p.name != "" {
		c.Summary = p.name + ": " + c.Summary
	}
	if p.caller != nil {
		var used hcl.Range
		if c.touches = found.use != nil; c.touches {
			used, c.touches = found.use(p.caller)
		}
		if found.use != nil && !c.touches && found.breaking {
			c.Detail = "As far as guard can tell, this call is not affected. For other callers: " + c.Detail
		}
		c.Range, c.Address = p.caller.place(used), p.after.Address
	}
	p.changes = append(p.changes, c)
}

// everyCaller is the use of a change that affects whoever calls the module.
func everyCaller(*caller) (hcl.Range, bool) { return hcl.Range{}, true }

// compareInterface compares all but the resources, and returns the changes found so far.
func (p *pair) compareInterface() []entry {
	p.compareVariables()
	p.compareOutputs()
	p.compareRequirements()
	return p.changes
}

// onlyIn returns the sorted keys of one map that the other lacks.
func onlyIn[T any](one, other map[string]T) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(one)), func(name string) bool {
		_, shared := other[name]
		return shared
	})
}

// localModules returns a module and the local modules that it calls, directly or not.
func localModules(mod *module.Module) []*module.Module {
	found := []*module.Module{mod}
	for _, child := range mod.Children {
		if module.IsLocal(child.Installed.Source) {
			found = append(found, localModules(child)...)
		}
	}
	return found
}
