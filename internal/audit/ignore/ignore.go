// Package ignore reads the two ways to silence a finding: an entry of the form CODE or CODE:PATTERN, and a comment.
package ignore

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Validate checks an entry. Its error completes a sentence about the entry.
func Validate(entry string) error {
	if code, _, _ := strings.Cut(entry, ":"); !diag.Code(code).Definition().IsFinding {
		var codes []string
		for _, known := range diag.Codes() {
			if known.Definition().IsFinding {
				codes = append(codes, string(known))
			}
		}
		return fmt.Errorf("must begin with one of the audit's codes: %s", diag.Join(codes, "or"))
	}
	return ValidatePattern(entry)
}

// ValidatePattern is Validate for only what follows an entry's code.
func ValidatePattern(entry string) error {
	_, pattern, hasPattern := strings.Cut(entry, ":")
	if err := addrs.ValidatePattern(pattern); hasPattern && err != nil {
		return fmt.Errorf("has a pattern after its colon, which %w", err)
	}
	return nil
}

// A List has the address patterns of some entries, by code.
type List map[diag.Code][]addrs.Pattern

// NewList takes entries that Validate accepts.
func NewList(entries []string) List {
	list := List{}
	for _, entry := range entries {
		code, pattern, hasPattern := strings.Cut(entry, ":")
		if !hasPattern {
			pattern = "*"
		}
		list[diag.Code(code)] = append(list[diag.Code(code)], addrs.NewPattern(pattern))
	}
	return list
}

// Covers reports whether the list has a code at an address without instance keys.
func (l List) Covers(code diag.Code, address string) bool {
	return slices.ContainsFunc(l[code], func(pattern addrs.Pattern) bool { return pattern.Covers(address) })
}

// A lineCode is one code on one line of a file.
type lineCode struct {
	file string
	line int
	code diag.Code
}

// WithoutCommentedIn removes the diagnostics that a guard:ignore comment silences. The names of their files start at dir.
//
// A comment applies to its own line if that has a diagnostic of its code, and else to the next line. So it needs all
// that the rules found: without an ignored finding, the comment beside that would silence the next line's.
func WithoutCommentedIn(dir string, tree *module.Tree, found diag.Diagnostics) diag.Diagnostics {
	of := func(d diag.Diagnostic) lineCode { return lineCode{d.Range.Filename, d.Range.Start.Line, d.Code} }
	reported, files := map[lineCode]bool{}, map[string]bool{}
	for _, d := range found {
		reported[of(d)], files[d.Range.Filename] = true, true
	}

	silenced := map[lineCode]bool{}
	for name := range files {
		if name == "" {
			continue
		}
		for _, comment := range comments(name, contentOf(tree, module.Absolute(dir, name))) {
			if !reported[comment] {
				comment.line++
			}
			silenced[comment] = true
		}
	}
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return silenced[of(d)] })
}

// contentOf returns a file as the tree has it. Its lines differ between the authored and the patched view.
func contentOf(tree *module.Tree, path string) []byte {
	for _, mod := range tree.Modules {
		for _, file := range mod.Config.Files {
			if module.Absolute(tree.WorkDir, file.Name) == path {
				return file.Content
			}
		}
	}
	content, _ := tree.ReadFile(path) // A file that cannot be read has no comments.
	return content
}

const ignoreMarker = "guard:ignore"

// comments returns each code that a comment names. Any other words after the codes are the user's reason.
func comments(name string, content []byte) []lineCode {
	if !bytes.Contains(content, []byte(ignoreMarker)) {
		return nil
	}
	var named []lineCode
	for line, comment := range commentsOf(name, content) {
		_, text, _ := strings.Cut(comment, ignoreMarker)
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }) {
			if !diag.Code(word).Definition().IsFinding {
				break
			}
			named = append(named, lineCode{name, line, diag.Code(word)})
		}
	}
	return named
}

// commentsOf returns a file's comments by line. In HCL, text in a string or a heredoc does not count.
func commentsOf(name string, content []byte) map[int]string {
	comments := map[int]string{}
	if module.IsJSON(name) {
		return comments
	}
	if module.KindOf(name) != module.OtherKind || path.Ext(name) == ".hcl" {
		tokens, _ := hclsyntax.LexConfig(content, name, hcl.InitialPos)
		for _, token := range tokens {
			if token.Type == hclsyntax.TokenComment {
				comments[token.Range.Start.Line] += string(token.Bytes)
			}
		}
	} else {
		for i, line := range strings.Split(string(content), "\n") {
			_, comments[i+1], _ = strings.Cut(line, "#")
		}
	}
	return comments
}
