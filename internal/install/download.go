package install

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/git"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/redact"
)

// absentFolder is the subdirectory that guard asks the engine for. The engine downloads the package, finds no such
// folder, and stops. So it neither loads code that is not yet verified, nor downloads that code's own modules in
// versions that are not the locked ones, nor fails for want of the module's arguments.
const absentFolder = "guard-download-only"

// A downloadKey identifies a package whatever folder of it is called.
type downloadKey struct {
	source source.Written
	// revision is a version constraint or a commit.
	revision string
	// engine matters as each has its own default registry.
	engine module.Engine
}

// newest provides what the engine would install now for a call.
func (s *session) newest(c call) (*packageCopy, error) {
	downloaded, err := s.downloadCalled(c)
	if err != nil {
		return nil, err
	}
	if downloaded.entry.Hash, err = s.hash(downloaded, s.locked.Ignore); err != nil {
		return nil, c.unavailable(err)
	}
	return downloaded, nil
}

// downloadCalled is newest without the hash.
func (s *session) downloadCalled(c call) (*packageCopy, error) {
	downloaded, err := s.download(c, c.source, c.constraint)
	if err == nil {
		downloaded, err = called(downloaded, c.source)
	}
	if err != nil {
		return nil, c.unavailable(err)
	}
	return downloaded, nil
}

func (c call) unavailable(cause error) error {
	return c.errorf(CodeUnavailable, "%s cannot be downloaded from %s\n%v", c.Address,
		redact.Text(c.source.Parse().String()), cause)
}

// downloadLocked has the engine download the package as the block asks for it, which keeps a shallow clone shallow.
// Only if that is not the locked content does it go for the locked commit.
func (s *session) downloadLocked(c call, entry lock.Entry) (*packageCopy, error) {
	written := c.source.Restore(entry.Source)
	first, err := s.download(c, written, entry.Version)
	if found := s.verified(first, written, entry); found != nil {
		return found, nil
	}
	if first != nil && entry.Commit != "" {
		var atCommit *packageCopy
		atCommit, err = s.checkOut(c, first, entry.Commit)
		if found := s.verified(atCommit, written, entry); found != nil {
			return found, nil
		}
	}
	// The tag may be gone, or the source may carry a key that only the engine can use.
	if err != nil && entry.Commit != "" && s.ctx.Err() == nil {
		var atCommit *packageCopy
		if written.Parse().IsGit() {
			atCommit = s.downloadCommit(c, written, entry.Commit)
		} else if first == nil {
			atCommit = s.downloadWithdrawn(c, written, entry.Commit, err)
		}
		if found := s.verified(atCommit, written, entry); found != nil {
			return found, nil
		}
	}

	remedy := "To accept what is there now, run " + s.upgradeOf(c.Address) + "."
	switch {
	case first == nil:
		return nil, c.errorf(CodeUnavailable, "%s cannot be downloaded from %s\n%v", c.Address, entry.Label(), err)
	case first.entry.Version != "" && first.entry.Version != entry.Version:
		return nil, c.errorf(CodeUnavailable, "%s cannot be downloaded from %s\n"+
			"The registry now gives %s for %s. "+
			"The engines cannot choose between versions that differ only after a plus sign. "+
			"To keep the locked one, run guard vendor where it is installed. %s",
			c.Address, entry.Label(), first.entry.Version, entry.Version, remedy)
	case err != nil:
		return nil, c.errorf(lock.CodeModuleChanged, "%s differs from the module lock in content\n"+
			"%s has changed, and the locked commit %s cannot be fetched:\n%v\n\n%s",
			c.Address, entry.Label(), entry.Commit, err, remedy)
	case entry.Commit != "":
		return nil, c.errorf(lock.CodeModuleChanged, "%s differs from the module lock in content\n"+
			"Neither %s nor the locked commit %s has the locked files. "+
			"Those may have been edited before they were locked. %s",
			c.Address, entry.Label(), entry.Commit, remedy)
	default:
		return nil, c.errorf(lock.CodeModuleChanged, "%s differs from the module lock in content\n"+
			"%s has changed since it was locked, and the lock has no commit to go back to. %s",
			c.Address, entry.Label(), remedy)
	}
}

