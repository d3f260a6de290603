//go:build unix

package install_test

import (
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAStoppedRunLosesNothing(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		asked, answer := make(chan bool, 10), make(chan bool)
		slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked <- true
			select {
			case <-answer:
			case <-r.Context().Done():
			}
			http.NotFound(w, r)
		}))
		defer slow.Close()
		defer close(answer)

		s.nested()
		s.lock()
		s.Guard("vendor").OK()
		before := s.committed()
		s.hosts.Release("acme/leaf/aws", "1.1.0", slow.URL+"/leaf.zip")

		// The server never answers, so this ends only if the interrupt reaches the engine.
		running := s.StartGuard("upgrade")
		<-asked
		running.Interrupt().Fails("Interrupted")
		s.wantUnchanged(before)

		for len(asked) > 0 {
			<-asked
		}
		running = s.StartGuard("upgrade")
		<-asked
		acctest.Must(t, syscall.Kill(running.PID(), syscall.SIGKILL))
		running.Wait()
		s.wantUnchanged(before)
		s.plan().OK().Shows("leaf 1.0.0")

		s.release("leaf", "1.1.0", says("leaf 1.1.0"))
		s.Guard("upgrade").OK()
		s.plan().OK().Shows("leaf 1.1.0")
	})
}
