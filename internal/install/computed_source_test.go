package install_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestASourceCanUseAllThatInitKnows(t *testing.T) {
	t.Parallel()
	const ref = `source = "git::https://git.example.com/acme/net.git?ref=${%s}"`
	for engine, refs := range map[string][]string{
		acctest.ReferenceTofu: {
			`terraform.workspace == "default" ? "v1" : "none"`, `path.cwd != "" ? "v1" : "none"`,
			`fileexists("ref.tftpl") ? "v1" : "none"`, `templatefile("ref.tftpl", { major = 1 })`,
		},
		acctest.ReferenceTerraform: {`format("v%s", convert(1, string))`},
	} {
		hosts := acctest.NewModuleHosts(t)
		hosts.Tag("acme/net", "v1", acctest.Files{"main.tf": `output "name" { value = "net" }`})
		w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, engine), ""))
		w.ChooseEngine()
		w.Write("ref.tftpl", "v${major}")
		for i, expression := range refs {
			w.Write(fmt.Sprintf("m%d.tf", i), fmt.Sprintf("module \"m%d\" {\n"+ref+"\n}\n", i, expression))
		}
		w.Init().OK()
		w.Guard("lock").OK()

		fresh := hosts.Serve(w.CloneFor(w.Engine))
		fresh.ChooseEngine()
		fresh.Guard("init").OK()
		fresh.Run("plan").OK()
	}
}
