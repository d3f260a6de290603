package patch

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// Guard generates up to two files in a folder: an ordinary one, and one that overrides blocks of the module.

const (
	overrideSuffix = "_override.tf"

	header = record.GeneratedMark + ` Do not edit or commit it.
#
# It is part of a guard_patch of one root module and data directory, and does nothing for any other.
# Deleting it is safe: plans then fail until guard patch has written it again.
`
	// The engines quote the line of an error, and so show this comment where a generated file has gone stale.
	remedy = " # If this line fails, run: guard patch\n"
)

// generatedNames returns the ordinary file and the override file.
func generatedNames(id string) [2]string {
	stem := record.GeneratedPrefix + "_" + id
	return [2]string{stem + ".tf", stem + overrideSuffix}
}

// rootID identifies the root module and its data directory, as seen from the nearest of the user's own modules.
// It uses relative paths, so that every checkout gets the same bytes.
func rootID(workDir string, mod *module.Module) string {
	for mod.InPackage() && mod.Parent != nil {
		mod = mod.Parent
	}
	return shortHash(module.Relative(mod.Config.Dir, workDir), module.Relative(workDir, module.DataDir(workDir)))
}

func shortHash(parts ...string) string { return record.Hash([]byte(strings.Join(parts, "\x00")))[:10] }

func (f *folder) declarations() string {
	var body strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f.variables)) {
		fmt.Fprintf(&body, "\nvariable %q {\ndescription = \"Always null. "+
			"What depends on it waits for the resources that a guard_patch names.\"\ndefault = null\n}\n", name)
	}
	for _, name := range slices.Sorted(maps.Keys(f.locals)) {
		fmt.Fprintf(&body, "\nlocals {\n%s = %s%s}\n", name, f.locals[name], remedy)
	}
	for _, name := range slices.Sorted(maps.Keys(f.outputs)) {
		waited := f.outputs[name]
		fmt.Fprintf(&body, "\noutput %q {\ndescription = \"Always null. "+
			"It waits for the resources that a guard_patch names.\"\n", name)
		fmt.Fprintf(&body, "value = %s%s", waitFor(waited.outputs), remedy)
		if len(waited.resources) > 0 {
			fmt.Fprintf(&body, "\ndepends_on = [%s]%s", strings.Join(waited.resources, ", "), remedy)
		}
		body.WriteString("}\n")
	}
	return body.String()
}

func (f *folder) overrides() string {
	var body strings.Builder
	for _, call := range slices.Sorted(maps.Keys(f.arguments)) {
		fmt.Fprintf(&body, "\nmodule %q {%s", call, remedy)
		for _, name := range slices.Sorted(maps.Keys(f.arguments[call])) {
			fmt.Fprintf(&body, "%s = %s%s", name, f.arguments[call][name], remedy)
		}
		body.WriteString("}\n")
	}
	if f.providerName != "" {
		fmt.Fprintf(&body, "\nterraform {\nrequired_providers {\n%s = { source = %s }\n}\n}\n",
			f.providerName, hclwrite.TokensForValue(cty.StringVal(f.providerSource)).Bytes())
	}
	return body.String()
}

// generatedIn returns the paths of the generated files in a folder, whichever root module they are for.
func generatedIn(dir string) []string {
	var paths []string
	names, _ := fs.Glob(os.DirFS(dir), record.GeneratedPrefix+"*.tf") // The pattern is valid.
	for _, name := range names {
		if path := filepath.Join(dir, name); record.IsGenerated(host.Disk, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
