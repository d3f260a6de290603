// Command terraform-provider-guard is a provider when Terraform or OpenTofu starts it, and otherwise the guard command.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
)

// version is set by the linker in releases.
var version = "dev"

func main() {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	debug := flags.Bool("debug", false, "")
	// The handshake's cookie is not enough, because a program that another provider starts inherits it.
	noCommand := flags.Parse(os.Args[1:]) == nil && flags.NArg() == 0
	if !noCommand || !*debug && os.Getenv(server.CookieVariable) == "" {
		os.Exit(cli.Run(context.Background(), version, os.Args))
	}
	newServer := func() tfprotov6.ProviderServer { return provider.NewServer(version) }
	if err := server.Serve(provider.Address, *debug, newServer); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
