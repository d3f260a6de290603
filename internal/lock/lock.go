// Package lock records the installed modules in a lock file, and compares them with it.
package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

func (l *Lock) encode() ([]byte, error) {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(l)
	return content.Bytes(), err
}

// A newerFormat is the version of a lock that a later release wrote.
type newerFormat int

func (n newerFormat) Error() string {
	return fmt.Sprintf("it has format version %d, and this release of guard reads up to version %d", int(n), formatVersion)
}

// DecodeJSON decodes a file that guard wrote and that an editor or a merge may have changed, and returns it as UTF-8.
// Its errors complete a sentence. They quote no value, since the file could be any file.
func DecodeJSON[T any](content []byte, into *T) ([]byte, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, errors.New("it is not text")
	}
	if len(bytes.TrimSpace(content)) == 0 {
		return nil, errors.New("it is empty")
	}
	if marker := regexp.MustCompile(`(?m)^<{7}`).FindIndex(content); marker != nil {
		return nil, fmt.Errorf("line %d begins a merge conflict", lineAt(content, int64(marker[1])))
	}
	if err := json.Unmarshal(content, into); err != nil {
		return nil, explainJSON(content, err)
	}
	return content, nil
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

func lineAt(content []byte, offset int64) int {
	return 1 + bytes.Count(content[:max(0, min(offset-1, int64(len(content))))], []byte("\n"))
}

func explainJSON(content []byte, err error) error {
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return fmt.Errorf("it stops being JSON at line %d", lineAt(content, syntax.Offset))
	}
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return fmt.Errorf("line %d has a value of the wrong type", lineAt(content, mismatch.Offset))
	}
	return fmt.Errorf("it has the %s", strings.TrimPrefix(err.Error(), "json: ")) // An unknown field, by name.
}

// refuseRepeatedKeys catches a bad merge, of which encoding/json would keep the later half in silence.
func refuseRepeatedKeys(content []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(content))
	var open []map[string]bool // The keys of each open object, or nil for a list.
	for atKey := false; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return explainJSON(content, err)
		}
		switch key, _ := token.(string); {
		case token == json.Delim('{'):
			open = append(open, map[string]bool{})
		case token == json.Delim('['):
			open = append(open, nil)
		case token == json.Delim('}'), token == json.Delim(']'):
			open = open[:len(open)-1]
		case atKey:
			// Fields are read in any case, but module.a and module.A are two modules.
			if !strings.HasPrefix(key, "module.") {
				key = strings.ToUpper(key)
			}
			if open[len(open)-1][key] {
				return fmt.Errorf("line %d repeats a key", lineAt(content, decoder.InputOffset()))
			}
			open[len(open)-1][key], atKey = true, false
			continue
		}
		atKey = len(open) > 0 && open[len(open)-1] != nil
	}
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
