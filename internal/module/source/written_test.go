package source_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/redact"
)

func TestRestoreKeepsCredentialsOnlyForTheSamePlace(t *testing.T) {
	for _, row := range []struct{ written, locked, want string }{
		{"acme/vpc/aws//new", "acme/vpc/aws//old", "acme/vpc/aws//old"},
		{"git@h.example:a.git?ref=v1&depth=1", "git::ssh://h.example/a.git?ref=v1", "git@h.example:a.git?ref=v1&depth=1"},
		{"git::https://u:p@h.example/a.git//x?ref=v2&sshkey=k", "git::https://h.example/a.git?ref=v1",
			"git::https://u:p@h.example/a.git?sshkey=k&ref=v1"},
		{"git::https://u:p@h.example/a.git?ref=v2", "git::https://other.example/a.git?ref=v1", "git::https://other.example/a.git?ref=v1"},
		{"acme/vpc/aws", "git::ssh://h.example/a.git?ref=v1", "git::ssh://git@h.example/a.git?ref=v1"},
		{"github.com/acme/a/new?ref=v2", "git::https://github.com/acme/a.git//old?ref=v1", "github.com/acme/a//old?ref=v1"},
		{"git::file:///srv/a.git?ref=v2", "git::file://.../a.git?ref=v1", "git::file:///srv/a.git?ref=v1"},
	} {
		if got := source.Written(row.written).Restore(row.locked); string(got) != row.want {
			t.Errorf("%s as %s: got %s, want %s", row.written, row.locked, got, row.want)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		`from "git::https://u:p%40@h.example/a.git?depth=1&ref=v1": no`:                     `from "git::https://redacted@h.example/a.git?depth=1&ref=v1": no`,
		"https://token@h.example/a.zip?X-Amz-Signature=s&archive=zip":                       "https://redacted@h.example/a.zip?X-Amz-Signature=redacted&archive=zip",
		"git@h.example:a.git?sshkey=a+b/c== for x":                                          "git@h.example:a.git?sshkey=redacted for x",
		`"\"https://h.example/a.zip?ref=v1\u0026token=t\""`:                                 `"\"https://h.example/a.zip?ref=v1\u0026token=redacted\""`,
		"https://u:p/q@h.example/a https://h.example:8443/a@v1":                             "https://redacted@h.example/a https://h.example:8443/a@v1",
		`'https://h.example/a.zip?auth[key]=S&auth%5Bid%5D=S': no`:                          `'https://h.example/a.zip?auth[key]=redacted&auth%5Bid%5D=redacted': no`,
		"https://h.example/a?S https://h.example/a?S=&ref=v1 h:a?Uw==":                      "https://h.example/a?redacted https://h.example/a?redacted&ref=v1 h:a?redacted",
		"https://h.example/a?ref=v1?token=S https://h.example/a?ref=v1#S":                   "https://h.example/a?ref=v1?token=redacted https://h.example/a?ref=v1#redacted",
		"https://u:1a/S@h.example/a https://u:12/S@h.example/a https://a.b:1/S@h.example/a": "https://redacted@h.example/a https://redacted@h.example/a https://redacted@h.example/a",
		`parse "https://u:1S": invalid port ":1S" after host`:                               `parse "https://redacted": invalid port ":redacted" after host`,
		`{"url":"http://localhost:8080","n":1,"m":"a ? b : c"}`:                             `{"url":"http://localhost:8080","n":1,"m":"a ? b : c"}`,
		"ssh://git@h.example/a.git, or write to a@h.example?":                               "ssh://git@h.example/a.git, or write to a@h.example?",
	} {
		if got := redact.Text(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
