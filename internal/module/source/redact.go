package source

import (
	"regexp"
	"sync"
)

var (
	// A password can have a slash that someone forgot to escape. A number after the colon is a port.
	userInURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://([^/\s"]+|[^/\s":]+:[^\d\s"][^\s"]*)@`) })
	// JSON can spell & as \u0026.
	queryArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([?&]|\\u0026)([\w.-]+)=([^&\s"'\\]+)`) })
)

// Redact hides the credentials of the sources in a text that an engine or git has printed.
func Redact(text string) string {
	text = userInURL().ReplaceAllStringFunc(text, func(user string) string {
		if user == "://git@" {
			return user
		}
		return "://redacted@"
	})
	return queryArgument().ReplaceAllStringFunc(text, func(argument string) string {
		parts := queryArgument().FindStringSubmatch(argument)
		separator, name, value := parts[1], parts[2], parts[3]
		if name == "depth" || publicArguments(name+"="+value).Has(name) {
			return argument
		}
		return separator + name + "=redacted"
	})
}
