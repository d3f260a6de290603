package provider_test

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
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

// keepProviderRunning starts one process of the provider, which then serves every command of the workspace.
func keepProviderRunning(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	const cookie = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2" // It is the same for all providers.
	command := w.Command(acctest.ProviderBinary(t))
	command.Env = append(command.Env, server.CookieVariable+"="+cookie)
	stdout, err := command.StdoutPipe()
	acctest.Must(t, err)
	acctest.Must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // The end of the test kills it.
	handshake, err := bufio.NewReader(stdout).ReadString('\n')
	acctest.Must(t, err)
	fields := strings.Split(handshake, "|")
	t.Cleanup(func() { _ = os.Remove(fields[3]) })
	w.Env["TF_REATTACH_PROVIDERS"] = fmt.Sprintf(`{%q: {"Protocol": "grpc", "ProtocolVersion": 6, "Pid": %d, "Test": true,
		"Addr": {"Network": %q, "String": %q}}}`, provider.Address, command.Process.Pid, fields[2], fields[3])
}

func TestAReusedProcessRemembersNothingOfAnEarlierPlan(t *testing.T) {
	t.Parallel()
	fake := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: acctest.FakeZones(1, 2)})
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), fmt.Sprintf(`
variable "mode" {}
variable "region" {}
provider "guard" {
  mode       = var.mode
  aws_region = var.region
  aws { endpoint = %q }
}
module "m" { source = "./m" }
resource "guard_check" "this" { errors = ["Not ready."] }
resource "guard_availability_zones" "this" { size = 1 }
data "guard_module" "m" { call = "m" }
data "guard_order" "m" {
  first = ["module.m.terraform_data.a"]
  then  = ["module.m.terraform_data.b"]
}
output "hash" { value = data.guard_module.m.hash }
output "zone" { value = "${guard_availability_zones.this.region} ${guard_availability_zones.this.selected[0]}" }`, fake.URL))
	const resources = "resource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" { %s }\n"
	w.Write("m/main.tf", fmt.Sprintf(resources, "input = terraform_data.a.id"))
	w.Init().OK()
	keepProviderRunning(t, w)
	plan := func(region string) (zone, hash any) {
		outputs := w.SavedPlan("-var=mode=warn", "-var=region="+region).PlannedValues.Outputs
		return outputs["zone"].Value, outputs["hash"].Value
	}

	firstZone, firstHash := plan("us-east-1")
	fake.Become(acctest.FakeAccount{Zones: acctest.FakeZones(4, 5)})
	w.Write("m/main.tf", fmt.Sprintf(resources, ""))
	secondZone, secondHash := plan("us-east-1")
	if firstZone != "us-east-1 use1-az1" || secondZone != "us-east-1 use1-az4" || firstHash == secondHash {
		t.Errorf("got %v and then %v, and the hashes %v and %v", firstZone, secondZone, firstHash, secondHash)
	}
	w.Plan("-var=mode=strict", "-var=region=eu-west-1").
		Fails("Error: Not ready.", `with data.guard_order.m`, `region = "eu-west-1"`)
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
