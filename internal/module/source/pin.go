package source

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"
)

// FromRegistry reports whether a version constraint applies to the source.
func (s Source) FromRegistry() bool { return s.kind == registry }

// Floats tells why the next init could download something else, and what to do about it. It is empty for a pinned
// source. constraint is the module block's version argument.
func (s Source) Floats(constraint string) (reason string) {
	arguments, _ := url.ParseQuery(s.query) // This package encoded it.
	switch s.kind {
	case registry:
		return constraintFloats(constraint)
	case git:
		return revisionFloats("ref", arguments.Get("ref"))
	case mercurial:
		return revisionFloats("rev", arguments.Get("rev"))
	case oci:
		if arguments.Has("digest") || isFixed(arguments.Get("tag")) {
			return ""
		}
		return "It has neither a digest nor a tag that reads like a version. Add one, as in ?tag=1.2.0."
	case archive:
		if s.namesOneArchive(arguments) {
			return ""
		}
		return "Its URL has neither a version nor a checksum. Add one, as in ?checksum=sha256:..."
	case folder:
		return "It is a folder outside the configuration, which has no version. " +
			"Call it by a path that begins with ./ or ../, or from a repository."
	default:
		return "Guard cannot tell what kind of source this is, and so whether it is pinned. " +
			"Use a registry, a git repository or an archive."
	}
}

// Tag returns the source's ref or tag if that reads like a version, and else "".
func (s Source) Tag() string {
	arguments, _ := url.ParseQuery(s.query) // This package encoded it.
	if tag := cmp.Or(arguments.Get("ref"), arguments.Get("rev"), arguments.Get("tag")); versionTag().MatchString(tag) {
		return tag
	}
	return ""
}

func constraintFloats(constraint string) string {
	const advice = `Give it an upper bound, as in version = "~> 1.2" or version = "1.2.0".`
	if strings.TrimSpace(constraint) == "" {
		return "It has no version argument. " + advice
	}
	constraints, err := version.NewConstraint(constraint)
	if err != nil {
		return "Guard cannot read its version argument. " + advice
	}
	// Asking the engines' own library also catches "~> 1", which they read as ">= 1".
	if constraints.Check(version.Must(version.NewVersion(fmt.Sprint(int64(math.MaxInt64))))) {
		return fmt.Sprintf("Its version %q allows every later release. %s", constraint, advice)
	}
	return ""
}

func revisionFloats(argument, revision string) string {
	advice := fmt.Sprintf("Name a commit or a release, as in ?%s=v1.2.0.", argument)
	switch {
	case revision == "":
		return fmt.Sprintf("It has no %s, so it follows the default branch. %s", argument, advice)
	case !isFixed(revision):
		return fmt.Sprintf("Its %s is neither a commit hash nor a tag that reads like a version. %s", argument, advice)
	default:
		return ""
	}
}

var (
	commitHash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`) })
	// A lone v1 is moved with each release. After a name, as in network-1.2, two numbers mostly name a branch.
	versionTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((refs/)?tags/)?([vV]?\d+\.\d+|(.+[-_/@])?[vV]?\d+(\.\d+){2,})([-+][\w.+-]+)?$`)
	})
	branchName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(
			`^(refs/)?(heads|remotes|origin|feature|release|hotfix|bugfix)/|[-.](x|stable|branch|latest)$`)
	})
	versionInPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d+\.\d+\.\d+|[-_/]v\d+\.\d+|[0-9a-f]{40}`)
	})
)

// isFixed goes by the name alone: a second copy of a package has no repository to ask.
func isFixed(revision string) bool {
	return commitHash().MatchString(revision) ||
		versionTag().MatchString(revision) && !branchName().MatchString(revision)
}

func (s Source) namesOneArchive(arguments url.Values) bool {
	name := s.path
	if s.scheme == "file" {
		name = name[strings.LastIndex(name, "/")+1:] // The folders above differ from machine to machine.
	}
	return arguments.Has("checksum") || versionInPath().MatchString(name) ||
		s.getter == "s3::" && arguments.Has("version") ||
		isFixed(arguments.Get("version")) || isFixed(arguments.Get("ref")) || isFixed(arguments.Get("sha"))
}
