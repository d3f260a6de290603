package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
)

func providersFlag() cli.Flag {
	return &cli.BoolFlag{
		Name:  "providers",
		Usage: "Run the installed providers, and have them validate each resource with its real values. They get no credentials.",
	}
}

// withProviders runs work with the providers that -providers asks for, or with nil. The downloader can be nil. An
// interrupt ends the providers, and is an error, as the result of work then has gaps.
func withProviders(ctx context.Context, command *cli.Command, downloader deployment.Downloader, work func(*deployment.Providers)) error {
	if !command.Bool("providers") {
		work(nil)
		return nil
	}
	ctx, stop := program.WithInterrupts(ctx)
	defer stop()
	context.AfterFunc(ctx, stop) // A second interrupt ends the process at once.
	providers, err := deployment.NewProviders(ctx, downloader)
	if err != nil {
		return err
	}
	defer providers.Close()
	if work(providers); ctx.Err() != nil {
		return diag.Errorf(diag.CodeFailed, "Interrupted")
	}
	return nil
}
