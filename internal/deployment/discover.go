package deployment

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// sampleWords are the words of a file's or a folder's name which show that nobody deploys it as it is. The word test
// is not one of them, as many teams have an environment of that name.
var sampleWords = []string{
	"example", "examples", "sample", "samples", "template", "templates", "tmpl", "tpl", "skeleton",
	"fixture", "fixtures", "testdata", "tests",
}

// notVariablesWords say so only of a variables file. A root module named backend is as real as one named frontend.
var notVariablesWords = []string{"backend", "backends", "tfbackend", "dist"}

// backendSettings are what a file for -backend-config has. A root module can have a variable of such a name too.
var backendSettings = []string{
	"bucket", "key", "prefix", "region", "encrypt", "dynamodb_table", "use_lockfile", "kms_key_id", "profile", "role_arn",
	"workspace_key_prefix", "acl", "resource_group_name", "storage_account_name", "container_name", "subscription_id",
	"tenant_id", "use_azuread_auth", "use_oidc", "credentials", "impersonate_service_account",
}

// encryptedStarts are how the files of git-crypt, Ansible Vault, age, GnuPG and OpenSSL (in base64) begin.
var encryptedStarts = []string{
	"\x00GITCRYPT", "$ANSIBLE_VAULT;", "age-encryption.org/", "-----BEGIN AGE ", "-----BEGIN PGP ", "U2FsdGVk",
}

// discover returns a deployment for each of the variables files beside a root module that sets one of its variables.
func discover(tree *module.Tree, settings *Settings) []Definition {
	hasVariables, hasOpposite := len(tree.Root.Config.Variables) > 0, settings != nil && settings.setsVariableOpposite != nil
	if !hasVariables && !hasOpposite {
		return nil
	}
	return slices.DeleteFunc(filesBeside(tree.Files(), tree.WorkDir, settings), func(found Definition) bool {
		isInput := hasVariables && setsVariable(tree, found.Label) || hasOpposite && settings.setsVariableOpposite(tree.WorkDir, found.Label)
		return !isInput
	})
}

// filesBeside returns a deployment for each variables file that does not load by itself. It looks in the root's folder,
// and in the folders below it that hold no configuration.
func filesBeside(files host.Files, root string, settings *Settings) []Definition {
	var found []Definition
	var walk func(dir string)
	walk = func(dir string) {
		entries, _ := files.ReadDir(filepath.Join(root, dir)) // A folder that cannot be read has nothing to find.
		if dir != "." && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return belongsToAnotherRoot(entry.Name()) }) {
			return
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			switch absolute := filepath.Join(root, name); {
			case strings.HasPrefix(entry.Name(), ".") || settings.Excludes(absolute):
			case IsSample(entry.Name()) || hasWord(entry.Name(), notVariablesWords):
			case entry.IsDir() && !roots.HoldsDownloads(files, absolute):
				walk(name)
			case module.KindOf(name) == module.VariablesKind && !loadsByItself(name) && mayBeRegular(files, absolute):
				found = append(found, Definition{Origin: Discovered, Label: name, Inputs: []eval.Option{{VarFile: name}}})
			}
		}
	}
	walk(".")
	return found
}

// MayBeDeployed is false for a variables file below a folder that is excluded, or whose path shows it to be no input of a
// deployment. Both paths are real.
func (s *Settings) MayBeDeployed(top, path string) bool {
	for ; path != top; path = filepath.Dir(path) {
		if name := filepath.Base(path); s.Excludes(path) || IsSample(name) || strings.HasPrefix(name, ".") || hasWord(name, notVariablesWords) {
			return false
		}
	}
	return true
}

// loadsByItself reports whether the engines read a variables file unasked, given its path from the root module.
func loadsByItself(name string) bool {
	return path.Dir(name) == "." && len(module.AutomaticVariables([]string{name})) > 0
}

// mayBeRegular is false for a folder, and for a pipe or a device, whose reader could wait forever. It is true for a
// broken link, so that the user hears of it.
func mayBeRegular(files host.Files, name string) bool {
	info, err := files.Stat(name)
	return err != nil || info.Mode().IsRegular()
}

// belongsToAnotherRoot reports whether a file makes its folder a module, a Terragrunt unit or a suite of tests.
func belongsToAnotherRoot(name string) bool {
	return module.KindOf(name) == module.ConfigKind || module.KindOf(name) == module.TestKind || name == roots.UnitFile
}

// IsSample reports whether a path has a word such as example or template.
func IsSample(name string) bool { return hasWord(name, sampleWords) }

func hasWord(name string, wanted []string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("./:-_ ", r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// setsVariable reports whether a file sets a variable of the root module. One that does not parse may, and its
// deployment says what is wrong with it, unless it is encrypted and so is not meant to parse here.
func setsVariable(tree *module.Tree, name string) bool {
	content, err := module.ReadRegularFrom(tree.Files(), filepath.Join(tree.WorkDir, name))
	if err != nil || limits.Pieces(content) > limits.MaxSyntaxPieces {
		return true
	}
	// SOPS encrypts each value by itself.
	if bytes.Contains(content, []byte("ENC[AES256_GCM,")) ||
		slices.ContainsFunc(encryptedStarts, func(start string) bool { return bytes.HasPrefix(content, []byte(start)) }) {
		return false
	}
	file, err := module.ParseFile(name, content)
	if err != nil {
		return true
	}
	attributes, problems := file.Body.JustAttributes()
	if problems.HasErrors() {
		return true
	}
	names := slices.Collect(maps.Keys(attributes))
	isVariable := func(name string) bool { return tree.Root.Config.Variables[name] != nil }
	// A file is for the backend if it has only such settings, and one of them is no variable.
	hasOnlySettings := !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(backendSettings, name) })
	isForBackend := hasOnlySettings && slices.ContainsFunc(names, func(name string) bool { return !isVariable(name) })
	return slices.ContainsFunc(names, isVariable) && !isForBackend
}
