package source

import (
	"net/url"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/redact"
)

// Origin names the repository, archive or registry module, whatever its revision. It has no credentials, but unlike
// String it has the whole of a path on this machine.
func (s Source) Origin() string {
	if s.kind == unreadable {
		return s.String()
	}
	return s.location()
}

// Ref returns the branch, tag or commit that a git source names, or "".
func (s Source) Ref() string {
	arguments, _ := url.ParseQuery(s.query) // This package encoded it.
	return arguments.Get("ref")
}

// LastingName returns a name without credentials for the package, if the source and a version constraint always give
// the same files: an exact version, a commit, a tag that reads like a version, or an archive with a version or a
// checksum. Otherwise it returns "". registryHost is the engine's own.
func (w Written) LastingName(constraint, registryHost string) string {
	parsed := w.Parse()
	if parsed.kind == registry {
		exact, err := version.NewVersion(strings.TrimLeft(strings.TrimSpace(constraint), "= "))
		if err != nil {
			return ""
		}
		return string(w.WithSubdir("").OnHost(registryHost)) + " " + exact.String()
	}
	if constraint != "" || parsed.Floats("") != "" {
		return ""
	}
	// An argument that could be a credential can also choose the archive, as in ?project=7&version=1.2.0.
	_, _, query := w.split()
	given, _ := url.ParseQuery(query) // The engines too go on with the arguments that they can read.
	public := redact.PublicArguments(query)
	if parsed.kind != git && len(given) > len(public) && !public.Has("checksum") && !public.Has("digest") {
		return ""
	}
	return parsed.location() + "?" + parsed.query
}
