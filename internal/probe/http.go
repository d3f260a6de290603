package probe

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// HTTP succeeds when a GET request gets a wanted status.
type HTTP struct {
	URL *url.URL
	// Status lists the wanted codes. Empty means any 2xx.
	Status []int
	Header http.Header
	// Roots replaces the system's certificate authorities.
	Roots    *x509.CertPool
	Insecure bool
}

// ParseURL reads an absolute HTTP or HTTPS URL.
func ParseURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return nil, errors.New(`must be a URL with a host that begins with http:// or https://, such as "https://api.example.com/healthz"`)
	}
	if port := parsed.Port(); port != "" && !isPort(port) {
		return nil, ErrPort
	}
	return parsed, nil
}

// ParseCertificates reads one or more certificates in PEM form.
func ParseCertificates(text string) (*x509.CertPool, error) {
	pool, count := x509.NewCertPool(), 0
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		count++
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("must contain only certificates, and its PEM block %d is not one", count)
		}
		pool.AddCert(certificate)
	}
	if count == 0 {
		return nil, errors.New(
			`must be PEM text that begins with "-----BEGIN CERTIFICATE-----". Read a path with file(), and base64 with base64decode()`,
		)
	}
	// The decoder silently skips a damaged block.
	if count != strings.Count(text, "-----BEGIN ") {
		return nil, errors.New("contains a PEM block that is damaged or cut off")
	}
	return pool, nil
}

// CheckHeader refuses a header that cannot be sent.
func CheckHeader(name, value string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		// Such a name is often a whole header line, secret included.
		return errors.New("has a key that is not a header name. Give the name alone, without a colon or spaces")
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("has a line break or another control character in the value of %s. "+
			"If it comes from a file, use trimspace()", name)
	}
	return nil
}

// Kind is http.
func (HTTP) Kind() string { return "http" }

// Target is the URL without credentials, query and fragment.
func (p HTTP) Target() string {
	return (&url.URL{Scheme: p.URL.Scheme, Host: p.URL.Host, Path: p.URL.Path}).String()
}

// Try makes one request, on a new connection, through the proxy that the environment names.
func (p HTTP) Try(ctx context.Context) error {
	request := (&http.Request{Method: http.MethodGet, URL: p.URL, Header: p.Header.Clone(), Host: p.Header.Get("Host")}).WithContext(ctx)
	transport := &http.Transport{
		Proxy:             http.ProxyFromEnvironment,
		TLSClientConfig:   &tls.Config{RootCAs: p.Roots, InsecureSkipVerify: p.Insecure},
		ForceAttemptHTTP2: true,
		DisableKeepAlives: true,
	}
	// This also ends a handshake that hangs, which would outlive the request.
	defer transport.CloseIdleConnections()

	response, err := (&http.Client{Transport: transport, CheckRedirect: p.redirect}).Do(request)
	if err != nil {
		return explain(err)
	}
	_ = response.Body.Close() // Only the status counts.

	if slices.Contains(p.Status, response.StatusCode) || len(p.Status) == 0 && response.StatusCode/100 == 2 {
		return nil
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("status %d %s", response.StatusCode, http.StatusText(response.StatusCode))))
}

const maxRedirects = 10

var errTooManyRedirects = errors.New("more than 10 redirects")

func (p HTTP) redirect(next *http.Request, earlier []*http.Request) error {
	if slices.Contains(p.Status, next.Response.StatusCode) {
		return http.ErrUseLastResponse
	}
	if len(earlier) > maxRedirects {
		return errTooManyRedirects
	}
	switch {
	case origin(next.URL) == origin(p.URL):
		// Go keeps these two only where the redirect's URL is relative.
		next.URL.User, next.Host = cmp.Or(next.URL.User, p.URL.User), p.Header.Get("Host")
	case strings.EqualFold(next.URL.Host, p.URL.Host) && next.URL.Scheme == "https":
		// Headers follow an upgrade to HTTPS.
	default:
		// Go would forward every header that it does not know to be secret, and the query string as the referrer.
		clear(next.Header)
	}
	return nil
}

// origin returns a URL's scheme, host and port in a form that can be compared.
func origin(address *url.URL) [3]string {
	port := "80"
	if address.Scheme == "https" {
		port = "443"
	}
	return [3]string{address.Scheme, strings.ToLower(address.Hostname()), cmp.Or(address.Port(), port)}
}
