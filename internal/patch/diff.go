package patch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// WithDiffs returns the tree with the variables, outputs and other code that the diffs of its patches change, which is
// what their callers rely on. A plan can have variables that guard cannot see, so during one it takes the patches that
// are applied. It returns the tree itself if a diff is refused, which the check of the patches reports.
func WithDiffs(tree *module.Tree, variables []eval.Option, duringPlan bool) *module.Tree {
	if !anyBlockSets(tree, "diff") {
		return tree
	}
	trees := []*module.Tree{tree}
	patches, _ := declare(trees, variables)
	if recorded := tree.Patches(); recorded != nil && duringPlan {
		patches, _ = stillDeclared(trees, recorded.Patches)
	}
	changed, _, problems := applyDiffs(tree, patches)
	if problems.HasErrors() {
		return tree
	}
	return changed
}

// A differ applies the diffs of one tree in memory.
type differ struct {
	// tree is as its authors wrote it, and changed has the diffs so far.
	tree, changed *module.Tree
	// files has what they have changed, by path.
	files map[string]File
	// applied has the folder of a package and a diff, so that two instances of one block change it once.
	applied map[[2]string]bool
}

// applyDiffs returns a tree as the diffs of its patches leave it, and the files that they change, by path.
// It leaves a pattern that matches nothing for the plan to report.
func applyDiffs(tree *module.Tree, patches []*Patch) (*module.Tree, map[string]File, diag.Diagnostics) {
	d := &differ{tree: tree, changed: tree, files: map[string]File{}, applied: map[[2]string]bool{}}
	for _, patch := range patches {
		if patch.Diff == "" || patch.TestRun != tree.Root.Key {
			continue
		}
		if err := d.apply(patch); err != nil {
			return nil, nil, diag.Diagnostics{patch.locate(diag.FromError(err), "diff")}
		}
	}
	return d.changed, d.files, nil
}

func (d *differ) apply(patch *Patch) error {
	changes, err := parseDiff(patch.Diff)
	if err != nil {
		return diag.Errorf(diag.CodeInvalidArgument, "Invalid diff in %s\ndiff %v.", patch.Block, err)
	}
	covered, outermost := patch.diffTargets(d.tree)
	if len(covered) > 0 && len(outermost) == 0 {
		return patch.ownModule(covered[0])
	}
	touched := map[string][]byte{}
	for _, call := range outermost {
		pkg := packageOf(d.tree, call)
		if d.applied[[2]string{pkg.root, patch.Diff}] {
			continue
		}
		d.applied[[2]string{pkg.root, patch.Diff}] = true
		if host.RealPath(d.tree.Files(), pkg.root) != pkg.root {
			return installedAsLink(call)
		}
		for _, change := range changes {
			if err := d.changeFile(pkg, change, touched); err != nil {
				return diag.Errorf(CodeDiffRefused, "The diff of %s does not fit %s of %s\n%s.",
					patch.Block, cmp.Or(change.OldName, change.NewName), pkg.address, err)
			}
		}
		marker := pkg.file(record.MarkerName)
		marker.Patched = []byte(record.MarkerContent)
		d.files[marker.Path] = marker
	}
	if len(touched) == 0 {
		return nil
	}
	if err := d.checkReach(patch, covered, touched); err != nil {
		return err
	}
	return d.load(patch, touched)
}

// diffTargets returns all the calls that a patch's patterns cover, and for each pattern the outermost downloaded ones.
// The diff is for the packages of those, and not for other packages that they call.
func (p *Patch) diffTargets(tree *module.Tree) (covered, outermost []*module.Module) {
	bases, _ := p.basesIn(tree)
	for _, base := range bases {
		for _, pattern := range p.Targets {
			calls, _ := matchCalls(tree, base, []string{pattern})
			covered = append(covered, calls...)
			for _, call := range calls {
				if call.InPackage() && (!call.Parent.InPackage() || !slices.Contains(calls, call.Parent)) {
					outermost = append(outermost, call)
				}
			}
		}
	}
	return covered, outermost
}

// An installedPackage is what init downloaded for one module block.
type installedPackage struct {
	address string
	// root is the absolute path of its folder, and shown is that folder as messages name it.
	root, shown string
}

// packageOf takes a module that is in a package.
func packageOf(tree *module.Tree, mod *module.Module) installedPackage {
	for module.IsLocal(mod.Installed.Source) && mod.Parent != nil {
		mod = mod.Parent
	}
	root := filepath.Join(module.ModulesDir(tree.WorkDir), mod.Key)
	if download := mod.Installed.Root; download != "" {
		root = filepath.Join(module.RealPath(filepath.Dir(download)), filepath.Base(download))
	}
	shown := path.Join(filepath.ToSlash(mod.Installed.Dir), module.Relative(mod.Config.Dir, root))
	return installedPackage{address: cmp.Or(mod.Address, mod.Key), root: root, shown: shown}
}

// file returns a file of the package, without its content.
func (p installedPackage) file(name string) File {
	return File{Path: filepath.Join(p.root, filepath.FromSlash(name)), Name: path.Join(p.shown, name), InPackage: true}
}

