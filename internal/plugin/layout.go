package plugin

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// PackagePath returns where the engines put one version of a provider for this machine, inside a folder of providers.
// The address has the registry's host.
func PackagePath(address, version string) string {
	return filepath.Join(filepath.FromSlash(address), version, runtime.GOOS+"_"+runtime.GOARCH)
}

// PackageDir returns the folder of a package inside a folder of providers, or "" if it is not there. The address and
// the version come from a lock file, which must not lead anywhere else.
func PackageDir(providers, address, version string) string {
	inside := PackagePath(address, version)
	if _, err := os.Stat(filepath.Join(providers, inside)); err != nil || version == "" || !filepath.IsLocal(inside) {
		return ""
	}
	return filepath.Join(providers, inside)
}

// BinaryIn returns the program in a package's folder, as the engines choose it: the first file that is named after the
// provider, with or without a version behind.
func BinaryIn(folder, address string) (string, error) {
	entries, _ := os.ReadDir(folder) // A folder that cannot be read has no program to run.
	for _, entry := range entries {
		rest, isNamed := strings.CutPrefix(entry.Name(), "terraform-provider-"+path.Base(address))
		binary := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(binary); isNamed && (rest == "" || rest[0] == '_' || rest[0] == '.') && err == nil && info.Mode().IsRegular() {
			return binary, nil
		}
	}
	return "", errors.New("its folder holds no program")
}
