package cli

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func lockCommand() *cli.Command {
	return &cli.Command{
		Name:  "lock",
		Usage: "Write or check the module lock",
		Description: `Records the installed modules in the file that data "guard_module_lock" enforces.
Run it after init, with or without -backend=false. It honors TF_DATA_DIR.

It exits with 0 on success, 1 on a difference or an error, and 2 on wrong usage.
It does not check require_pins and allowed_sources, which are arguments of the data source.`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "check", Usage: "Compare the modules with the lock, and write nothing."},
			fileFlag(),
			&cli.StringSliceFlag{
				Name: "ignore",
				Usage: "Do not hash the paths inside modules that match `PATTERN`. " +
					"Give it once for each pattern, or as '' for none. Default: those of the guard_module_lock block, or of the lock.",
			},
			formatFlag(),
		},
		Action: runLock,
	}
}

func runLock(_ context.Context, command *cli.Command) error {
	request := lock.Request{
		File:       command.String("file"),
		Ignore:     slices.DeleteFunc(command.StringSlice("ignore"), func(pattern string) bool { return pattern == "" }),
		KeepIgnore: !command.IsSet("ignore"),
		Update:     !command.Bool("check"),
		Program:    command.Root().Name,
	}
	if request.File == "" && command.IsSet("file") {
		return usageErrorf(command, "-file needs a file's name")
	}
	for _, pattern := range request.Ignore {
		if err := lock.ValidateIgnore(pattern); err != nil {
			return usageErrorf(command, "invalid value %q for flag -ignore: %v", pattern, err)
		}
	}

	tree, err := loadForLock(workDir(command))
	if err != nil {
		return err
	}
	request = request.AsDeclaredIn(tree)
	result, diagnostics := lock.Run(tree, request)

	var closing string
	switch {
	case diagnostics.HasErrors():
	case !request.Update:
		closing = "The installed modules match " + request.File
	case printsText(command):
		closing = result.Changes
	default:
		diagnostics = append(diagnostics, diag.FromText(lock.CodeUpdated, diag.Note, result.Changes))
	}
	return report(command, closing, inWorkDir(command, diagnostics))
}

// loadForLock falls back to what a failed init has left, in which the lock can still find the module that changed.
func loadForLock(dir string) (*module.Tree, error) {
	tree, err := module.Load(dir)
	if err == nil || diag.FromError(err).Code != module.CodeNotInstalled {
		return tree, err
	}
	if partial, failed := module.LoadWith(dir, module.Options{Partial: true, Outdated: true}); failed == nil && lock.IsIncomplete(partial) {
		return partial, nil
	}
	return nil, err
}
