package provider_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestPolyfillDecodersAndCIDRContains(t *testing.T) {
	t.Parallel()
	acctest.CheckCalls(t, []acctest.Call{
		{Name: "urldecode", Expr: `g::urldecode("a+b%2F%C3%A9")`, Want: `"a b/é"`},
		{Name: "urldecode of an unknown", Expr: `g::urldecode("${local.unknown}%21")`, Want: `"x!"`, UnknownAtPlan: true},
		{Name: "urldecode of a secret", Expr: `g::urldecode(var.secret)`, Want: `"CANARY"`, Sensitive: true},
		{Name: "urldecode of null", Expr: `g::urldecode(null)`, Error: "must not be null"},
		{Name: "urldecode of a bad escape", Expr: `g::urldecode("%${var.secret}%")`, Error: "write a literal one as %25"},
		{Name: "urldecode of binary data", Expr: `g::urldecode("%ff")`, Error: "not UTF-8"},

		{Name: "base64gunzip of an unknown", Expr: `g::base64gunzip(base64gzip(local.unknown))`, Want: `"x"`, UnknownAtPlan: true},
		{Name: "base64gunzip of a secret", Expr: `g::base64gunzip(base64gzip(var.secret))`, Want: `"CANARY"`, Sensitive: true},
		{Name: "base64gunzip of null", Expr: `g::base64gunzip(null)`, Error: "must not be null"},
		{Name: "base64gunzip of plain text", Expr: `g::base64gunzip("${var.secret}!")`, Error: "not standard, padded Base64, from byte 7 on"},
		{Name: "base64gunzip of plain Base64", Expr: `g::base64gunzip(base64encode(var.secret))`, Error: "use base64decode"},
		{Name: "base64gunzip of a cut-off stream", Expr: `g::base64gunzip("H4sIAAAAAAAA/8pIzcnJBwAA")`, Error: `"str" parameter: the gzip data is cut off before its end.`},
		{Name: "base64gunzip of binary data", Expr: `g::base64gunzip("H4sIAAAAAAAAA/sPAAAAAP8BAAAA")`, Error: "not UTF-8"},

		{Name: "cidrcontains a narrower prefix", Expr: `g::cidrcontains("10.0.0.0/24", "10.0.0.128/25")`, Want: `true`},
		{Name: "cidrcontains a wider prefix", Expr: `g::cidrcontains("10.0.0.0/24", "10.0.0.0/23")`, Want: `false`},
		{Name: "cidrcontains another family", Expr: `g::cidrcontains("10.0.0.0/24", "fe80::1")`, Error: "an IPv4 prefix cannot contain IPv6 addresses"},
		{Name: "cidrcontains an unknown", Expr: `g::cidrcontains("10.0.0.0/24", "10.0.0.${length(local.unknown)}")`, Want: `true`, UnknownAtPlan: true},
		{Name: "cidrcontains a secret", Expr: `g::cidrcontains("10.0.0.0/24", sensitive("10.0.1.1"))`, Want: `false`, Sensitive: true},
		{Name: "cidrcontains null", Expr: `g::cidrcontains("10.0.0.0/24", null)`, Error: "must not be null"},
		{Name: "cidrcontains blames the prefix", Expr: `g::cidrcontains(var.secret, "10.0.0.1")`, Error: `"containing_prefix" parameter: must be a prefix`},
		{Name: "cidrcontains blames the address", Expr: `g::cidrcontains("10.0.0.0/24", var.secret)`, Error: `"contained_ip_or_prefix" parameter: must be an IP address`},
	})
}
