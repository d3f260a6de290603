package patch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
)

// A change is what all the patches together ask of one resource. Each part remembers the patch that asked for it.
type change struct {
	// by is the first patch that changes the resource.
	by    *Patch
	after map[graph.Resource]*Patch
	// notAfter has the addresses of the resources, data sources and modules that remove_depends_on names.
	notAfter map[string]*Patch
	// lifecycle has prevent_destroy and create_before_destroy, and set the arguments.
	lifecycle, set map[string]setting
	ignored        map[string]bool
}

type setting struct {
	value string
	by    *Patch
}

func (c *change) firstInOrder() []graph.Resource {
	return slices.SortedFunc(maps.Keys(c.after), func(a, b graph.Resource) int {
		return strings.Compare(a.Address(), b.Address())
	})
}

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
		wanted := p.changes[target]
		if wanted == nil {
			wanted = &change{
				by: patch, after: map[graph.Resource]*Patch{}, notAfter: map[string]*Patch{},
				lifecycle: map[string]setting{}, set: map[string]setting{}, ignored: map[string]bool{},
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
			p.addSetting(target, wanted.lifecycle, "prevent_destroy",
				setting{strconv.FormatBool(*patch.PreventDestroy), patch})
		}
		if patch.CreateBeforeDestroy != nil {
			p.addSetting(target, wanted.lifecycle, "create_before_destroy",
				setting{strconv.FormatBool(*patch.CreateBeforeDestroy), patch})
		}
		for _, name := range slices.Sorted(maps.Keys(patch.Set)) {
			p.addSetting(target, wanted.set, name, setting{patch.Set[name], patch})
		}
	}
}

func (p *planner) addSetting(target graph.Resource, settings map[string]setting, name string, added setting) {
	if earlier, isSet := settings[name]; isSet && earlier.value != added.value {
		advice := fmt.Sprintf("They are %s and %s. Make them agree, or narrow their targets.", earlier.by.Block,
			added.by.Block)
		switch first, second := earlier.by.declared, added.by.declared; {
		case first.Address == second.Address:
			advice = fmt.Sprintf("They are instances of %s. Make them agree, or narrow their targets.", first.Address)
		case first.Module.Config.Dir == second.Module.Config.Dir && first.Module != second.Module && added.by.Dir != "":
			advice = fmt.Sprintf("They are %s and %s. With dir, each applies to every call of that folder. "+
				"To patch the calls differently, declare the patches in the root module.", first.Address, second.Address)
		}
		argument := name
		if added.by.declared.Block.Arguments[name] == nil {
			argument = "set"
		}
		p.report(added.by.locate(diag.Errorf(CodeConflict, "Two patches give %s of %s different values\n%s",
			name, target.Address(), advice), argument))
	}
	settings[name] = added
}

// checkChange refuses an order that is both added and removed, and an edit that would reach a resource which is to stay
// as it is.
func (p *planner) checkChange(target graph.Resource) {
	wanted := p.changes[target]
	for _, first := range wanted.firstInOrder() {
		if remover := wanted.notAfter[first.Address()]; remover != nil {
			p.report(remover.locate(diag.Errorf(CodeConflict, "The order of %s after %s is both added and removed\n"+
				"%s adds it, and %s removes it.",
				target.Address(), first.Address(), wanted.after[first].Block, remover.Block), "remove_depends_on"))
		}
	}
	own := p.inPlaceEdits(target)
	for _, otherCall := range p.folderOf(target.Module).modules {
		if other := (graph.Resource{Module: otherCall, Symbol: target.Symbol}); own != "" && p.inPlaceEdits(other) != own {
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
	for _, entry := range dependsOnEntries(target.Config()) {
		if wanted.removes(target.Module, entry) {
			edits = append(edits, "remove."+entry.Range().String())
		}
	}
	slices.Sort(edits)
	return strings.Join(edits, "\n")
}
