// Command terraform-provider-guard is a provider when Terraform or OpenTofu starts it, and otherwise the guard command.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
	_ "github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server/warmup"
)

// version is set by the linker in releases.
var version = "dev"

func main() {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	debug := flags.Bool("debug", false, "")
	// The handshake's cookie is not enough, because a program that another provider starts inherits it.
	noCommand := flags.Parse(os.Args[1:]) == nil && flags.NArg() == 0
	if !noCommand || !*debug && os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		os.Exit(cli.Run(context.Background(), version, os.Args))
	}
	if err := serve(*debug); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(debug bool) error {
	defer server.CollectLessOften()()
	options := []tf6server.ServeOpt{tf6server.WithGoPluginLogger(server.SetUpLogging())}
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	newServer := func() tfprotov6.ProviderServer { return provider.NewServer(version) }
	return tf6server.Serve(provider.Address, newServer, options...)
}
