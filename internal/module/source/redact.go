package source

import (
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
	queryArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([?&#]|\\u0026)([^?&#\\]+)`) })
)

// Redact hides the credentials of the sources in a text that an engine or git has printed.
func Redact(text string) string {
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
	case name == "depth" || publicArguments(argument).Has(name):
		return text
	}
	return separator + name + "=" + hidden
}
