// Command terraform-provider-guard is a provider when Terraform or OpenTofu starts it, and otherwise the guard command.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
)

// version is set by the linker in releases.
var version = "dev"

func main() {
	postponeFirstCollection()
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	isDebugged := flags.Bool("debug", false, "")
	// The handshake's cookie is not enough, because a program that another provider starts inherits it.
	noCommand := flags.Parse(os.Args[1:]) == nil && flags.NArg() == 0
	if !noCommand || !*isDebugged && os.Getenv(server.CookieVariable) == "" {
		os.Exit(cli.Run(context.Background(), version, os.Args))
	}
	newServer := func() tfprotov6.ProviderServer { return provider.NewServer(version) }
	if err := server.Serve(provider.Address, *isDebugged, newServer); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// postponeFirstCollection lets the heap grow to 64 MiB before garbage is first collected, and then restores Go's own
// pace. Go begins at 4 MiB, and so would collect ten times while guard parses a few modules, most of which stay in use.
func postponeFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The smallest goal for the heap is 4 MiB times this percentage. The cleanup runs after the next collection.
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