// changeFile applies the part of a diff that is for one file, and adds the new contents to touched, by path.
// Its error is one or more sentences, without the last period.
func (d *differ) changeFile(pkg installedPackage, change *gitdiff.File, touched map[string][]byte) error {
	var from File
	var err error
	if !change.IsNew {
		if from, err = d.open(pkg, change.OldName); err != nil {
			return err
		}
		if from.Patched == nil {
			return sentence("The package has no such file. A diff's paths start at the root of the package, " +
				"also where the source names a folder in it")
		}
		if bytes.Contains(from.Patched, []byte{0}) {
			return sentence("The file is binary, and a diff can change only text")
		}
	}
	content, err := applyHunks(from.Patched, change)
	if err != nil {
		return sentence("The hunk " + err.Error())
	}
	if change.IsDelete && len(content) > 0 {
		return sentence("The diff deletes the file, which has more lines than the diff knows of")
	}
	if record.HasMark(content) {
		return sentence("The diff adds a comment of guard patch's own. Make it from a copy that is not patched")
	}
	if module.KindOf(change.NewName) == module.ConfigKind {
		// This engine may not load the file, but another call or engine could.
		if _, err := module.ParseFile(change.NewName, content); err != nil {
			return sentence("The result does not parse. " + whyUnreadable(diag.FromError(err)))
		}
	}
	store := func(file File, content []byte) {
		file.Patched = content
		d.files[file.Path], touched[file.Path] = file, content
	}

	if !change.IsDelete {
		to, err := d.open(pkg, change.NewName)
		if err != nil {
			return err
		}
		if to.Patched != nil && to.Path != from.Path {
			return sentence(fmt.Sprintf("The diff adds %s, which the package has already", change.NewName))
		}
		to.Mode = cmp.Or(to.Mode, from.Mode)
		store(to, content)
	}
	if !change.IsNew && !change.IsCopy && change.OldName != change.NewName {
		store(from, nil)
	}
	return nil
}

// A sentence is an error whose text is ready for a message.
type sentence string

func (s sentence) Error() string { return string(s) }

// open returns a file of a package, with its content so far as Patched. That is nil if there is no such file.
func (d *differ) open(pkg installedPackage, name string) (File, error) {
	file := pkg.file(name)
	if changed, isChanged := d.files[file.Path]; isChanged {
		return changed, nil
	}
	for other := range d.files {
		if inside := strings.ToLower(file.Path + string(filepath.Separator)); d.files[other].Patched != nil &&
			overlaps(inside, strings.ToLower(other+string(filepath.Separator))) {
			return file, sentence("Another file of the diff has that path as a folder, or in another case")
		}
	}
	info, err := d.authoredInfo(pkg.root, strings.Split(name, "/"))
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err != nil {
		return file, err
	}
	authored, _ := d.tree.AuthoredPath(file.Path)
	file.Original, err = host.ReadFile(d.tree.Files(), authored)
	file.Patched, file.Mode = file.Original, info.Mode().Perm()
	return file, err
}

func overlaps(one, other string) bool {
	return strings.HasPrefix(one, other) || strings.HasPrefix(other, one)
}

// authoredInfo describes the regular file that some names lead to, through nothing but folders. It compares the names
// itself, since a system that ignores case would open another file than the one that guard goes on to check.
func (d *differ) authoredInfo(dir string, names []string) (fs.FileInfo, error) {
	entries, err := d.tree.AuthoredEntries(dir)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == names[0] })
	if at < 0 {
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
			return strings.EqualFold(entry.Name(), names[0])
		}) {
			return nil, sentence(fmt.Sprintf("The package has the name %s in another case", names[0]))
		}
		return nil, fs.ErrNotExist
	}
	if len(names) > 1 && entries[at].IsDir() {
		return d.authoredInfo(filepath.Join(dir, names[0]), names[1:])
	}
	if len(names) > 1 || !entries[at].Type().IsRegular() {
		return nil, sentence(fmt.Sprintf("A diff changes only regular files in folders, and follows no link. "+
			"In the package, %s is not of that kind", names[0]))
	}
	return entries[at].Info()
}

// checkReach refuses a change to a file that a module reads through a link, or that one reads which is no target.
func (d *differ) checkReach(patch *Patch, covered []*module.Module, touched map[string][]byte) error {
	paths := slices.Sorted(maps.Keys(touched))
	for _, mod := range d.tree.Modules {
		for _, file := range mod.Config.Files {
			if target := host.RealPath(d.tree.Files(), file.Path); target != file.Path && slices.Contains(paths, target) {
				return sharedByLink(d.files[target], mod)
			}
		}
		at := slices.IndexFunc(paths, func(path string) bool { return filepath.Dir(path) == mod.Config.Dir })
		if at >= 0 && !slices.Contains(covered, mod) {
			return diag.Errorf(CodeShared, "The diff of %s would also change %s\n"+
				"That module is in the folder of %s. Add it to targets.", patch.Block, mod.Name(),
				d.files[paths[at]].Name)
		}
	}
	return nil
}
