package install_test

import (
	"fmt"
	"testing"
)

// testRun checks what a module says.
func testRun(name, source, says string) string {
	return fmt.Sprintf(`run %q {
  command = plan
  module { source = %q }
  assert {
    condition     = output.says == %q
    error_message = "Another version."
  }
}
`, name, source, says)
}

func TestTestRunsGetTheLockedModules(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("net", "1.0.0", says("locked"))
		s.release("helper", "1.0.0", says("helper"))
		s.Write("main.tf", call("net", "acme/net/aws")+saying("module.net.says"))
		s.Write("examples/basic/main.tf", call("root", "../..")+saying("module.root.says"))
		s.Write("checks/a.b.tftest.hcl", testRun("example", "./examples/basic", "locked"))
		s.Write("main.tftest.hcl", testRun("direct", "acme/net/aws", "locked"))
		s.Guard("upgrade").OK()
		s.release("net", "1.1.0", says("newer"))
		const checks = "-test-directory=checks"
		s.Guard("init", checks).OK().Hides("1.1.0")
		s.Run("test", checks).OK().Shows("2 passed")

		s.Write("helper.tftest.hcl", testRun("setup", "acme/helper/aws", "helper"))
		const lacking = `A module of the test run "setup" is not in modules.vendor`
		s.Guard("vendor").OK().Shows("Warning: " + lacking)
		s.remove(".terraform")
		s.Guard("init", checks).Fails(lacking, "helper.tftest.hcl line 3").Hides("Downloading")
		s.Run("get").OK()
		s.hosts.DeleteRepositories()
		s.Guard("init", checks).OK().Hides("Downloading")
		s.Run("test", checks).OK().Shows("3 passed")
	})
}
