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
	"runtime/metrics"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
)

// version is set by the linker in releases.
var version = "dev"

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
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

// paceCollector has garbage collected less often while little memory is in use. At Go's own pace, parsing a few modules
// would take ten collections, each of which finds that most of the syntax is still needed.
func paceCollector() {
	const smallHeap, whileSmall, usual = 16 << 20, 400, 100
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	if metrics.Read(live); live[0].Value.Uint64() > smallHeap {
		debug.SetGCPercent(usual)
		return
	}
	debug.SetGCPercent(whileSmall)
	// Nothing refers to this object, so its cleanup runs after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
