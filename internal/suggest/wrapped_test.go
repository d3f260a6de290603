package suggest_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/suggest"
)

func TestUnwrap(t *testing.T) {
	for name, row := range map[string]struct {
		text, bare string
		found      suggest.Wrapping
	}{
		"bare":               {"us-east-1", "us-east-1", ""},
		"empty":              {"", "", ""},
		"inner space":        {"East US", "East US", ""},
		"double quotes":      {`"a"`, "a", suggest.LiteralQuotes},
		"single quotes":      {`'a'`, "a", suggest.LiteralQuotes},
		"escaped quotes":     {`\"a\"`, "a", suggest.LiteralQuotes},
		"typographic quotes": {"“a”", "a", suggest.LiteralQuotes},
		"one quote":          {`a"`, "a", suggest.LiteralQuotes},
		"quotes and spaces":  {` "a" `, "a", suggest.LiteralQuotes},
		"line end":           {"a\r\n", "a", suggest.OuterSpaces},
		"no-break space":     {"\u00a0a", "a", suggest.OuterSpaces},
	} {
		if bare, found := suggest.Unwrap(row.text); bare != row.bare || found != row.found {
			t.Errorf("%s: got %q and %q, want %q and %q", name, bare, found, row.bare, row.found)
		}
	}
}
