package server

import (
	"crypto/tls"
	"fmt"

	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/grpc"
)

const (
	// maxMessageBytes is the SDK's own limit.
	maxMessageBytes = 256 << 20
	windowBytes     = 16 << 20
	// workers is the engines' default parallelism. Further calls each get a goroutine of their own.
	workers = 10
)

// Handshake is what an engine and a provider agree on. An engine sets the cookie in the provider's environment.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  6,
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// Serve answers an engine until it ends the process. With debug, it prints how to attach an engine instead of waiting for one.
func Serve(address string, debug bool, newProvider func() tfprotov6.ProviderServer) error {
	defer collectLessOften()()
	logger := SetUpLogging()
	if debug {
		return tf6server.Serve(address, newProvider, tf6server.WithGoPluginLogger(logger), tf6server.WithManagedDebug())
	}

	tlsConfig, err := mutualTLS()
	if err != nil {
		return fmt.Errorf("cannot set up TLS with the engine: %w", err)
	}
	// tf6server.Serve has no way to pass options to gRPC, and a plan makes thousands of small calls.
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: Handshake,
		Plugins:         plugin.PluginSet{"provider": &tf6server.GRPCProviderPlugin{GRPCProvider: newProvider, Name: address}},
		Logger:          logger,
		TLSProvider:     func() (*tls.Config, error) { return tlsConfig, nil },
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			useOneCore()
			return grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(maxMessageBytes), grpc.MaxSendMsgSize(maxMessageBytes),
				// Fixed windows spare each call the ping with which gRPC would estimate the bandwidth.
				grpc.StaticStreamWindowSize(windowBytes), grpc.StaticConnWindowSize(windowBytes),
				// A worker's stack has grown already, while a new goroutine must grow its own for every call.
				grpc.NumStreamWorkers(workers),
				grpc.UnaryInterceptor(answerRepeatsOnce()),
			)...)
		},
	})
	return nil
}
