package cli

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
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
			recursiveFlag(),
			fileFlag(),
			&cli.StringSliceFlag{
				Name: "ignore",
				Usage: "Do not hash the paths inside modules that match `PATTERN`. " +
					"Give it once for each pattern, or as '' for none. " +
					"Default: those of the guard_module_lock block, or of the lock.",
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
			return usageErrorf(command, "invalid value for flag -ignore: %v", err)
		}
	}

	if !command.Bool("recursive") {
		closing, found := lockIn(command, workDir(command), request)
		return report(command, closing, inWorkDir(command, found))
	}
	dirs, failures, err := lock.RootsBelow(workDir(command), request.File)
	if err != nil {
		return err
	}
	var all severalRoots
	for _, failed := range failures {
		all.add(failed, "")
	}
	for _, dir := range dirs {
		closing, found := lockIn(command, dir, request)
		all.add(roots.Report{Dir: dir, Diagnostics: found}, closing)
	}
	return all.report(command)
}

// lockIn writes or checks the lock of one root module.
func lockIn(command *cli.Command, dir string, request lock.Request) (closing string, found diag.Diagnostics) {
	tree, err := loadForLock(dir)
	if err != nil {
		return "", diag.Diagnostics{diag.FromError(err)}
	}
	// A lock can be written whatever is wrong with the variables.
	request = request.AsDeclaredIn(tree, deployment.Of(tree, deployment.Options{}).Root)
	result, found := lock.Run(tree, request)
	switch {
	case found.HasErrors():
		return "", found
	case !request.Update:
		return "The installed modules match " + request.File, found
	case printsText(command):
		return result.Changes, found
	default:
		return "", append(found, diag.FromText(lock.CodeUpdated, diag.Note, result.Changes))
	}
}

// loadForLock falls back to what a failed init has left, in which the lock can still find the module that changed.
func loadForLock(dir string) (*module.Tree, error) {
	tree, err := module.Load(dir)
	if err == nil || diag.FromError(err).Code != module.CodeNotInstalled {
		return tree, err
	}
	partial, failed := module.LoadWith(dir, module.Options{Partial: true, Outdated: true})
	if failed == nil && partial.LacksModules() {
		return partial, nil
	}
	return nil, err
}
