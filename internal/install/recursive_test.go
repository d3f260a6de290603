package install_test

import (
	"strings"
	"testing"
)

func TestLockAndUpgradeInSeveralRootModules(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", says("old"))
	root := call("shared", "../../modules/shared") + saying("module.shared.says")
	files{
		"modules/shared/main.tf": call("net", "acme/net/aws") + saying("module.net.says"),
		"envs/broken/main.tf":    call("absent", "acme/absent/aws"),
		"envs/dev/main.tf":       root,
		"envs/prod/main.tf":      root + `data "guard_module_lock" "this" { file = "prod.lock.json" }`,
		"plain/main.tf":          saying("1"),
	}.WriteTo(t, s.Dir)
	wantDownloads := func(want int, args ...string) {
		t.Helper()
		result := s.Guard(args...).Fails("Done in 2 root modules. Failed in envs/broken.", "envs/broken/main.tf line 1")
		if got := result.Count("Downloading acme/net/aws"); got != want {
			t.Errorf("%d downloads in:\n%s", got, result.Output)
		}
	}
	wantDownloads(1, "upgrade", "-recursive")
	locked := s.Read(s.only("*/*/" + lockFile))
	if !strings.Contains(locked, `"commit"`) || s.Read("envs/prod/prod.lock.json") != locked || s.committed()["plain/"+lockFile] != "" {
		t.Errorf("wrong locks in %v", s.committed())
	}
	s.Guard("lock", "-recursive", "-check").Fails("module.absent is not installed").
		InOrder("envs/dev: The installed modules match modules.lock.json", "envs/prod: The installed modules match prod.lock.json")
	s.remove("envs/dev/" + lockFile)
	s.Guard("lock", "-recursive").Fails().InOrder("envs/dev: Created the module lock", "envs/prod:", "is up to date")

	// Once for the new version, and once for the locked one that it is compared with.
	s.release("net", "1.1.0", says("new"))
	s.remove("envs/dev/.terraform")
	s.remove("envs/prod/.terraform")
	wantDownloads(2, "upgrade", "-recursive", "-check")

	s.Guard("upgrade", "-recursive", "module.shared").OK().Shows("1.0.0 -> 1.1.0").Hides("Failed")
	s.Run("-chdir=envs/dev", "plan", "-no-color").OK().Shows(`says = "new"`)
	s.Guard("-chdir=envs/dev", "upgrade", "-recursive", "module.other").Fails("matches no downloaded module in any root module")
	s.Env["TF_DATA_DIR"] = t.TempDir()
	s.Guard("upgrade", "-recursive").Fails("cannot share a data directory")
}

func TestTheAuditReadsAVendoredModuleThatIsNotInstalled(t *testing.T) {
	s := onOneEngine(t)
	s.release("leaf", "1.0.0", files{
		"variables.tf": "-> shared/variables.txt", "shared/variables.txt": `variable "disk" { type = object({ size = optional(number) }) }`,
	})
	s.release("top", "1.0.0", files{"main.tf": `variable "disk" {}` + "\n" + call("leaf", "acme/leaf/aws", "disk = var.disk")})
	s.Config(enforced + call("top", "acme/top/aws", `version = "~> 1.0"`, "disk = { size = 1 }"))
	s.Guard("upgrade").OK()
	s.Guard("vendor").OK()
	s.remove(".terraform")

	hook := []string{"audit", "-recursive", "-skip-uninstalled", "-notes"}
	s.Guard(hook...).OK().Shows("Audited 1 root module", "guard_module_lock.this was not checked").Hides("is not installed")
	s.edit("main.tf", "size", "sise")
	s.Guard(hook...).Fails("sise", `Did you mean "size"`)
	s.Guard("audit").Fails("module.top is not installed").Hides("sise\"")
	s.edit("main.tf", "~> 1.0", "~> 2.0")
	s.Guard(hook...).OK().Shows("module.top is not installed")
}
