// Package internal has what each diagnostic code means, for the manual and for SARIF. It reads the comments in each
// codes.go, and it is here because a package can embed only the files below it.
package internal

import (
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

//go:embed */codes.go */*/codes.go
var codeFiles embed.FS

// A Definition says what a code means in one package. Several packages can use the same code.
type Definition struct {
	Code string
	// Folder is the package's path below internal.
	Folder string
	// Meaning is one or more sentences of Markdown.
	Meaning string
}

// Glossary returns the definition of every code, in the order of the files.
// It fails if a code's comment begins neither "CodeX means that" nor "CodeX is".
func Glossary() ([]Definition, error) {
	var all []Definition
	err := fs.WalkDir(codeFiles, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		definitions, err := readDefinitions(name)
		all = append(all, definitions...)
		return err
	})
	return all, err
}

func readDefinitions(name string) ([]Definition, error) {
	content, err := codeFiles.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	var definitions []Definition
	for _, declaration := range file.Decls {
		group, isGroup := declaration.(*ast.GenDecl)
		if !isGroup || group.Tok != token.CONST {
			continue
		}
		for _, spec := range group.Specs {
			constant := spec.(*ast.ValueSpec)
			literal, isLiteral := constant.Values[0].(*ast.BasicLit)
			if !isLiteral {
				continue // It is another name for a code that is declared elsewhere.
			}
			comment := constant.Doc
			if comment == nil {
				comment = group.Doc
			}
			meaning, found := meaningOf(constant.Names[0].Name, comment.Text())
			code, err := strconv.Unquote(literal.Value)
			if !found || err != nil {
				return nil, fmt.Errorf(`%s: %s needs a string, and a comment that begins "%[2]s means that" or "%[2]s is"`,
					name, constant.Names[0].Name)
			}
			definitions = append(definitions, Definition{Code: code, Folder: path.Dir(name), Meaning: meaning})
		}
	}
	return definitions, nil
}

func meaningOf(name, comment string) (meaning string, found bool) {
	comment = strings.Join(strings.Fields(comment), " ")
	for _, opening := range []string{name + " means that ", name + " is "} {
		if rest, found := strings.CutPrefix(comment, opening); found {
			rest = strings.NewReplacer(", or that ", ", or ", ", and that ", ", and ").Replace(rest)
			// The names of arguments and functions keep their case.
			if first, _, _ := strings.Cut(rest, " "); strings.Contains(first, "_") {
				return rest, true
			}
			return strings.ToUpper(rest[:1]) + rest[1:], true
		}
	}
	return "", false
}
