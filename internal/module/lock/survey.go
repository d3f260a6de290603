package lock

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Request names a lock file, and says how to hash.
type Request struct {
	// File is absolute, or relative to the working directory.
	File string
	// Ignore has valid patterns.
	Ignore []string
	// KeepIgnore takes the patterns from the file instead.
	KeepIgnore bool
}

// A Survey is the installed modules beside their lock.
type Survey struct {
	tree      *module.Tree
	file      string
	downloads []download
	// locked is nil where there is no file.
	locked    *lock
	installed *lock
}

// Take reads the lock and hashes the installed modules.
func Take(tree *module.Tree, request Request) (*Survey, error) {
	s := &Survey{tree: tree, file: request.File}
	var err error
	if s.locked, err = read(inWorkDir(tree, s.file), s.file); err != nil {
		return nil, err
	}
	if s.downloads, err = downloadsOf(tree); err != nil {
		return nil, err
	}
	if request.KeepIgnore && s.locked != nil {
		request.Ignore = s.locked.Ignore
	}
	s.installed, err = s.hash(normalIgnore(request.Ignore))
	return s, err
}

func (s *Survey) hash(ignore []string) (*lock, error) {
	hashed := &lock{Version: formatVersion, Ignore: ignore, Modules: make(map[string]Entry, len(s.downloads))}
	for _, mod := range s.downloads {
		entry, err := mod.entry(ignore)
		if err != nil {
			return nil, err
		}
		hashed.Modules[mod.Address] = entry
	}
	return hashed, nil
}

// Installed returns the modules that are not local, by address.
func (s *Survey) Installed() map[string]Entry { return s.installed.Modules }

// Check returns a message for each way in which the installed modules differ from the lock.
func (s *Survey) Check() ([]string, error) {
	if s.locked == nil {
		return []string{fmt.Sprintf("The module lock %s is missing\nTo lock the modules that are installed now, %s", s.file, s.howToUpdate())}, nil
	}

	var failures []string
	installed := s.installed
	if s.ignoreChanged() {
		failures = append(failures, "ignore differs from the patterns in the module lock\n"+
			fmt.Sprintf("The modules were compared under the patterns that %s records.\n\nIf the change is intended, %s", s.file, s.howToUpdate()))
		// Under other patterns, an untouched module would seem changed.
		var err error
		if installed, err = s.hash(s.locked.Ignore); err != nil {
			return nil, err
		}
	}
	for _, changed := range changesBetween(s.locked.Modules, installed.Modules) {
		failures = append(failures, changed.failure(s.howToUpdate()))
	}
	return failures, nil
}

func (s *Survey) ignoreChanged() bool {
	if s.locked == nil {
		return len(s.installed.Ignore) > 0
	}
	return !slices.Equal(s.locked.Ignore, s.installed.Ignore)
}

func (s *Survey) howToUpdate() string {
	command := "terraform-provider-guard lock"
	switch {
	case s.file == DefaultFile:
	case regexp.MustCompile(`^[\w./-]+$`).MatchString(s.file):
		command += " -file " + s.file
	default:
		command += " -file '" + strings.ReplaceAll(s.file, "'", `'\''`) + "'"
	}
	switch {
	case !s.ignoreChanged():
	case len(s.installed.Ignore) == 0:
		command += " -ignore ''"
	default:
		command += " -ignore PATTERN   (once for each pattern)"
	}
	return fmt.Sprintf("run one of these and commit %s:\n  GUARD_LOCK=update terraform plan   (or tofu plan)\n  %s", s.file, command)
}

// Update writes the installed modules to the lock, and returns a message that says what changed.
// It leaves a lock that is up to date as it is, with the line ends of its checkout.
func (s *Survey) Update() (string, error) {
	var locked map[string]Entry
	summary := "Created the module lock " + s.file
	if s.locked != nil {
		summary, locked = "Updated the module lock "+s.file, s.locked.Modules
	}
	var lines []string
	if s.locked != nil && s.ignoreChanged() {
		lines = append(lines, "~ ignore")
	}
	for _, changed := range changesBetween(locked, s.installed.Modules) {
		lines = append(lines, changed.news()...)
	}
	if s.locked != nil && len(lines) == 0 {
		return fmt.Sprintf("The module lock %s is up to date", s.file), nil
	}

	if err := write(inWorkDir(s.tree, s.file), s.installed); err != nil {
		return "", problemf("The module lock %s cannot be written\nThe cause: %v.", s.file, err)
	}
	return strings.Join(append([]string{summary}, lines...), "\n  "), nil
}

// Gaps returns a warning for each module that runs code which the hash leaves out, unasked.
func (s *Survey) Gaps() []string {
	var warnings []string
	for _, mod := range s.downloads {
		for _, folder := range mod.folders {
			if folder != "." && strings.Contains("/"+folder, "/.") {
				warnings = append(warnings, fmt.Sprintf("The module lock does not cover all the code of %s\n"+
					"It uses the folder %s of its package, and no path with a part that begins with a dot is hashed. "+
					"Pin it to a commit hash or a checksum.", mod.Address, folder))
				break
			}
		}
	}
	return warnings
}
