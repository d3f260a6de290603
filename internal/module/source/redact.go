package source

import (
	"regexp"
	"strings"
	"sync"
)

var (
	userInURL     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/\s"]+@`) })
	queryArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([?&])([\w.-]+)=([^&\s"']+)`) })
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
		name, _, _ := strings.Cut(argument[1:], "=")
		if name == "depth" || publicArguments(argument[1:]).Has(name) {
			return argument
		}
		return argument[:1] + name + "=redacted"
	})
}
