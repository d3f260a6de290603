// Package source understands the source addresses of module blocks.
package source

import (
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/redact"
)

type kind int

const (
	// unreadable is neither a registry address nor a URL. Its path could hold credentials, and is never shown.
	unreadable kind = iota
	// unclassified is a URL that does not tell what is behind it.
	unclassified
	registry
	git
	mercurial
	// archive is also a folder in a bucket.
	archive
	oci
	// folder is given by an absolute path.
	folder
)

// defaultHosts are Terraform's registry and OpenTofu's. They count as one.
var defaultHosts = [...]string{"registry.terraform.io", "registry.opentofu.org"}

// A Source is where a package is downloaded from, less its credentials.
// Two spellings of one source give equal values.
type Source struct {
	kind kind
	// getter is the prefix that forces a way to download, such as "git::".
	getter string
	// host is empty for the default registries.
	scheme, host, path string
	subdir, query      string
}

// Parse reads a source that is not local, as a module block or the manifest spells it.
func Parse(text string) Source {
	if address, err := tfaddr.ParseModuleSource(text); err == nil {
		s := Source{kind: registry, path: address.Package.ForRegistryProtocol(), subdir: cleanSubdir(address.Subdir)}
		if !slices.Contains(defaultHosts[:], address.Package.Host.String()) {
			// The parsed host's ForDisplay panics on some names that the parser takes.
			host, _, _ := strings.Cut(text, "/")
			s.host = strings.TrimSuffix(strings.ToLower(host), ":443")
		}
		return s
	}

	text, query, _ := strings.Cut(text, "?")
	getter := getterPrefix().FindString(text)
	location, subdir := cutSubdir(text[len(getter):])
	getter, location, subdir = expandShorthand(getter, location, subdir)

	parsed, err := url.Parse(location)
	if err != nil || parsed.Scheme == "" || parsed.Opaque != "" {
		return Source{path: strings.ReplaceAll(location, `\`, "/")}
	}
	arguments := redact.PublicArguments(query)
	s := Source{
		getter: getter,
		scheme: parsed.Scheme,
		host:   strings.ToLower(parsed.Host),
		path:   cleanPath(parsed.EscapedPath()),
		subdir: cleanSubdir(subdir),
		query:  encode(arguments),
	}
	s.kind = s.classify(arguments.Has("archive"))
	return s
}

var (
	getterPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9]+::`) })
	archiveName  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.(zip|tar|t?(gz|bz2|xz|zst))$`) })
)

func cutSubdir(text string) (location, subdir string) {
	start := 0
	if scheme := strings.Index(text, "://"); scheme >= 0 {
		start = scheme + len("://")
	}
	rest, subdir, _ := strings.Cut(text[start:], "//")
	return text[:start] + rest, subdir
}

// cleanPath keeps acme/../other from passing for a repository of acme, also where its dots are escaped.
func cleanPath(escaped string) string {
	escaped = strings.ReplaceAll(strings.ReplaceAll(escaped, "%2e", "."), "%2E", ".")
	return strings.TrimSuffix(path.Clean("/"+escaped), "/")
}

func cleanSubdir(subdir string) string { return path.Clean("/" + subdir)[1:] }

func (s Source) classify(forcedArchive bool) kind {
	way := s.scheme
	if s.getter != "" {
		way = strings.TrimSuffix(s.getter, "::")
	}
	packed := forcedArchive || archiveName().MatchString(s.path)
	switch {
	case way == "git":
		return git
	case way == "hg":
		return mercurial
	case way == "oci":
		return oci
	case way == "s3", way == "gcs", packed && (way == "http" || way == "https" || way == "file"):
		return archive
	case way == "file":
		return folder
	default:
		return unclassified
	}
}

// encode leaves slashes and colons as they are, for the readers of the lock.
func encode(arguments url.Values) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		value := url.QueryEscape(arguments.Get(name))
		pairs = append(pairs, name+"="+strings.ReplaceAll(strings.ReplaceAll(value, "%2F", "/"), "%3A", ":"))
	}
	return strings.Join(pairs, "&")
}

// String is the form for locks and messages. It is the same on every machine and engine:
// it has no default registry host, and of an absolute path only the last part.
func (s Source) String() string {
	switch {
	case s.kind == unreadable:
		return "(unreadable)"
	case s.scheme == "file":
		return s.getter + "file://.../" + s.path[strings.LastIndex(s.path, "/")+1:] + s.suffix()
	default:
		return s.location() + s.suffix()
	}
}

func (s Source) location() string {
	if s.kind == registry {
		return strings.TrimPrefix(s.host+"/"+s.path, "/")
	}
	return s.getter + s.scheme + "://" + s.host + s.path
}

func (s Source) suffix() string { return prefixed("//", s.subdir) + prefixed("?", s.query) }

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// InstallsAs reports whether init would record this source, from a module block, as the installed one.
func (s Source) InstallsAs(installed Source) bool {
	if s.kind == unreadable {
		// However the engines rearrange a spelling that guard does not know, they keep its last part.
		last, err := url.PathUnescape(path.Base(installed.path))
		return s == installed || err == nil && last == path.Base(s.path)
	}
	return s == installed
}
