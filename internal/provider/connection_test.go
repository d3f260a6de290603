package provider_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"os/exec"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// The other tests turn TLS off, to save time.
func TestEnginesConnectWithTLS(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
resource "guard_check" "this" { value = "connected" }
output "value" { value = guard_check.this.value }`)
	delete(w.Env, "TF_DISABLE_PLUGIN_TLS")
	w.Apply().OK()
	w.WantOutput("value", `"connected"`)
	w.Plan().NoChanges()
	w.Destroy().OK()
}

func TestOnlyTheEngineCanConnect(t *testing.T) {
	t.Parallel()
	command := exec.CommandContext(t.Context(), acctest.ProviderBinary(t))
	engine := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  server.Handshake,
		Plugins:          plugin.PluginSet{},
		Cmd:              command,
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		AutoMTLS:         true,
		Logger:           hclog.NewNullLogger(),
	})
	t.Cleanup(engine.Kill)
	connection, err := engine.Client()
	acctest.Must(t, err)
	acctest.Must(t, connection.Ping())

	address := engine.ReattachConfig().Addr
	target := address.String()
	if address.Network() == "unix" {
		target = "unix:" + target
	}
	// These clients accept any server, so that only the provider can refuse.
	for name, transport := range map[string]credentials.TransportCredentials{
		"no TLS":              insecure.NewCredentials(),
		"no certificate":      credentials.NewTLS(&tls.Config{InsecureSkipVerify: true}),
		"another certificate": credentials.NewTLS(&tls.Config{InsecureSkipVerify: true, GetClientCertificate: newCertificate}),
	} {
		if err := ping(t.Context(), target, transport); err == nil {
			t.Errorf("a client with %s got an answer", name)
		}
	}
	acctest.Must(t, connection.Ping())
}

func TestADamagedEngineCertificateStopsTheProvider(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "")
	w.Env[server.Handshake.MagicCookieKey], w.Env["PLUGIN_CLIENT_CERT"] = server.Handshake.MagicCookieValue, "damaged"
	w.Exec(acctest.ProviderBinary(t)).Fails("PLUGIN_CLIENT_CERT holds no certificate")
}

func ping(ctx context.Context, target string, transport credentials.TransportCredentials) error {
	connection, err := grpc.NewClient(target, grpc.WithTransportCredentials(transport))
	if err != nil {
		return err
	}
	defer func() { _ = connection.Close() }()
	_, err = grpc_health_v1.NewHealthClient(connection).Check(ctx, &grpc_health_v1.HealthCheckRequest{Service: plugin.GRPCServiceName})
	return err
}

func newCertificate(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return &tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: key}, err
}
