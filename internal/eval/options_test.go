package eval_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

func TestOptionFiles(t *testing.T) {
	t.Parallel()
	const archive = "-- main.tf --\n-- a.txt --\nown\n"
	other := host.Overlay(filesOf(archive), map[string][]byte{
		rootDir + "/a.txt": []byte("other\n"), rootDir + "/large": make([]byte, limits.MaxResultBytes+1),
	}, map[string]string{"TF_WORKSPACE": "prod"})
	check(t, evaluate(t, archive, eval.Options{}), `
value file("a.txt")       => "own\n"
value terraform.workspace => ?`)
	check(t, evaluate(t, archive, eval.Options{Files: other}), `
value file("a.txt")       => "other\n"
value terraform.workspace => "prod"
causes file("large")      => undecided: the function file`)
}

// schemas has object types by provider, kind and type, as in "acme/cloud data.cloud_image".
type schemas map[string]cty.Type

func (s schemas) of(provider string, subject plugin.Subject) *plugin.Block {
	object, found := s[provider+" "+string(subject.Kind)+subject.Type]
	if !found {
		return nil
	}
	attributes := map[string]*plugin.Attribute{}
	for name, ty := range object.AttributeTypes() {
		attributes[name] = &plugin.Attribute{Type: ty, Sensitive: name == "key", WriteOnly: name == "token"}
	}
	return plugin.NewBlock(attributes, nil)
}

func TestOptionSchemas(t *testing.T) {
	t.Parallel()
	const archive = `-- main.tf --
terraform {
  required_providers {
    cloud = { source = "acme/cloud" }
  }
}
resource "cloud_vm" "a" {
  count = 1
  cores = "2"
  name  = sensitive(7)
  zones = null
  key   = "a"
  token = "b"
}
resource "cloud_disk" "a" { size = "2" }
data "cloud_vm" "a" {}
`
	check(t, evaluate(t, archive, eval.Options{}), `
value cloud_vm.a[0].cores   => "2"
value cloud_vm.a[0].zones   => ?
failures cloud_vm.a[0].size => none`)
	check(t, evaluate(t, archive, eval.Options{Schemas: schemas{
		"acme/cloud cloud_vm": cty.Object(map[string]cty.Type{
			"id": cty.String, "name": cty.String, "cores": cty.Number, "zones": cty.Set(cty.String),
			"key": cty.String, "token": cty.String,
		}),
		"acme/cloud data.cloud_vm": cty.Object(map[string]cty.Type{"found": cty.Bool}),
	}.of}), `
value cloud_vm.a[0].cores   => 2
sources cloud_vm.a[0].cores => main.tf:8 > cloud_vm.a[0].cores; chosen by main.tf:7
value cloud_vm.a[*].cores   => [2]
value cloud_vm.a[0].name    => sensitive("7")
value cloud_vm.a[0].zones   => ?set(string)
causes cloud_vm.a[0].zones  => undecided: cloud_vm.a[0].zones
causes cloud_vm.a[0].id     => after apply: cloud_vm.a[0].id
failures cloud_vm.a[0].size => cloud_vm has no attribute "size"
value cloud_vm.a[0].key     => sensitive("a")
value cloud_vm.a[0].token == null => true
value data.cloud_vm.a.found => ?bool
value cloud_disk.a.size     => "2"`)
}

