package compare

import (
	"regexp"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// outputReads are the places where a caller reads a module's outputs.
type outputReads struct {
	// first has the first reference to each output, and under "" the first to the module as a whole.
	first map[string]hcl.Range
	// mentioned has the attribute names and strings of the modules to which the whole module can be passed.
	mentioned set
}

func readsOf(called *module.Module) outputReads {
	reads := outputReads{first: map[string]hcl.Range{}, mentioned: set{}}
	call := addrs.Symbol{Kind: addrs.ModuleCall, Name: called.Call.Name}
	inParent := called.Parent.Config.References(func(r module.Reference) bool { return r.Symbol == call })
	for _, reference := range append(inParent, referencesOfTests(called.Parent)...) {
		_, isRepeat := reads.first[reference.Output]
		if reference.Symbol == call && !isRepeat && (reference.Output != "" || reference.Argument != "depends_on") {
			reads.first[reference.Output] = reference.Range
		}
	}
	if _, isReadWhole := reads.first[""]; isReadWhole {
		reads.addMentions(called.Root(), called, map[*module.Config]bool{})
	}
	return reads
}

// referencesOfTests returns those of the test runs that can refer to the blocks of a root module.
func referencesOfTests(root *module.Module) []module.Reference {
	if root.Parent != nil {
		return nil
	}
	var references []module.Reference
	for _, name := range module.TestFiles(host.Disk, root.Path, module.DefaultTestDir) {
		file, err := module.ReadTestFile(host.Disk, root.Path, name)
		if err != nil {
			continue // It fails with either version.
		}
		for _, run := range file.Runs {
			for _, argument := range run.AllArguments() {
				if run.Module == nil {
					references = append(references, argument.References...)
				}
			}
		}
	}
	return references
}

func (r outputReads) addMentions(mod, skipped *module.Module, seen map[*module.Config]bool) {
	if mod == skipped {
		return
	}
	if !seen[mod.Config] {
		seen[mod.Config] = true
		mention := regexp.MustCompile(`[."]([\pL\pN_-]+)`)
		for _, file := range mod.Config.Files {
			for _, match := range mention.FindAllSubmatch(file.Source, -1) {
				r.mentioned[string(match[1])] = true
			}
		}
	}
	for _, child := range mod.Children {
		r.addMentions(child, skipped, seen)
	}
}

// of returns the first place that reads an output. Behind a splat, a computed key or a variable, a read shows only as
// the output's name, somewhere in the configuration.
func (r outputReads) of(output string) (hcl.Range, bool) {
	if at, isRead := r.first[output]; isRead {
		return at, true
	}
	if r.mentioned[output] {
		return r.first[""], true
	}
	return hcl.Range{}, false
}
