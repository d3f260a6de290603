package faults_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// everything uses each resource and data source, and the functions that keep a cache, many times at once.
const everything = `
provider "guard" {
  aws_region = "us-east-1"
  aws { endpoint = %q }
}
module "inner" { source = "./inner" }
resource "guard_availability_zones" "this" {
  count          = 100
  size           = 1 + count.index %% 2
  instance_types = ["m${count.index %% 3}.large"]
}
resource "guard_availability_zones" "offline" {
  count  = 100
  cloud  = "gcp"
  region = "europe-west1"
}
resource "guard_check" "this" {
  count = 100
  value = provider::guard::templatestring("$${upper(a)}", { a = "n${count.index}" })
  errors = [
    provider::guard::check_type({ a = count.index }, "object({ a = number, b${count.index %% 3} = optional(list(string), []) })"),
    provider::guard::check_schema(count.index, { type = "integer", maximum = 100 + count.index %% 3 }),
  ]
}
resource "guard_anchor" "this" {
  count = 100
  value = provider::guard::conform({}, "object({ a = optional(number, ${count.index %% 3}) })")
  wait_for { http = %q }
  wait_for { tcp = %q }
}
data "guard_check" "this" { count = 100 }
data "guard_module" "this" {
  count = 100
  call  = "inner"
}
data "guard_module_lock" "this" { count = 100 }
data "guard_audit" "this" { count = 20 }
module "download" { source = %q }
data "guard_patch" "this" {
  count   = 20
  targets = ["module.download"]
  after   = ["module.inner"]
}
resource "guard_subnets" "this" {
  count       = 20
  cidr_blocks = ["10.${count.index}.0.0/16"]
  tiers       = { private = 20 }
}
data "guard_order" "this" {
  count = 100
  first = ["module.inner.terraform_data.first"]
  then  = ["module.inner.terraform_data.second"]
}
`

func TestAHundredAtOnceUnderTheRaceDetector(t *testing.T) {
	t.Parallel()
	acctest.Tool(t, "a C compiler", "cc")
	binary := filepath.Join(t.TempDir(), "terraform-provider-guard")
	// The generated EC2 client would take minutes to instrument and optimize. The SDK's core is instrumented.
	const plainEC2 = "-gcflags=github.com/aws/aws-sdk-go-v2/service/ec2=-N -l -race=false -dwarf=false"
	build := exec.Command("go", "build", "-race", plainEC2, "-ldflags=-s -w", "-o", binary, ".")
	build.Dir, build.Env = acctest.Root(), append(os.Environ(), "CGO_ENABLED=1")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	zones := acctest.FakeZones(1, 2, 3)
	for i := range zones {
		zones[i].InstanceTypes = []string{"m0.large", "m1.large", "m2.large"}
	}
	ec2 := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: zones})
	service := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer service.Close()

	download := acctest.NewModuleHosts(t).Archive("download.zip", acctest.Files{"main.tf": `resource "terraform_data" "last" {}`})

	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), fmt.Sprintf(everything, ec2.URL, service.URL, service.Listener.Addr(), download))
	w.Module("inner", "resource \"terraform_data\" \"first\" {}\nresource \"terraform_data\" \"second\" { input = terraform_data.first.id }")
	w.UseProviderBinary(binary)
	reports := t.TempDir()
	w.Env["GORACE"] = "atexit_sleep_ms=0 log_path=" + filepath.Join(reports, "race")

	w.Init().OK()
	w.Guard("patch").OK()
	w.Env["GUARD_LOCK"] = "update"
	w.Apply("-parallelism=100").OK().Shows("423 added")
	delete(w.Env, "GUARD_LOCK")
	w.Plan("-parallelism=100").NoChanges()
	w.Destroy("-parallelism=100", "-refresh=false").OK()

	found, err := os.ReadDir(reports)
	acctest.Must(t, err)
	for _, report := range found {
		text, err := os.ReadFile(filepath.Join(reports, report.Name()))
		t.Errorf("%s %v", text, err)
	}
}
