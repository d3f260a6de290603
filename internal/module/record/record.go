// Package record stores which installed files guard patch has changed, and keeps the originals.
//
// The record is kept inside the folder of installed modules, so that whatever caches or deletes them does the same to
// it. It is never trusted on its own: an entry counts only while the file has a content that the entry names.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// Version is the newest format of records. Version 2 only adds fields to version 1.
const Version = 2

// FolderName is the record's folder among the installed modules. No module's name begins with a dot.
const FolderName = ".guard-patches"

// A Record is the content of record.json.
type Record struct {
	Version int `json:"version"`
	// Complete is false from before the first file is changed until after the last one is.
	Complete bool    `json:"complete"`
	Patches  []Patch `json:"patches"`
	// Polyfills has the functions that the engine lacked, if any patch sets polyfill.
	Polyfills []string `json:"polyfills,omitempty"`
	// TestRuns has the keys of the installed test runs whose modules have guard_patch blocks.
	TestRuns []string `json:"test_runs,omitempty"`
	// Files is by path below the folder of installed modules, with forward slashes.
	Files map[string]File `json:"files"`
	// Generated has the files that guard added to the user's own modules, relative to the root module.
	Generated []string `json:"generated"`
}

// A Patch is one instance of a guard_patch block.
type Patch struct {
	// TestRun is the key of the test run that installed the block's module. It is empty for the configuration itself.
	TestRun string `json:"test_run,omitempty"`
	// Block is the block's address, without instance keys.
	Block string `json:"block"`
	Arguments
}

// Arguments are the values in a guard_patch block.
type Arguments struct {
	// Dir is relative to the working directory, with forward slashes. It is empty where the block leaves it out.
	Dir                 string   `json:"dir,omitempty"`
	Targets             []string `json:"targets"`
	After               []string `json:"after,omitempty"`
	RemoveDependsOn     []string `json:"remove_depends_on,omitempty"`
	PreventDestroy      *bool    `json:"prevent_destroy,omitempty"`
	CreateBeforeDestroy *bool    `json:"create_before_destroy,omitempty"`
	IgnoreChanges       []string `json:"ignore_changes,omitempty"`
	// Set has each value as a literal in native syntax.
	Set      map[string]string `json:"set,omitempty"`
	Polyfill bool              `json:"polyfill,omitempty"`

	// The rest is new in version 2. Blocks is by dotted name, and has its values as Set does.
	Blocks           map[string]map[string]string `json:"blocks,omitempty"`
	Remove           []string                     `json:"remove,omitempty"`
	RequiredVersion  string                       `json:"required_version,omitempty"`
	ProviderVersions map[string]string            `json:"provider_versions,omitempty"`
	Diff             string                       `json:"diff,omitempty"`
}

// Version returns the oldest format that can hold the arguments. A record has the oldest that can hold all its patches,
// so that an earlier release of guard reads what it understands, and refuses the rest.
func (a Arguments) Version() int {
	if len(a.Blocks)+len(a.Remove)+len(a.RequiredVersion)+len(a.ProviderVersions)+len(a.Diff) > 0 {
		return 2
	}
	return 1
}

// A File is an installed file that guard edited, added or deleted.
type File struct {
	// Original is the hash of the author's content. It is empty for a file that guard added.
	Original string `json:"original,omitempty"`
	// Patched has the hash of what guard wrote. An incomplete record also has what the run before it wrote.
	Patched []string `json:"patched"`
	// Mode is that of a deleted file. It is new in version 2.
	Mode fs.FileMode `json:"mode,omitempty"`
}

// Deleted takes the place of a hash in File.Patched where a diff deletes the file. It is new in version 2.
const Deleted = "deleted"

// Hash returns the hash by which a record names a content.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Path returns where the record is, given the folder of installed modules.
func Path(modulesDir string) string { return filepath.Join(modulesDir, FolderName, "record.json") }

// OriginalPath returns where the content with a hash is kept.
func OriginalPath(modulesDir, hash string) string {
	return filepath.Join(modulesDir, FolderName, "originals", hash)
}

// ReinstallAdvice ends a message about patched modules that guard cannot restore.
const ReinstallAdvice = "Delete the folder modules in the data directory (.terraform by default), and run guard init."

// Read returns nil where nothing is patched.
func Read(files host.Files, modulesDir string) (*Record, error) {
	content, err := host.ReadFile(files, Path(modulesDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, diag.Errorf(CodeDamaged, "The record of patches cannot be read\n%v", err)
	}
	var read Record
	err = json.Unmarshal(content, &read)
	switch {
	case read.Version > Version:
		return nil, diag.Errorf(CodeDamaged, "The record of patches is of a newer format\n"+
			"%s has version %d, and this release of guard reads up to version %d. "+
			"Upgrade guard.", Path(modulesDir), read.Version, Version)
	case err != nil || !read.valid():
		return nil, diag.Errorf(CodeDamaged, "The record of patches is damaged\n%s is not as guard wrote it. %s",
			Path(modulesDir), ReinstallAdvice)
	}
	return &read, nil
}

func (r *Record) valid() bool {
	for name, file := range r.Files {
		if _, err := hex.DecodeString(file.Original); err != nil || !filepath.IsLocal(filepath.FromSlash(name)) ||
			file.Mode != file.Mode.Perm() {
			return false
		}
	}
	return r.Version >= 1
}

// Lookup returns the entry of an installed file, if the file is as guard wrote it.
// It is not once init has installed the module again, or someone has edited the file.
func (r *Record) Lookup(files host.Files, modulesDir, name string) (file File, patched bool) {
	if r == nil {
		return File{}, false
	}
	file, listed := r.Files[name]
	if !listed {
		return File{}, false
	}
	content, err := host.ReadFile(files, filepath.Join(modulesDir, filepath.FromSlash(name)))
	current := Hash(content)
	if errors.Is(err, fs.ErrNotExist) {
		current, err = Deleted, nil
	}
	return file, err == nil && slices.Contains(file.Patched, current) &&
		(HasMark(content) || hasMarker(files, modulesDir, name))
}

// WasEdited reports whether someone has changed one of the record's files since guard wrote it.
func (r *Record) WasEdited(files host.Files, modulesDir, name string) bool {
	file, patched := r.Lookup(files, modulesDir, name)
	content, err := host.ReadFile(files, filepath.Join(modulesDir, filepath.FromSlash(name)))
	if patched || err != nil {
		return false
	}
	return HasMark(content) || hasMarker(files, modulesDir, name) && Hash(content) != file.Original
}
