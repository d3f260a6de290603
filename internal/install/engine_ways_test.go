package install_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestNoSpellingOfACredentialIsPrinted(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		archive := s.hosts.Archive("net.zip", says("net"))
		withUser := func(user string) string { return strings.Replace(archive, "://", "://"+user+"@", 1) }
		var config string
		for i, source := range []string{
			archive + "?auth[key]=CANARY", archive + "?CANARY", archive + "?archive=zip#CANARY",
			s.hosts.URL + "/absent.zip?CANARY==&auth[key]=CANARY",
			withUser("u:1a/CANARY"), withUser("u:1CANARY/a"), withUser("u:CANARY?a"),
		} {
			config += call(fmt.Sprint("net", i), source)
		}
		s.Write("main.tf", config)
		s.Guard("init").Fails("redacted").Hides("CANARY")
		s.Guard("upgrade").Fails("cannot be downloaded").Hides("CANARY")
	})
}

func TestOptionsOfInitInTheEnvironment(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", says("old"))
	s.release("net", "2.0.0", says("new"))
	s.Write("main.tf", `variable "ref" { default = "v1.0.0" }`+"\n"+call("net", gitHost+"net.git?ref=${var.ref}")+saying("module.net.says"))
	s.Write("my prod.tfvars", `ref = "v2.0.0"`)
	s.Write("checks/main.tftest.hcl", "run \"net\" {\nmodule { source = \""+gitHost+"net.git?ref=v2.0.0\" }\n}\n")
	s.Env["TF_CLI_ARGS_init"] = `-var-file 'my prod.tfvars' -test-directory=checks`
	s.Guard("upgrade").OK().Shows("ref=v2.0.0")
	s.Guard("vendor").OK()
	s.hosts.DeleteRepositories()
	s.remove(".terraform")
	s.Guard("init").OK()
	s.only(installed + "test.checks.main.net/main.tf")

	// The engine lets TF_CLI_ARGS override the variable of the command, and the command line both.
	s.Env["TF_CLI_ARGS"] = "-var=ref=v1.0.0"
	s.Guard("init").Fails("no longer fits", "guard upgrade module.net with the same variables")
	s.Guard("init", "-var=ref=v2.0.0").OK()
	s.Env["TF_CLI_ARGS"] = "-var='ref=CANARY"
	s.Guard("init").Fails("TF_CLI_ARGS cannot be split").Hides("CANARY")
}

func TestALinkedLocalModuleCallsItsRealNeighbour(t *testing.T) {
	s := onOneEngine(t)
	s.hosts.Tag("net", "v1", files{
		"main.tf": call("linked", "./linked"), "linked": "-> deep/real",
		"deep/real/main.tf": call("other", "../other"), "deep/other/main.tf": "",
	})
	files{
		"main.tf": call("linked", "./linked") + call("net", gitHost+"net.git?ref=v1"), "linked": "-> shared/real",
		"shared/real/main.tf":  call("other", "../other", "size = 1"),
		"shared/other/main.tf": `variable "size" {}`,
		"other/main.tf":        "not what the engine reads {",
	}.WriteTo(t, s.Dir)
	s.Guard("audit", "-skip-uninstalled").OK()
	s.lock()
	s.Guard("audit").OK().FindsNothing()
	s.remove(".terraform")
	s.Guard("init").OK()
	s.plan().OK()
}

func TestInitFromAModuleThatHasALock(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("net", "1.0.0", says("locked"))
		s.Write("main.tf", call("net", "acme/net/aws")+saying("module.net.says"))
		s.Guard("upgrade").OK()
		s.hosts.Tag("root", "v1", s.committed())
		s.release("net", "1.1.0", files{"main.tf": saying("var.new") + `variable "new" {}`})

		copied := siteOf(t, acctest.NewOn(t, s.Engine, ""), s.hosts)
		copied.Guard("init", "-from-module="+gitHost+"root.git?ref=v1").OK()
		copied.plan().OK().Shows(`"locked"`)

		copied.Write(installed+"modules.json", "")
		copied.Guard("init").OK()
	})
}

func TestVersionsThatDifferOnlyInBuildMetadata(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		release := func(build string) {
			s.hosts.Tag("net", build, says(build))
			s.hosts.Release("acme/net/aws", "1.0.0+"+build, gitHost+"net.git?ref="+build)
		}
		release("c")
		s.Write("main.tf", call("net", "acme/net/aws")+saying("module.net.says"))
		s.Guard("upgrade").OK()
		// The engines take the first that the registry lists, whichever is asked for.
		release("b")
		s.remove(".terraform")
		s.Guard("init").OK()
		s.plan().OK().Shows(`says = "c"`)
		s.Guard("upgrade").OK()
		s.plan().OK().Shows(`says = "b"`)

		// An archive does not lead to the locked commit.
		s.hosts.Release("acme/net/aws", "1.0.0+a", s.hosts.Archive("net.zip", says("a")))
		s.remove(".terraform")
		s.Guard("init").Fails("The registry now gives 1.0.0+a for 1.0.0+b", "guard upgrade module.net")
	})
}

