package module_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func rootConfig(t *testing.T, files acctest.Files) *module.Config {
	t.Helper()
	dir := t.TempDir()
	files.WriteTo(t, dir)
	tree, err := module.LoadWith(dir, module.Options{Partial: true})
	acctest.Must(t, err)
	return tree.Root.Config
}

func referenced(references []module.Reference) []string {
	var names []string
	for _, reference := range references {
		names = append(names, reference.String())
	}
	return names
}

func TestEveryPlaceThatHoldsAReferenceIsListed(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"main.tf": `
terraform {
  backend "s3" { key = var.r01 }
  required_providers { aws = { configuration_aliases = [aws.west] } }
}
provider "aws" { region = var.r02 }
variable "v" {
  type = object({ a = string })
  validation { condition = var.r03 }
}
locals { l = var.r04 }
module "m" {
  source     = "./m"
  count      = var.r05
  input      = var.r06
  providers  = { aws = aws.west }
  depends_on = ["var.r07"]
}
resource "a" "b" {
  provider = aws.west
  outer {
    dynamic "rule" {
      for_each = var.r08
      iterator = it
      content { port = [it.value, var.r09] }
    }
  }
  lifecycle {
    ignore_changes = [tags.name]
    precondition { condition = var.r10 }
  }
  provisioner "local-exec" { command = var.r11 }
}
import {
  to = c.d
  id = var.r12
}
moved {
  from = e.f
  to   = a.b
}
check "c" {
  assert { condition = var.r13 }
}
output "o" { value = var.r14 }`,
		"main.tf.json": `{
"terraform": {"backend": {"s3": {"key": "${var.r01}"}}},
"provider": {"aws": {"region": "${var.r02}"}},
"variable": {"v": {"default": "${var.no}", "validation": [{"condition": "${var.r03}"}]}},
"locals": {"l": "${var.r04}"},
"module": {"m": {"source": "./m", "count": "${var.r05}", "dynamic": {"a": "${var.r06}"}, "depends_on": ["var.r07"]}},
"resource": {"a": {"b": {"//": "${var.no}",
  "outer": {"dynamic": {"rule": {"for_each": "${var.r08}", "iterator": "it",
    "content": {"port": ["${it.value}", "${var.r09}"]}}}},
  "lifecycle": {"precondition": {"condition": "${var.r10}"}},
  "provisioner": [{"local-exec": {"command": "${var.r11}"}}]}}},
"import": {"to": "${c.d}", "id": "${var.r12}"},
"check": {"c": {"assert": {"condition": "${var.r13}"}}},
"output": {"o": {"value": "${var.r14}"}}}`,
	} {
		var want []string
		for i := 1; i <= 14; i++ {
			want = append(want, fmt.Sprintf("var.r%02d", i))
		}
		config := rootConfig(t, acctest.Files{name: content})
		if got := referenced(config.References(func(module.Reference) bool { return true })); !slices.Equal(got, slices.Insert(want, 11, "c.d")) {
			t.Errorf("%s has the references %q", name, got)
		}
		if got := referenced(config.Calls["m"].References); !slices.Equal(got, []string{"var.r05", "var.r07"}) {
			t.Errorf("the module block in %s waits for %q", name, got)
		}
		conditions := config.Resources[addrs.Symbol{Name: "a.b"}].Conditions()
		if len(conditions) != 1 || conditions[0].Type != "precondition" || len(config.Variables["v"].Conditions()) != 1 {
			t.Errorf("%s has the conditions %v", name, conditions)
		}
	}
}

func TestAnOverrideFileReplacesNestedBlocksByType(t *testing.T) {
	t.Parallel()
	resource := rootConfig(t, acctest.Files{
		"main.tf": `resource "a" "b" {
  kept { x = var.kept }
  rule { x = var.replaced }
  rule { x = var.replaced }
  lifecycle {
    precondition { condition = var.condition }
  }
}`,
		"override.tf": `resource "a" "b" {
  dynamic "rule" {
    for_each = var.new
    content {}
  }
  lifecycle {
    create_before_destroy = true
    enabled               = false
  }
}`,
	}).Resources[addrs.Symbol{Name: "a.b"}]
	got := referenced(resource.References)
	if !slices.Equal(got, []string{"var.kept", "var.condition", "var.new"}) ||
		!resource.CreateBeforeDestroy || resource.Enabled() != nil {
		t.Errorf("got the references %q in %+v", got, resource)
	}
}
