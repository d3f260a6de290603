package schemacheck_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/schemacheck"
)

func TestEveryFormatOfJSONSchemaIsAsserted(t *testing.T) {
	t.Parallel()
	for format, texts := range map[string]struct{ good, bad string }{
		"date-time":             {"2026-01-02T03:04:05Z", "2026-01-02"},
		"date":                  {"2026-01-02", "2026-13-02"},
		"time":                  {"03:04:05Z", "25:00:00Z"},
		"duration":              {"P1D", "1d"},
		"email":                 {"a@example.com", "no at sign"},
		"idn-email":             {"jörg@bücher.example", "bücher.example"},
		"hostname":              {"example.com", "a b"},
		"idn-hostname":          {"bücher.example", strings.Repeat("ü", 64) + ".example"},
		"ipv4":                  {"10.0.0.1", "10.0.0"},
		"ipv6":                  {"::1", "10.0.0.1"},
		"uri":                   {"https://example.com/", "/relative"},
		"uri-reference":         {"/relative", `\\share`},
		"iri":                   {"https://bücher.example/", "/relative"},
		"iri-reference":         {"/bücher", `\\share`},
		"uuid":                  {"123e4567-e89b-12d3-a456-426614174000", "123e4567"},
		"uri-template":          {"/{name}", "/{name"},
		"json-pointer":          {"/a", "a"},
		"relative-json-pointer": {"0/a", "/a"},
		"regex":                 {"a+", "("},
	} {
		schema, err := schemacheck.Parse(cty.StringVal(`{"format": "` + format + `"}`))
		acctest.Must(t, err)
		for text, want := range map[string]int{texts.good: 0, texts.bad: 1} {
			messages, err := schema.Check(cty.StringVal(text))
			if err != nil || len(messages.Diagnostics) != want {
				t.Errorf("%s, %q: got %#v and %v, want %d messages", format, text, messages, err, want)
			}
		}
	}
}
