package install

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// hostOfBackend returns the host of a root module's cloud block or remote backend, or "" if it has neither.
// The engines take localterraform.com in a source for that host, but only in an init of that root module.
func (s *session) hostOfBackend(root *module.Module, scope *eval.Scope) string {
	const defaultHost = "app.terraform.io"
	hostIn := func(expr hcl.Expression) string {
		host, _ := eval.Text(scope.Installing().Evaluate(expr).Value.Value)
		return host
	}

	backend := backendOf(root.Config)
	if backend == nil || backend.Type == "backend" && !slices.Equal(backend.Labels, []string{"remote"}) {
		return ""
	}
	var host string
	if argument := backend.Arguments["hostname"]; argument != nil {
		host = hostIn(argument.Expr)
	}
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
				// JustAttributes complains of nested blocks, and still returns the arguments.
				if arguments, _ := file.Body.JustAttributes(); arguments["hostname"] != nil {
					host = cmp.Or(hostIn(arguments["hostname"].Expr), host)
				}
			}
		}
	}
	return cmp.Or(host, s.hostOfLastInit(), defaultHost)
}

// backendOf returns the cloud or backend block, or nil. That of an override file replaces an earlier one.
func backendOf(config *module.Config) (backend *module.Nested) {
	for _, settings := range config.OtherBlocks("terraform") {
		for _, nested := range settings.Nested {
			if nested.Type == "cloud" || nested.Type == "backend" {
				backend = nested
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
