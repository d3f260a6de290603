package install_test

import (
	"debug/buildinfo"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/install"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// These tests bring about on any system what Windows does by itself.

func TestAJunctionCountsAsALink(t *testing.T) {
	t.Parallel()
	built, err := buildinfo.ReadFile(acctest.NewOn(t, acctest.Engine{}, "").GuardPath())
	acctest.Must(t, err)
	if !strings.Contains(built.String(), "winsymlink=0") {
		t.Errorf("guard is built without the engines' setting:\n%v", built.Settings)
	}
}

func TestALinkedPackageIsCopiedWhereLinksCannotBeMade(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	files{"source/main.tf": "locals {}", "source/.git/config": "", "package": "-> source"}.WriteTo(t, dir)
	refuse := func(string, string) error { return fs.ErrPermission }
	acctest.Must(t, install.CopyLinking(refuse, filepath.Join(dir, "package"), filepath.Join(dir, "copy"), []string{".git"}))
	if copied, err := os.ReadDir(filepath.Join(dir, "copy")); len(copied) != 1 || copied[0].Name() != "main.tf" {
		t.Errorf("the copy has %v: %v", copied, err)
	}
}

func TestVendoringTakesTheModesFromGit(t *testing.T) {
	s := onOneEngine(t)
	s.hosts.Tag("tools", "v1", files{"main.tf": "", "bin/run it.sh": "#!/bin/sh\n", "bin/notes.txt": ""})
	acctest.Must(t, os.Chmod(filepath.Join(s.hosts.RepositoryDir("tools"), "bin", "run it.sh"), 0o700))
	s.hosts.Tag("tools", "v1", nil)
	s.Write("main.tf", call("a", gitHost+"tools.git?ref=v1")+call("b", gitHost+"tools.git?ref=v1"))
	s.lock()
	for _, key := range []string{"a", "b"} {
		acctest.Must(t, os.Chmod(filepath.Join(s.Dir, installed, key, "bin", "run it.sh"), 0o600))
	}
	s.Guard("vendor").OK().Hides("Downloading")

	s.remove(".terraform")
	s.Guard("init").OK().Hides("Downloading")
	for name, isExecutable := range map[string]bool{"run it.sh": true, "notes.txt": false} {
		if info, err := os.Stat(filepath.Join(s.Dir, installed, "b", "bin", name)); err != nil || (info.Mode()&0o100 != 0) != isExecutable {
			t.Errorf("%s is restored as %v: %v", name, info, err)
		}
	}
}

func TestADownloadIsLittleDeeperThanInitPutsIt(t *testing.T) {
	s := onOneEngine(t)
	s.hosts.Tag("net", "v1", files{"main.tf": ""})
	s.Write("main.tf", call("net", gitHost+"net.git?ref=v1"))
	s.lock()
	s.remove(".terraform")
	// Git copies this hook into each clone, and runs it there.
	template := t.TempDir()
	files{"hooks/post-checkout": "#!/bin/sh\necho \"$(git config core.longpaths) $PWD\" >\"$CHECKED_OUT\"\n"}.WriteTo(t, template)
	acctest.Must(t, os.Chmod(filepath.Join(template, "hooks", "post-checkout"), 0o700))
	s.Env["GIT_TEMPLATE_DIR"], s.Env["CHECKED_OUT"] = template, filepath.Join(s.Dir, "checked-out")
	s.Guard("init").OK().Shows("Downloading")

	longPaths, clone, _ := strings.Cut(strings.TrimSpace(s.Read("checked-out")), " ")
	if _, below, _ := strings.Cut(clone, installed); longPaths != "true" || below == "" || len(below) > len("net")+15 {
		t.Errorf("git clones into %s, with core.longpaths=%s", clone, longPaths)
	}
}
