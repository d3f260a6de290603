package schemacheck_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/schemacheck"
)

func check(value cty.Value, text string) error {
	schema, err := schemacheck.Parse(cty.StringVal(text))
	if err != nil {
		return err
	}
	_, err = schema.Check(value)
	return err
}

// chain defines d0 to dN, each of which uses the next as link says.
func chain(links int, link, last string) string {
	var defs strings.Builder
	for i := range links {
		fmt.Fprintf(&defs, `"d%d": %s,`, i, strings.ReplaceAll(link, "NEXT", fmt.Sprintf(`{"$ref": "#/$defs/d%d"}`, i+1)))
	}
	return fmt.Sprintf(`%s "d%d": %s`, &defs, links, last)
}

func TestLimits(t *testing.T) {
	t.Parallel()
	start := func(defs string) string { return `{"$ref": "#/$defs/d0", "$defs": {` + defs + `}}` }
	for name, row := range map[string]struct{ schema, want string }{
		"a long chain":        {start(chain(300, "NEXT", "true")), "256 levels"},
		"deep text":           {strings.Repeat("[", 1<<20), "256 levels"},
		"long text":           {strings.Repeat(" ", 4<<20) + "{}", "4 MiB"},
		"too many subschemas": {`{"allOf": [` + strings.Repeat("{},", 30_000) + `{}]}`, "25000 objects"},
	} {
		t.Run(name, func(t *testing.T) {
			if err := check(cty.True, row.schema); err == nil || !strings.Contains(err.Error(), row.want) {
				t.Errorf("got %.300v, want an error with %q", err, row.want)
			}
		})
	}
}

func TestNoReferenceIsFollowed(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the schema was fetched") }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{server.URL + "/s.json?token=CANARY", "file://" + filepath.ToSlash(file)} {
		for _, keyword := range []string{"$ref", "$schema"} {
			err := check(cty.True, fmt.Sprintf(`{%q: %q}`, keyword, address))
			if err == nil || !strings.Contains(err.Error(), "fetches no $ref") || strings.Contains(err.Error(), "CANARY") {
				t.Errorf("%s of %s: got %v", keyword, address, err)
			}
		}
	}
}

func TestASchemaIsCompiledOnce(t *testing.T) {
	t.Parallel()
	first, err := schemacheck.Parse(cty.StringVal(`{"type":"string"}`))
	second, _ := schemacheck.Parse(cty.ObjectVal(map[string]cty.Value{"type": cty.StringVal("string")}))
	if err != nil || first != second {
		t.Errorf("got %p and %p, and the error %v", first, second, err)
	}
}
