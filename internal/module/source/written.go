package source

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/redact"
)

// MayBeGit reports whether the source is a git repository, or a registry module, which can lead to one.
func (s Source) MayBeGit() bool { return s.kind == git || s.kind == registry || s.kind == unclassified }

// IsGit reports whether the source itself names a git repository.
func (s Source) IsGit() bool { return s.kind == git }

// IsUnderstood reports whether guard knows how the engines spell the source.
func (s Source) IsUnderstood() bool { return s.kind != unreadable }

// Package returns the source without its subdirectory.
func (s Source) Package() Source {
	s.subdir = ""
	return s
}

// Subdir returns the folder that the source names in its package, with forward slashes, or ".". It can be a glob.
func (s Source) Subdir() string { return cmp.Or(s.subdir, ".") }

// Name returns the word by which people know the package, such as vpc for terraform-aws-modules/vpc/aws.
func (s Source) Name() string {
	switch s.kind {
	case unreadable:
		return ""
	case registry:
		return path.Base(path.Dir(s.path))
	default:
		return strings.TrimSuffix(path.Base(s.path), ".git")
	}
}

// A Written is a source as a module block spells it. It can hold credentials, so it is never shown or stored.
type Written string

// Parse returns the source without its credentials.
func (w Written) Parse() Source { return Parse(string(w)) }

func (w Written) split() (location, subdir, query string) {
	location, query, _ = strings.Cut(string(w), "?")
	location, subdir = cutSubdir(location)
	return location, subdir, query
}

func join(location, subdir, query string) Written {
	return Written(location + prefixed("//", subdir) + prefixed("?", query))
}

// Subdir returns the folder that the source names inside its package, or "". It never leads out of the package.
func (w Written) Subdir() string {
	_, subdir, _ := w.split()
	return cleanSubdir(subdir)
}

// WithSubdir returns the source with another subdirectory, or with none.
func (w Written) WithSubdir(subdir string) Written {
	location, _, query := w.split()
	return join(location, subdir, query)
}

// AtCommit returns a git source that names a commit. It has no depth, which works only with a branch or a tag.
func (w Written) AtCommit(commit string) Written {
	location, subdir, query := w.split()
	arguments, _ := url.ParseQuery(query) // The engines too go on with the arguments that they can read.
	arguments.Del("depth")
	arguments.Set("ref", commit)
	return join(location, subdir, arguments.Encode())
}

// Restore returns a source from which to download what a lock records. A lock has no credentials and no absolute
// paths, so these are taken from the written source if that still names the same place.
func (w Written) Restore(locked string) Written {
	now, before := w.Parse(), Parse(locked)
	if now.String() == locked || !now.IsUnderstood() {
		return w
	}
	lockedLocation, subdir, lockedQuery := Written(locked).split()
	if nowLocation, _, _ := Written(now.String()).split(); nowLocation != lockedLocation {
		// The lock drops the user's name, which is git on nearly every host.
		if before.kind == git && before.scheme == "ssh" {
			return Written(strings.Replace(locked, "ssh://", "ssh://git@", 1))
		}
		return Written(locked)
	}

	location, _, query := w.split()
	if parts := strings.SplitN(location, "/", 4); len(parts) == 4 && hasShorthand(parts[0]) {
		location = strings.Join(parts[:3], "/")
	}
	arguments, _ := url.ParseQuery(query)
	for name := range redact.PublicArguments(query) {
		arguments.Del(name)
	}
	return join(location, subdir, strings.Trim(arguments.Encode()+"&"+lockedQuery, "&"))
}

// OnHost returns the source as an engine records it, if it is a registry address that leaves out the host.
func (w Written) OnHost(host string) Written {
	if location, _, _ := w.split(); w.Parse().kind == registry && strings.Count(location, "/") == 2 {
		return Written(host+"/") + w
	}
	return w
}

// OnBackend returns the source on another host, if it names the one that stands for the host of the backend.
// It returns any source as it is if host is empty.
func (w Written) OnBackend(host string) Written {
	if parsed := w.Parse(); host != "" && parsed.kind == registry && parsed.host == "localterraform.com" {
		_, rest, _ := strings.Cut(string(w), "/")
		return Written(host + "/" + rest)
	}
	return w
}

// ModuleBlock returns a configuration that only calls the source. The constraint on its version can be empty.
func (w Written) ModuleBlock(name, constraint string) []byte {
	config := hclwrite.NewEmptyFile()
	block := config.Body().AppendNewBlock("module", []string{name}).Body()
	block.SetAttributeValue("source", cty.StringVal(string(w)))
	if constraint != "" {
		block.SetAttributeValue("version", cty.StringVal(constraint))
	}
	return config.Bytes()
}
