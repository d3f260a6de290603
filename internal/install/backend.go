package install

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// hostOfBackend returns the host of a root module's cloud block or remote backend, or "" if it has neither.
// The engines take localterraform.com in a source for that host, but only in an init of that root module.
func (s *session) hostOfBackend(root *module.Module, scope *eval.Scope) string {
	const defaultHost = "app.terraform.io"
	hostIn := func(body hcl.Body) string {
		content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "hostname"}}})
		if argument := content.Attributes["hostname"]; argument != nil {
			if host, _ := scope.Installing().Evaluate(argument.Expr).Unmark(); host.Type() == cty.String && host.IsKnown() && !host.IsNull() {
				return host.AsString()
			}
		}
		return ""
	}

	backend := backendOf(root.Config)
	if backend == nil || backend.Type == "backend" && backend.Labels[0] != "remote" {
		return ""
	}
	host := hostIn(backend.Body)
	if backend.Type == "cloud" {
		return cmp.Or(host, os.Getenv("TF_CLOUD_HOSTNAME"), defaultHost)
	}
	for _, option := range s.initArgs.Options("backend-config") {
		name, value, isPair := strings.Cut(option.Value, "=")
		if isPair && strings.TrimSpace(name) == "hostname" {
			host = value
		}
		// The engine reports a file that cannot be read.
		if content, err := module.ReadRegularFile(s.WorkDir, option.Value); err == nil && !isPair {
			if file, err := module.ParseFile(option.Value, content); err == nil {
				host = cmp.Or(hostIn(file.Body), host)
			}
		}
	}
	return cmp.Or(host, s.hostOfLastInit(), defaultHost)
}

// backendOf returns the cloud or backend block, or nil. That of an override file replaces an earlier one.
func backendOf(config *module.Config) (backend *hcl.Block) {
	for _, file := range config.Files {
		content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "terraform"}}})
		for _, block := range content.Blocks {
			settings, _, _ := block.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
				{Type: "cloud"}, {Type: "backend", LabelNames: []string{"type"}},
			}})
			for _, found := range settings.Blocks {
				backend = found
			}
		}
	}
	return backend
}

// hostOfLastInit returns the host that an earlier init was given with -backend-config, or "".
func (s *session) hostOfLastInit() string {
	var saved struct {
		Backend struct{ Config struct{ Hostname string } }
	}
	content, _ := os.ReadFile(filepath.Join(module.DataDir(s.WorkDir), "terraform.tfstate"))
	_ = json.Unmarshal(content, &saved) // There is no such file before init.
	return saved.Backend.Config.Hostname
}