func TestOptionRemoteOutputs(t *testing.T) {
	t.Parallel()
	network := evaluate(t, `-- network.tf --
locals { range = "10.0.0.0/16" }
resource "aws_vpc" "a" {}
output "vpc" { value = { range = local.range, id = aws_vpc.a.id } }
output "unset" { value = null }
output "token" {
  value     = "secret"
  sensitive = true
}
`, eval.Options{})
	const archive = `-- main.tf --
resource "terraform_data" "a" {}
data "terraform_remote_state" "a" {
  for_each = { known = "network", other = "elsewhere", late = "network" }
  backend  = "local"
  config   = { path = each.value, token = each.key == "late" ? terraform_data.a.id : "" }
  defaults = { unset = "fallback", vpc = "fallback" }
}
locals { outputs = { for key, state in data.terraform_remote_state.a : key => state.outputs } }
`
	outputsOf := func(settings *eval.Value) *eval.Outputs {
		if !settings.GetAttr("config").GetAttr("path").RawEquals(cty.StringVal("network")) {
			return nil
		}
		return network.Outputs("net", 0, func(at hcl.Range) hcl.Range { return at })
	}
	check(t, evaluate(t, archive, eval.Options{}), `value local.outputs.known => ?`)
	root := evaluate(t, archive, eval.Options{RemoteOutputs: outputsOf})
	check(t, root, `
value local.outputs.known           => {token = hidden("secret"), unset = "fallback", vpc = {id = ?string, range = "10.0.0.0/16"}}
basis local.outputs.known.vpc.range => other root
causes local.outputs.known.vpc      => undecided: data.terraform_remote_state.a["known"].outputs.vpc
causes local.outputs.known.vpc.id   => undecided: data.terraform_remote_state.a["known"].outputs.vpc
causes local.outputs.known.vcp      => failed: the output vcp
causes local.outputs.other          => undecided: data.terraform_remote_state.a["other"].outputs
causes local.outputs.late           => after apply: terraform_data.a.id`)

	const trace = `network.tf:1 > local.range > output.vpc of net > data.terraform_remote_state.a["known"].outputs > local.outputs`
	if got := describeSource(resultOf(t, root, "local.outputs.known.vpc.range").Sources()[0]); got != trace {
		t.Errorf("the nearest source is %s", got)
	}
	if reads := root.UnknownOutputs(); len(reads) != 1 || reads[0].Summary != `net has no output "vcp"` {
		t.Errorf("the reads of unknown outputs are %v", reads)
	}
}

func TestOptionRecipes(t *testing.T) {
	t.Parallel()
	const archive = `-- main.tf --
resource "aws_vpc" "a" {}
locals { id = aws_vpc.a.id }
`
	for _, row := range []struct {
		other   string
		records bool
		want    eval.Likeness
	}{
		{"lower(local.id)", true, eval.Same},
		{"upper(local.id)", true, eval.Different},
		{"lower(local.id)", false, eval.Unsure},
		{"upper(local.id)", false, eval.Unsure},
	} {
		recipeOf := func(expression string) eval.Recipe {
			root := evaluate(t, archive, eval.Options{Recipes: row.records})
			return new(eval.Recipes).OfArgument(resultOf(t, root, expression).Value)
		}
		if got := recipeOf("lower(aws_vpc.a.id)").Compare(recipeOf(row.other)); got != row.want {
			t.Errorf("%+v: got %d", row, got)
		}
	}
}

func TestOptionHolds(t *testing.T) {
	t.Parallel()
	const archive = `-- main.tf --
data "aws_vpc" "held" {}
data "aws_vpc" "free" {}
`
	holds := func(scope *eval.Scope, data addrs.Symbol) []*eval.Hold {
		return map[string][]*eval.Hold{"aws_vpc.held": {{Module: scope.Module}}}[data.Name]
	}
	check(t, evaluate(t, archive, eval.Options{Holds: holds}), `
causes data.aws_vpc.held.id => after apply: data.aws_vpc.held.id
causes data.aws_vpc.free.id => undecided: data.aws_vpc.free.id`)
}

func TestAPipedVariablesFileServesEveryEvaluation(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	acctest.Must(t, err)
	defer func() { acctest.Must(t, reader.Close()) }()
	_, err = writer.WriteString(`a = "piped"`)
	acctest.Must(t, err)
	acctest.Must(t, writer.Close())
	dir := t.TempDir()
	acctest.Files{"main.tf": `variable "a" {}`}.WriteTo(t, dir)
	tree, err := module.Load(dir)
	acctest.Must(t, err)
	for range 2 {
		assignments, _ := eval.ReadAssignments(tree, []eval.Option{{VarFile: fmt.Sprint("/dev/fd/", reader.Fd())}})
		check(t, eval.Root(tree, eval.Options{Assignments: assignments}), `value var.a => "piped"`)
	}
}
