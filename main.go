// Command terraform-provider-guard is the guard provider for Terraform and OpenTofu.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/process"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
)

// version is set by the linker in releases.
var version = "dev"

func main() {
	debug := flag.Bool("debug", false, "serve for a debugger, and print how to attach a CLI")
	flag.Parse()

	defer process.CollectLessOften()()
	options := []tf6server.ServeOpt{tf6server.WithGoPluginLogger(process.SetUpLogging())}
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	err := tf6server.Serve(provider.Address, func() tfprotov6.ProviderServer { return provider.NewServer(version) }, options...)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
