// Package lock records the installed modules in a lock file, and compares them with it.
package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/hashicorp/go-version"
)

// formatVersion covers the file's layout, the spelling of its sources and the way that its hashes are made.
// Version 2 added commit.
const formatVersion = 2

// A Lock is the content of a lock file.
type Lock struct {
	Version int      `json:"version"`
	Ignore  []string `json:"ignore"`
	// Modules is by address.
	Modules map[string]Entry `json:"modules"`
}

// An Entry is what is locked of one module.
type Entry struct {
	Source string `json:"source"`
	// Version is empty unless the module is from a registry.
	Version string `json:"version,omitempty"`
	// Commit is set for a package that came from git. It serves to fetch the package again, and is never compared.
	Commit string `json:"commit,omitempty"`
	Hash   string `json:"hash"`
}

// Matches reports whether two entries have the same source, version and content.
func (e Entry) Matches(other Entry) bool {
	e.Commit = other.Commit
	return e == other
}

// A newerFormat is the version of a lock that a later release wrote.
type newerFormat int

func (n newerFormat) Error() string {
	return fmt.Sprintf("it has format version %d, and this release of guard reads up to version %d", int(n), formatVersion)
}

func decode(content []byte) (*Lock, error) {
	// The version comes first: a newer format may differ in all else.
	var header struct{ Version int }
	content, err := DecodeJSON(content, &header)
	switch {
	case err != nil:
		return nil, err
	case header.Version > formatVersion:
		return nil, newerFormat(header.Version)
	case header.Version < 1:
		return nil, errors.New(`it has no "version" from 1 up`)
	}

	var read Lock
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&read); err != nil {
		return nil, explainJSON(content, err)
	}
	if err := refuseRepeatedKeys(content); err != nil {
		return nil, err
	}
	if err := read.validate(); err != nil {
		return nil, err
	}
	read.Ignore = NormalIgnore(read.Ignore)
	return &read, nil
}

func (l *Lock) validate() error {
	if l.Modules == nil {
		return errors.New(`it has no "modules"`)
	}
	for i, pattern := range l.Ignore {
		if err := ValidateIgnore(pattern); err != nil {
			return fmt.Errorf("ignore[%d] %w", i, err)
		}
	}
	moduleAddress := regexp.MustCompile(`^module\.[^.\s]+(\.module\.[^.\s]+)*$`)
	hash := regexp.MustCompile(`^h1:[A-Za-z0-9+/]{43}=$`)
	for _, address := range slices.Sorted(maps.Keys(l.Modules)) {
		entry := l.Modules[address]
		switch _, badVersion := version.NewVersion(entry.Version); {
		case !moduleAddress.MatchString(address):
			return fmt.Errorf("the key %q is not the address of a module", address)
		case entry.Source == "":
			return fmt.Errorf("%s has no source", address)
		case entry.Version != "" && badVersion != nil:
			return fmt.Errorf("%s has no valid version", address)
		case !hash.MatchString(entry.Hash):
			return fmt.Errorf("%s has no valid hash", address)
		case entry.Commit != "" && !isCommit(entry.Commit):
			return fmt.Errorf("%s has no valid commit", address)
		}
	}
	return nil
}
