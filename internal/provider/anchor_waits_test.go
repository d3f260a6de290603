package provider_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// A service is a local HTTP server whose answers a test decides.
type service struct {
	*httptest.Server

	requests atomic.Int64
	latest   atomic.Pointer[http.Request]
	// status is what it answers. Zero hangs.
	status atomic.Int64
}

func startService(t *testing.T, status int64) *service {
	t.Helper()
	s := &service{}
	s.status.Store(status)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		s.latest.Store(r)
		if status := s.status.Load(); status != 0 {
			w.WriteHeader(int(status))
			return
		}
		<-r.Context().Done()
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *service) wantRequests(t *testing.T, want int64) {
	t.Helper()
	if got := s.requests.Swap(0); got != want {
		t.Errorf("the service got %d requests, want %d", got, want)
	}
}

func TestAnchorWaitsForRealServers(t *testing.T) {
	t.Parallel()
	var flaps, hangs, lookups atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("/flapping", func(w http.ResponseWriter, _ *http.Request) {
		if flaps.Add(1) == 3 {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	mux.HandleFunc("/hanging", func(_ http.ResponseWriter, r *http.Request) {
		if hangs.Add(1) == 1 {
			<-r.Context().Done()
		}
	})
	mux.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(300 * time.Millisecond) })
	selfSigned := httptest.NewTLSServer(mux)
	defer selfSigned.Close()
	plain, proxy := startService(t, http.StatusOK), startService(t, http.StatusTeapot)
	dns := acctest.StartDNS(t, func(string) bool { return lookups.Add(1) > 4 })

	w := acctest.New(t, later+fmt.Sprintf(`
resource "guard_anchor" "this" {
  wait_for {
    http        = "%[1]s/flapping"
    ca_cert_pem = file("ca.pem")
    successes   = 3
    interval    = "10ms"
  }
  wait_for {
    http     = "%[1]s/hanging"
    insecure = true
    interval = "10ms"
    timeout  = "12s"
  }
  wait_for {
    http     = "%[1]s/slow?${local.text}"
    insecure = local.yes
  }
  wait_for {
    http   = "http://behind-proxy.test/health"
    status = [418]
  }
  wait_for {
    dns        = "api.guard.test"
    dns_server = %[3]q
    interval   = "10ms"
  }
}
resource "guard_anchor" "unknown_blocks" {
  dynamic "wait_for" {
    for_each = split(",", local.text)
    content { tcp = sensitive(%[2]q) }
  }
}`, selfSigned.URL, plain.Listener.Addr(), dns))
	w.Write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: selfSigned.Certificate().Raw})))
	w.Env["HTTP_PROXY"] = proxy.URL

	w.Plan().Changes()
	proxy.wantRequests(t, 0)
	w.Lifecycle()
	proxy.wantRequests(t, 1)
	if flaps.Load() != 6 || hangs.Load() < 2 || lookups.Load() <= 4 || proxy.latest.Load().Host != "behind-proxy.test" {
		t.Errorf("got %d flapping and %d hanging requests, and %d lookups", flaps.Load(), hangs.Load(), lookups.Load())
	}
}

func waitingAnchor(s *service, headers string) string {
	return fmt.Sprintf(`
variable "rev" { default = 1 }
variable "path" { default = "health" }
variable "timeout" { default = "1h" }
variable "token" {
  default   = "CANARY-1"
  sensitive = true
}
resource "guard_anchor" "this" {
  triggers = { rev = var.rev }
  wait_for {
    http     = "%s/${var.path}?token=${sensitive("CANARY")}"
    %s = { Token = var.token, Absent = null }
    interval = "50ms"
    timeout  = var.timeout
  }
}
resource "terraform_data" "dependant" { input = [var.rev, guard_anchor.this.ready] }
`, s.URL, headers)
}

func TestAnchorWaitsAgainAfterATimeout(t *testing.T) {
	t.Parallel()
	s := startService(t, http.StatusServiceUnavailable)
	w := acctest.New(t, waitingAnchor(s, "headers"))
	w.Env["GUARD_MODE"] = "warn"
	timesOut := func(args ...string) {
		t.Helper()
		s.status.Store(http.StatusServiceUnavailable)
		w.Apply(append(args, "-var=timeout=3s")...).
			Fails("Error: "+s.URL+"/health was not ready after 3s", "Tries: ", "Last error: status 503 Service Unavailable", "The next apply waits again").
			Hides("CANARY-", "token=CANARY", "dependant: Creating", "dependant: Modifying")
		s.status.Store(http.StatusOK)
		s.requests.Store(0)
	}

	timesOut()
	w.Apply().OK().Shows("2 added, 0 changed, 0 destroyed")
	s.wantRequests(t, 1)

	w.Plan("-var=token=CANARY-2").NoChanges()
	timesOut("-var=rev=2")
	w.Apply("-var=rev=2", "-var=token=CANARY-2").OK().Shows("0 added, 2 changed, 0 destroyed")
	s.wantRequests(t, 1)
	if header := s.latest.Load().Header; header.Get("Token") != "CANARY-2" || header["Absent"] != nil {
		t.Errorf("the probe sent %v", header)
	}

	w.Apply("-var=rev=2", "-var=timeout=2h").OK().Shows("0 added, 1 changed")
	s.wantRequests(t, 0)
	w.Apply("-var=rev=2", "-var=path=other").OK()
	s.wantRequests(t, 1)
}

func TestAnchorWriteOnlyHeaders(t *testing.T) {
	t.Parallel()
	acctest.NeedVersion(t, "1.11", "write-only arguments")
	s := startService(t, http.StatusOK)
	w := acctest.New(t, strings.Replace(waitingAnchor(s, "headers_wo"), "sensitive = true", "ephemeral = true", 1))
	w.Apply().OK()
	if s.latest.Load().Header.Get("Token") != "CANARY-1" || strings.Contains(w.Read("terraform.tfstate"), "CANARY-1") {
		t.Error("the header must be sent, and not stored")
	}
	w.Plan("-var=token=CANARY-2").NoChanges()
	w.Destroy().OK()
}

func TestDeferDefersADataSourceWhileAnAnchorWaits(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, `
variable "rev" { default = 1 }
resource "guard_anchor" "this" { triggers = { rev = var.rev } }
module "reader" {
  source = "./reader"
  name   = provider::guard::defer("web", guard_anchor.this.ready)
}`)
	w.Module("reader", "variable \"name\" {}\ndata \"guard_check\" \"lookup\" { value = var.name }")
	const heldBack = "data.guard_check.lookup will be read during apply"
	w.Apply().OK().Shows(heldBack).InOrder("guard_anchor.this: Creation complete", "lookup: Reading")
	w.Plan().NoChanges()
	w.Plan("-var=rev=2").Changes().Shows(heldBack)
}
