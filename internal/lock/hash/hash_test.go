package hash

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type files = acctest.Files

func hashOf(t *testing.T, content files) string {
	t.Helper()
	dir := t.TempDir()
	content.WriteTo(t, dir)
	hash, err := Dir(dir, Options{})
	acctest.Must(t, err)
	return hash
}

func TestWhatCounts(t *testing.T) {
	long := strings.Repeat("x", 2*headSize)
	for _, row := range []struct {
		name       string
		one, other files
		same       bool
	}{
		{"line ends in text", files{"a": "1\n2\n"}, files{"a": "1\r\n2\r\n"}, true},
		{"dotfiles at any depth", files{"a/b": ""}, files{"a/b": "", ".git/HEAD": "x", "a/.keep": "", "c/.d/e": ""}, true},
		{"a link checked out as a file", files{"a": "-> b/c"}, files{"a": "b/c"}, true},
		{"what a link leads to", files{"a": "-> .b", ".b": "1"}, files{"a": "-> .b", ".b": "2"}, true},
		{"a link to its own folder", files{"a": "-> ."}, files{"a": "."}, true},
		{"the Unicode form of a name", files{"caf\u00e9": ""}, files{"cafe\u0301": ""}, true},
		{"a byte", files{"a": "1"}, files{"a": "2"}, false},
		{"a name", files{"a": "1"}, files{"b": "1"}, false},
		{"an empty file", files{"a": "1"}, files{"a": "1", "b": ""}, false},
		{"a link's target", files{"a": "-> b"}, files{"a": "-> c"}, false},
		{"a lone CR", files{"a": "1\n"}, files{"a": "1\r"}, false},
		{"line ends in a binary", files{"a": "\x00\n"}, files{"a": "\x00\r\n"}, false},
		{"line ends long before a NUL", files{"a": "\n" + long + "\x00"}, files{"a": "\r\n" + long + "\x00"}, false},
		{"a file with a line end in its name", files{"a\nb": "1"}, files{"a\nb": "2"}, false},
	} {
		t.Run(row.name, func(t *testing.T) {
			if same := hashOf(t, row.one) == hashOf(t, row.other); same != row.same {
				t.Errorf("the hashes are equal: %t, want %t", same, row.same)
			}
		})
	}
}

func TestTwoFormsOfANameBothCount(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("they are one file here")
	}
	both := hashOf(t, files{"\u00e9": "1", "e\u0301": "1"})
	if both == hashOf(t, files{"\u00e9": "2", "e\u0301": "1"}) || both == hashOf(t, files{"\u00e9": "1", "e\u0301": "2"}) {
		t.Error("one of the two files does not count")
	}
}

