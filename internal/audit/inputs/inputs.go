// Package inputs finds mistakes in the inputs of module calls and in the root module's variables.
//
// It has two analyses. The tracer follows each key of an object from where it is written, to find those that a type
// drops or that nothing reads, and the reads that no key can reach. It runs on the syntax alone, and takes every
// branch. The checks of types use package eval, and report only what is certain for the variables given.
package inputs

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// These are shared by the rules of this package.
var (
	testFiles = rule.NewAnalysis(readTestFiles)
	traced    = rule.NewAnalysis(trace)
)

// onlyNote returns a doubt that makes a finding a note, and says why right after the remedy.
func onlyNote(because string) rule.Doubt {
	return rule.Doubt{AtMost: diag.Note, Because: because, Inline: true}
}

// inDownloadedCode is the doubt about what the user cannot correct.
var inDownloadedCode = onlyNote("it is written in a downloaded module")
