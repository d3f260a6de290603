// Command codes prints the manual's list of diagnostic codes, from their declarations in each codes.go.
package main

import (
	"fmt"
	"strings"

	// Between them, the command and the provider import every package that declares a code.
	_ "github.com/terraformproviderguard/terraform-provider-guard/internal/cli"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	_ "github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
)

func main() {
	for _, section := range diag.Sections {
		fmt.Printf("\n## %s\n\n", section)
		for _, code := range diag.Codes() {
			if definition := code.Definition(); definition.Section == section {
				fmt.Printf("- `%s`: %s\n", code, withoutRemedy(definition.Meaning))
			}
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
