package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "Compare the interfaces of two versions of a module",
		ArgsUsage: "[OLD NEW]",
		Description: `With two folders, it compares the modules in them, and their submodules below modules/. ` +
			`With none, it compares the locked version of each changed module with the installed one, ` +
			`and leads with what touches this configuration.`,
		Flags:  installFlags(&cli.BoolFlag{Name: "check", Usage: "Fail on a breaking change."}, affectedFlag()),
		Action: runDiff,
	}
}

func runDiff(ctx context.Context, command *cli.Command) error {
	options := reportOptions(command)
	if options.Affected && (!options.Check || command.Args().Present()) {
		return usageErrorf(command, "-affected needs -check, and a configuration in place of two folders")
	}
	switch folders := command.Args(); folders.Len() {
	case 0:
		diff := func(ctx context.Context, request install.Request) (install.Result, diag.Diagnostics) {
			return install.Diff(ctx, request, options)
		}
		return runInstall(ctx, command, nil, diff)
	case 2:
		changes, err := compare.Folders(workDir(command), folders.Get(0), folders.Get(1))
		if err != nil {
			return err
		}
		return report(command, changes.Closing(), inWorkDir(command, changes.Diagnostics(options)))
	default:
		return usageErrorf(command, "diff takes two folders, or none")
	}
}
