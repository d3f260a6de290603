package source_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

const sha256 = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

// These forms are stored in locks, so a change of one needs a new version of the lock's format.
func TestLockedForm(t *testing.T) {
	for _, row := range []struct{ name, source, want string }{
		{"registry", "acme/net/aws", "acme/net/aws"},
		{"Terraform's registry", "registry.terraform.io/acme/net/aws//modules/x/", "acme/net/aws//modules/x"},
		{"OpenTofu's registry", "registry.opentofu.org/acme/net/aws//modules/x", "acme/net/aws//modules/x"},
		{"private registry", "Registry.Example.com:8443/acme/net/aws", "registry.example.com:8443/acme/net/aws"},
		{"git over HTTPS", "git::https://Git.Example.com/net.git//a/./b?ref=v1.2.0", "git::https://git.example.com/net.git//a/b?ref=v1.2.0"},
		{"depth first", "git::https://example.com/net.git?depth=1&ref=net/v1.2.0", "git::https://example.com/net.git?ref=net/v1.2.0"},
		{"escaped ref", "git::https://example.com/net.git?ref=net%2Fv1.2.0%2B1&depth=1", "git::https://example.com/net.git?ref=net/v1.2.0%2B1"},
		{"git over SSH", "git::ssh://git@example.com:2222/net.git", "git::ssh://example.com:2222/net.git"},
		{"scp style", "git@example.com:acme/net.git//x?ref=v1.2.0", "git::ssh://example.com/acme/net.git//x?ref=v1.2.0"},
		{"forced scp style", "git::deploy@example.com:acme/net.git", "git::ssh://example.com/acme/net.git"},
		{"scp style with an escape", "git@example.com:My%20Project/net", "git::ssh://example.com/My%2520Project/net"},
		{"S3 by host", "acme.s3.eu-west-1.amazonaws.com/net.zip", "s3::https://s3.eu-west-1.amazonaws.com/acme/net.zip"},
		{"GCS", "www.googleapis.com/storage/v1/acme/net.zip", "gcs::https://www.googleapis.com/storage/v1/acme/net.zip"},
		{"GitHub", "github.com/acme/net?ref=v1.2.0", "git::https://github.com/acme/net.git?ref=v1.2.0"},
		{"GitHub with a folder", "github.com/acme/net.git/a//b", "git::https://github.com/acme/net.git//a/b"},
		{"Bitbucket", "bitbucket.org/acme/net", "git::https://bitbucket.org/acme/net.git"},
		{"dots in the path", "git::https://example.com/acme/../other/net.git", "git::https://example.com/other/net.git"},
		{"archive", "https://example.com/net?checksum=" + sha256 + "&archive=zip", "https://example.com/net?archive=zip&checksum=" + sha256},
		{"archive with a glob", "https://example.com/net.tar.gz//*", "https://example.com/net.tar.gz//*"},
		{"absolute path", "/home/CANARY/my net//x", "file://.../my%20net//x"},
		{"file URL", "file:///home/CANARY/net", "file://.../net"},
		{"file URL on Windows", "file://C:/Users/CANARY/net", "file://.../net"},
		{"repository on disk", "git::file:///home/CANARY/net.git/?ref=v1.2.0", "git::file://.../net.git?ref=v1.2.0"},
		{"password", "git::https://deploy:CANARY@example.com/net.git", "git::https://example.com/net.git"},
		{"password with an at sign", "git::https://deploy:a@CANARY@example.com/net.git", "git::https://example.com/net.git"},
		{"token as the user", "git::https://CANARY@example.com/net.git", "git::https://example.com/net.git"},
		{"SSH key", "git::ssh://git@example.com/net.git?sshkey=CANARY//CANARY==&ref=v1.2.0", "git::ssh://example.com/net.git?ref=v1.2.0"},
		{"signed URL", "https://example.com/net.zip?X-Amz-Signature=CANARY&sig=CANARY&CANARY#CANARY", "https://example.com/net.zip"},
		{"bucket keys", "s3::https://s3.example.com/b/net.zip?aws_access_key_secret=CANARY&version=7", "s3::https://s3.example.com/b/net.zip?version=7"},
		{"checksum from a URL", "https://example.com/net.zip?checksum=file:https://u:CANARY@example.com/sum", "https://example.com/net.zip"},
		{"second question mark", "git::https://example.com/net.git?ref=v1.2.0?token=CANARY", "git::https://example.com/net.git?ref=v1.2.0"},
		{"password that breaks the URL", "git::https://deploy:CANARY/x@example.com/net.git", "(unreadable)"},
		{"no URL", "deploy:CANARY@example.com/net", "(unreadable)"},
		{"empty", "", "(unreadable)"},
	} {
		t.Run(row.name, func(t *testing.T) {
			if got := source.Parse(row.source).String(); got != row.want {
				t.Errorf("got %s, want %s", got, row.want)
			}
			if again := source.Parse(row.want).String(); again != row.want {
				t.Errorf("read again, it becomes %s", again)
			}
		})
	}
}

