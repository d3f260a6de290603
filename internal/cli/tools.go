package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
)

func downloadFlag() cli.Flag {
	return &cli.BoolFlag{
		Name: "download",
		Usage: "Have the engine download the modules that are not installed, and with -providers the providers, into your cache. " +
			"The repository does not change.",
	}
}

func providersFlag() cli.Flag {
	return &cli.BoolFlag{
		Name:  "providers",
		Usage: "Run the installed providers, and have them validate each resource with its real values. They get no credentials.",
	}
}

// withTools runs work with a request that has the downloader and the providers, as far as the options ask for them.
// An interrupt ends both, and is an error, as the result of work then has gaps.
func withTools(ctx context.Context, command *cli.Command, request audit.Request, work func(audit.Request)) (err error) {
	if command.Bool("download") {
		downloader := install.NewDownloader(ctx, command.String("cli"), printableWriter{command.Root().ErrWriter})
		defer func() { err = cmp.Or(downloader.Close(), err) }()
		request.Downloader = downloader
	}
	if !command.Bool("providers") {
		work(request)
		return nil
	}
	ctx, stop := program.WithInterrupts(ctx)
	defer stop()
	context.AfterFunc(ctx, stop) // A second interrupt ends the process at once.
	if request.Providers, err = deployment.NewProviders(ctx, request.Downloader); err != nil {
		return err
	}
	defer request.Providers.Close()
	if work(request); ctx.Err() != nil {
		return diag.Errorf(diag.CodeFailed, "Interrupted")
	}
	return nil
}
