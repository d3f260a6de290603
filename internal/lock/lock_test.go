package lock_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestALockSavedAnotherWayReadsTheSame(t *testing.T) {
	plain := fixtureOf(t, 2)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	acctest.Must(t, err)
	for name, content := range map[string]string{
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"byte-order mark": "\uFEFF" + plain,
		"UTF-16":          wide,
		"one line":        strings.Join(strings.Fields(plain), ""),
		"escapes":         strings.ReplaceAll(plain, "/", `\/`),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoot(t)
			r.write(file, content)
			wantMessages(t, r.check(asRecorded))
			wantMessages(t, []string{r.update(asRecorded)}, "is up to date")
			if r.read(file) != content {
				t.Error("it was written again")
			}
		})
	}
}

func TestADamagedLockNamesItsFault(t *testing.T) {
	plain := fixture(t)
	edited := func(from, to string) string { return strings.Replace(plain, from, to, 1) }
	for _, row := range []struct{ name, content, want string }{
		{"empty", "\n", "it is empty"},
		{"cut off", plain[:40], "stops being JSON at line 4"},
		{"text after the end", plain + "CANARY", "stops being JSON at line 23"},
		{"merge conflict", edited(`  "modules"`, "<<<<<<< HEAD\n"), "line 7 begins a merge conflict"},
		{"list", "[]", "line 1 has a value of the wrong type"},
		{"null", "null", `no "version"`},
		{"deep", strings.Repeat("[", 1<<20), "stops being JSON"},
		{"huge", strings.Repeat(" ", 33<<20), "limit of 32 MiB"},
		{"another tool's file", `{"name": "CANARY"}`, `no "version"`},
		{"version as text", edited(`: 1,`, `: "CANARY",`), "line 2 has a value of the wrong type"},
		{"newer", `{"version": 3, "modules": ["CANARY"]}`, "format version 3, and this release of guard reads up to version 2. Upgrade guard."},
		{"no modules", `{"version": 1}`, `no "modules"`},
		{"unknown field", edited(`"hash"`, `"hashes"`), `unknown field "hashes"`},
		{"module twice", edited("module.local.module.zip", "module.vpc"), "line 12 repeats a key"},
		{"field twice", edited(`"hash"`, `"Hash": "CANARY", "hash"`), "line 10 repeats a key"},
		{"null entry", `{"version": 1, "modules": {"module.a": null}}`, "module.a has no source"},
		{"bad address", edited("module.local.module.zip", "zip"), `"zip" is not the address of a module`},
		{"bad hash", edited("h1:", "h1:CANARY"), "module.local.module.zip has no valid hash"},
		{"bad version", edited("1.2.0", "CANARY"), "module.vpc has no valid version"},
		{"bad commit", edited(`"hash"`, `"commit": "--CANARY", "hash"`), "module.local.module.zip has no valid commit"},
		{"bad pattern", edited("*.log", "[CANARY"), "ignore[0] has a ["},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := newRoot(t)
			r.write(file, row.content)
			wantMessages(t, r.messages(asRecorded, lock.CodeUnreadable), row.want)
		})
	}
}
