package source_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

func TestOnlyAPinnedSourceHasALastingName(t *testing.T) {
	const checksum = "checksum=md5:0123456789abcdef0123456789abcdef"
	for _, row := range []struct{ written, constraint, want string }{
		{"acme/vpc/aws//modules/a", "= 1.2.0", "registry.example.com/acme/vpc/aws 1.2.0"},
		{"acme/vpc/aws", "~> 1.2.0", ""},
		{"acme/vpc/aws", ">= 1.2.0", ""},
		{"acme/vpc/aws", "", ""},
		{"git::https://me:secret@example.com/vpc.git//a?ref=v1.2.0&sshkey=secret", "", "git::https://example.com/vpc.git?ref=v1.2.0"},
		{"git::file:///one/vpc?ref=0a1b2c3", "", "git::file:///one/vpc?ref=0a1b2c3"},
		{"git::https://example.com/vpc.git?ref=main", "", ""},
		{"https://example.com/vpc-1.2.0.zip", "", "https://example.com/vpc-1.2.0.zip?"},
		{"https://example.com/vpc-1.2.0.zip?project=7", "", ""},
		{"https://example.com/vpc.zip?token=secret&" + checksum, "", "https://example.com/vpc.zip?" + checksum},
		{"/modules/vpc-1.2.0", "", ""},
	} {
		if got := source.Written(row.written).LastingName(row.constraint, "registry.example.com"); got != row.want {
			t.Errorf("%s %s: got %q, want %q", row.written, row.constraint, got, row.want)
		}
	}
}
