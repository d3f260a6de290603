package provider_test

import (
	"errors"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// terraform-plugin-testing hands the test's own environment to the CLI, and runs the provider in this process.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "guard-test")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(home) }()

	environment, err := acctest.Environment(home)
	if err != nil {
		log.Panic(err)
	}
	delete(environment, "HOME") // Go needs its caches to build the provider.
	environment["GUARD_MODE"], environment["GUARD_LOCK"] = "", ""
	environment["TF_ACC_PROVIDER_NAMESPACE"] = "terraformproviderguard"
	for name, value := range environment {
		// terraform-exec refuses to inherit the variables that it sets itself.
		if name != "TF_INPUT" && name != "TF_IN_AUTOMATION" && name != "TF_DISABLE_PLUGIN_TLS" {
			_ = os.Setenv(name, value)
		}
	}
	m.Run()
}

// useEngine sets the same for every test, so parallel ones do not mind.
func useEngine(engine acctest.Engine) error {
	return errors.Join(os.Setenv("TF_ACC_TERRAFORM_PATH", engine.Path), os.Setenv("TF_ACC_PROVIDER_HOST", engine.Host()))
}

// runSteps runs steps on terraform-plugin-testing, which follows each with a second plan and ends with a destroy.
func runSteps(t *testing.T, steps ...resource.TestStep) {
	t.Helper()
	engine := acctest.CLI(t)
	acctest.Must(t, useEngine(engine))
	for i, step := range steps {
		if step.Config != "" && !strings.Contains(step.Config, "required_providers") {
			steps[i].Config = acctest.RequiredProviders + step.Config
		}
	}
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"guard": func() (tfprotov6.ProviderServer, error) { return provider.NewServer("test"), nil }, //nolint:unparam // The library sets the signature.
		},
		Steps: steps,
	})
}
