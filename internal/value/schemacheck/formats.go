package schemacheck

import (
	"errors"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/net/idna"
)

// addInternationalFormats adds the two formats of JSON Schema that the library would ignore.
// Each is converted to ASCII, and then checked as the matching ASCII format.
func addInternationalFormats(compiler *jsonschema.Compiler) {
	compiler.RegisterFormat(internationalFormat("hostname", idna.Lookup.ToASCII))
	compiler.RegisterFormat(internationalFormat("email", emailToASCII))
}

// longestAddress is the most that an email address can take in UTF-8. Punycode is slow on long text.
const longestAddress = 254 * utf8.UTFMax

func internationalFormat(twin string, toASCII func(string) (string, error)) *jsonschema.Format {
	return &jsonschema.Format{Name: "idn-" + twin, Validate: func(value any) error {
		text, isText := value.(string)
		if !isText {
			return nil
		}
		if len(text) > longestAddress {
			return errors.New("too long")
		}
		ascii, err := toASCII(text)
		if err != nil {
			return err
		}
		return asciiFormats()[twin].Validate(ascii)
	}}
}

// asciiFormats has the library's own formats, which it hands out only in a compiled schema.
var asciiFormats = sync.OnceValue(func() map[string]*jsonschema.Format {
	compiler, formats := jsonschema.NewCompiler(), map[string]*jsonschema.Format{}
	compiler.AssertFormat()
	for _, name := range []string{"hostname", "email"} {
		_ = compiler.AddResource(baseURL+name, map[string]any{"format": name}) // Only a repeated address fails.
		formats[name] = compiler.MustCompile(baseURL + name).Format
	}
	return formats
})

func emailToASCII(address string) (string, error) {
	at := strings.LastIndex(address, "@")
	// Any character beyond ASCII counts as a letter in the local part.
	local := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return 'a'
		}
		return r
	}, address[:at+1])
	domain := address[at+1:]
	if strings.HasPrefix(domain, "[") {
		return local + domain, nil
	}
	domain, err := idna.Lookup.ToASCII(domain)
	return local + domain, err
}
