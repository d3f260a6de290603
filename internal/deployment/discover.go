package deployment

import (
	"bytes"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// notReal are the words of a file's or a folder's name which show that no deployment uses it as it is. The word test
// is not one of them, as many teams have an environment of that name.
var notReal = []string{
	"example", "examples", "sample", "samples", "template", "templates", "tmpl", "tpl", "dist", "skeleton",
	"backend", "backends", "tfbackend", "fixture", "fixtures", "testdata", "tests", "node_modules",
}

// backendSettings are what a file for -backend-config has. A root module can have a variable of such a name too.
var backendSettings = []string{
	"bucket", "key", "prefix", "region", "encrypt", "dynamodb_table", "use_lockfile", "kms_key_id", "profile", "role_arn",
	"workspace_key_prefix", "acl", "resource_group_name", "storage_account_name", "container_name", "subscription_id",
	"tenant_id", "use_azuread_auth", "use_oidc", "credentials", "impersonate_service_account",
}

// discover returns a deployment for each variables file that sets a variable of a root module, and does not load by
// itself. It looks in the root's folder, and in the folders below it that hold no configuration.
func discover(tree *module.Tree, settings *Settings) []Definition {
	if len(tree.Root.Config.Variables) == 0 {
		return nil
	}
	var found []Definition
	var walk func(dir string)
	walk = func(dir string) {
		entries, _ := tree.Files().ReadDir(filepath.Join(tree.WorkDir, dir)) // A folder that cannot be read has nothing to find.
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		if dir != "." && slices.ContainsFunc(names, belongsToAnotherRoot) {
			return
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			switch {
			case strings.HasPrefix(entry.Name(), ".") || !soundsReal(entry.Name()):
			case settings.Excludes(filepath.Join(tree.WorkDir, name)):
			case entry.IsDir():
				if entry.Name() != module.VendorDir {
					walk(name)
				}
			case dir == "." && len(module.AutomaticVariables([]string{name})) > 0:
			case module.KindOf(name) == module.VariablesKind && setsVariable(tree, name):
				found = append(found, Definition{Origin: Discovered, Label: name, Inputs: []eval.Option{{VarFile: name}}})
			}
		}
	}
	walk(".")
	return found
}

// belongsToAnotherRoot reports whether a file makes its folder a module, a Terragrunt unit or a suite of tests.
func belongsToAnotherRoot(name string) bool {
	return module.KindOf(name) == module.ConfigKind || module.KindOf(name) == module.TestKind || name == "terragrunt.hcl"
}

func soundsReal(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(".-_ ", r) })
	return !slices.ContainsFunc(append(words, name), func(word string) bool { return slices.Contains(notReal, word) })
}

// setsVariable reports whether a file sets a variable of the root module. One that does not parse may, and its
// deployment says what is wrong with it, unless it is encrypted and so is not meant to parse here.
func setsVariable(tree *module.Tree, name string) bool {
	content, err := module.ReadRegularFrom(tree.Files(), filepath.Join(tree.WorkDir, name))
	if err != nil || limits.Pieces(content) > limits.MaxSyntaxPieces {
		return true
	}
	if bytes.HasPrefix(content, []byte("\x00GITCRYPT")) || bytes.Contains(content, []byte("ENC[AES256_GCM,")) {
		return false
	}
	file, err := module.ParseFile(name, content)
	if err != nil {
		return true
	}
	attributes, _ := file.Body.JustAttributes()
	names := slices.Collect(maps.Keys(attributes))
	isVariable := func(name string) bool { return tree.Root.Config.Variables[name] != nil }
	isNoSetting := func(name string) bool { return !slices.Contains(backendSettings, name) }
	isBackend := !slices.ContainsFunc(names, isNoSetting) && slices.ContainsFunc(names, func(name string) bool { return !isVariable(name) })
	return slices.ContainsFunc(names, isVariable) && !isBackend
}
