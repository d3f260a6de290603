package probe_test

import (
	"net"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/probe"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestTCP(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	acctest.Must(t, err)
	target := probe.TCP{Address: listener.Addr().String()}
	wantError(t, "listening", target.Try(t.Context()), "")
	acctest.Must(t, listener.Close())
	wantError(t, "closed", target.Try(t.Context()), "refused")
}

func TestDNS(t *testing.T) {
	server := acctest.StartDNS(t, func(name string) bool { return name == "api.guard.test." })
	wantError(t, "present", probe.DNS{Name: "api.guard.test", Server: server}.Try(t.Context()), "")
	wantError(t, "absent", probe.DNS{Name: "db.guard.test", Server: server}.Try(t.Context()), "no such host")
}

func TestParsingTargets(t *testing.T) {
	parseURL := func(text string) (string, error) {
		parsed, err := probe.ParseURL(text)
		if err != nil {
			return "", err
		}
		return parsed.String(), nil
	}
	for _, row := range []struct {
		name            string
		parse           func(string) (string, error)
		text, want, err string
	}{
		{name: "URL in capitals", parse: parseURL, text: "HTTPS://a.test/x", want: "https://a.test/x"},
		{name: "URL without a scheme", parse: parseURL, text: "CANARY.test/x", err: "begins with http://"},
		{name: "URL without a host", parse: parseURL, text: "https://:443/CANARY", err: "with a host"},
		{name: "URL with a space", parse: parseURL, text: "https://u:CANARY@a b", err: "must be a URL"},
		{name: "URL with a huge port", parse: parseURL, text: "https://a.test:65536", err: "port from 1"},
		{name: "IPv6 address", parse: probe.ParseAddress, text: "[::1]:5432", want: "[::1]:5432"},
		{name: "address without a port", parse: probe.ParseAddress, text: "db.test", err: "a host and a port"},
		{name: "address without a host", parse: probe.ParseAddress, text: ":5432", err: "a host and a port"},
		{name: "address with a user", parse: probe.ParseAddress, text: "CANARY@db.test:1", err: "a host and a port"},
		{name: "address with port 0", parse: probe.ParseAddress, text: "db.test:0", err: "port from 1"},
		{name: "rooted name", parse: probe.ParseName, text: "_x.a-b.test.", want: "_x.a-b.test."},
		{name: "empty name", parse: probe.ParseName, text: "", err: "host name alone"},
		{name: "name with a scheme", parse: probe.ParseName, text: "https://a.test", err: "host name alone"},
		{name: "name that is an address", parse: probe.ParseName, text: "127.0.0.1", err: "not an IP address"},
		{name: "server without a port", parse: probe.ParseServer, text: "::1", want: "[::1]:53"},
		{name: "server with a port", parse: probe.ParseServer, text: "ns.test:5353", want: "ns.test:5353"},
	} {
		got, err := row.parse(row.text)
		wantError(t, row.name, err, row.err)
		if got != row.want {
			t.Errorf("%s: got %q, want %q", row.name, got, row.want)
		}
	}
}
