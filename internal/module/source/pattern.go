package source

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Pattern matches sources. In it, * stands for any run of characters, but in a URL's host it stays in the host.
type Pattern struct {
	// exact is the pattern read as a source, for one that was pasted with arguments that a Source drops.
	exact Source
	glob  *regexp.Regexp
}

// NewPattern takes any text.
func NewPattern(text string) Pattern {
	exact := Parse(text)
	text = strings.ToValidUTF8(text, "\uFFFD")
	expression := wildcards(text, ".*")
	if scheme, rest, isURL := strings.Cut(text, "://"); isURL {
		if authority, below, hasPath := strings.Cut(rest, "/"); hasPath {
			host := strings.ToLower(authority[strings.LastIndex(authority, "@")+1:])
			expression = wildcards(scheme, "[^/]*") + "://" + wildcards(host, "[^/]*") + "/" + wildcards(below, ".*")
		} else {
			expression = wildcards(scheme, "[^/]*") + "://" + wildcards(rest, ".*")
		}
	}
	// Only a pattern of megabytes fails to compile, and it then matches by exact alone.
	glob, _ := regexp.Compile("^" + expression + "$")
	return Pattern{exact: exact, glob: glob}
}

func wildcards(text, star string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, star)
}

// Matches reports whether the pattern matches any spelling of the source, with or without its subdirectory and
// arguments.
func (p Pattern) Matches(s Source) bool {
	if s == p.exact {
		return true
	}
	return p.glob != nil && slices.ContainsFunc(s.spellings(), func(location string) bool {
		suffixes := []string{"", prefixed("//", s.subdir), prefixed("?", s.query), s.suffix()}
		return slices.ContainsFunc(suffixes, func(suffix string) bool {
			return p.glob.MatchString(location + suffix)
		})
	})
}

// spellings are the ways to write the package's address in a module block.
func (s Source) spellings() []string {
	switch {
	case s.kind == unreadable:
		return []string{s.String()}
	case s.kind == registry && s.host == "":
		return []string{s.path, defaultHosts[0] + "/" + s.path, defaultHosts[1] + "/" + s.path}
	case s.kind == git && s.scheme == "https" && hasShorthand(s.host):
		return []string{s.location(), s.host + s.path, s.host + strings.TrimSuffix(s.path, ".git")}
	case s.kind == git && s.scheme == "ssh":
		unescaped, _ := url.PathUnescape(s.path) // This package escaped it.
		scp := "git@" + s.host + ":" + strings.TrimPrefix(unescaped, "/")
		return []string{s.location(), scp, s.getter + scp}
	case s.getter == "s3::" && s.scheme == "https" && strings.HasSuffix(s.host, ".amazonaws.com"):
		spellings := []string{s.location(), s.host + s.path}
		// A bucket with a dot has no such shorthand, and could pass for part of another bucket's host.
		if bucket, key, _ := strings.Cut(strings.TrimPrefix(s.path, "/"), "/"); !strings.Contains(bucket, ".") {
			spellings = append(spellings, bucket+"."+s.host+"/"+key)
		}
		return spellings
	case s.getter == "gcs::" && s.scheme == "https" && s.host == "www.googleapis.com":
		return []string{s.location(), s.host + s.path}
	case s.scheme == "file":
		return []string{s.location(), s.getter + s.path}
	default:
		return []string{s.location()}
	}
}
