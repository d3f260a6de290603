package module

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// An installation is what init and guard patch have left for one working directory.
type installation struct {
	files    host.Files
	workDir  string
	manifest manifest
	// modulesDir is the folder of installed modules, with symbolic links resolved if it exists.
	modulesDir string
	// downloadsDir is empty, or a folder of packages that are not installed.
	downloadsDir string
	// vendored is zero unless the tree reads from the vendored copy.
	vendored Vendored
	// downloads is nil unless the tree has downloads in the place of the modules that are not installed.
	downloads *downloads
	// patches is nil where nothing is patched.
	patches *record.Record
	// patchedNames has the last part of each path in patches, which spares most files a closer look.
	patchedNames map[string]bool
	// patchedFolders has the names in patches, by the absolute path of their folder.
	patchedFolders map[string][]string
}

// openInstallation takes nil for the files on disk.
func openInstallation(files host.Files, workDir string) (*installation, error) {
	files = cmp.Or(files, host.Disk)
	workDir, err := WorkDirIn(files, workDir)
	if err != nil {
		return nil, err
	}
	opened := &installation{files: files, workDir: workDir, modulesDir: modulesDirIn(files, workDir), patchedNames: map[string]bool{}}
	if opened.manifest, err = readManifest(files, workDir); err != nil {
		return nil, err
	}
	if opened.patches, err = record.Read(files, opened.modulesDir); opened.patches != nil {
		opened.patchedFolders = map[string][]string{}
		for name := range opened.patches.Files {
			opened.patchedNames[path.Base(name)] = true
			dir := filepath.Join(opened.modulesDir, filepath.FromSlash(path.Dir(name)))
			opened.patchedFolders[dir] = append(opened.patchedFolders[dir], name)
		}
	}
	return opened, err
}

// WorkDir returns the absolute path of a working directory. It resolves symbolic links, because the engines
// follow a source such as ../modules from where the directory really is.
func WorkDir(dir string) (string, error) { return WorkDirIn(host.Disk, dir) }

// WorkDirIn is WorkDir for any view of the files.
func WorkDirIn(files host.Files, dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		_, err = files.ReadDir(dir)
	}
	if err == nil {
		dir, err = files.EvalSymlinks(dir)
	}
	if err != nil {
		return "", diag.Errorf(CodeUnreadable, "The working directory cannot be read\n%v", err)
	}
	return dir, nil
}

// DataDir returns the folder that init installs into, given the absolute path of the working directory.
func DataDir(workDir string) string { return dataDirIn(host.Disk, workDir) }

func dataDirIn(files host.Files, workDir string) string { return Absolute(workDir, dataDirName(files)) }

func dataDirName(files host.Files) string {
	return cmp.Or(host.Getenv(files, "TF_DATA_DIR"), ".terraform")
}

// ModulesDir returns the folder of installed modules in DataDir, with symbolic links resolved if it exists.
func ModulesDir(workDir string) string { return modulesDirIn(host.Disk, workDir) }

func modulesDirIn(files host.Files, workDir string) string {
	return host.RealPath(files, filepath.Join(dataDirIn(files, workDir), "modules"))
}

// RealPath is host.RealPath on disk.
func RealPath(path string) string { return host.RealPath(host.Disk, path) }

// InstalledName returns the path of a file below modulesDir, with forward slashes, if its folder really is there.
func InstalledName(modulesDir, path string) (name string, inside bool) {
	return installedName(host.Disk, modulesDir, path)
}

func installedName(files host.Files, modulesDir, path string) (name string, inside bool) {
	name, err := filepath.Rel(modulesDir, filepath.Join(host.RealPath(files, filepath.Dir(path)), filepath.Base(path)))
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// AuthoredPath returns where the author's content of a file is kept. That is the absolute path given, unless
// guard patch has edited the file. It returns false for a file that guard patch added.
func (t *Tree) AuthoredPath(path string) (authored string, exists bool) {
	return t.installation.authoredPath(path)
}

func (i *installation) authoredPath(path string) (authored string, exists bool) {
	if target, isLink := i.vendored.Links[path]; isLink {
		return target, true
	}
	generated := record.IsGenerated(i.files, path)
	if !generated && !i.patchedNames[filepath.Base(path)] {
		return path, true
	}
	name, inside := installedName(i.files, i.modulesDir, path)
	if !inside {
		_, downloaded := installedName(i.files, i.downloadsDir, path)
		return path, !generated || downloaded || i.downloads != nil && i.downloads.mounts.Shows(path)
	}
	// In a package only the record counts. A header alone would let any file hide from the lock.
	file, patched := i.patches.Lookup(i.files, i.modulesDir, name)
	if !patched {
		return path, true
	}
	return record.OriginalPath(i.modulesDir, file.Original), file.Original != ""
}

// AuthoredEntries is os.ReadDir for a package as its author wrote it. It has the files that guard patch deleted, which
// AuthoredPath finds, and not those that it added.
func (t *Tree) AuthoredEntries(dir string) ([]fs.DirEntry, error) {
	return t.installation.authoredEntries(dir)
}

func (i *installation) authoredEntries(dir string) ([]fs.DirEntry, error) {
	entries, err := i.files.ReadDir(dir)
	if err != nil || i.patches == nil {
		return entries, err
	}
	for _, name := range i.patchedFolders[host.RealPath(i.files, dir)] {
		isNamed := func(entry fs.DirEntry) bool { return entry.Name() == path.Base(name) }
		present := slices.ContainsFunc(entries, isNamed)
		if present && i.patches.Files[name].Original != "" {
			continue
		}
		file, patched := i.patches.Lookup(i.files, i.modulesDir, name)
		if patched && file.Original == "" {
			entries = slices.DeleteFunc(entries, isNamed)
		} else if patched {
			original, err := i.files.Stat(record.OriginalPath(i.modulesDir, file.Original))
			if err != nil {
				return nil, err
			}
			entries = append(entries, fs.FileInfoToDirEntry(deletedFile{original, path.Base(name), file.Mode}))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// A deletedFile describes the kept original of a file under its own name and mode.
type deletedFile struct {
	fs.FileInfo

	name string
	mode fs.FileMode
}

func (f deletedFile) Name() string      { return f.name }
func (f deletedFile) Mode() fs.FileMode { return f.mode }

// Patches returns the record of patches as it was when the tree was loaded, or nil where nothing is patched.
func (t *Tree) Patches() *record.Record { return t.installation.patches }
