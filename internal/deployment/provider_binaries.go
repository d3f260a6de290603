package deployment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/git"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// dataDirsOf returns the folders that init may have installed into for a root module or a unit. Terragrunt runs init in
// a copy of the source, which is two folders down in its cache, or further for a source with a subdirectory.
func dataDirsOf(dir string) []string {
	const deepest = 7
	dirs := []string{module.DataDir(dir)}
	for depth := 2; depth <= deepest; depth++ {
		matches, _ := fs.Glob(os.DirFS(dir), ".terragrunt-cache/"+strings.Repeat("*/", depth)+".terraform") // The pattern is valid.
		for _, match := range matches {
			dirs = append(dirs, filepath.Join(dir, match))
		}
		if len(matches) > 0 {
			break
		}
	}
	return dirs
}

var errTracked = errors.New("git tracks its binary, and guard runs no program that comes with a repository. " +
	"Remove it from git, and run init")

// refuseTracked returns an error if git tracks a binary, or a link on the way to it from the folder top. A commit could
// otherwise put any program there, and the audit of a pull request would run it.
func refuseTracked(ctx context.Context, top, binary string) error {
	suspects := []string{host.RealPath(host.Disk, binary)}
	for path := binary; path != filepath.Dir(top) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Readlink(path); err == nil {
			suspects = append(suspects, filepath.Join(host.RealPath(host.Disk, filepath.Dir(path)), filepath.Base(path)))
		}
	}
	for _, suspect := range suspects {
		// Git runs at the top. Further down, it could take some committed files for a repository, and obey their settings.
		repository := roots.RepositoryTop(host.Disk, filepath.Dir(suspect))
		if repository == "" {
			continue
		}
		inside, _ := filepath.Rel(repository, suspect) // Both are absolute.
		listed, err := git.Run(ctx, repository, "ls-files", "--", ":(literal,icase)"+filepath.ToSlash(inside))
		if err != nil {
			return fmt.Errorf("guard runs no binary that git tracks, and git cannot tell: %w", err)
		} else if listed != "" {
			return errTracked
		}
	}
	return nil
}

// devOverrides reads the dev_overrides of the user's CLI configuration. That file is in HCL's first version, whose
// quoted names the parser refuses, so this goes by its tokens.
func devOverrides() map[string]string {
	home, _ := os.UserHomeDir() // Without one there is no such file.
	names := []string{filepath.Join(home, ".tofurc"), filepath.Join(home, ".terraformrc")}
	if runtime.GOOS == "windows" {
		names = []string{filepath.Join(os.Getenv("APPDATA"), "tofu.rc"), filepath.Join(os.Getenv("APPDATA"), "terraform.rc")}
	}
	if chosen := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); chosen != "" {
		names = []string{chosen}
	} else if home == "" {
		return nil
	}
	overrides := map[string]string{}
	for _, name := range names {
		content, _ := os.ReadFile(name)
		tokens, _ := hclsyntax.LexConfig(content, name, hcl.InitialPos) // The engine reports what is wrong with it.
		start := slices.IndexFunc(tokens, func(token hclsyntax.Token) bool { return string(token.Bytes) == "dev_overrides" })
		var texts []string
		for i, opening := start, 0; i >= 0 && i < len(tokens) && tokens[i].Type != hclsyntax.TokenCBrace; i++ {
			switch token := tokens[i]; token.Type {
			case hclsyntax.TokenOQuote:
				opening = token.Range.Start.Byte
			case hclsyntax.TokenCQuote:
				text, _ := strconv.Unquote(string(content[opening:token.Range.End.Byte]))
				texts = append(texts, text)
			}
		}
		for i := 1; i < len(texts); i += 2 {
			overrides[module.WithoutRegistry(strings.ToLower(texts[i-1]))] = texts[i]
		}
	}
	return overrides
}