func TestFloats(t *testing.T) {
	const repository = "git::https://example.com/net.git"
	for _, row := range []struct{ name, source, constraint, reason string }{
		{"exact version", "acme/net/aws", "1.2.0", ""},
		{"exact prerelease", "acme/net/aws", "= 1.2.0-rc1", ""},
		{"pessimistic version", "acme/net/aws", "~> 1.2", ""},
		{"range", "acme/net/aws", ">= 1.0, < 2.0", ""},
		{"no version", "acme/net/aws", "", "no version"},
		{"lower bound", "acme/net/aws", ">= 1.0, != 1.3.0", "every later release"},
		{"lower bound on a prerelease", "acme/net/aws", ">= 1.0.0-rc1", "every later release"},
		{"pessimistic major", "acme/net/aws", "~> 1", "every later release"},
		{"malformed version", "acme/net/aws", "latest", "cannot read"},
		{"tag after depth", repository + "?depth=1&ref=v1.2.0", "", ""},
		{"tag of two numbers", repository + "?ref=1.2", "", ""},
		{"prerelease tag", repository + "?ref=v1.2.0-rc.1", "", ""},
		{"tag in a monorepo", repository + "?ref=net/v1.2.0", "", ""},
		{"tag with a name", repository + "?ref=net-1.2.0", "", ""},
		{"full name of a tag", repository + "?ref=refs/tags/v1.2", "", ""},
		{"commit", repository + "?ref=" + strings.Repeat("a1", 20), "", ""},
		{"short commit", repository + "?ref=a1b2c3d", "", ""},
		{"no ref", repository + "?depth=1", "", "no ref"},
		{"empty ref", repository + "?ref=", "", "no ref"},
		{"argument that ends in ref", repository + "?xref=v1.2.0", "", "no ref"},
		{"branch", repository + "?ref=main", "", "neither"},
		{"the first ref counts", repository + "?ref=main&ref=v1.2.0", "", "neither"},
		{"major tag", repository + "?ref=v1", "", "neither"},
		{"series", repository + "?ref=v1.2.x", "", "neither"},
		{"stable branch", repository + "?ref=1.2-stable", "", "neither"},
		{"release branch", repository + "?ref=release/1.2.0", "", "neither"},
		{"release branch of two numbers", repository + "?ref=release-1.2", "", "neither"},
		{"full name of a branch", repository + "?ref=refs/heads/v1.2.0", "", "neither"},
		{"short word in hex", repository + "?ref=beef", "", "neither"},
		{"GitHub", "github.com/acme/net", "", "no ref"},
		{"SSH", "git@example.com:acme/net.git?ref=v1.2.0", "", ""},
		{"Mercurial", "hg::https://example.com/net?rev=v1.2.0", "", ""},
		{"Mercurial without a revision", "hg::https://example.com/net", "", "no rev"},
		{"archive of a version", "https://example.com/net-1.2.0.tar.gz", "", ""},
		{"archive with a checksum", "https://example.com/net.zip?checksum=" + sha256, "", ""},
		{"archive of a commit", "https://example.com/net/archive.zip?sha=a1b2c3d", "", ""},
		{"object version", "s3::https://s3.example.com/b/net.zip?version=Xy_z", "", ""},
		{"plain archive", "http://127.0.0.1/net.zip", "", "neither a version nor a checksum"},
		{"version of an API", "gcs::https://example.com/storage/v1/b/net.zip", "", "neither a version nor a checksum"},
		{"archive under a versioned folder", "/opt/1.2.0/net.zip", "", "neither a version nor a checksum"},
		{"OCI digest", "oci://example.com/net?digest=" + sha256, "", ""},
		{"OCI tag", "oci://example.com/net?tag=latest", "", "neither a digest"},
		{"folder", "/opt/net-1.2.0", "", "folder outside"},
		{"redirecting URL", "https://example.com/net/1.2.0?ref=v1.2.0", "", "cannot tell"},
		{"unknown getter", "svn::https://example.com/net-1.2.0.zip", "", "cannot tell"},
		{"unreadable", "what is this", "1.2.0", "cannot tell"},
	} {
		t.Run(row.name, func(t *testing.T) {
			got := source.Parse(row.source).Floats(row.constraint)
			if (got == "") != (row.reason == "") || !strings.Contains(got, row.reason) {
				t.Errorf("got %q, want %q", got, row.reason)
			}
		})
	}
}

