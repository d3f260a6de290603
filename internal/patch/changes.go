package patch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A change is what all the patches together ask of one resource. Each part remembers the patch that asked for it.
type change struct {
	// by is the first patch that changes the resource.
	by    *Patch
	after map[graph.Resource]*Patch
	// notAfter has the addresses of the resources, data sources and modules that remove_depends_on names.
	notAfter map[string]*Patch
	// lifecycle has prevent_destroy and create_before_destroy. set has the arguments, with dots for those of nested
	// blocks.
	lifecycle, set map[string]setting
	ignored        map[string]bool
	// blocks has the dotted names of the nested blocks that must exist, and removed those of what is deleted first.
	blocks, removed map[string]*Patch
}

type setting struct {
	value string
	by    *Patch
}

func (c *change) firstInOrder() []graph.Resource {
	return slices.SortedFunc(maps.Keys(c.after), byAddress)
}

// settingsIn returns the arguments of the nested blocks with a dotted name, or for "" those of the resource itself.
func (c *change) settingsIn(blocks string) map[string]setting {
	settings := map[string]setting{}
	for name, wanted := range c.set {
		dot := strings.LastIndex(name, ".")
		if name[:max(dot, 0)] == blocks {
			settings[name[dot+1:]] = wanted
		}
	}
	return settings
}

// writes returns a patch that sets the argument, or asks for the nested block, with a dotted name. It is nil if none
// does.
func (c *change) writes(name string) *Patch { return cmp.Or(c.set[name].by, c.blocks[name]) }

// addChanges merges a patch into what the earlier ones ask of its targets.
func (p *planner) addChanges(found match) {
	patch := found.patch
	if !patch.changesResources() {
		return
	}
	for _, target := range found.targets {
		if !target.Module.InPackage() {
			p.report(patch.locate(diag.Errorf(CodeOwnCode, "%s is in your own code\n"+
				"Guard patches only modules that init downloads. Edit the resource at %s, or narrow targets.",
				target.Address(), diag.Place(target.Config().Range)), "targets"))
			continue
		}
		if target.Symbol.Kind == addrs.Data && patch.changesLifecycle() {
			p.report(patch.locate(diag.Errorf(CodeConflict, "%s is a data source, so it has no lifecycle settings\n"+
				"prevent_destroy, create_before_destroy and ignore_changes are for managed resources. "+
				"Give the data source a patch of its own.", target.Address()), "targets"))
			continue
		}
		wanted := p.changes[target]
		if wanted == nil {
			wanted = &change{
				by: patch, after: map[graph.Resource]*Patch{}, notAfter: map[string]*Patch{},
				lifecycle: map[string]setting{}, set: map[string]setting{}, ignored: map[string]bool{},
				blocks: map[string]*Patch{}, removed: map[string]*Patch{},
			}
			p.changes[target], p.targets = wanted, append(p.targets, target)
		}
		for _, first := range found.after {
			if first == target {
				p.report(patch.locate(diag.Errorf(graph.CodeOverlap, "Both \"targets\" and \"after\" match %s\n"+
					"A resource cannot wait for itself. Narrow the patterns.", target.Address()), "after"))
			}
			wanted.after[first] = patch
		}
		for _, address := range found.notAfter {
			wanted.notAfter[address] = patch
		}
		for _, entry := range patch.IgnoreChanges {
			wanted.ignored[cmp.Or(attributePath(entry), ignoreAll)] = true
		}
		if patch.PreventDestroy != nil {
			p.addSetting(target, wanted.lifecycle, "prevent_destroy", "prevent_destroy",
				setting{strconv.FormatBool(*patch.PreventDestroy), patch})
		}
		if patch.CreateBeforeDestroy != nil {
			p.addSetting(target, wanted.lifecycle, "create_before_destroy", "create_before_destroy",
				setting{strconv.FormatBool(*patch.CreateBeforeDestroy), patch})
		}
		p.addContent(target, patch)
	}
}

// addContent merges what a patch says in set, blocks and remove.
func (p *planner) addContent(target graph.Resource, patch *Patch) {
	wanted := p.changes[target]
	for _, name := range slices.Sorted(maps.Keys(patch.Set)) {
		p.addSetting(target, wanted.set, "set", name, setting{patch.Set[name], patch})
	}
	for _, name := range slices.Sorted(maps.Keys(patch.Blocks)) {
		path := strings.Split(name, ".")
		for depth := range path {
			wanted.blocks[strings.Join(path[:depth+1], ".")] = patch
		}
		for _, argument := range slices.Sorted(maps.Keys(patch.Blocks[name])) {
			p.addSetting(target, wanted.set, "blocks", name+"."+argument, setting{patch.Blocks[name][argument], patch})
		}
	}
	for _, name := range patch.Remove {
		if p.has(target, name) {
			wanted.removed[name] = patch
		}
	}
}

// has reports whether a resource has the argument or nested block with a dotted name, in any of its definitions.
func (p *planner) has(target graph.Resource, name string) bool {
	return slices.ContainsFunc(target.Config().Definitions, func(definition module.Definition) bool {
		return p.folderOf(target.Module).block(definition).hasAt(strings.Split(name, "."))
	})
}

