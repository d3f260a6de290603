package audit

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/static"
)

// ignorableCodes lists what an entry of ignore or a comment can silence.
func ignorableCodes() []string {
	return []string{
		string(CodeDroppedAttribute), string(CodeInvalidValue), string(CodeMissingArgument),
		string(module.CodeNotInstalled), string(CodeUndeclaredVariable), string(module.CodeUnknownArgument),
	}
}

// ValidateIgnore checks an entry of the form CODE or CODE:PATTERN. Its error completes a sentence about the entry.
func ValidateIgnore(entry string) error {
	code, pattern, hasPattern := strings.Cut(entry, ":")
	if !slices.Contains(ignorableCodes(), code) {
		return fmt.Errorf("must begin with one of the audit's codes: %s", diag.Choices(ignorableCodes()))
	}
	if err := module.ValidatePattern(pattern); hasPattern && err != nil {
		return fmt.Errorf("has a pattern after its colon, which %w", err)
	}
	return nil
}

// An ignoreList has the address patterns to ignore, by code.
type ignoreList map[diag.Code][]module.Pattern

func newIgnoreList(entries []string) ignoreList {
	list := ignoreList{}
	for _, entry := range entries {
		code, pattern, hasPattern := strings.Cut(entry, ":")
		if !hasPattern {
			pattern = "*"
		}
		list[diag.Code(code)] = append(list[diag.Code(code)], module.NewPattern(pattern))
	}
	return list
}

func (l ignoreList) covers(code diag.Code, address string) bool {
	return slices.ContainsFunc(l[code], func(pattern module.Pattern) bool { return pattern.Covers(address) })
}

// A lineCode is one code on one line of a file.
type lineCode struct {
	file string
	line int
	code diag.Code
}

// withoutCommented removes the diagnostics that a guard:ignore comment silences. A comment applies to its own line
// if that has a diagnostic of its code, and else to the next line.
func withoutCommented(tree *module.Tree, found diag.Diagnostics) diag.Diagnostics {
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
		// Lines are counted in the file as its author wrote it, and not as guard patch left it.
		authored, _ := tree.AuthoredPath(module.Absolute(tree.WorkDir, name))
		content, _ := static.ReadRegularFile(tree.WorkDir, authored) // A file that cannot be read has no comments.
		for _, comment := range ignoreComments(name, content) {
			if !reported[comment] {
				comment.line++
			}
			silenced[comment] = true
		}
	}
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return silenced[of(d)] })
}

const ignoreMarker = "guard:ignore"

// ignoreComments returns each code that a comment names. Any other words after the codes are the user's reason.
func ignoreComments(name string, content []byte) []lineCode {
	if !bytes.Contains(content, []byte(ignoreMarker)) {
		return nil
	}
	var named []lineCode
	for line, comment := range commentsOf(name, content) {
		_, text, _ := strings.Cut(comment, ignoreMarker)
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }) {
			if !slices.Contains(ignorableCodes(), word) {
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
	switch path.Ext(name) {
	case ".json":
	case ".tf", ".tofu", ".tfvars", ".hcl":
		tokens, _ := hclsyntax.LexConfig(content, name, hcl.InitialPos)
		for _, token := range tokens {
			if token.Type == hclsyntax.TokenComment {
				comments[token.Range.Start.Line] += string(token.Bytes)
			}
		}
	default:
		for i, line := range strings.Split(string(content), "\n") {
			_, comments[i+1], _ = strings.Cut(line, "#")
		}
	}
	return comments
}
