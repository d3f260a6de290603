package varflag_test

import (
	"path/filepath"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// The first task encodes a string that needs no encoding. The second passes it as it is.
const playbook = `
- hosts: localhost
  gather_facts: false
  vars:
    region: us-east-1
  module_defaults:
    community.general.terraform:
      project_path: "{{ playbook_dir }}"
      binary_path: "{{ engine }}"
      complex_vars: true
  tasks:
    - community.general.terraform:
        variables:
          region: "{{ region | to_json }}"
          vpc_id: vpc-0abc
          subnets: [10.0.0.0/24]
      tags: wrong
    - community.general.terraform:
        variables:
          region: "{{ region }}"
          vpc_id: vpc-0abc
          subnets: [10.0.0.0/24]
      tags: right
`

func TestAnsibleDrivesAGuardedModule(t *testing.T) {
	t.Parallel()
	ansible := acctest.Tool(t, "ansible", "ansible-playbook")
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	w.Copy("examples/guides/validating-inputs/network", ".")
	w.Write("play.yml", playbook)
	w.Env["LC_ALL"] = "C.UTF-8"
	w.Env["ANSIBLE_REMOTE_TMP"] = filepath.Join(w.Home, "ansible")
	w.Init().OK()
	play := func(tag string) acctest.Result {
		return w.Exec(ansible, "play.yml", "--tags", tag, "--extra-vars", "engine="+w.Engine.Path)
	}

	if wrong := play("wrong").Shows("region is wrapped in literal double quotes"); wrong.Code == 0 {
		t.Errorf("the play passed with a quoted region:\n%s", wrong.Output)
	}
	play("right").OK().Shows("changed=1")
	w.Run("show", "-no-color").OK().Shows(`"us-east-1: 10.0.0.0/24"`)
}
