package lock

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// BlockType is the data source that enforces a lock.
const BlockType = "guard_module_lock"

// RequestOf returns the check that a guard_module_lock block asks for.
// What it cannot read adds to the block's problems.
func RequestOf(block *eval.Declared) Request {
	block.RefuseOthers("allow_floating", "allowed_sources", "file", "ignore", "require_pins", "severity")
	requirePins := block.Bool("require_pins")
	return Request{
		File:   fileOf(block),
		Ignore: ignoreOf(block),
		Policy: Policy{
			RequirePins:    requirePins != nil && *requirePins,
			AllowFloating:  block.Strings("allow_floating", ValidateModulePattern),
			AllowedSources: block.Strings("allowed_sources", eval.ValidateNotBlank),
		},
		WarnOnly: block.WarnsOnly(),
	}
}

func fileOf(block *eval.Declared) string     { return cmp.Or(block.String("file"), DefaultFile) }
func ignoreOf(block *eval.Declared) []string { return block.Strings("ignore", ValidateIgnore) }

// Settings are what a command must know of the guard_module_lock blocks before it can read or write a lock.
type Settings struct {
	File string
	// Ignore is nil unless a block that names File gives static patterns, or leaves the argument out.
	Ignore []string
	// Declared is whether there is any such block.
	Declared bool
}

// SettingsOf returns the settings for the lock in file. If that is empty, the blocks must name one lock at most.
func SettingsOf(tree *module.Tree, root *eval.Scope, file string) (Settings, error) {
	settings := Settings{File: cmp.Or(file, DefaultFile)}
	named := map[string]bool{}
	for _, block := range eval.DataBlocks(tree, root, BlockType) {
		settings.Declared = true
		block.Problems = nil // Whether the block has an instance does not change which file it names.
		own := fileOf(block)
		if len(block.Problems) > 0 && file == "" {
			return Settings{File: DefaultFile, Declared: true}, block.Problems[0]
		}
		if file != "" && filepath.Clean(own) != filepath.Clean(file) {
			continue
		}
		settings.File, named[own] = cmp.Or(file, own), true
		if patterns := ignoreOf(block); len(block.Problems) == 0 {
			settings.Ignore = append([]string{}, patterns...)
		}
	}
	if len(named) > 1 && file == "" {
		return Settings{File: DefaultFile, Declared: true}, diag.Errorf(diag.CodeInvalidArgument,
			"The configuration names more than one module lock\nChoose %s with -file.",
			diag.Choices(slices.Sorted(maps.Keys(named))))
	}
	return settings, nil
}

// AsDeclaredIn fills in what a request leaves open from the guard_module_lock block: the file, and for an update the
// patterns, if the block has any. Where the blocks do not tell, the lock is the default one.
func (r Request) AsDeclaredIn(tree *module.Tree, root *eval.Scope) Request {
	settings, _ := SettingsOf(tree, root, r.File)
	if r.File = settings.File; r.Update && r.KeepIgnore && len(settings.Ignore) > 0 {
		r.Ignore, r.KeepIgnore = settings.Ignore, false
	}
	return r
}
