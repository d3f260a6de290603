package provider_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// polyfillGzip returns Base64 of a gzip stream that holds a text so many times.
func polyfillGzip(t *testing.T, text string, times int) string {
	t.Helper()
	var member bytes.Buffer
	writer := gzip.NewWriter(&member)
	_, err := writer.Write([]byte(text))
	acctest.Must(t, err)
	acctest.Must(t, writer.Close())
	return base64.StdEncoding.EncodeToString(bytes.Repeat(member.Bytes(), times))
}

var polyfillMebibyte = strings.Repeat("a line of text.\n", 1<<16)

func TestPolyfillGunzipsALargeTextWhole(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, `output "hash" { value = sha256(provider::guard::base64gunzip(file("text.b64"))) }`)
	w.Write("text.b64", polyfillGzip(t, polyfillMebibyte, 20))
	w.Apply().OK()
	w.WantOutput("hash", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(strings.Repeat(polyfillMebibyte, 20)))))
}

func TestPolyfillLimits(t *testing.T) {
	t.Parallel()
	acctest.CheckCalls(t, []acctest.Call{
		{
			Name: "a search for each of 2,000 strings",
			Expr: `length(g::templatestring("%%{ for u in l }$${contains(l, u) ? 1 : \"\"}%%{ endfor }", { l = [for p in setproduct(range(40), range(50)) : join("-", p)] }))`,
			Want: `2000`,
		},
		{Name: "a gzip bomb", Expr: fmt.Sprintf(`g::base64gunzip(%q)`, polyfillGzip(t, polyfillMebibyte, 200)), Error: "larger than the limit of 32 MiB"},
		{Name: "endless recursion", Expr: `g::templatestring("$${templatestring(t, { t = t })}", { t = "$${templatestring(t, { t = t })}" })`, Error: "calls of templatestring are nested deeper than the limit of 256 levels"},
		{Name: "endless expansion", Expr: `g::templatestring("%%{ for a in r }%%{ for b in r }$${s}%%{ endfor }%%{ endfor }", { r = range(1000), s = format("%1000s", "") })`, Error: "larger than the limit of 32 MiB"},
		{Name: "a chain of operators", Expr: `g::templatestring(format("$${%strue}", replace(format("%1000000s", ""), " ", "!")), {})`, Error: "nested deeper than the limit of 256 levels"},
		{Name: "a deep type", Expr: `g::convert([], "${replace(format("%100000s", ""), " ", "list(")}string${replace(format("%100000s", ""), " ", ")")}")`, Error: "nested deeper than the limit of 256 levels"},
		{Name: "a huge number in a string", Expr: `g::convert("1e30000000", "number")`, Error: "past the limit for numbers"},
	})
}
