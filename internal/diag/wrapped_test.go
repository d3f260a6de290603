package diag_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

func TestUnwrap(t *testing.T) {
	for name, row := range map[string]struct {
		text, bare string
		found      diag.Wrapping
	}{
		"bare":               {"us-east-1", "us-east-1", ""},
		"empty":              {"", "", ""},
		"inner space":        {"East US", "East US", ""},
		"double quotes":      {`"a"`, "a", diag.LiteralQuotes},
		"single quotes":      {`'a'`, "a", diag.LiteralQuotes},
		"escaped quotes":     {`\"a\"`, "a", diag.LiteralQuotes},
		"typographic quotes": {"“a”", "a", diag.LiteralQuotes},
		"one quote":          {`a"`, "a", diag.LiteralQuotes},
		"quotes and spaces":  {` "a" `, "a", diag.LiteralQuotes},
		"line end":           {"a\r\n", "a", diag.OuterSpaces},
		"no-break space":     {"\u00a0a", "a", diag.OuterSpaces},
	} {
		if bare, found := diag.Unwrap(row.text); bare != row.bare || found != row.found {
			t.Errorf("%s: got %q and %q, want %q and %q", name, bare, found, row.bare, row.found)
		}
	}
}