func TestPatterns(t *testing.T) {
	for _, row := range []struct {
		name, pattern, source string
		want                  bool
	}{
		{"host", "git::https://git.example.com/*", "git::https://u:p@git.example.com/a/net.git//x?ref=v1", true},
		{"host in capitals", "git::https://Git.Example.com/*", "git::https://git.example.com/net.git", true},
		{"longer host", "git::https://git.example.com/*", "git::https://git.example.com.example.net/net.git", false},
		{"host as the user", "git::https://git.example.com*", "git::https://git.example.com@example.net/net.git", false},
		{"host in the path", "git::https://*.example.com/*", "git::https://example.net/a.example.com/net.git", false},
		{"subdomain", "git::https://*.example.com/*", "git::https://a.example.com/net.git", true},
		{"any host", "git::https://*", "git::https://example.com/a/net.git", true},
		{"other scheme", "git::https://example.com/*", "git::http://example.com/net.git", false},
		{"climbing out", "git::https://example.com/acme/*", "git::https://example.com/acme/../other/net.git", false},
		{"climbing out with escapes", "git::https://example.com/acme/*", "git::https://example.com/acme/%2e%2E/other/net.git", false},
		{"dot is no wildcard", "git::https://git.example.com/*", "git::https://git-example.com/net.git", false},
		{"one repository", "git::https://example.com/net.git", "git::https://example.com/net.git//x?ref=v1", true},
		{"one ref", "git::https://example.com/net.git?ref=v1.*", "git::https://example.com/net.git?ref=v2.0", false},
		{"pasted source", "git::https://example.com/net.git?depth=1&ref=v1", "git::https://example.com/net.git?ref=v1", true},
		{"GitHub shorthand", "github.com/acme/*", "git::https://github.com/acme/net.git", true},
		{"other GitHub owner", "github.com/acme/*", "git::https://github.com/acme-x/net.git", false},
		{"SSH with a user", "git::ssh://git@example.com/*", "git::ssh://git@example.com/net.git", true},
		{"scp style", "git@example.com:acme/*", "git::ssh://git@example.com/acme/net.git", true},
		{"scp style with an escape", "git@example.com:My%20Project/*", "git::ssh://git@example.com/My%2520Project/net", true},
		{"S3 bucket", "acme.s3.eu-west-1.amazonaws.com/*", "s3::https://s3.eu-west-1.amazonaws.com/acme/net.zip", true},
		{"other S3 bucket", "acme.s3.eu-west-1.amazonaws.com/*", "s3::https://s3.eu-west-1.amazonaws.com/other/acme/net.zip", false},
		{"S3 bucket that looks like a host", "acme.s3.*", "s3::https://s3.amazonaws.com/acme.s3.other/net.zip", false},
		{"GCS bucket", "www.googleapis.com/storage/v1/acme/*", "gcs::https://www.googleapis.com/storage/v1/acme/net.zip", true},
		{"other GCS bucket", "www.googleapis.com/storage/v1/acme/*", "gcs::https://www.googleapis.com/storage/v1/other/net.zip", false},
		{"another unreadable source", "what is/this", "who is/this", false},
		{"namespace", "acme/*", "registry.opentofu.org/acme/net/aws", true},
		{"the other default registry", "registry.terraform.io/acme/*", "registry.opentofu.org/acme/net/aws", true},
		{"namespace of another registry", "acme/*", "registry.example.com/acme/net/aws", false},
		{"default registry alone", "registry.terraform.io/*", "git::https://example.com/net.git", false},
		{"folder", "/opt/modules/*", "file:///opt/modules/net", true},
		{"folder of the same name", "/opt/net", "file:///tmp/net", false},
		{"anything", "*", "what is this", true},
		{"empty", "", "what is this", false},
	} {
		t.Run(row.name, func(t *testing.T) {
			if got := source.NewPattern(row.pattern).Matches(source.Parse(row.source)); got != row.want {
				t.Errorf("got %t, want %t", got, row.want)
			}
		})
	}
}