// downloadCommit returns nil if it fails, since the error of the download as written says more.
func (s *session) downloadCommit(c call, written source.Written, commit string) *packageCopy {
	atCommit, err := s.download(c, written.AtCommit(commit), "")
	if err != nil {
		// A clone lacks a commit that is on no branch, but the server may still hand it out.
		if clone, _ := s.download(c, written.AtCommit("HEAD"), ""); clone != nil {
			atCommit, _ = s.checkOut(c, clone, commit)
		}
	}
	return atCommit
}

// downloadWithdrawn fetches the commit of a registry module whose locked version failed to download, or returns nil.
// Only the engine talks to the registry, so the repository is learned from its error, or else from another version.
func (s *session) downloadWithdrawn(c call, written source.Written, commit string, failed error) *packageCopy {
	if match := regexp.MustCompile(`source\s+code\s+from\s+"([^"\s]+)"`).FindStringSubmatch(failed.Error()); match != nil {
		// The error has no credentials. Those in a URL that the registry gave come only with another version.
		if location := source.Written(match[1]); location.Parse().IsGit() && !strings.Contains(match[1], "redacted") {
			if atCommit := s.downloadCommit(c, location, commit); atCommit != nil {
				return &packageCopy{root: atCommit.root, subdir: location.Parse().Subdir()}
			}
		}
	}
	other, err := s.download(c, written, "")
	if err != nil {
		return nil
	}
	atCommit, _ := s.checkOut(c, other, commit)
	return atCommit
}

// verified returns the called module of a download, which can be nil, if that has the locked content.
func (s *session) verified(downloaded *packageCopy, written source.Written, entry lock.Entry) *packageCopy {
	if downloaded == nil {
		return nil
	}
	found, err := called(downloaded, written)
	if err != nil || !s.hasHash(found, entry.Hash, s.locked.Ignore) {
		return nil
	}
	found.entry = entry
	return found
}

// called returns the module that a source names in a download. The folder of an archive is often given as a glob.
func called(downloaded *packageCopy, written source.Written) (*packageCopy, error) {
	subdir := path.Join(downloaded.subdir, written.Parse().Subdir())
	matches := []string{subdir}
	if _, err := fs.Stat(os.DirFS(downloaded.root), subdir); err != nil {
		matches, _ = fs.Glob(os.DirFS(downloaded.root), subdir) // A bad pattern matches nothing.
	}
	if len(matches) != 1 {
		return nil, diag.Errorf(CodeUnavailable, "Its package has %s that match %s. Check the part of the source after //.",
			diag.Count(len(matches), "folder"), subdir)
	}
	return &packageCopy{
		root: downloaded.root, subdir: matches[0],
		entry: lock.Entry{Source: written.Parse().String(), Version: downloaded.entry.Version},
	}, nil
}

// download has the engine download a package, with its own registries and credentials, into the scratch folder.
// The result's subdir is the one that a registry gives, without that of the source.
func (s *session) download(c call, written source.Written, constraint string) (*packageCopy, error) {
	written = written.OnBackend(s.backendHost)
	key := downloadKey{written.WithSubdir(""), constraint, s.cli.Engine}
	if done, err := s.downloaded(key); done != nil || err != nil {
		return done, err
	}
	if err := cmp.Or(s.noEngine, s.ctx.Err(), s.failures[key]); err != nil {
		return nil, err
	}
	// The engines complain of such a constraint, and then download the newest version all the same.
	if _, err := version.NewConstraint(constraint); err != nil && constraint != "" {
		return nil, diag.Errorf(CodeUnavailable, `Its version is no constraint. Write one such as "1.2.0" or "~> 1.2".`)
	}
	dir, err := s.newFolder()
	if err != nil {
		return nil, err
	}
	config := written.WithSubdir(absentFolder).ModuleBlock(c.Call.Name, constraint)
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), config, 0o600); err != nil {
		return nil, err
	}

	s.progress("Downloading %s for %s...", strings.TrimSpace(written.Parse().String()+" "+constraint), c.Address)
	var stdout, stderr strings.Builder
	err = program.Run(s.ctx, s.cli.Path, program.Command{
		Dir: s.WorkDir, Args: []string{"-chdir=" + dir, "get", "-no-color"}, Stdout: &stdout, Stderr: &stderr,
		Env: append(git.Environment(), "TF_DATA_DIR=.", "TF_CLI_ARGS=", "TF_CLI_ARGS_get="),
	})
	if err != nil && !errors.Is(err, program.ErrFailed) {
		return nil, err
	}
	downloaded := readDownload(c.Call.Name, stdout.String(), stderr.String())
	if downloaded == nil {
		err = errors.New(complaintIn(stderr.String()))
		if s.failures != nil {
			s.failures[key] = err
		}
		return nil, err
	}
	downloaded.root = filepath.Join(dir, "modules", c.Call.Name)
	exact := key
	exact.revision = cmp.Or(downloaded.entry.Version, constraint)
	return downloaded, s.keepDownload(downloaded, key, exact)
}

