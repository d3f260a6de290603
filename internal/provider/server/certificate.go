package server

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// clientCertificateVariable holds the engine's certificate, unless the user has turned TLS off.
const clientCertificateVariable = "PLUGIN_CLIENT_CERT"

// mutualTLS accepts only the engine that started the process, as go-plugin would. It returns nil if the engine wants no TLS.
// It takes over os.Stdout to announce its certificate, so plugin.Serve must be the next to print there.
//
// The difference is the key. The library always makes one on P-521, for which Go has no fast arithmetic, and which
// costs a tenth of a small plan. P-256 is the usual curve of TLS, and the key ends with the process.
func mutualTLS() (*tls.Config, error) {
	clientPEM := os.Getenv(clientCertificateVariable)
	if clientPEM == "" {
		return nil, nil
	}
	clients := x509.NewCertPool()
	if !clients.AppendCertsFromPEM([]byte(clientPEM)) {
		return nil, errors.New(clientCertificateVariable + " holds no certificate")
	}

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	// The engine asks for this name on any kind of socket, and trusts no certificate but the one that is announced.
	template := &x509.Certificate{
		DNSNames:  []string{"localhost"},
		NotBefore: time.Now().Add(-time.Hour),
		NotAfter:  time.Now().AddDate(1, 0, 0),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		ClientAuth:   tls.RequireAndVerifyClientCert,
		ClientCAs:    clients,
		MinVersion:   tls.VersionTLS12,
	}, announce(certificate)
}

// announce adds a certificate to the handshake that go-plugin is about to print, which has none for a TLSProvider.
// The handshake is one line, CORE|PROTOCOL|NETWORK|ADDRESS|grpc|CERTIFICATE, after which the library replaces os.Stdout again.
func announce(certificate []byte) error {
	printed, printer, err := os.Pipe()
	if err != nil {
		return err
	}
	engine := os.Stdout
	os.Stdout = printer
	go func() {
		// If either end has gone, the engine reports that the provider did not start.
		handshake, _ := bufio.NewReader(printed).ReadString('\n')
		_, _ = fmt.Fprint(engine, strings.Replace(handshake, "|grpc|", "|grpc|"+base64.RawStdEncoding.EncodeToString(certificate), 1))
	}()
	return nil
}
