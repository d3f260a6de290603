// Package redact hides the credentials in the URLs from which modules are downloaded.
package redact

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

const hidden = "redacted"

var (
	// A password can have a slash or a question mark that someone forgot to escape.
	userInURL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`://([^/\s"]+|[^/\s":]+:[^\s"]*)@[^\s"@]*`)
	})
	// A path can have an at sign too, as in https://example.com:8443/network@v1.
	portAndPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^://([\w-]+(\.[\w-]+)+|localhost):\d+/[^@]*@v?\d[^:]*$`)
	})
	// A parser that stops inside such a password takes its beginning for a port, and quotes it.
	passwordAsPort = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(://)[^/\s":@\[]+:\d*[A-Za-z][^\s"@\\]*(\\?")|((?:^|\s)\\?":)[^\s"\\]+(\\?")`)
	})
	// JSON can spell & as \u0026. Punctuation at the end belongs to the sentence.
	queryInURL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([/:][^\s"?]*)(\?(?:[^\s"\\\x1b]|\\u0026)*[^\s"\\\x1b':,.)])`)
	})
	digestValue   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w+:)?[0-9a-fA-F]{32,}$`) })
	queryArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([?&#]|\\u0026)([^?&#\\]+)`) })
)

// Text hides the credentials of the sources in a text that an engine or git has printed.
func Text(text string) string {
	text = userInURL().ReplaceAllStringFunc(text, func(url string) string {
		at := strings.LastIndex(url, "@")
		if url[:at] == "://git" || portAndPath().MatchString(url) {
			return url
		}
		return "://" + hidden + url[at:]
	})
	text = passwordAsPort().ReplaceAllString(text, "${1}${3}"+hidden+"${2}${4}")
	return queryInURL().ReplaceAllStringFunc(text, func(url string) string {
		parts := queryInURL().FindStringSubmatch(url)
		return parts[1] + queryArgument().ReplaceAllStringFunc(parts[2], redactArgument)
	})
}

// redactArgument takes one argument of a query, with the separator before it.
func redactArgument(text string) string {
	parts := queryArgument().FindStringSubmatch(text)
	separator, argument := parts[1], parts[2]
	name, value, _ := strings.Cut(argument, "=")
	switch {
	case strings.Trim(strings.ReplaceAll(value, "%3D", "="), "=") == "":
		// A token that stands alone. The engines put an equals sign after it, and base64 can end in some.
		return separator + hidden
	case name == "depth" || PublicArguments(argument).Has(name):
		return text
	}
	return separator + name + "=" + hidden
}

// PublicArguments keeps the arguments of a query that choose what is downloaded. Any other could be a credential, under any name.
func PublicArguments(query string) url.Values {
	query, _, _ = strings.Cut(query, "#")
	given, _ := url.ParseQuery(query) // The engines too go on with the arguments that they can read.
	kept := url.Values{}
	for _, name := range []string{"archive", "ref", "rev", "sha", "tag", "version"} {
		if value, _, _ := strings.Cut(given.Get(name), "?"); value != "" {
			kept.Set(name, value)
		}
	}
	// A checksum can also be the URL of a file that holds it.
	for _, name := range []string{"checksum", "digest"} {
		if value := given.Get(name); digestValue().MatchString(value) {
			kept.Set(name, value)
		}
	}
	return kept
}
