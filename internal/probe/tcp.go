package probe

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"
)

// TCP succeeds when a connection is accepted.
type TCP struct {
	Address string
}

// ErrPort is returned for a target that is valid but for its port.
var ErrPort = errors.New("must have a port from 1 to 65535")

// ParseAddress accepts a host and a port.
func ParseAddress(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil || !isIP(host) && !isName(host) {
		return "", errors.New(`must be a host and a port, such as "db.example.com:5432" or "[::1]:5432"`)
	}
	if !isPort(port) {
		return "", ErrPort
	}
	return text, nil
}

func isPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port > 0
}

func isIP(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

// Kind is tcp.
func (TCP) Kind() string { return "tcp" }

// Target is the address.
func (p TCP) Target() string { return p.Address }

// Try connects and hangs up.
func (p TCP) Try(ctx context.Context) error {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", p.Address)
	if err != nil {
		return explain(err)
	}
	_ = connection.Close() // It was accepted, whatever happens now.
	return nil
}
