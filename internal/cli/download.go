package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install"
)

func downloadFlag() cli.Flag {
	return &cli.BoolFlag{
		Name: "download",
		Usage: "Have the engine download the modules that are not installed, and with -providers the providers, into your cache. " +
			"The repository does not change.",
	}
}

// withDownloader runs work with the downloader that -download asks for, or with nil. It fails if the user interrupts a
// download, as the result of work then has gaps.
func withDownloader(ctx context.Context, command *cli.Command, work func(deployment.Downloader)) error {
	if !command.Bool("download") {
		work(nil)
		return nil
	}
	downloader := install.NewDownloader(ctx, command.String("cli"), printableWriter{command.Root().ErrWriter})
	work(downloader)
	return downloader.Close()
}
