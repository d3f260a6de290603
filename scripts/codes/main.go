// Command codes prints the manual's list of diagnostic codes, from the comments in each codes.go.
package main

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal"
)

// A section lists the codes of some folders. Each folder is named, so that a new one cannot land under the wrong title.
type section struct {
	title   string
	folders []string
}

var sections = []section{
	{"Any command", []string{"diag", "module", "eval", "audit/baseline"}},
	{"Module inputs", []string{"audit/inputs"}},
	{"Values and engines", []string{"audit/values", "audit/engines"}},
	{"Unknown and deferred values", []string{"audit/why"}},
	{"Plans", []string{"audit/plan"}},
	{"Zones and subnets", []string{"network", "network/zones", "network/subnets"}},
	{"Order and patches", []string{"graph", "patch", "module/record"}},
	{"Locking and installing", []string{"lock", "install"}},
	{"Changes between versions", []string{"install/compare"}},
	{"Checks and anchors", []string{"provider", "value/rules", "value/shape", "value/schemacheck", "probe"}},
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
		at := slices.IndexFunc(sections, func(s section) bool { return slices.Contains(s.folders, definition.Folder) })
		if at < 0 {
			log.Fatalf("%s is in no section of scripts/codes", definition.Folder)
		}
		title := sections[at].title
		lists[title][definition.Code] = append(lists[title][definition.Code], withoutRemedy(definition.Meaning))
	}
	for _, listed := range sections {
		fmt.Printf("\n## %s\n\n", listed.title)
		meanings := lists[listed.title]
		for _, code := range slices.Sorted(maps.Keys(meanings)) {
			fmt.Printf("- `%s`: %s\n", code, strings.Join(meanings[code], " "))
		}
	}
}

// withoutRemedy keeps what a code means, which is the first sentence, and the sentences about the finding itself, such
// as "It is breaking". The others say what to do, and each message says that for its own case.
func withoutRemedy(meaning string) string {
	sentences := strings.SplitAfter(meaning, ". ")
	kept := sentences[0]
	for _, sentence := range sentences[1:] {
		if strings.HasPrefix(sentence, "It ") {
			kept += sentence
		}
	}
	return strings.TrimSpace(kept)
}