// The want is the digest of "sha256sum a/b.tf main.tf | sha256sum", in base64.
func TestHashIsThatOfSha256sum(t *testing.T) {
	const want = "h1:+NNaOe5PKcRSacoqGckzvJlYEwqgT87gQlZUkc1hxXQ="
	if got := hashOf(t, files{"main.tf": "one\n", "a/b.tf": "two\n"}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLineEndsAcrossBuffers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	written, plain := files{}, files{}
	for i := range 200 {
		// Line ends crowd around the end of a buffer, or of the file.
		text := strings.Repeat("x", random.IntN(3)*(headSize-4))
		for range random.IntN(12) {
			text += []string{"\r", "\n", "\r\n", "y"}[random.IntN(4)]
		}
		name := fmt.Sprint(i)
		written[name], plain[name] = text, strings.ReplaceAll(text, "\r\n", "\n")
		if i%4 == 0 {
			written[name] = []string{"\x00" + text, text + "\x00"}[random.IntN(2)]
			plain[name] = written[name]
		}
	}
	dir := t.TempDir()
	written.WriteTo(t, dir)
	for name := range written {
		opened, err := openContent(filepath.Join(dir, name), new(bytes.Buffer))
		acctest.Must(t, err)
		if read, err := io.ReadAll(opened); string(read) != plain[name] {
			t.Errorf("file %s reads wrongly: %v", name, err)
		}
		acctest.Must(t, opened.Close())
	}
	want, err := dirhash.Hash1(slices.Collect(maps.Keys(plain)), func(name string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(plain[name])), nil
	})
	acctest.Must(t, err)
	if got, err := Dir(dir, Options{}); got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestRootIsFollowedAndModesDoNotCount(t *testing.T) {
	dir := t.TempDir()
	files{"real/run.sh": "x", "real/skipped/a": "", "link": "-> real"}.WriteTo(t, dir)
	acctest.Must(t, os.Chmod(filepath.Join(dir, "real/run.sh"), 0o700))
	acctest.Must(t, os.Mkdir(filepath.Join(dir, "real/empty"), 0o700))
	got, err := Dir(filepath.Join(dir, "link"), Options{Skip: func(name string) bool { return name == "skipped" }})
	if want := hashOf(t, files{"run.sh": "x"}); got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestLoadedContentIsHashedOnlyWhereALinkHidesIt(t *testing.T) {
	for _, row := range []struct {
		name, loaded string
		files        files
		hidden       bool
	}{
		{"a plain file", "w.tf", files{"w.tf": "1"}, false},
		{"a link to a hashed file", "m/w.tf", files{"m/w.tf": "-> ./../impl//w.tf", "impl/w.tf": "1"}, false},
		{"a link to a hashed folder", "m/w.tf", files{"m": "-> impl/", "impl/w.tf": "1"}, false},
		{"a file that is skipped on request", "skipped/w.tf", files{"skipped/w.tf": "1"}, false},
		{"a file in a dot folder, of which the lock warns", ".m/w.tf", files{".m/w.tf": "1"}, false},
		{"a link into a dot folder", "w.tf", files{"w.tf": "-> .impl/w.tf", ".impl/w.tf": "1"}, true},
		{"a link to a dot folder", "m/w.tf", files{"m": "-> .impl", ".impl/w.tf": "1"}, true},
		{"a link into a skipped folder", "w.tf", files{"w.tf": "-> skipped/w", "skipped/w": "1"}, true},
		{"a link out of the package", "w.tf", files{"w.tf": "-> ../w", "../w": "1", "w": "1"}, true},
		{"a way back through a hidden link", "w.tf", files{"w.tf": "-> .hop", ".hop": "-> real", "real": "1"}, true},
	} {
		t.Run(row.name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "package")
			row.files.WriteTo(t, dir)
			options := Options{Skip: func(name string) bool { return name == "skipped" }}
			plain, err := Dir(dir, options)
			acctest.Must(t, err)
			options.Loaded = map[string]string{row.loaded: filepath.Join(dir, row.loaded)}
			before, err := Dir(dir, options)
			acctest.Must(t, err)
			files{row.loaded: "2"}.WriteTo(t, dir)
			after, err := Dir(dir, options)
			acctest.Must(t, err)
			if (before != plain) != row.hidden || row.hidden && after == before {
				t.Errorf("the hash is %s without the file, %s with it, and %s after a change", plain, before, after)
			}
		})
	}
}

func TestAPatchedPackageHashesAsItsAuthorWroteIt(t *testing.T) {
	dir := t.TempDir()
	files{"main.tf": "patched", "added.tf": "", "link.tf": "-> main.tf", ".original": "authored"}.WriteTo(t, dir)
	options := Options{Loaded: map[string]string{}, Authored: func(path string) (string, bool) {
		return filepath.Join(dir, ".original"), filepath.Base(path) != "added.tf"
	}}
	for _, name := range []string{"main.tf", "added.tf", "link.tf"} {
		options.Loaded[name] = filepath.Join(dir, name)
	}
	if got, err := Dir(dir, options); got != hashOf(t, files{"main.tf": "authored", "link.tf": "-> main.tf"}) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWhatCannotBeReadIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := Dir("missing", Options{}); err == nil {
		t.Error("a missing folder has a hash")
	}
	socket, err := net.Listen("unix", "socket")
	acctest.Must(t, err)
	defer func() { _ = socket.Close() }()
	if _, err := Dir(".", Options{}); err == nil || !strings.Contains(err.Error(), "socket is neither a file") {
		t.Errorf("got %v for a socket", err)
	}
}

// BenchmarkHash200MB hashes 20,000 files of 10 kB: half with LF, a quarter with CRLF and a quarter binary.
// All that it allocates bounds its peak memory.
func BenchmarkHash200MB(b *testing.B) {
	const count, size = 20_000, 10_000
	dir := b.TempDir()
	for i := range count {
		end := []string{"x\n", "x\n", "\r\n", "\x00\n"}[i%4]
		files{fmt.Sprintf("modules/%d/%d.tf", i/100, i): strings.Repeat(fmt.Sprintf("%38d%s", i, end), size/40)}.WriteTo(b, dir)
	}
	b.SetBytes(count * size)
	b.ReportAllocs()
	for b.Loop() {
		_, err := Dir(dir, Options{})
		acctest.Must(b, err)
	}
}
