package faults_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// memoryCapKiB bounds the provider's heap and stacks. All the rows run in one process, and one at a time:
// HCL's scanner needs nearly half of the cap for a megabyte of operators, and two rows have that.
const memoryCapKiB = 1 << 20

func nest(open, core, closing string, levels int) string {
	return strings.Repeat(open, levels) + core + strings.Repeat(closing, levels)
}

func gzipBomb(t *testing.T) string {
	t.Helper()
	var member bytes.Buffer
	writer := gzip.NewWriter(&member)
	_, err := writer.Write(bytes.Repeat([]byte("a"), 1<<20))
	acctest.Must(t, err)
	acctest.Must(t, writer.Close())
	return base64.StdEncoding.EncodeToString(bytes.Repeat(member.Bytes(), 2048))
}

func TestEveryLimitUnderACapOnMemory(t *testing.T) {
	t.Parallel()
	const (
		template = "templatestring(TEXT, { self = TEXT })"
		tooLarge = "limit of 32 MiB"
		tooLong  = "limit of 4 MiB"
		tooDeep  = "limit of 256 levels"
		exponent = "exponent"
	)
	padding := strings.Repeat(" ", 4<<20)
	rows := []struct{ name, call, text, want string }{
		{"a gzip bomb", "base64gunzip(TEXT)", gzipBomb(t), tooLarge},
		{"a long template", template, padding + "a", tooLong},
		{"a long type", "conform(1, TEXT)", padding + "number", tooLong},
		{"a long schema", "check_schema(1, TEXT)", padding + "{}", tooLong},
		{"a deep type", "convert(1, TEXT)", nest("list(", "any", ")", 100_000), tooDeep},
		{"a deep type in a rule", "check_type(1, TEXT)", nest("list(", "any", ")", 100_000), tooDeep},
		{"a deep schema", "check_schema(1, TEXT)", nest(`{"not":`, "{}", "}", 100_000), tooDeep},
		{"a deep value", "check_quoting(jsondecode(TEXT))", nest("[", "1", "]", 300), tooDeep},
		{"deep JSON in a template", `templatestring("$${length(jsondecode(a))}", { a = TEXT })`, nest("[", "1", "]", 1_000_000), tooDeep},
		{"a megabyte of operators", template, "${" + strings.Repeat("!", 1<<20) + "true}", tooDeep},
		{"a long sum", template, "${1" + strings.Repeat("+1", 1<<19) + "}", tooDeep},
		{"a huge exponent in a template", template, "a${1e30000000}", exponent},
		{"a huge exponent in a string", `conform(TEXT, "number")`, "1e30000000", exponent},
		{"a huge exponent in a default", "encode_var({}, TEXT)", "object({ a = optional(string, 1e30000000) })", exponent},
		{"endless recursion", template, "${templatestring(self, { self = self })}", "limit"},
		{"endless expansion", template, nest("%{ for i in range(1000) }", strings.Repeat("a", 1<<16), "%{ endfor }", 2), "limit"},
		{"a huge product", template, "${length(setproduct(range(1000), range(1000), range(1000)))}", "limit"},
		{"a huge indent", template, `${indent(2000000000, "a\nb")}`, "limit"},
	}

	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "variable \"folder\" { default = \"texts\" }")
	capped := filepath.Join(t.TempDir(), "capped")
	acctest.Must(t, os.WriteFile(capped, fmt.Appendf(nil, "#!/bin/sh\nulimit -d %d && exec %q\n", memoryCapKiB, acctest.ProviderBinary(t)), 0o700))
	w.UseProviderBinary(capped)
	delete(w.Env, "GOGC")
	for i, row := range rows {
		w.Write(fmt.Sprintf("texts/%d", i), row.text)
		// The variable puts the call off from validation, which stops at the first errors, to the plan.
		call := strings.ReplaceAll(row.call, "TEXT", fmt.Sprintf(`file("${var.folder}/%d")`, i))
		w.Write(fmt.Sprintf("%d.tf", i), fmt.Sprintf("output \"row_%d\" { value = provider::guard::%s }\n", i, call))
	}

	details := map[string]string{}
	for _, diagnostic := range w.Plan("-json", "-parallelism=1").Fails().Diagnostics() {
		details[diagnostic.Range.Filename] += diagnostic.Detail
	}
	for i, row := range rows {
		if got := details[strconv.Itoa(i)+".tf"]; !strings.Contains(got, row.want) {
			t.Errorf("%s: got %.300q, want an error with %q", row.name, got, row.want)
		}
	}
}
