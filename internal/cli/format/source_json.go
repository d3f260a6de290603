package format

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

func maskJSON(content []byte) (source, error) {
	file, diags := hcljson.Parse(content, "")
	if diags.HasErrors() {
		return source{}, errNoSource
	}
	// In valid JSON, this matches each key with its colon, each other string, and each number or keyword.
	scalar := regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?|[\w.+-]+`)
	masked := scalar.ReplaceAllStringFunc(string(content), func(text string) string {
		switch {
		case strings.HasSuffix(text, ":"):
			return text
		case strings.HasPrefix(text, `"`):
			return `"` + mask + `"`
		default:
			return mask
		}
	})
	return source{lines: strings.Split(masked, "\n"), blocks: jsonBlocks(file.Body)}, nil
}

// jsonBlocks needs a schema, because JSON does not tell a label from an argument.
func jsonBlocks(body hcl.Body) []block {
	var schema hcl.BodySchema
	for labels, kinds := range [][]string{
		{"terraform", "locals"},
		{"module", "variable", "output", "provider", "check", "run"},
		{"resource", "data", "ephemeral"},
	} {
		for _, kind := range kinds {
			schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: kind, LabelNames: make([]string, labels)})
		}
	}
	content, _, _ := body.PartialContent(&schema) // A malformed block is only left unnamed.

	var blocks []block
	for _, top := range content.Blocks {
		// The range of a missing item is the closing brace.
		blocks = append(blocks, newBlock(top.Type, top.Labels, top.DefRange.Start, top.Body.MissingItemRange().End))
	}
	return blocks
}
