package probe_test

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/probe"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func httpProbe(t *testing.T, address string) probe.HTTP {
	t.Helper()
	parsed, err := probe.ParseURL(address)
	acctest.Must(t, err)
	return probe.HTTP{URL: parsed}
}

// wantError demands an error with the text, or none where that is empty.
func wantError(t *testing.T, name string, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && (!strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "CANARY")) {
		t.Errorf("%s: got the error %v, want %q", name, err, text)
	}
}

func TestHTTPStatusAndRedirects(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.Handle("/moved", http.RedirectHandler("/empty", http.StatusFound))
	mux.Handle("/loop", http.RedirectHandler("/loop?token=CANARY", http.StatusFound))
	mux.Handle("/broken", http.RedirectHandler("http://[CANARY", http.StatusFound))
	mux.HandleFunc("/hangup", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	server := httptest.NewServer(mux)
	defer server.Close()

	for _, row := range []struct {
		name, path string
		status     []int
		err        string
	}{
		{name: "any 2xx by default", path: "/empty"},
		{name: "not found", path: "/absent", err: "status 404 Not Found"},
		{name: "a wanted error status", path: "/absent", status: []int{200, 404}},
		{name: "an unwanted 2xx", path: "/empty", status: []int{200}, err: "status 204"},
		{name: "a redirect is followed", path: "/moved"},
		{name: "a wanted redirect is not", path: "/moved", status: []int{302}},
		{name: "endless redirects", path: "/loop", err: "more than 10 redirects"},
		{name: "a broken redirect", path: "/broken", err: "not a URL"},
		{name: "a dropped connection", path: "/hangup", err: "EOF"},
	} {
		target := httpProbe(t, strings.Replace(server.URL, "//", "//user:CANARY@", 1)+row.path+"?token=CANARY#CANARY")
		target.Status = row.status
		wantError(t, row.name, target.Try(t.Context()), row.err)
		if target.Target() != server.URL+row.path {
			t.Errorf("%s: the target is %s", row.name, target.Target())
		}
	}
}

func TestHTTPHeadersStayWithTheirHost(t *testing.T) {
	seen := make(chan *http.Request, 3)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { seen <- r }))
	defer other.Close()
	own := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen <- r
		next := other.URL
		if r.URL.Path == "/first" {
			next = "/second?token=CANARY"
		}
		http.Redirect(w, r, next, http.StatusFound)
	}))
	defer own.Close()

	target := httpProbe(t, own.URL+"/first")
	target.Header = http.Header{"X-Token": {"CANARY"}, "Authorization": {"CANARY"}, "Host": {"CANARY.test"}}
	acctest.Must(t, target.Try(t.Context()))

	for range 2 {
		if request := <-seen; request.Header.Get("X-Token") != "CANARY" || request.Host != "CANARY.test" {
			t.Errorf("%s lacks the headers: %s %v", request.URL, request.Host, request.Header)
		}
	}
	request := <-seen
	var sent strings.Builder
	acctest.Must(t, request.Header.Write(&sent))
	if strings.Contains(request.Host+sent.String(), "CANARY") {
		t.Errorf("another host got %s %s", request.Host, &sent)
	}
}

func TestHTTPSelfSignedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))

	target := httpProbe(t, server.URL)
	wantError(t, "untrusted", target.Try(t.Context()), "certificate")
	wantError(t, "insecure", probe.HTTP{URL: target.URL, Insecure: true}.Try(t.Context()), "")
	roots, err := probe.ParseCertificates("A comment\r\n" + strings.ReplaceAll(certificate, "\n", "\r\n") + certificate)
	acctest.Must(t, err)
	wantError(t, "trusted", probe.HTTP{URL: target.URL, Roots: roots}.Try(t.Context()), "")

	for text, want := range map[string]string{
		"/etc/CANARY.pem":               "must be PEM text",
		certificate + certificate[:200]: "damaged or cut off",
		certificate + string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("CANARY")})): "block 2 is not one",
	} {
		_, err := probe.ParseCertificates(text)
		wantError(t, want, err, want)
	}
}

func TestHTTPErrorsQuoteNothingOfTheAnswer(t *testing.T) {
	for answer, want := range map[string]string{
		"GET /?token=CANARY HTTP/1.1\r\n\r\n":                               "not valid HTTP",
		"HTTP/1.1 CANARY\r\n\r\n":                                           "not valid HTTP",
		"HTTP/1.1 503 CANARY\r\n\r\n":                                       "status 503 Service Unavailable",
		"HTTP/1.1 200 OK\r\nCANARY\r\n\r\n":                                 "not valid HTTP",
		"HTTP/1.1 200 OK\r\nContent-Length: CANARY\r\n\r\n":                 "not valid HTTP",
		"HTTP/1.1 200 OK\r\nTransfer-Encoding: CANARY\r\n\r\n":              "not valid HTTP",
		"HTTP/1.1 302 Found\r\nLocation: other://CANARY\r\n\r\n":            "not a URL",
		"HTTP/1.1 302 Found\r\nLocation: http://127.0.0.1:1/CANARY\r\n\r\n": "connection refused",
	} {
		address := acctest.StartRawHTTP(t, func(*http.Request) string { return answer })
		wantError(t, answer, httpProbe(t, address).Try(t.Context()), want)
	}
}

func TestHTTPCredentialsFollowARedirectWithinTheirOrigin(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.Host == "api.test" {
			t.Errorf("another origin got %s %v", r.Host, r.Header)
		}
	}))
	defer other.Close()
	var own *httptest.Server
	own = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "CANARY" || r.Host != "api.test" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, map[string]string{"/a": own.URL + "/b", "/b": "/c", "/c": other.URL}[r.URL.Path], http.StatusFound)
	}))
	defer own.Close()

	target := httpProbe(t, strings.Replace(own.URL, "//", "//user:CANARY@", 1)+"/a")
	target.Header = http.Header{"Host": {"api.test"}}
	acctest.Must(t, target.Try(t.Context()))
}
