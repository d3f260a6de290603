package compare

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/inputs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/values"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An Upgrade is a module call whose package has changed.
type Upgrade struct {
	// Before and After are the module in two trees of one configuration, with its patches.
	Before, After *module.Module
	// AuthoredBefore and AuthoredAfter lack the patches. They are nil where that makes no difference.
	AuthoredBefore, AuthoredAfter *module.Module
	// From and To are their packages.
	From, To Release
	// Summary says which versions these are. Detail can be empty.
	Summary, Detail string
}

// A Configuration is a root module whose modules are upgraded.
type Configuration struct {
	// Before and After are its deployments with the old modules and with the new ones. Both must record recipes.
	Before, After *deployment.Deployment
	// Engine is empty where either may be used. EngineVersion is the release in use, and can be nil.
	Engine        module.Engine
	EngineVersion *version.Version
	// Providers has the versions in the dependency lock file, by address.
	Providers map[string]string
}

func (c Configuration) versions() map[string]*version.Version {
	versions := map[string]*version.Version{theEngine: c.EngineVersion}
	for address, locked := range c.Providers {
		// A lock file that both engines have used has each provider twice.
		name := module.WithoutRegistry(address)
		if versions[name] == nil || strings.HasPrefix(address, c.Engine.RegistryHost()) {
			versions[name], _ = version.NewVersion(locked) // One that is not valid is not known.
		}
	}
	return versions
}

// Upgrades reports what some upgrades, of which there must be one, change for a configuration.
// An upgrade comes after those of the modules that contain it.
func Upgrades(upgrades []Upgrade, configuration Configuration) Report {
	report := compareInterfaces(upgrades, configuration)
	for i, upgrade := range upgrades {
		report.sections[i].heading.Detail = diag.Paragraphs(upgrade.Detail, furtherReading(upgrade.From, upgrade.To))
	}
	report.compareInstances(configuration.Before, configuration.After, configuration.Engine)
	return report
}

// Interfaces returns only the changes to variables, outputs and requirements that touch a configuration, for a caller
// that compares the instances and audits the new versions itself. The breaking ones are warnings, and the rest notes.
func Interfaces(upgrades []Upgrade, before, after *deployment.Deployment) (found diag.Diagnostics) {
	configuration := Configuration{
		Before: before, After: after, Engine: after.Tree.Engine(), Providers: module.LockedProviders(after.Tree.Files(), after.Dir()),
	}
	for _, s := range compareInterfaces(upgrades, configuration).sections {
		for _, c := range s.changes {
			if !c.breaking {
				c.Severity = diag.Note
			}
			// The audit does not see each read of an output, as where a test has it.
			isLeftToCaller := c.Code == CodeResourceRemoved || explained[c.Code] != "" && c.Code != CodeOutputRemoved
			if c.touches && !c.minor && !isLeftToCaller {
				found = append(found, c.Diagnostic)
			}
		}
	}
	return found
}

func compareInterfaces(upgrades []Upgrade, configuration Configuration) Report {
	report, root := Report{evaluated: true}, configuration.After.Root
	var reported []string
	for _, upgrade := range upgrades {
		after := upgrade.After
		called := calledPair(upgrade.Before, after, root)
		called.versions = configuration.versions()
		called.authoredBefore, called.authoredAfter = upgrade.AuthoredBefore, upgrade.AuthoredAfter
		// The resources of a module include those of the modules in it.
		contains := func(outer string) bool { return strings.HasPrefix(after.Address, outer+".") }
		inReported := slices.ContainsFunc(reported, contains)
		if !inReported {
			called.compareResources(configuration.Engine)
		}
		reported = append(reported, after.Address)
		changes := called.compareInterface()
		for i, c := range changes {
			// Whether a value fits is for the author of the calling package to see to, and the audit reports it if not.
			if c.Code == CodeTypeChanged && after.Parent.InPackage() {
				changes[i].touches = false
			}
			// A module and the modules in it often raise the same requirement.
			isSame := func(other *entry) bool { return other.requires == c.requires }
			if c.requires != "" && inReported && slices.ContainsFunc(report.entries(), isSame) {
				changes[i].touches = false
			}
		}
		changes = append(changes, configuration.innerDefaults(upgrade.Before, after)...)

		heading := diag.Diagnostic{Code: CodeCompared, Severity: diag.Note, Address: after.Address, Summary: upgrade.Summary}
		report.sections = append(report.sections, section{heading: heading, changes: changes, upgrade: upgrade})
	}
	return report
}

func calledPair(before, after *module.Module, root *eval.Scope) *pair {
	return &pair{before: before, after: after, name: after.Address, caller: newCaller(after, root)}
}

// innerDefaults returns the changed defaults that a package relies on in its own local modules.
// Their other changes are the package's own business.
func (c Configuration) innerDefaults(before, after *module.Module) []entry {
	var changes []entry
	for _, child := range after.Children {
		expansion := c.After.Root.Of(after).Instances(&child.Call.Block)
		isUnused := expansion.Known && len(expansion.Instances) == 0
		earlier := before.Child(child.Call.Name)
		if earlier != nil && module.IsLocal(child.Installed.Source) && !isUnused {
			inner := calledPair(earlier, child, c.After.Root)
			inner.caller.earlier = newCaller(earlier, c.Before.Root)
			inner.compareVariables()
			relied := slices.DeleteFunc(inner.changes, func(found entry) bool {
				return found.Code != CodeDefaultChanged || !found.touches
			})
			changes = slices.Concat(changes, relied, c.innerDefaults(earlier, child))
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
	for _, c := range r.entries() {
		if c.touches {
			said[statement{place: diag.Place(c.Range), code: explained[c.Code]}] = true
		}
	}
	for _, found := range after {
		place := diag.Place(found.Range)
		if !said[statement{place, found.Summary, found.Code}] && !said[statement{place: place, code: found.Code}] {
			owner := r.ownerOf(found.Address)
			owner.audited = append(owner.audited, found.WithSeverity(diag.Warning))
			if found.Code == inputs.CodeInvalidValue {
				r.blameInnerTypes(owner)
			}
		}
	}
}

// blameInnerTypes takes a package in which a value no longer fits its type. The narrowed types of the modules that it
// downloads, which are otherwise left to its author, may then be the cause.
func (r *Report) blameInnerTypes(outer *section) {
	for _, s := range r.sections {
		if !s.upgrade.After.Parent.InPackage() || !addrs.IsWithin(s.heading.Address, outer.heading.Address) {
			continue
		}
		for i, c := range s.changes {
			s.changes[i].touches = c.touches || c.Code == CodeTypeChanged && c.breaking
		}
	}
}

// RenameFiles changes the names of the files in traces, for packages that were read where they will not stay.
func (r *Report) RenameFiles(rename func(string) string) {
	for _, s := range r.sections {
		found := slices.Clone(s.audited)
		for _, c := range s.changes {
			found = append(found, c.Diagnostic)
		}
		for _, one := range found {
			for i := range one.Trace {
				one.Trace[i].Range.Filename = rename(one.Trace[i].Range.Filename)
			}
		}
	}
}

// explained has the finding of an audit that each change is the cause of, where both are on one line.
var explained = map[diag.Code]diag.Code{
	CodeVariableRemoved:   module.CodeUnknownArgument,
	CodeVariableRequired:  inputs.CodeMissingArgument,
	CodeAttributeRemoved:  inputs.CodeDroppedAttribute,
	CodeAttributeRequired: inputs.CodeInvalidValue,
	CodeOutputRemoved:     values.CodeUnknownReference,
}
