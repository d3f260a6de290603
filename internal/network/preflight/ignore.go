package preflight

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/static"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

func ignorableCodes() []diag.Code {
	return []diag.Code{
		CodeBarredZone, network.CodeCIDROutside, network.CodeCIDROverlap, CodeCIDRReused, network.CodeCIDRSize,
		zones.CodeRepeatedZone, CodeRulesSkipped, CodeTooFewZones, zones.CodeUnknownZone,
	}
}

// ValidateIgnore checks an entry of the form CODE or CODE:PATTERN. Its error completes a sentence about the entry.
func ValidateIgnore(entry string) error {
	code, pattern, hasPattern := strings.Cut(entry, ":")
	if !slices.Contains(ignorableCodes(), diag.Code(code)) {
		choices := diag.ChoicesOf(ignorableCodes(), func(c diag.Code) string { return string(c) })
		return fmt.Errorf("must begin with %s", choices)
	}
	if err := module.ValidatePattern(pattern); hasPattern && err != nil {
		return fmt.Errorf("has a pattern that %w", err)
	}
	return nil
}

// An ignorer knows which findings the user has silenced.
type ignorer struct {
	entries []string
	tree    *module.Tree
	// comments has, for each file that has been read, the words after guard:ignore by the line that they apply to.
	comments map[string]map[int][]string
}

func newIgnorer(entries []string, tree *module.Tree) *ignorer {
	return &ignorer{entries: entries, tree: tree, comments: map[string]map[int][]string{}}
}

func (i *ignorer) byEntry(code diag.Code, address string) bool {
	return slices.ContainsFunc(i.entries, func(entry string) bool {
		ignored, pattern, hasPattern := strings.Cut(entry, ":")
		return diag.Code(ignored) == code && (!hasPattern || module.NewPattern(pattern).Covers(address))
	})
}

func (i *ignorer) byComment(found diag.Diagnostic) bool {
	name := found.Range.Filename
	if name == "" || module.IsJSON(name) {
		return false
	}
	if i.comments[name] == nil {
		content, _ := static.ReadRegularFile(i.tree.WorkDir, name) // A file that cannot be read has no comments.
		i.comments[name] = silencedLines(content)
	}
	return slices.Contains(i.comments[name][found.Range.Start.Line], string(found.Code))
}

// silencedLines applies a comment that follows code to its own line, and any other to the next line.
func silencedLines(content []byte) map[int][]string {
	silenced, lastCodeLine := map[int][]string{}, 0
	tokens, _ := hclsyntax.LexConfig(content, "", hcl.InitialPos)
	for _, token := range tokens {
		line := token.Range.Start.Line
		if token.Type != hclsyntax.TokenComment {
			lastCodeLine = line
		} else if _, words, found := strings.Cut(string(token.Bytes), "guard:ignore"); found {
			if line != lastCodeLine {
				line++
			}
			isSeparator := func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }
			silenced[line] = append(silenced[line], strings.FieldsFunc(words, isSeparator)...)
		}
	}
	return silenced
}
