package review

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A survey is what a first look tells of one root module. It holds on to none of its files.
type survey struct {
	// dir is as it was found, and name is the path from the working directory.
	dir, name string
	entries   []*entry
	// read has the changed files that any of its deployments reads.
	read []string
}

// An entry is one deployment in a survey.
type entry struct {
	Deployment

	label  string
	origin deployment.Origin
	// isBare is set for a root module that cannot be planned alone, and has variables files beside it. It is audited,
	// but it is nobody's deployment. isDeployed is false for what looks like a module that nobody calls.
	isBare, isDeployed bool
	// isLeftOut is set where -deployment does not pick it.
	isLeftOut bool
	// state is equal for deployments that keep the same one. It is empty if that is not known, or not needed.
	state string
	// reads has the other root modules whose outputs it reads.
	reads []deployment.OtherRoot
	// earlier is the same deployment in the base. It is nil if there is none.
	earlier *entry
}

func (s *survey) entryOf(definition deployment.Definition) *entry {
	if at := slices.IndexFunc(s.entries, func(one *entry) bool { return one.label == definition.Label }); at >= 0 {
		return s.entries[at]
	}
	// A file has been saved since the survey.
	return &entry{isLeftOut: true}
}

func (e *entry) isReviewed() bool { return e.IsAffected && !e.isLeftOut }

// surveyAll surveys the root modules in and below the working directory.
func (r *reviewer) surveyAll(side *revision) ([]*survey, []roots.Report) {
	candidates, failures := side.Candidates([]string{r.WorkDir})
	return roots.Visit(side.files, candidates, side.IsDeclared, func(dir string) (*module.Tree, *survey) { return r.survey(side, dir) }), failures
}

// survey lists the deployments of a root module. In the working tree it also notes which files each one reads, and
// calls it affected if any of those has changed. The base needs no such look: a deployment that comes across no change
// in the working tree has read the very same files there.
func (r *reviewer) survey(side *revision, dir string) (*module.Tree, *survey) {
	root := &survey{dir: dir, name: deployment.RootName(r.WorkDir, dir)}
	watch := &host.Watch{Files: side.files, IsWatched: r.changed.hasOrLacks}
	var reads []deployment.OtherRoot
	alone, err := side.OpenIn(watch, dir, func(other deployment.OtherRoot) { reads = append(reads, other) })
	realDir := deployment.RealDir(side.files, dir)
	hasSeenChange := func() bool {
		seen := watch.Take()
		root.read = append(root.read, seen.Watched...)
		return r.changed.wereSeen(seen, isLoaded)
	}
	isAffected := hasSeenChange() || r.changed.areBeside(realDir)
	isRedeclared := func(one deployment.Definition) bool {
		return side.settings.DiffersFor(r.before.settings, realDir, one.Label)
	}
	if err != nil {
		// What the audit says of it is no news, unless any file near it has changed.
		root.read = append(root.read, r.changed.below(realDir)...)
		isAffected = isAffected || len(r.changed.below(realDir)) > 0
		for _, definition := range deployment.PossibleDefinitions(dir, r.Variables, side.settings) {
			root.add(definition).IsAffected = isAffected || isRedeclared(definition)
		}
		return nil, root
	}

	definitions, readOnOpening := alone.Definitions(side.settings), len(reads)
	for _, definition := range definitions {
		one := root.add(definition)
		watch.Take()
		reads = slices.Clip(reads[:readOnOpening])
		opened := alone.As(definition)
		one.isBare = definition.Origin == deployment.Alone && len(definitions) > 1 && len(opened.Root.UnsetVariables()) > 0
		one.isDeployed = opened.LooksDeployed(one.Name)
		if r.changed.hasOtherRoots {
			one.state, _, _ = opened.State()
		}
		if side == r.after && len(r.changed.sorted) > 0 {
			opened.ReadOtherRoots()
			one.IsAffected = hasSeenChange() || isAffected || isRedeclared(definition) || r.readsChangedFile(opened, watch)
		}
		one.reads = reads
	}
	return alone.Tree, root
}

func (s *survey) add(definition deployment.Definition) *entry {
	one := &entry{label: definition.Label, origin: definition.Origin}
	one.Deployment = Deployment{Name: definition.Name(s.name), Root: s.name, Dir: s.dir, Workspace: definition.Workspace}
	for _, input := range definition.Inputs {
		if input.VarFile != "" {
			one.VarFiles = append(one.VarFiles, input.VarFile)
		}
	}
	s.entries = append(s.entries, one)
	return one
}

// readsChangedFile evaluates a deployment, to see which files its functions and its providers read.
func (r *reviewer) readsChangedFile(authored *deployment.Deployment, watch *host.Watch) (reads bool) {
	if !r.changed.hasData && !r.mayReadCode(authored) {
		return false
	}
	opened := authored.InMemory()
	files := reader{r.changed, opened}
	// A recipe also reaches what the evaluator has no use for, such as the body of a loop over an unknown list.
	recipes := &eval.Recipes{HasSameFiles: func(mod *module.Module, path eval.Path) bool {
		reads = reads || !files.hasSameFiles(mod, path)
		return true
	}}
	for name, value := range opened.Root.EveryValue() {
		if !value.IsWhollyKnown() {
			recipes.Of(value)
		}
		for _, member := range value.Members() {
			reads = reads || name != "" && files.namesChangedFile(name, member)
		}
	}
	return reads || files.mayChangeUnit() || r.changed.wereSeen(watch.Take(), func(string) bool { return true })
}

// mayReadCode is for a change to modules and variables files alone, as most are. A function or a provider reads such a
// file only if some text ends as its name does, or names a whole folder. That spares nearly all evaluation.
func (r *reviewer) mayReadCode(opened *deployment.Deployment) bool {
	marks := [][]byte{[]byte("fileset("), []byte("_dir")}
	for ending := range r.changed.endings {
		marks = append(marks, []byte(ending+`"`))
	}
	return opened.Definition.Unit != nil || slices.ContainsFunc(opened.Tree.Modules, func(mod *module.Module) bool {
		return !mod.InPackage() && slices.ContainsFunc(mod.Config.Files, func(file *module.File) bool {
			return slices.ContainsFunc(marks, func(mark []byte) bool { return bytes.Contains(file.Source, mark) })
		})
	})
}

// warnOfUnread has a note for each changed variables file that no deployment reads. A pipeline may well pass it to one,
// so without the note, "no deployment is affected" would be a false comfort.
func (r *reviewer) warnOfUnread(current []*survey) audit.Audited {
	var found diag.Diagnostics
	workDir := deployment.RealDir(r.Files, r.WorkDir)
	for _, path := range r.changed.below(workDir) {
		name := deployment.RootName(workDir, path)
		if module.KindOf(name) != module.VariablesKind || !exists(r.Files, path) || !r.Settings.MayBeDeployed(workDir, path) ||
			slices.ContainsFunc(current, func(root *survey) bool { return slices.Contains(root.read, path) }) {
			continue
		}
		found = append(found, doubt{
			name, "No deployment that guard knows reads this file. If your pipeline passes it to one, declare that in " +
				deployment.SettingsFile + ". Otherwise add the file to exclude there.", hcl.Range{Filename: path, Start: hcl.InitialPos},
		}.note())
	}
	return audit.Absent(r.WorkDir, "", r.Request.Request, found...)
}
