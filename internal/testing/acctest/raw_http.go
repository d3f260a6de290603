package acctest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

// StartRawHTTP starts a server on loopback that answers each request with exactly the given bytes, valid HTTP or not.
func StartRawHTTP(t testing.TB, answer func(*http.Request) string) (url string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(connection, answer(r))
			_ = connection.Close()
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}
