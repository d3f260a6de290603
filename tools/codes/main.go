// Command codes prints the manual's table of diagnostic codes, from the comments in each codes.go below a folder.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: codes FOLDER")
	}
	meanings := map[string][]string{}
	err := filepath.WalkDir(os.Args[1], func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "codes.go" {
			return err
		}
		return addCodes(meanings, path)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print("\n| Code | Meaning |\n| --- | --- |\n")
	for _, code := range slices.Sorted(maps.Keys(meanings)) {
		fmt.Printf("| `%s` | %s |\n", code, strings.Join(meanings[code], " "))
	}
}

func addCodes(meanings map[string][]string, path string) error {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	if err != nil {
		return err
	}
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
				return fmt.Errorf(`%s: %s needs a string, and a comment that begins "%[2]s means that" or "%[2]s is"`, path, constant.Names[0].Name)
			}
			meanings[code] = append(meanings[code], meaning)
		}
	}
	return nil
}

func meaningOf(name, comment string) (meaning string, found bool) {
	comment = strings.ReplaceAll(strings.Join(strings.Fields(comment), " "), "|", `\|`)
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
