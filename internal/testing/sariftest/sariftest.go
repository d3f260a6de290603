// Package sariftest checks reports against SARIF's own schema, which the SARIF library carries.
package sariftest

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// Validate fails the test unless the text is valid SARIF 2.1.0, and returns it as the library reads it.
//
// The library's own Validate checks what it would write, with its defaults added and unknown fields dropped.
// So the text itself is checked here, against the schema in the library's source.
func Validate(t testing.TB, text string) *sarif.Report {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	acctest.Must(t, compiler.AddResource("sarif.json", decode(t, schemaText(t))))
	schema, err := compiler.Compile("sarif.json")
	acctest.Must(t, err)
	if err := schema.Validate(decode(t, text)); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	var report sarif.Report
	acctest.Must(t, json.Unmarshal([]byte(text), &report))
	return &report
}

func decode(t testing.TB, text string) any {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	acctest.Must(t, err)
	return document
}

// schemaText returns the library's unexported constant, which is all that its file schema.go declares.
func schemaText(t testing.TB) string {
	t.Helper()
	list := exec.Command("go", "list", "-f={{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif")
	list.Dir = acctest.Root()
	dir, err := list.Output()
	acctest.Must(t, err)
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(strings.TrimSpace(string(dir)), "schema.go"), nil, 0)
	acctest.Must(t, err)
	var text string
	for node := range ast.Preorder(file) {
		if literal, is := node.(*ast.BasicLit); is {
			part, err := strconv.Unquote(literal.Value)
			acctest.Must(t, err)
			text += part
		}
	}
	return text
}
