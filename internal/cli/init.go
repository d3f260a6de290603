package cli

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func initCommand() *cli.Command {
	return passThrough(&cli.Command{
		Name:      "init",
		Usage:     "Run the engine's init with the locked modules and the declared patches",
		ArgsUsage: "[INIT OPTIONS]",
		Description: `Installs exactly the modules of the lock, from ` + module.VendorDir + ` if that exists. ` +
			`Then it runs terraform init or tofu init with the options that are not its own, verifies the lock, ` +
			`and applies the guard_patch blocks. It never changes the lock. With no lock it runs init and patches.`,
		Flags: installFlags(&cli.BoolFlag{Name: "upgrade", Usage: "Do what guard upgrade does, and upgrade the providers too."}),
	}, runInit)
}

func runInit(ctx context.Context, command *cli.Command, args []string) error {
	// The engines do not know NO_COLOR.
	if command.Bool("no-color") || os.Getenv("NO_COLOR") != "" {
		args = append([]string{"-no-color"}, args...)
	}
	return runInstall(ctx, command, args, func(ctx context.Context, request install.Request) (install.Result, diag.Diagnostics) {
		if !command.Bool("upgrade") {
			return install.Init(ctx, request)
		}
		options := install.UpgradeOptions{Report: compare.Options{Fold: printsText(command)}, Providers: true}
		return install.Upgrade(ctx, request, options)
	})
}
