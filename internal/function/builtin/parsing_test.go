package builtin

import (
	"net/netip"
	"regexp"
	"testing"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// Padding each field with zeros changes no prefix, and trimming changes none that Go reads.
func FuzzLeadingZeros(f *testing.F) {
	for _, seed := range []string{"10.0.0.100/8", "0.0.0.0/0", "fe80::100:0/64", "::ffff:1.0.20.0/120"} {
		f.Add(seed)
	}
	field := regexp.MustCompile(`[[:xdigit:]]+`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := netip.ParsePrefix(withoutLeadingZeros(field.ReplaceAllString(text, "00$0")))
		if want, invalid := netip.ParsePrefix(text); invalid == nil && (err != nil || got != want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

// The verbs that guard finds account for the size of what the library writes.
func FuzzFormatVerbs(f *testing.F) {
	for _, seed := range []string{"%9000s%d%v", "%%%-+ #09000.8000[2]f%q", "%[3]v%.9000[2]e%5000[1]s%[3]s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, format string) {
		text := cty.StringVal(format)
		result, err := Call("format", []cty.Value{text, cty.StringVal("a"), cty.NumberIntVal(7), cty.StringVal("1")})
		if err != nil {
			return
		}
		bound := 3 * byteLength(text)
		for _, verb := range parseVerbs(text.AsString()) {
			bound += verb.width + verb.precision + 16
		}
		if byteLength(result) > bound {
			t.Errorf("the result has %v bytes, but at most %v were expected", byteLength(result), bound)
		}
	})
}

// The parser that measures YAML refuses nothing that the one that decodes it reads.
func FuzzYAML(f *testing.F) {
	for _, seed := range []string{"a: &x [1, {b: c}]\nd: *x\n<<: {e: !!str 1}\n", "- |+\n  a\n- >-\n  b\n- \"c\\n\"\n- ? d\n  : 'e' # f\n", "%YAML 1.1\n---\na\n...\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		args := []cty.Value{cty.StringVal(text)}
		if _, err := Call("yamldecode", args); err != nil && !limits.Exceeded(err) {
			if decoded, libraryErr := ctyyaml.YAMLDecodeFunc.Call(args); libraryErr == nil {
				t.Errorf("got %v, want %#v", err, decoded)
			}
		}
	})
}
