package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// The file has one entry on each line, with nothing between the lines, so that git can merge the changes of two
// branches. Its first line gives the version. Blank lines, and those that begin with #, do not count.
const (
	formatName    = "guard-baseline"
	formatVersion = 2
)

var errNewer = errors.New("it comes from a newer release of guard")

func encode(entries map[entry]int) []byte {
	escaped := func(path string) string { return (&url.URL{Path: path}).EscapedPath() }
	var lines []string
	for e, count := range entries {
		line := fmt.Sprintf("%s %s %s %s\n", escaped(e.root), escaped(e.file), e.code, e.fingerprint)
		lines = append(lines, slices.Repeat([]string{line}, count)...)
	}
	slices.Sort(lines)
	return fmt.Appendf(nil, "%s %d\n%s", formatName, formatVersion, strings.Join(lines, ""))
}

func asUTF8(content []byte) ([]byte, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return content, err
}

// mayReplace reports whether a file is empty, or is a baseline, however damaged.
func mayReplace(content []byte) bool {
	text, err := asUTF8(content)
	return err == nil &&
		(len(bytes.TrimSpace(text)) == 0 || regexp.MustCompile(`(?m)^\s*`+formatName+`\s`).Match(text))
}

// decode's errors complete a sentence. They quote nothing, since the file could be any file.
func decode(content []byte) (version int, entries map[entry]int, err error) {
	text, err := asUTF8(content)
	if err != nil {
		return 0, nil, errors.New("it is not text")
	}
	entries = map[entry]int{}
	for i, line := range regexp.MustCompile(`\r*\n|\r`).Split(string(text), -1) {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		if strings.HasPrefix(line, "<<<<<<<") {
			return 0, nil, fmt.Errorf("line %d begins a merge conflict", i+1)
		}
		if version == 0 {
			if version, err = decodeVersion(words); err != nil {
				return 0, nil, err
			}
			continue
		}
		form := "a root module, a file, a code and a fingerprint"
		if version == 1 {
			form, words = "a file, a code and a fingerprint", slices.Insert(words, 0, "")
		}
		e, isEntry := decodeEntry(words)
		if !isEntry {
			return 0, nil, fmt.Errorf("line %d is not %s", i+1, form)
		}
		entries[e]++
	}
	if version == 0 {
		return 0, nil, errors.New("it is empty")
	}
	return version, entries, nil
}

func decodeVersion(words []string) (int, error) {
	version := 0
	if len(words) > 1 && words[0] == formatName {
		version, _ = strconv.Atoi(words[1]) // Anything else is refused below.
	}
	if version > formatVersion {
		return 0, errNewer
	}
	if version < 1 || len(words) != 2 {
		return 0, fmt.Errorf("it does not begin with the line \"%s %d\"", formatName, formatVersion)
	}
	return version, nil
}

// decodeEntry takes any code, since a later release may have recorded a rule that this one lacks.
func decodeEntry(words []string) (e entry, isEntry bool) {
	if len(words) != 4 || len(words[3]) != fingerprintDigits || strings.Trim(words[3], "0123456789abcdef") != "" {
		return entry{}, false
	}
	root, rootErr := url.PathUnescape(words[0])
	file, fileErr := url.PathUnescape(words[1])
	return entry{root, file, diag.Code(words[2]), words[3]}, rootErr == nil && fileErr == nil
}
