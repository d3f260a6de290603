package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

const fingerprintDigits = 16

// An entry stands for one finding. How it is made from the finding is part of the stored format.
type entry struct {
	// root and file are relative to the baseline's folder, with forward slashes. Version 1 has no root.
	// For a finding in no file, file is the root module.
	root, file  string
	code        diag.Code
	fingerprint string
}

var quotedName = regexp.MustCompile(`"[^"]*"`)

// entryOf takes a finding whose Identity is complete, and the real path of its file.
func (f *File) entryOf(d diag.Diagnostic, path string) entry {
	e, id := entry{file: f.relative(path), code: d.Code}, d.Identity
	var parts []string
	if f.version == 1 {
		// This is why the summary of a rule that existed then must go on quoting the same names.
		parts = slices.Concat([]string{d.Address}, quotedName.FindAllString(d.Summary, -1), id.Place)
	} else {
		e.root, parts = f.relative(id.Root), slices.Concat([]string{id.Rule, cmp.Or(id.Instance, d.Address)}, id.Place)
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	e.fingerprint = hex.EncodeToString(sum[:])[:fingerprintDigits]
	return e
}

func (f *File) relative(path string) string { return module.Relative(filepath.Dir(f.path), path) }
