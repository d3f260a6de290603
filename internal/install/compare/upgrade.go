package compare

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/inputs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An Upgrade is a module call whose package has changed.
type Upgrade struct {
	// Before and After are the module in two trees of one configuration.
	Before, After *module.Module
	// From and To are their packages.
	From, To Release
	// Engine is empty where either may be used.
	Engine module.Engine
	// Summary says which versions these are. Detail can be empty.
	Summary, Detail string
}

// Upgrades reports what the upgrades change for their callers. root is the scope of the new tree's root module.
// An upgrade comes after those of the modules that contain it.
func Upgrades(upgrades []Upgrade, root *eval.Scope) Report {
	var report Report
	var reported []string
	for _, upgrade := range upgrades {
		after := upgrade.After
		called := calledPair(upgrade.Before, after, root)
		// The resources of a module include those of the modules in it.
		contains := func(outer string) bool { return strings.HasPrefix(after.Address, outer+".") }
		inReported := slices.ContainsFunc(reported, contains)
		if !inReported {
			called.compareResources(upgrade.Engine)
		}
		reported = append(reported, after.Address)
		changes := called.compareInterface()
		for i, c := range changes {
			// Whether a value fits is for the author of the calling package to see to, and the audit reports it if not.
			if c.Code == CodeTypeChanged && after.Parent.InPackage() {
				changes[i].touches = false
			}
			// A module and the modules in it often raise the same requirement.
			if c.Code == CodeRequirementRaised && inReported && report.shows(c) {
				changes[i].touches = false
			}
		}
		changes = append(changes, innerDefaults(upgrade.Before, after, root)...)

		heading := diag.Diagnostic{
			Code: CodeCompared, Severity: diag.Note, Address: after.Address, Summary: upgrade.Summary,
			Detail: paragraphs(upgrade.Detail, furtherReading(upgrade.From, upgrade.To)),
		}
		report.sections = append(report.sections, section{heading: heading, changes: changes})
	}
	return report
}

// shows reports whether the report has a change with the same requirement.
func (r Report) shows(other change) bool {
	return slices.ContainsFunc(r.sections, func(s section) bool {
		return slices.ContainsFunc(s.changes, func(c change) bool { return c.requires == other.requires })
	})
}

func calledPair(before, after *module.Module, root *eval.Scope) *pair {
	return &pair{before: before, after: after, name: after.Address, caller: newCaller(after, root)}
}

// innerDefaults returns the changed defaults that a package relies on in its own local modules.
// Their other changes are the package's own business.
func innerDefaults(before, after *module.Module, root *eval.Scope) []change {
	var changes []change
	for _, child := range after.Children {
		expansion := root.Of(after).Instances(&child.Call.Block)
		isUnused := expansion.Known && len(expansion.Instances) == 0
		if earlier := before.Child(child.Call.Name); earlier != nil && module.IsLocal(child.Installed.Source) && !isUnused {
			inner := calledPair(earlier, child, root)
			inner.compareVariables()
			relied := slices.DeleteFunc(inner.changes, func(c change) bool { return c.Code != CodeDefaultChanged || !c.touches })
			changes = slices.Concat(changes, relied, innerDefaults(earlier, child, root))
		}
	}
	return changes
}

// AddAudit adds, as warnings, what an audit finds with the new versions and did not with the old ones.
// It leaves out what the report already says about the same line. The report must have a module.
func (r *Report) AddAudit(before, after diag.Diagnostics) {
	type statement struct {
		place, summary string
		code           diag.Code
	}
	said := map[statement]bool{}
	for _, old := range before {
		said[statement{diag.Place(old.Range), old.Summary, old.Code}] = true
	}
	for _, s := range r.sections {
		for _, c := range s.changes {
			if c.touches {
				said[statement{place: diag.Place(c.Range), code: explained[c.Code]}] = true
			}
		}
	}
	for _, found := range after {
		place := diag.Place(found.Range)
		if !said[statement{place, found.Summary, found.Code}] && !said[statement{place: place, code: found.Code}] {
			owns := func(s section) bool { return strings.HasPrefix(found.Address+".", s.heading.Address+".") }
			owner := &r.sections[max(0, slices.IndexFunc(r.sections, owns))]
			owner.audited = append(owner.audited, found.WithSeverity(diag.Warning))
		}
	}
}

// explained has the finding of an audit that each change is the cause of, where both are on one line.
var explained = map[diag.Code]diag.Code{
	CodeVariableRemoved:   module.CodeUnknownArgument,
	CodeVariableRequired:  inputs.CodeMissingArgument,
	CodeAttributeRemoved:  inputs.CodeDroppedAttribute,
	CodeAttributeRequired: inputs.CodeInvalidValue,
}
