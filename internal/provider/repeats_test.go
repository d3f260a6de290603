package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestOneFailureAmongEqualInstancesIsReported(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "failing" {
  type    = number
  default = null
}
resource "guard_check" "this" {
  count = 6
  assert {
    condition     = count.index != var.failing
    error_message = "This one fails."
  }
}`)
	failFourth := func() {
		t.Helper()
		found := w.Plan("-json", "-var=failing=4").Fails().Diagnostics()
		if len(found) != 1 || found[0].Address != "guard_check.this[4]" {
			t.Errorf("got %+v, want one failure at guard_check.this[4]", found)
		}
	}
	failFourth()
	w.Apply().OK()
	failFourth()
	w.Plan().NoChanges()
	w.Destroy().OK()
}

func TestEqualChecksArePlannedOnce(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `resource "guard_check" "this" { count = 5 }`)
	w.Env["TF_LOG_PROVIDER"] = "trace"
	planned := 0
	for line := range strings.Lines(w.Plan().Changes().Shows("5 to add").Output) {
		if strings.Contains(line, "Received request") && strings.Contains(line, "tf_rpc=PlanResourceChange") {
			planned++
		}
	}
	if planned != 1 {
		t.Errorf("the SDK logged %d requests, want 1", planned)
	}
}

func TestEqualChecksFollowTheirOwnProviderBlock(t *testing.T) {
	t.Parallel()
	acctest.New(t, `
provider "guard" {
  alias = "lenient"
  mode  = "warn"
}
resource "guard_check" "enforced" { errors = ["Not ready."] }
resource "guard_check" "lenient" {
  provider = guard.lenient
  errors   = ["Not ready."]
}`).Plan().Fails("Error: Not ready.", "Warning: Not ready.")
}

func TestEqualAnchorsEachWait(t *testing.T) {
	t.Parallel()
	s := startService(t, http.StatusOK)
	acctest.New(t, fmt.Sprintf(`
resource "guard_anchor" "this" {
  count = 3
  wait_for { http = %q }
}`, s.URL)).Lifecycle()
	s.wantRequests(t, 3)
}
