package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/install"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func vendorCommand() *cli.Command {
	return &cli.Command{
		Name:  "vendor",
		Usage: "Copy the locked modules into the repository",
		Description: `Writes each locked package once, unpatched, to ` + module.VendorDir + `, and removes ` +
			`those that are no longer used. Commit the folder: guard init then downloads no module. ` +
			`No source is edited.`,
		Flags: installFlags(&cli.BoolFlag{Name: "check", Usage: "Compare the vendored copy with the lock, and change neither."}),
		Action: func(ctx context.Context, command *cli.Command) error {
			if command.Bool("check") {
				return runInstall(ctx, command, nil, install.CheckVendor)
			}
			return runInstall(ctx, command, nil, install.Vendor)
		},
	}
}
