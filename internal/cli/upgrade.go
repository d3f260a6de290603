package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
)

func upgradeCommand() *cli.Command {
	return &cli.Command{
		Name:      "upgrade",
		Usage:     "Upgrade modules, say what changes for this configuration, and update the lock",
		ArgsUsage: "[ADDRESS...]",
		Description: `Installs the newest versions that the module blocks allow, and leaves the providers alone. ` +
			`An address such as module.eks limits it to that module and those in it. It reports what changes, ` +
			`then updates the lock, the vendored copy and the patches. If a step fails, all of them stay as they were.`,
		Flags: installFlags(&cli.BoolFlag{
			Name: "check", Usage: "Only report, and fail on a breaking change. Install and write nothing.",
		}, affectedFlag(), recursiveFlag(), providersFlag(), &cli.BoolFlag{
			Name: "download", Usage: "With -providers, have the engine download those that are not installed, into your cache.",
		}),
		Action: runUpgrade,
	}
}

func affectedFlag() cli.Flag {
	return &cli.BoolFlag{Name: "affected", Usage: "With -check, fail only on a change that touches this configuration."}
}

func runUpgrade(ctx context.Context, command *cli.Command) error {
	options := install.UpgradeOptions{Addresses: command.Args().Slice(), Report: reportOptions(command)}
	if options.Report.Affected && !options.Report.Check {
		return usageErrorf(command, "-affected needs -check")
	}
	for _, address := range options.Addresses {
		if err := lock.ValidateModulePattern(address); err != nil {
			return usageErrorf(command, "%s %v", quoteArgument(command, address), err)
		}
	}
	var failure error
	err := withTools(ctx, command, audit.Request{}, func(tools audit.Request) {
		options.Asked = tools.Providers
		failure = upgrade(ctx, command, options)
	})
	return cmp.Or(failure, err)
}

func upgrade(ctx context.Context, command *cli.Command, options install.UpgradeOptions) error {
	if command.Bool("recursive") {
		return upgradeBelow(ctx, command, options)
	}
	return runInstall(ctx, command, nil, func(ctx context.Context, request install.Request) (install.Result, diag.Diagnostics) {
		return install.Upgrade(ctx, request, options)
	})
}

func upgradeBelow(ctx context.Context, command *cli.Command, options install.UpgradeOptions) error {
	request, err := installRequest(command, nil)
	if err != nil {
		return err
	}
	ctx, stop := program.WithInterrupts(ctx)
	defer stop()
	outcomes, err := install.UpgradeBelow(ctx, request, options)
	if err != nil {
		return err
	}
	var all severalRoots
	for _, outcome := range outcomes {
		all.add(outcome.Report, describeInstall(outcome.Result, outcome.Diagnostics))
	}
	return all.report(command)
}
