package acctest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

var (
	adviceEdit = regexp.MustCompile(`(?:Add to (\S+):\n((?:  .*\n)+)\n)?In (\w+) "(.+?)" at (\S+) line \d+, (set|add).*:\n  (\w+) = (.*)` +
		`(?:\n\nVALUE stands for (?:what|the default of \w+, at (\S+)))?`)
	placeholder = regexp.MustCompile(`\bVALUE\b`)
)

// FollowAdvice makes the edits that a failure of guard_order spells out, as a reader who adds
// nothing of their own would. It returns how many there were. The files must be in native syntax.
func FollowAdvice(t testing.TB, dir, message string) int {
	t.Helper()
	edits := adviceEdit.FindAllStringSubmatch(message, -1)
	for _, edit := range edits {
		addTo, added, blockType, labels, file, verb, name, value, defaultIn := edit[1], edit[2], edit[3], edit[4], edit[5], edit[6], edit[7], edit[8], edit[9]
		parsed, body := openBlock(t, filepath.Join(dir, file), blockType, strings.Split(labels, `" "`)...)
		now := expressionOf(body, name)
		if defaultIn != "" {
			_, variable := openBlock(t, filepath.Join(dir, defaultIn), "variable", name)
			now = expressionOf(variable, "default")
		}

		value = placeholder.ReplaceAllLiteralString(value, now)
		if verb == "add" && now != "" {
			value = strings.TrimSuffix(value, "]") + ", " + strings.TrimPrefix(now, "[")
		}
		body.SetAttributeRaw(name, hclwrite.Tokens{{Bytes: []byte(value)}})
		Must(t, os.WriteFile(filepath.Join(dir, file), parsed.Bytes(), 0o600))

		if addTo != "" {
			content, err := os.ReadFile(filepath.Join(dir, addTo))
			Must(t, err)
			Must(t, os.WriteFile(filepath.Join(dir, addTo), append(content, "\n"+placeholder.ReplaceAllLiteralString(added, now)...), 0o600))
		}
	}
	return len(edits)
}

func openBlock(t testing.TB, path, blockType string, labels ...string) (*hclwrite.File, *hclwrite.Body) {
	t.Helper()
	content, err := os.ReadFile(path)
	Must(t, err)
	parsed, diags := hclwrite.ParseConfig(content, path, hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	block := parsed.Body().FirstMatchingBlock(blockType, labels)
	if block == nil {
		t.Fatalf("the advice names %s %q, which %s does not have", blockType, labels, path)
	}
	return parsed, block.Body()
}

func expressionOf(body *hclwrite.Body, name string) string {
	if attribute := body.GetAttribute(name); attribute != nil {
		return strings.TrimSpace(string(attribute.Expr().BuildTokens(nil).Bytes()))
	}
	return ""
}
