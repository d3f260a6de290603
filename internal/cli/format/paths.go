package format

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A namer turns the name of a file in a diagnostic into the one to print, with forward slashes.
type namer func(name string) string

// namerFor takes the folder of a root module.
func namerFor(format Format, dir string) namer {
	if format == SARIF || format == GitHub || format == Markdown {
		return fromRepository(dir)
	}
	return fromCurrentDir(dir)
}

// fromCurrentDir names the files of the root module in dir as a person at the terminal would.
func fromCurrentDir(dir string) namer {
	return func(name string) string { return module.Relative(absolute("."), module.Absolute(dir, name)) }
}

// fromRepository names the files of the root module in dir as the host of its repository does.
// The current directory's repository comes first, because the root module can be in a submodule of it.
func fromRepository(dir string) namer {
	current, dir := module.RealPath(absolute(".")), module.RealPath(absolute(dir))
	base := cmp.Or(roots.RepositoryTop(host.Disk, current), roots.RepositoryTop(host.Disk, dir), current)
	return func(name string) string { return module.Relative(base, module.RealPath(module.Absolute(dir, name))) }
}

func absolute(path string) string {
	resolved, _ := filepath.Abs(path) // Without a current directory, names stay as they are.
	return cmp.Or(resolved, path)
}

// mainFile returns a file that can stand for the whole root module in dir. It need not exist.
func mainFile(dir string) string {
	const usual = "main.tf"
	if _, err := os.Stat(filepath.Join(dir, usual)); err == nil {
		return usual
	}
	entries, _ := os.ReadDir(dir) // A finding can be that the folder is unreadable.
	for _, entry := range entries {
		if !entry.IsDir() && module.KindOf(entry.Name()) == module.ConfigKind {
			return entry.Name()
		}
	}
	return usual
}
