package provider_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/acctest"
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
		{Name: "a gzip bomb", Expr: fmt.Sprintf(`g::base64gunzip(%q)`, polyfillGzip(t, polyfillMebibyte, 200)), Error: "larger than the limit of 32 MiB"},
	})
}
