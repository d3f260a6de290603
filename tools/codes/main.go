// Command codes prints the manual's list of diagnostic codes, from the comments in each codes.go below a folder.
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
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A section lists the codes of some folders, and of the folders below them that no other section names.
type section struct {
	title   string
	folders []string
}

var sections = []section{
	{"Any command", []string{"diag", "module", "eval"}},
	{"Module inputs", []string{"audit"}},
	{"Order and patches", []string{"graph", "patch", "module/record"}},
	{"Locking and installing", []string{"lock", "install"}},
	{"Changes between versions", []string{"install/compare"}},
	{"Zones and subnets", []string{"network", "audit/plan"}},
	{"Checks and anchors", []string{"provider", "value", "probe"}},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: codes FOLDER")
	}
	lists := map[string]map[string][]string{}
	for _, listed := range sections {
		lists[listed.title] = map[string][]string{}
	}
	err := fs.WalkDir(os.DirFS(os.Args[1]), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "codes.go" {
			return err
		}
		title, found := sectionOf(path.Dir(name))
		if !found {
			return fmt.Errorf("%s is in no section of tools/codes", name)
		}
		return addCodes(lists[title], filepath.Join(os.Args[1], name))
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, listed := range sections {
		fmt.Printf("\n## %s\n\n", listed.title)
		meanings := lists[listed.title]
		for _, code := range slices.Sorted(maps.Keys(meanings)) {
			fmt.Printf("- `%s`: %s\n", code, strings.Join(meanings[code], " "))
		}
	}
}

func sectionOf(folder string) (title string, found bool) {
	for ; folder != "."; folder = path.Dir(folder) {
		for _, listed := range sections {
			if slices.Contains(listed.folders, folder) {
				return listed.title, true
			}
		}
	}
	return "", false
}

func addCodes(meanings map[string][]string, name string) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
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
				return fmt.Errorf(`%s: %s needs a string, and a comment that begins "%[2]s means that" or "%[2]s is"`, name, constant.Names[0].Name)
			}
			meanings[code] = append(meanings[code], meaning)
		}
	}
	return nil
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
