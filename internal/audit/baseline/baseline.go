// Package baseline records the findings that a repository has today, so that an audit reports only new ones.
package baseline

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/atomicfile"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A File is one baseline. It serves one audit at a time.
type File struct {
	// name is the path as the user gave it, and path is absolute and has no links.
	name, path string
	version    int
	// recording is set for a baseline that takes every finding in.
	recording bool

	// entries counts each entry. Findings that nothing tells apart, such as those in one list, have equal entries.
	entries map[entry]int
	// matched counts the findings that each entry has hidden, in all root modules.
	matched map[entry]int
	// matchedIn counts them by root module and position. A root module that is audited again, with other variables, uses
	// the same entries for the same lines. Equal findings on other lines, as in two deployment blocks, need their own.
	matchedIn map[rootEntry]int
}

type rootEntry struct {
	root   string
	offset int
	entry  entry
}

func newFile(dir, name string) *File {
	return &File{
		name: name, path: resolve(dir, name), version: formatVersion,
		entries: map[entry]int{}, matched: map[entry]int{}, matchedIn: map[rootEntry]int{},
	}
}

// resolve follows the links in a path, of which the last parts need not exist.
func resolve(dir, name string) string {
	path, _ := filepath.Abs(module.Absolute(dir, name)) // Without a current directory, nothing can be audited.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent, "."), filepath.Base(path))
	}
	return path
}

// Record returns an empty baseline that takes in every finding, for Write. The name is absolute, or relative to dir.
// It refuses to replace a file that was never a baseline.
func Record(dir, name string) (*File, error) {
	f := newFile(dir, name)
	f.recording = true
	content, err := module.ReadRegularFile("", f.path)
	if errors.Is(err, module.ErrNoFile) {
		return f, nil
	}
	if err == nil && !mayReplace(content) {
		err = errors.New("the file exists, and is not a baseline")
	}
	if err != nil {
		return nil, f.unwritable(err)
	}
	return f, nil
}

// Write stores what has been recorded, and returns the number of entries.
func (f *File) Write() (int, error) {
	if err := atomicfile.Write(f.path, encode(f.entries)); err != nil {
		return 0, f.unwritable(err)
	}
	return total(f.entries), nil
}

func (f *File) unwritable(cause error) error {
	return diag.Fatalf(CodeInvalid, "The baseline %s cannot be written\nThe cause: %v.", f.name, cause)
}

// Filter removes the findings of the root module in dir that the baseline has. Each entry covers one of them.
func (f *File) Filter(dir string, found diag.Diagnostics) diag.Diagnostics {
	root, places, seen := resolve(dir, "."), NewPlaces(host.Disk, dir), map[rootEntry]int{}
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
		// A module that is not installed is a fact about one machine, and would hide all the findings in it.
		if d.Severity == diag.Note || d.Code == module.CodeNotInstalled || !d.Code.Definition().IsFinding {
			return false
		}
		d.Identity.Root, d.Identity.Place = root, places.Around(d)
		at := rootEntry{root, d.Range.Start.Byte, f.entryOf(d, places.fileOf(d).path)}
		seen[at]++
		return f.covers(at, seen[at])
	})
}

// covers reports whether the baseline has an entry for the nth of some equal findings at one place.
// An entry of version 1 names no root module, and goes to the first that asks for it.
func (f *File) covers(at rootEntry, nth int) bool {
	e := at.entry
	if nth <= f.matchedIn[at] {
		return true
	}
	if f.recording {
		f.entries[e]++
	}
	if f.matched[e] == f.entries[e] {
		return false
	}
	f.matched[e]++
	f.matchedIn[at]++
	return true
}

func total(counts map[entry]int) int {
	sum := 0
	for _, count := range counts {
		sum += count
	}
	return sum
}

// A Set is the baselines that one run reads. The zero value has none.
type Set struct {
	mutex sync.Mutex
	files map[string]*File
}

// Open reads a baseline, once for all the root modules that share it. The name is absolute, or relative to dir.
func (s *Set) Open(dir, name string) (*File, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	f := newFile(dir, name)
	if opened := s.files[f.path]; opened != nil {
		return opened, nil
	}
	content, err := module.ReadRegularFile("", f.path)
	if err == nil {
		f.version, f.entries, err = decode(content)
	}
	if err != nil {
		remedy := "Restore it, or write it again with guard audit -write-baseline."
		if errors.Is(err, errNewer) {
			remedy = "Upgrade guard."
		}
		return nil, diag.Fatalf(CodeInvalid, "The baseline %s cannot be read\nThe cause: %v. %s", name, err, remedy)
	}
	if s.files == nil {
		s.files = map[string]*File{}
	}
	s.files[f.path] = f
	return f, nil
}

// Outdated returns a warning for each baseline that has an older format.
func (s *Set) Outdated() diag.Diagnostics {
	var found diag.Diagnostics
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		if f := s.files[path]; f.version < formatVersion {
			found = append(found, diag.Warningf(CodeOutdated, "The baseline %s has an old format\n"+
				"Each of its entries hides one finding of one instance, and may take a new one for the one that was "+
				"recorded. Write it again with guard audit -write-baseline.", f.name))
		}
	}
	return found
}

// Count returns how many entries have matched a finding, and how many have not. Call it when all audits are done.
func (s *Set) Count() (matched, unmatched int) {
	for _, f := range s.files {
		matched += total(f.matched)
		unmatched += total(f.entries) - total(f.matched)
	}
	return matched, unmatched
}
