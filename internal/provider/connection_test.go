package provider_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// The other tests turn TLS off, to save time.
func TestEnginesConnectWithTLS(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
resource "guard_check" "this" { value = "connected" }
output "value" { value = guard_check.this.value }`)
	delete(w.Env, "TF_DISABLE_PLUGIN_TLS")
	w.Apply().OK()
	w.WantOutput("value", `"connected"`)
	w.Plan().NoChanges()
	w.Destroy().OK()
}
