// Command codes prints the manual's list of diagnostic codes, from the comments in each codes.go.
package main

import (
	"fmt"
	"log"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal"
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
	definitions, err := internal.Glossary()
	if err != nil {
		log.Fatal(err)
	}
	lists := map[string]map[string][]string{}
	for _, listed := range sections {
		lists[listed.title] = map[string][]string{}
	}
	for _, definition := range definitions {
		title, found := sectionOf(definition.Folder)
		if !found {
			log.Fatalf("%s is in no section of scripts/codes", definition.Folder)
		}
		lists[title][definition.Code] = append(lists[title][definition.Code], definition.Meaning)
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
