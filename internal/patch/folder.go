package patch

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A folder collects the changes to one directory. Several modules can have their files there.
type folder struct {
	// modules is never empty.
	modules []*module.Module
	// id is in the name of all that guard generates here, so that two root modules can patch through one folder.
	id      string
	editors map[string]*editor
	// passed has the name of the module block and of the argument, for each one that is added.
	passed map[[2]string]bool

	// The rest goes into generated files. The maps are by name.
	variables map[string]bool
	locals    map[string]string
	outputs   map[string]awaited
	// arguments has, for each module block of the user's, the arguments that an override file adds.
	arguments map[string]map[string]string
	// providerName and providerSource are set where the module must come to require guard.
	providerName, providerSource string
}

func newFolder(workDir string, first *module.Module) *folder {
	return &folder{
		id: rootID(workDir, first), editors: map[string]*editor{}, passed: map[[2]string]bool{},
		variables: map[string]bool{},
		locals:    map[string]string{}, outputs: map[string]awaited{}, arguments: map[string]map[string]string{},
	}
}

func (f *folder) editor(file *module.File) *editor {
	if f.editors[file.Path] == nil {
		f.editors[file.Path] = newEditor(file)
	}
	return f.editors[file.Path]
}

func (f *folder) block(definition module.Definition) block {
	return f.editor(definition.File).block(definition)
}

// A File is one that the patches edit, add or delete.
type File struct {
	// Path is absolute, with the links in its folder resolved. Name is relative to the working directory, as
	// path.module is.
	Path, Name string
	// Original is nil for a file that is added, and Patched for one that a diff deletes.
	Original, Patched []byte
	// Mode is that of a file which a diff has read, or of the one that it was renamed from. Otherwise it is zero.
	Mode fs.FileMode
	// InPackage is false for a generated file in one of the user's own modules.
	InPackage bool
}

// files returns the folder's edited and generated files.
func (f *folder) files() ([]File, error) {
	first := f.modules[0]
	var files []File
	add := func(name string, original, patched []byte) {
		files = append(files, File{
			Path: filepath.Join(first.Config.Dir, name), Name: path.Join(filepath.ToSlash(first.Installed.Dir), name),
			Original: original, Patched: patched, InPackage: first.InPackage(),
		})
	}
	for _, at := range slices.Sorted(maps.Keys(f.editors)) {
		patched, err := f.editors[at].finish()
		if err != nil {
			return nil, err
		}
		if patched != nil {
			add(filepath.Base(at), f.editors[at].file.Content, patched)
		}
	}
	for i, body := range []string{f.declarations(), f.overrides()} {
		if body != "" {
			add(generatedNames(f.id)[i], nil, hclwrite.Format([]byte(header+body)))
		}
	}
	return files, nil
}

// checkWritable refuses a file whose change would go through a link, or replace one of the user's own.
func (p *planner) checkWritable(in *folder, file File) {
	mod := in.modules[0]
	info, err := os.Lstat(file.Path)
	switch _, installed := module.InstalledName(p.modulesDir, file.Path); {
	case file.InPackage && !installed:
		p.report(installedAsLink(mod))
	case err == nil && info.Mode()&os.ModeSymlink != 0 || p.linked[file.Path]:
		p.report(sharedByLink(file, mod))
	case err == nil && file.Original == nil && !record.IsGenerated(host.Disk, file.Path):
		p.report(diag.Errorf(CodeConflict, "%s is in the way\n"+
			"Guard must generate a file of this name, but this one lacks guard's header. Rename it.", file.Name))
	}
}

func installedAsLink(mod *module.Module) diag.Diagnostic {
	return diag.Errorf(CodeShared, "%s is installed as a link, so guard cannot patch it\n"+
		"Its files are outside the data directory, as for a source that is an absolute path. "+
		"Edit them there, or call the module from a repository or an archive.", mod.Name()).About(mod.Address)
}

func sharedByLink(file File, mod *module.Module) diag.Diagnostic {
	return diag.Errorf(CodeShared, "%s is shared through a symbolic link, so guard cannot patch it\n"+
		"The edit could reach other modules than %s.", file.Name, mod.Name()).About(mod.Address)
}