// readDownload returns nil unless the engine's output shows that the download was complete. It goes by the output
// because most versions of the engines write no list of installed modules after an error.
func readDownload(name, stdout, stderr string) *packageCopy {
	installedIn := regexp.MustCompile(`(?m)^- \S+ in modules/` + regexp.QuoteMeta(name) + `(.*)/` + absentFolder + `\s*$`).
		FindStringSubmatch(strings.ReplaceAll(stdout, `\`, "/"))
	if installedIn == nil {
		if strings.Contains(strings.Join(strings.Fields(stderr), " "), absentFolder+`" not found`) {
			return &packageCopy{subdir: "."}
		}
		return nil
	}
	downloaded := &packageCopy{subdir: path.Join(".", path.Clean("/"+installedIn[1]))}
	if version := regexp.MustCompile(`(?m)^Downloading \S+ (\S+) for `).FindStringSubmatch(stdout); version != nil {
		downloaded.entry.Version = version[1]
	}
	return downloaded
}

// complaintIn returns the engine's errors, without what they quote of the configuration that guard wrote for it.
func complaintIn(stderr string) string {
	quoted := regexp.MustCompile(`(?m)^ +(on main\.tf line \d+.*|\d+: .*)\n+| ?\(main\.tf:\d+\)|/*` + absentFolder)
	text := strings.TrimSpace(quoted.ReplaceAllString(stderr, ""))
	if text == "" {
		return "The engine did not say why. It may need a newer guard."
	}
	return "The engine reports:\n\n  " + strings.ReplaceAll(text, "\n", "\n  ")
}

// checkOut fetches a commit from the repository that the engine has cloned. It uses a new repository, since an archive
// can bring a .git folder whose settings run commands.
func (s *session) checkOut(c call, clone *packageCopy, commit string) (*packageCopy, error) {
	url, err := git.Run(s.ctx, s.scratch, "config", "--file", filepath.Join(clone.root, ".git", "config"), "remote.origin.url")
	if err != nil {
		return nil, errors.New("the download is not a git repository")
	}
	key := downloadKey{source: source.Written(url), revision: commit}
	fetched, err := s.downloaded(key)
	if err != nil {
		return nil, err
	}
	if fetched == nil {
		s.progress("Fetching the locked commit %s for %s...", commit, c.Address)
		dir, err := s.newFolder()
		if err != nil {
			return nil, err
		}
		root := filepath.Join(dir, packageFolder)
		if err := s.fetchCommit(root, url, commit); err != nil {
			return nil, err
		}
		fetched = &packageCopy{root: root}
		if err := s.keepDownload(fetched, key); err != nil {
			return nil, err
		}
	}
	return &packageCopy{root: fetched.root, subdir: clone.subdir, entry: clone.entry}, nil
}

func (s *session) fetchCommit(root, url, commit string) error {
	initialize := []string{"init", "--quiet", root}
	if len(commit) == sha256.Size*2 {
		initialize = append(initialize, "--object-format=sha256")
	}
	if _, err := git.Run(s.ctx, s.scratch, initialize...); err != nil {
		return err
	}
	run := func(args ...string) error {
		_, err := git.Run(s.ctx, root, args...)
		return err
	}
	if err := run("remote", "add", "--", "origin", url); err != nil {
		return err
	}
	// Not every server hands out a commit by its name. The commit may still be in the history of a branch or a tag.
	if err := run("fetch", "--quiet", "--depth=1", "origin", commit); err != nil {
		if run("fetch", "--quiet", "--tags", "origin") != nil || run("cat-file", "-e", commit) != nil {
			return err
		}
	}
	if err := run("checkout", "--quiet", "--detach", commit); err != nil {
		return err
	}
	return run("submodule", "update", "--quiet", "--init", "--recursive")
}
