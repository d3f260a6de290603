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
	formatVersion = 1
)

var errNewer = errors.New("it comes from a newer release of guard")

// An entry stands for one finding.
type entry struct {
	// file is relative to the baseline's folder, with forward slashes. It is the root module for a finding in no file.
	file        string
	code        diag.Code
	fingerprint string
}

func encode(entries map[entry]int) []byte {
	var lines []string
	for e, count := range entries {
		line := fmt.Sprintf("%s %s %s\n", (&url.URL{Path: e.file}).EscapedPath(), e.code, e.fingerprint)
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
func decode(content []byte) (map[entry]int, error) {
	text, err := asUTF8(content)
	if err != nil {
		return nil, errors.New("it is not text")
	}
	var entries map[entry]int
	for i, line := range regexp.MustCompile(`\r*\n|\r`).Split(string(text), -1) {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		if strings.HasPrefix(line, "<<<<<<<") {
			return nil, fmt.Errorf("line %d begins a merge conflict", i+1)
		}
		if entries == nil {
			if err := checkVersion(words); err != nil {
				return nil, err
			}
			entries = map[entry]int{}
			continue
		}
		e, isEntry := decodeEntry(words)
		if !isEntry {
			return nil, fmt.Errorf("line %d is not a file, a code and a fingerprint", i+1)
		}
		entries[e]++
	}
	if entries == nil {
		return nil, errors.New("it is empty")
	}
	return entries, nil
}

func checkVersion(words []string) error {
	version := 0
	if len(words) > 1 && words[0] == formatName {
		version, _ = strconv.Atoi(words[1]) // Anything else is refused below.
	}
	if version > formatVersion {
		return errNewer
	}
	if version != formatVersion || len(words) != 2 {
		return fmt.Errorf("it does not begin with the line \"%s %d\"", formatName, formatVersion)
	}
	return nil
}

// decodeEntry takes any code, since a later release may have recorded a rule that this one lacks.
func decodeEntry(words []string) (e entry, isEntry bool) {
	if len(words) != 3 || len(words[2]) != fingerprintDigits || strings.Trim(words[2], "0123456789abcdef") != "" {
		return entry{}, false
	}
	file, err := url.PathUnescape(words[0])
	return entry{file, diag.Code(words[1]), words[2]}, err == nil
}
