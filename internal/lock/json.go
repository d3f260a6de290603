package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// EncodeJSON returns the content of a file that is committed, and so read in diffs. The value must have only strings
// and whole numbers, with which encoding cannot fail.
func EncodeJSON(value any) []byte {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return content.Bytes()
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
