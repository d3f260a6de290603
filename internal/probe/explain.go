package probe

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// explain replaces the error of a try with fixed text. Go's own errors quote what the server sent, such as a status
// line, a header, a redirect's host or a certificate's names, and a server can echo the secrets of the request there.
func explain(err error) error {
	lookup, lookupFailed := errors.AsType[*net.DNSError](err)
	errno, systemFailed := errors.AsType[syscall.Errno](err)
	operation, networkFailed := errors.AsType[*net.OpError](err)
	certificate, certificateFailed := errors.AsType[*tls.CertificateVerificationError](err)

	switch {
	case err == nil:
		return nil
	case errors.Is(err, errTooManyRedirects):
		return errTooManyRedirects
	case lookupFailed:
		// This part names neither the host nor the system's server, which may not be the one that was asked.
		return errors.New(lookup.Err)
	case systemFailed:
		return errno
	case certificateFailed:
		return explainCertificate(certificate.Err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("the server speaks HTTP, not HTTPS")
	case networkFailed && operation.Op == "remote error":
		// The server sent only the number of a TLS alert.
		return operation.Err
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the connection closed without a complete answer (EOF)")
	case networkFailed:
		return errors.New("the connection failed")
	case strings.Contains(err.Error(), "Location header") || strings.Contains(err.Error(), "unsupported protocol scheme"):
		return errors.New("a redirect to something that is not a URL for HTTP")
	default:
		return errors.New("the answer is not valid HTTP or TLS, or a proxy refused the request")
	}
}

func explainCertificate(err error) error {
	if _, is := errors.AsType[x509.HostnameError](err); is {
		return errors.New("the certificate is for another host")
	}
	if invalid, is := errors.AsType[x509.CertificateInvalidError](err); is && invalid.Reason == x509.Expired {
		return errors.New("the certificate has expired or is not yet valid")
	}
	return errors.New("the certificate is not trusted. Set ca_cert_pem to its authority")
}

const waitsAgain = "The next apply waits again."

// Interrupted returns the diagnostic for a wait that was cancelled. when completes "Interrupted ...".
func Interrupted(when string) diag.Diagnostic {
	return diag.Fatalf(CodeWaitInterrupted, "Interrupted %s\n%s", when, waitsAgain)
}

// Diagnose returns the diagnostic for an error that Run returned.
func (w Wait) Diagnose(err error) diag.Diagnostic {
	timeout, timedOut := errors.AsType[*TimeoutError](err)
	if !timedOut {
		return Interrupted("while waiting for " + w.Probe.Target())
	}
	detail := fmt.Sprintf("Tries: %d.", timeout.Tries)
	if timeout.LastErr != nil {
		detail += fmt.Sprintf(" Last error: %s.", timeout.LastErr)
	}
	if timeout.Streak > 0 {
		detail += fmt.Sprintf(" Successes in a row at the end: %d of %d.", timeout.Streak, w.Successes)
	}
	return diag.Fatalf(CodeProbeTimeout, "%s\n%s\n\nCheck that this machine can reach the target, or raise timeout. %s",
		timeout, detail, waitsAgain)
}