func TestASourceOnTheHostOfTheBackend(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", says("net"))
	// Neither host may be looked up if guard gets it wrong.
	config, err := os.OpenFile(s.Env["TF_CLI_CONFIG_FILE"], os.O_APPEND|os.O_WRONLY, 0)
	acctest.Must(t, err)
	for _, host := range []string{"localterraform.com", "app.terraform.io"} {
		_, err = fmt.Fprintf(config, "host %q {\n  services = { \"modules.v1\" = %q }\n}\n", host, s.hosts.URL+"/absent/")
		acctest.Must(t, err)
	}
	acctest.Must(t, config.Close())
	s.Write("main.tf", call("net", "localterraform.com/acme/net/aws"))
	backend := func(block string) { s.Write("backend.tf", "terraform {\n"+block+"\n}\n") }

	backend("cloud {}")
	s.Guard("upgrade").Fails("Downloading app.terraform.io/acme/net/aws")
	s.Env["TF_CLOUD_HOSTNAME"] = "registry.example.com"
	s.Guard("upgrade").OK().Shows("+ module.net (localterraform.com/acme/net/aws 1.0.0)")
	delete(s.Env, "TF_CLOUD_HOSTNAME")

	s.Write("remote.hcl", `hostname = "registry.example.com"`)
	for block, option := range map[string]string{
		`cloud { hostname = "registry.example.com" }`: "-input=false", `backend "remote" {}`: "-backend-config=remote.hcl",
	} {
		backend(block)
		s.remove(".terraform")
		s.Guard("init", "-backend=false", option).OK()
	}
}

func TestAPackageWithAwkwardFiles(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", files{
		"main.tf":                   saying(`join("", [for name in [".gitignore", ".github/ci.yml"] : file("${path.module}/seed/${name}")])`),
		"seed/.gitignore":           "*.log",
		"seed/.github/ci.yml":       "ci",
		"guard_patch_0123456789.tf": "# Generated by guard patch. Do not edit or commit it.\n",
		"caf\xe9/menu\xe9.txt":      "",
	})
	s.Write("main.tf", call("a", "acme/net/aws")+call("b", "acme/net/aws")+saying("module.b.says"))
	s.Guard("upgrade").OK()
	s.Guard("upgrade", "-check").OK().Shows("would change 0 modules")
	s.Guard("vendor").Fails(`The name "caf\xe9"`, `list "caf?" in ignore`)
	s.Guard("lock", "-ignore=caf?").OK()
	s.Guard("vendor").OK()

	s.hosts.DeleteRepositories()
	clone := s.clone()
	clone.Guard("vendor", "-check").OK()
	clone.Guard("init").OK()
	clone.plan().OK().Shows(`says = "*.logci"`)
}

// The fixture has a vendored copy of version 2. It may never change.
func TestTheSecondVendoredFormatStillOpens(t *testing.T) {
	s := onOneEngine(t)
	s.Copy("internal/install/testdata/vendor2", ".")
	before := s.committed()
	s.Guard("init").OK()
	s.plan().OK().Shows(`says = "*.logci"`)
	s.remove(vendorDir)
	s.Guard("vendor").OK()
	s.wantUnchanged(before)
}

func TestAdviceWorksForALockOfAnotherName(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", says("net"))
	config := call("net", "acme/net/aws") + "data \"guard_module_lock\" \"this\" {\nfile = \"prod.lock.json\"\nignore = [\"builds\"]\n}\n"
	s.Config(config)
	s.Guard("init").OK().Shows("run guard lock -file prod.lock.json and commit")
	s.Guard("vendor").Fails("run guard lock -file prod.lock.json for")
	s.plan().Fails("guard lock -file prod.lock.json").Hides("PATTERN")
	s.Guard("lock").OK().Shows("Created the module lock prod.lock.json")
	s.plan().OK()
	s.Config(config + call("more", "acme/net/aws"))
	s.Guard("init").Fails("run guard upgrade -file prod.lock.json module.more,")
}

func TestTheAuditRefusesAVersionThatIsNoLongerAskedFor(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", says("old"))
	config := func(version, arguments string) {
		s.Write("main.tf", fmt.Sprintf("locals { version = %q }\n", version)+
			call("git", gitHost+"net.git?ref=v"+version, arguments)+
			call("registry", "acme/net/aws", fmt.Sprintf("version = %q", version), arguments)+
			call("computed", gitHost+"net.git?ref=v${local.version}"))
	}
	config("1.0.0", "")
	s.Init().OK()
	s.Guard("audit").OK().FindsNothing()
	config("2.0.0", "only_in_two = 1")
	s.Guard("audit").Fails("Error: The source of module.git has changed", "Error: The version of module.registry has changed",
		"Warning: The source of module.computed has changed").Hides("Unsupported argument")
	s.Guard("audit", "-skip-uninstalled").OK()
}
