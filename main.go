// Command terraform-provider-guard is the guard provider for Terraform and OpenTofu.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
)

// version is set by the linker in releases.
var version = "dev"

const usage = `This is a provider, which Terraform or OpenTofu starts. By hand it takes:

  lock     Write or check the module lock. See: terraform-provider-guard lock -help
  -debug   Serve for a debugger, and print how to attach a CLI.
`

func main() {
	flag.Usage = func() { fmt.Fprint(os.Stderr, usage) }
	debug := flag.Bool("debug", false, "")
	flag.Parse()
	if flag.Arg(0) == "lock" {
		os.Exit(cli.Run(flag.Args()[1:], os.Stdout, os.Stderr))
	}
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	defer server.CollectLessOften()()
	options := []tf6server.ServeOpt{tf6server.WithGoPluginLogger(server.SetUpLogging())}
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	err := tf6server.Serve(provider.Address, func() tfprotov6.ProviderServer { return provider.NewServer(version) }, options...)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
