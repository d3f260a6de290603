package probe

import (
	"context"
	"errors"
	"net"
	"strings"
)

// DNS succeeds when a name resolves to an address.
type DNS struct {
	Name string
	// Server is a host and a port to ask in place of the system's resolver.
	Server string
}

// ParseName accepts a host name.
func ParseName(text string) (string, error) {
	if isIP(text) {
		return "", errors.New("must be a name to resolve, not an IP address")
	}
	if !isName(text) {
		return "", errors.New(`must be a host name alone, such as "api.example.com", without a scheme, a port or a path`)
	}
	return text, nil
}

// ParseServer accepts a host, with or without a port, and returns it with one.
func ParseServer(text string) (string, error) {
	if isIP(text) || isName(text) {
		return net.JoinHostPort(text, "53"), nil
	}
	return ParseAddress(text)
}

func isName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	text = strings.TrimSuffix(text, ".")
	for label := range strings.SplitSeq(text, ".") {
		if label == "" || len(label) > 63 || strings.Trim(label, allowed) != "" {
			return false
		}
	}
	return len(text) <= 253
}

// Kind is dns.
func (DNS) Kind() string { return "dns" }

// Target is the name.
func (p DNS) Target() string { return p.Name }

// Try looks the name up.
func (p DNS) Try(ctx context.Context) error {
	resolver, name := new(net.Resolver), p.Name
	if p.Server != "" {
		// The system's search domains mean nothing to another server.
		name = strings.TrimSuffix(name, ".") + "."
		resolver.PreferGo = true
		resolver.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, p.Server)
		}
	}
	// Unlike LookupHost, this returns as soon as ctx is cancelled.
	_, err := resolver.LookupIPAddr(ctx, name)
	return explain(err)
}
