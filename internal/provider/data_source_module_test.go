package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestModuleDescribesWhatIsInstalled(t *testing.T) {
	t.Parallel()
	hosts := lockHosts(t, "v1.2.0")
	hosts.Tag("acme/service", "v1.0.0", acctest.Files{
		"main.tf": acctest.RequiredProviders + lockCall("part", "./part", `name = "a"`, `zone = "b"`) + `
data "guard_module" "part" {
  dir  = path.module
  call = "part"
}
output "part" {
  value = data.guard_module.part
}`,
		"part/main.tf": `
variable "zone" {}
variable "name" {
  type = string
}
variable "disk" {
  type    = object({ size = optional(number, 10) })
  default = null
}`,
		"part/more.tf.json": `{"variable": {"tags": {"type": "map(string)", "default": {}}}}`,
	})
	w := hosts.Serve(acctest.New(t, lockDataSource+lockCall("service", "git::https://deploy:CANARY@git.example.com/acme/service.git?ref=v1.0.0")+`
resource "terraform_data" "later" {}
data "guard_module" "service" {
  dir    = null
  call   = terraform_data.later.id == "" ? "" : "service"
  ignore = null
}
data "guard_module" "ignoring" {
  call   = sensitive("service")
  ignore = ["part/*.json"]
}
output "service" {
  value = {
    source   = data.guard_module.service.source
    version  = data.guard_module.service.version
    inputs   = [data.guard_module.service.required_inputs, data.guard_module.service.input_types]
    asLocked = [for module in [data.guard_module.service, data.guard_module.ignoring] : module.hash == data.guard_module_lock.this.modules["module.service"].hash]
  }
}
output "part" {
  value = [module.service.part.source, module.service.part.version, module.service.part.required_inputs, module.service.part.input_types]
}`))
	w.Copy("examples/data-sources/guard_module", ".")
	w.Init().OK()
	w.Exec(acctest.ProviderBinary(t), "lock").OK()

	w.Apply().OK().Hides("CANARY")
	w.WantOutput("network_version", `"1.2.0"`)
	w.WantOutput("service", `{"source": "git::https://git.example.com/acme/service.git?ref=v1.0.0", "version": null, "inputs": [[], {}], "asLocked": [true, false]}`)
	w.WantOutput("part", `["./part", null, ["name", "zone"], {"zone": "any", "name": "string", "tags": "map(string)", "disk": "object({ size = optional(number, 10) })"}]`)
	w.Plan().NoChanges()
	w.Destroy().OK()
}

func TestModuleFailsInAnyMode(t *testing.T) {
	t.Parallel()
	rows := map[string]struct{ arguments, want string }{
		"misspelt": {`call = "networks"`, "error: call names no module block of the root module"},
		"secret":   {`call = sensitive(upper("canary"))`, "error: call names no module block of the root module"},
		"leaf":     {"dir = \"network\"\ncall = \"network\"", "error: call names no module block of module.network"},
		"astray":   {"dir = \"nowhere\"\ncall = \"network\"", "error: dir is not the folder of a module in this configuration"},
	}
	config := "provider \"guard\" {\n  mode = \"warn\"\n}\n" + lockCall("network", "./network")
	for name, row := range rows {
		config += fmt.Sprintf("data \"guard_module\" %q {\n%s\n}\n", name, row.arguments)
	}
	w := acctest.New(t, config)
	w.Write("network/main.tf", "")
	findings := lockFindings(w.Plan("-json").Fails(`Did you mean \"network\"?`).Hides("CANARY"))
	for name, row := range rows {
		lockWant(t, findings, name, row.want)
	}
}

func TestModuleLetsOneCallerServeTwoVersions(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	hosts := acctest.NewModuleHosts(t)
	release := func(version, attributes string) {
		hosts.Release("acme/workers/google", version, hosts.Archive(version+".zip", acctest.Files{"main.tf": `
variable "pools" {
  type = list(object({
    name = string # A comment is part of the expression.
    size = number
    spot = optional(bool, false)
    ` + attributes + `
  }))
}
output "pools" {
  value = var.pools
}`}))
	}
	w := hosts.Serve(acctest.New(t, ""))
	w.Copy("examples/guides/module-lock/two-versions", ".")
	w.Write("outputs.tf", "output \"pools\" {\n  value = module.workers.pools\n}\n")

	release("1.0.0", "")
	w.Apply().OK()
	w.WantOutput("pools", `[{"name": "web", "size": 3, "spot": false}]`)

	release("2.0.0", "disk_type = string")
	w.Init("-upgrade").OK()
	w.Apply().OK().Hides("known after apply")
	w.WantOutput("pools", `[{"name": "web", "size": 3, "spot": false, "disk_type": null}]`)

	example := w.Read("main.tf")
	w.Write("main.tf", strings.Replace(example, "size = 3", "size = 3, spott = true", 1))
	w.Plan().Fails("provider::guard::fill", `"spot"`)
	w.Write("main.tf", strings.Replace(example, "provider::guard::fill", "try", 1))
	w.Plan().Fails(`attribute "disk_type" is required`)
}

// A provider that read the tree or hashed the module again would see the file that is added between the two reads.
func TestModuleTreeIsReadOnceForEachProcess(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, lockCall("part", "./part")+`
resource "terraform_data" "start" {}
data "guard_module" "before" {
  call       = "part"
  depends_on = [terraform_data.start]
}
resource "terraform_data" "edit" {
  depends_on = [data.guard_module.before]
  provisioner "local-exec" {
    command = "echo 'variable \"added\" {}' > part/added.tf"
  }
}
data "guard_module" "after" {
  call       = "part"
  depends_on = [terraform_data.edit]
}
output "seen" {
  value = [data.guard_module.after.hash == data.guard_module.before.hash, data.guard_module.after.required_inputs]
}`)
	w.Write("part/main.tf", "")
	w.Apply().OK()
	w.Read("part/added.tf")
	w.WantOutput("seen", `[true, []]`)
}
