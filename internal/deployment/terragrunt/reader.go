// Package terragrunt reads Terragrunt's units: which module each one runs, with which files and which inputs.
//
// It runs nothing and reads no state. It evaluates with package eval, for which Terragrunt's language is a dialect, so
// each input knows the line that wrote it. What it cannot work out is unknown, and gets a note.
package terragrunt

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

var CodeCycle = diag.OfValues.Finding("unit-cycle",
	"Terragrunt's units depend on each other, or its files include or read each other. Remove one step of the trace.")

const (
	// workingMarker is a file that Terragrunt writes into the copy of a unit in which it runs the engine and the hooks.
	workingMarker = ".terragrunt-module-manifest"
	// A parsed file takes some fifty times the memory of its source.
	maxParsedBytes = 1 << 20
)

// A Reader reads the units of one run. It is safe for concurrent use, and what it returns is not.
//
// All folders are real paths, and so are the file names in all ranges. That is how units share their parsed files.
type Reader struct {
	files    host.Files
	parsed   cache.Cache[fileText, *hclsyntax.Body]
	outlines cache.Cache[string, *Outline]
	cycles   cycleSearch
}

type fileText struct{ path, content string }

// NewReader returns a reader of some files.
func NewReader(files host.Files) *Reader {
	return &Reader{files: files, parsed: cache.Cache[fileText, *hclsyntax.Body]{MaxSize: maxParsedBytes}}
}

// An Outline is what can be told of a unit without the outputs of others.
type Outline struct {
	// Module is the folder of its source, if that is local.
	Module string
	// Completes is the folder of a remote module in its repository, if the unit generates files for that module.
	Completes string
	// Included has the files that it includes.
	Included []string
	// HasSource is false if the unit certainly names none. Without a configuration beside it, it is then no unit.
	HasSource bool

	needs []need
}

// Outline returns nil for a folder that has no file of a unit. It does so too for Terragrunt's working copy, where a
// hook runs guard: the files are generated there, and the inputs are in the environment.
func (r *Reader) Outline(dir string) *Outline {
	outline, _ := r.outlines.Get(dir, func() (*Outline, error) {
		if r.fileIn(dir) == "" || r.exists(filepath.Join(dir, workingMarker)) {
			return nil, nil
		}
		unit := r.begin(dir, nil)
		from := unit.source()
		outline := &Outline{Module: from.Dir, HasSource: from != Source{}, needs: unit.needs()}
		if from.Remote != "" && unit.generates() {
			outline.Completes = from.subdir()
		}
		for _, included := range unit.includes() {
			outline.Included = append(outline.Included, included.path)
		}
		return outline, nil
	})
	return outline
}

// fileIn returns the path of the file that makes a folder a unit, or "".
func (r *Reader) fileIn(dir string) string {
	names := []string{filepath.Join(dir, roots.UnitFile), filepath.Join(dir, roots.UnitFile+".json")}
	if i := slices.IndexFunc(names, r.exists); i >= 0 {
		return names[i]
	}
	return ""
}

func (r *Reader) exists(path string) bool {
	_, err := r.files.Stat(path)
	return err == nil
}

func (r *Reader) isFolder(path string) bool {
	info, err := r.files.Stat(path)
	return err == nil && info.IsDir()
}

func (r *Reader) parse(path string) (*hclsyntax.Body, error) {
	content, err := module.ReadRegularFrom(r.files, path)
	if err != nil {
		return nil, err
	}
	return r.parsed.GetSized(fileText{path, string(content)}, len(content), func() (*hclsyntax.Body, error) {
		file, err := module.ParseFile(path, content)
		if err != nil {
			return nil, err
		}
		if body, isNative := file.Body.(*hclsyntax.Body); isNative {
			if placeholder.Match(content) {
				withoutPlaceholders(body)
			}
			return body, nil
		}
		return nil, diag.Diagnostic{Cause: "Guard does not read Terragrunt's files in JSON syntax."}
	})
}

func startOf(path string) hcl.Range {
	return hcl.Range{Filename: path, Start: hcl.InitialPos, End: hcl.InitialPos}
}