func TestAnySourceMatchesItself(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 3000 {
		text := pick("", "", "git::", "s3::", "gcs::", "hg::") +
			pick("", "/", `C:\`, `\\host\`, "https://u:p@Example.com/", "ssh://git@example.com:22/", "git@example.com:",
				"github.com/", "b.s3.eu-west-1.amazonaws.com/", "s3.amazonaws.com/", "www.googleapis.com/storage/v1/")
		for range 1 + random.IntN(5) {
			text += pick("acme", "My%20Project", "a b", "%", "caf\u00e9", "\xff", "*", "..", "net-1.2.0.zip") + pick("/", "/", "//", "")
		}
		text += pick("", "?ref=v1.2.0", "?depth=1&ref=a%2Fb", "?token=x#y")
		if !source.NewPattern(text).Matches(source.Parse(text)) {
			t.Fatalf("%q does not match itself", text)
		}
	}
}

func TestInstallsAs(t *testing.T) {
	for _, row := range []struct {
		name, written, installed string
		want                     bool
	}{
		{"registry", "acme/net/aws", "registry.opentofu.org/acme/net/aws", true},
		{"shorthand", "github.com/acme/net?ref=v1&depth=1", "git::https://github.com/acme/net.git?depth=1&ref=v1", true},
		{"other ref", "github.com/acme/net?ref=v2", "git::https://github.com/acme/net.git?ref=v1", false},
		{"other folder", "/opt/net", "file:///tmp/net", false},
		{"bucket", "b.s3-eu-west-1.amazonaws.com/net-1.zip", "s3::https://s3-eu-west-1.amazonaws.com/b/net-1.zip", true},
		{"other object", "b.s3-eu-west-1.amazonaws.com/net-2.zip", "s3::https://s3-eu-west-1.amazonaws.com/b/net-1.zip", false},
		{"path on Windows", `C:\modules\my net`, "file://C:/modules/my%20net", true},
	} {
		t.Run(row.name, func(t *testing.T) {
			if got := source.Parse(row.written).InstallsAs(source.Parse(row.installed)); got != row.want {
				t.Errorf("got %t, want %t", got, row.want)
			}
		})
	}
}

func FuzzSource(f *testing.F) {
	for _, seed := range []string{"acme/net/aws//x", "git::https://u:p@example.com/a.git//x?ref=v1&sshkey=k", "git@example.com:a.git", "/a/b.zip", "github.com/a/b/c", "0.\x84/0/0/0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed := source.Parse(text)
		parsed.Floats(text)
		if !parsed.InstallsAs(parsed) || !source.NewPattern(text).Matches(parsed) {
			t.Errorf("%s differs from itself", parsed)
		}
	})
}
