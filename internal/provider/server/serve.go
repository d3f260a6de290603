package server

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// CookieVariable is the environment variable that an engine sets when it starts a provider.
const CookieVariable = "TF_PLUGIN_MAGIC_COOKIE"

// Serve answers an engine until it ends the process. With debug, it prints how to attach an engine instead of waiting for one.
func Serve(address string, debug bool, newProvider func() tfprotov6.ProviderServer) error {
	options := []tf6server.ServeOpt{tf6server.WithGoPluginLogger(SetUpLogging())}
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	return tf6server.Serve(address, newProvider, options...)
}
