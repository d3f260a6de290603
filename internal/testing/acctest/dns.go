package acctest

import (
	"net"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// StartDNS serves DNS on loopback, and returns its address. The names that exist resolve to 127.0.0.1.
func StartDNS(t testing.TB, exists func(name string) bool) string {
	t.Helper()
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	Must(t, err)
	t.Cleanup(func() { _ = socket.Close() })

	go func() {
		for packet := make([]byte, 1500); ; {
			size, client, err := socket.ReadFrom(packet)
			if err != nil {
				return
			}
			var query dnsmessage.Message
			if query.Unpack(packet[:size]) != nil || len(query.Questions) != 1 {
				continue
			}
			question := query.Questions[0]
			reply := dnsmessage.Message{Header: dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true}, Questions: query.Questions}
			if !exists(question.Name.String()) {
				reply.RCode = dnsmessage.RCodeNameError
			} else if question.Type == dnsmessage.TypeA {
				reply.Answers = []dnsmessage.Resource{{
					Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET},
					Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
				}}
			}
			if packed, err := reply.Pack(); err == nil {
				_, _ = socket.WriteTo(packed, client) // A client that has left needs no answer.
			}
		}
	}()
	return socket.LocalAddr().String()
}