// checkRemoved refuses a name in remove that none of a patch's targets has.
func (p *planner) checkRemoved(patch *Patch, targets []graph.Resource) {
	for _, name := range patch.Remove {
		if slices.ContainsFunc(targets, func(target graph.Resource) bool { return p.has(target, name) }) {
			continue
		}
		var names []string
		for _, target := range targets {
			names = append(names, dottedNames(&target.Config().Body)...)
		}
		advice := cmp.Or(diag.DidYouMean(name, sortedOnce(names)),
			"A new version of the module may have dropped it. Name what is in a nested block with dots, as in a.b.")
		p.report(inTestRun(patch.tree, diag.Diagnostics{patch.locate(diag.Errorf(module.CodeNoMatch,
			"No target of %s has an argument or block %q\n%s", patch.Block, name, advice), "remove")})...)
	}
}

// dottedNames returns the names of all arguments and nested blocks, at any depth.
func dottedNames(body *module.Body) []string {
	names := slices.Collect(maps.Keys(body.Arguments))
	for _, nested := range body.Nested {
		names = append(names, nested.Type)
		for _, rest := range dottedNames(&nested.Body) {
			names = append(names, nested.Type+"."+rest)
		}
	}
	return names
}

// addSetting takes the argument of the patch that gives the setting.
func (p *planner) addSetting(target graph.Resource, settings map[string]setting, argument, name string, added setting) {
	if earlier, isSet := settings[name]; isSet && earlier.value != added.value {
		p.report(contradiction(earlier.by, added.by, argument, name+" of "+target.Address()))
	}
	settings[name] = added
}

// contradiction is the error for two values of one subject, at an argument of the later patch.
func contradiction(earlier, later *Patch, argument, subject string) diag.Diagnostic {
	advice := fmt.Sprintf("They are %s and %s. Make them agree, or narrow their targets.", earlier.Block, later.Block)
	switch first, second := earlier.declared, later.declared; {
	case earlier == later:
		advice = fmt.Sprintf("Both are in %s. Make them agree.", first.Address)
	case first.Address == second.Address:
		advice = fmt.Sprintf("They are instances of %s. Make them agree, or narrow their targets.", first.Address)
	case first.Module.Config.Dir == second.Module.Config.Dir && first.Module != second.Module && later.Dir != "":
		advice = fmt.Sprintf("They are %s and %s. With dir, each applies to every call of that folder. "+
			"To patch the calls differently, declare the patches in the root module.", first.Address, second.Address)
	}
	conflict := diag.Errorf(CodeConflict, "Two patches give %s different values\n%s", subject, advice)
	return later.locate(conflict, argument)
}

// checkChange refuses what is both added and removed, and an edit that would reach a resource which is to stay as it
// is.
func (p *planner) checkChange(target graph.Resource) {
	wanted := p.changes[target]
	for _, first := range wanted.firstInOrder() {
		if remover := wanted.notAfter[first.Address()]; remover != nil {
			p.report(remover.locate(diag.Errorf(CodeConflict, "The order of %s after %s is both added and removed\n"+
				"%s adds it, and %s removes it.",
				target.Address(), first.Address(), wanted.after[first].Block, remover.Block), "remove_depends_on"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted.removed)) {
		if remover, writer := wanted.removed[name], wanted.writes(name); writer != nil && writer != remover {
			p.report(remover.locate(diag.Errorf(CodeConflict, "%s of %s is both set and removed\n"+
				"%s sets it, and %s removes it. To replace it, do both in one patch.",
				name, target.Address(), writer.Block, remover.Block), "remove"))
		}
	}
	own := p.inPlaceEdits(target)
	for _, otherCall := range p.folderOf(target.Module).modules {
		other := graph.Resource{Module: otherCall, Symbol: target.Symbol}
		if own != "" && p.inPlaceEdits(other) != own {
			p.report(wanted.by.locate(diag.Errorf(CodeShared, "Patching %s would also change %s\n"+
				"The two calls share the folder %s, so they have one resource block. Give both the same patch. "+
				"Only after can tell them apart.",
				target.Address(), other.Address(), otherCall.Installed.Dir), "targets"))
			return
		}
	}
}

// inPlaceEdits describes the edits that reach every call of the resource's folder, for comparison.
func (p *planner) inPlaceEdits(target graph.Resource) string {
	wanted := p.changes[target]
	if wanted == nil {
		return ""
	}
	var edits []string
	for prefix, settings := range map[string]map[string]setting{"lifecycle.": wanted.lifecycle, "set.": wanted.set} {
		for name, set := range settings {
			edits = append(edits, prefix+name+"="+set.value)
		}
	}
	for path := range wanted.ignored {
		edits = append(edits, "ignore."+path)
	}
	for prefix, names := range map[string]map[string]*Patch{"block.": wanted.blocks, "delete.": wanted.removed} {
		for name := range names {
			edits = append(edits, prefix+name)
		}
	}
	for _, entry := range dependsOnEntries(target.Config()) {
		if wanted.removes(target.Module, entry) {
			edits = append(edits, "remove."+entry.Range().String())
		}
	}
	slices.Sort(edits)
	return strings.Join(edits, "\n")
}
