package source

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
)

var (
	scpAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^@/:]+@([^@/:]+):/?(.+)$`) })
	// s3Address matches a bucket, which can also be the first part of the path, an endpoint and a path.
	s3Address = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:([^./:]+)\.)?((?:s3\.)?[^./:]+\.amazonaws\.com)/(.*)$`)
	})
	gcsAddress = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[^/:]*googleapis\.com/[^/]+/(.+/.+/.+)$`)
	})
	windowsPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z]:[\\/]`) })
)

// expandShorthand turns what the engines take in place of a URL into the URL that they record.
func expandShorthand(getter, location, subdir string) (string, string, string) {
	if parts := strings.SplitN(location, "/", 4); len(parts) >= 3 && hasShorthand(parts[0]) {
		repository := strings.TrimSuffix(strings.Join(parts[:3], "/"), ".git")
		return "git::", "https://" + repository + ".git", path.Join(append(parts[3:], subdir)...)
	}
	if match := scpAddress().FindStringSubmatch(location); match != nil {
		// The path is not a URL's, so the engines escape it even if it looks escaped: %20 becomes %2520.
		return "git::", "ssh://" + match[1] + (&url.URL{Path: "/" + match[2]}).EscapedPath(), subdir
	}
	if match := s3Address().FindStringSubmatch(location); match != nil {
		return cmp.Or(getter, "s3::"), "https://" + path.Join(match[2], match[1], match[3]), subdir
	}
	if match := gcsAddress().FindStringSubmatch(location); match != nil {
		return cmp.Or(getter, "gcs::"), "https://www.googleapis.com/storage/" + match[1], subdir
	}
	if windowsPath().MatchString(location) {
		return getter, "file://" + strings.ReplaceAll(location, `\`, "/"), subdir
	}
	if strings.HasPrefix(location, "/") {
		return getter, (&url.URL{Scheme: "file", Path: location}).String(), subdir
	}
	return getter, location, subdir
}

func hasShorthand(host string) bool { return host == "github.com" || host == "bitbucket.org" }
