// Package install installs the modules that a lock names, upgrades them, and keeps the vendored copy of them.
//
// Each command first resolves the whole tree of modules in a scratch folder, where the engine downloads one package at
// a time and guard checks it. Only a complete tree is moved into place. Guard then writes the engine's list of installed
// modules itself, so the engine finds nothing left to download, and no file of the user's is ever edited or overridden.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/atomicfile"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/redact"
)

// A Request is what all of this package's commands take.
type Request struct {
	WorkDir string
	// CLI is the path of the engine. If it is empty, the engine is looked for.
	CLI string
	// File is the lock. If it is empty, it is the one that the configuration's guard_module_lock block names.
	File string
	// Variables has the -var and -var-file options, with those that TF_CLI_ARGS gives init.
	Variables []eval.Option
	// InitArgs go to the engine's init, in the commands that run it.
	InitArgs []string
	// Stdout and Stderr get the engine's output, and Progress gets a line for each slow step.
	Stdout, Stderr, Progress io.Writer
}

// A Result is what a command did, apart from problems.
type Result struct {
	// Closing sums up a comparison of versions, and holds also where the command fails. It can be empty.
	Closing string
	// Summary has a line for each thing that was done.
	Summary []string
	Patches patch.Result
}

func (r *Result) say(format string, args ...any) {
	r.Summary = append(r.Summary, fmt.Sprintf(format, args...))
}

// A session is one command's work in one data directory, which no other command shares meanwhile.
type session struct {
	Request

	ctx context.Context
	cli module.CLI
	// noEngine is why cli is not set. Only a step that needs the engine reports it.
	noEngine error

	// initArgs has all that the engine's init gets from the environment and from InitArgs.
	initArgs program.Arguments
	// backendHost is empty unless the backend has a registry.
	backendHost string

	// declared is whether the configuration has a guard_module_lock block. ignore is nil unless that gives the patterns.
	declared bool
	ignore   []string
	// locked is nil where there is no lock.
	locked *lock.Lock

	// freshCheckout is whether no module was installed when the command began.
	freshCheckout bool

	modulesDir, scratch string
	reader              *module.Reader
	manifest            map[string]module.Installed
	// cleanups are what close does, last first.
	cleanups []func()
	// vendored is nil where there is no vendored copy, or it was not opened.
	vendored *vendorFolder
	// downloads spares a package that several blocks call a second download.
	downloads map[downloadKey]*packageCopy
	// failures, if set, spares a package that cannot be downloaded a second attempt.
	failures map[downloadKey]error
	// shared is nil unless the command works on several root modules.
	shared *sharedDownloads
	// providers is nil unless the audits of an upgrade ask them.
	providers *deployment.Providers
	// patchedBeforeInit is whether patching before the engine's init changed a file, and foundBeforeInit what it found.
	patchedBeforeInit bool
	foundBeforeInit   diag.Diagnostics
}

// newSession finds the engine, and writes nothing.
func newSession(ctx context.Context, request Request) (*session, error) {
	s := &session{Request: request, ctx: ctx, downloads: map[downloadKey]*packageCopy{}}
	var err error
	if s.WorkDir, err = module.WorkDir(request.WorkDir); err != nil {
		return nil, err
	}
	fromEnvironment, err := module.ArgumentsFromEnvironment("init")
	if err != nil {
		return nil, err
	}
	s.initArgs = slices.Concat(fromEnvironment, request.InitArgs)
	s.modulesDir = filepath.Join(module.DataDir(s.WorkDir), "modules")
	_, err = os.Stat(s.modulesDir)
	s.freshCheckout = err != nil
	s.cli, s.noEngine = module.FindCLI(ctx, s.WorkDir, request.CLI)
	if s.noEngine != nil {
		if s.cli.Engine, err = module.EngineFromEnvironment(); err != nil || request.CLI != "" {
			return nil, s.noEngine
		}
		s.cli.Engine = cmp.Or(s.cli.Engine, module.Terraform)
	}
	return s, nil
}

// readIn lets the session read the packages in a folder, as their authors wrote them.
func (s *session) readIn(dir string) (err error) {
	if s.reader, err = module.NewReader(s.WorkDir, s.cli.Engine); err == nil {
		s.reader.DownloadsIn(dir)
	}
	return err
}

// reread forgets what was read of the installed modules.
func (s *session) reread() (err error) {
	if err = s.readIn(s.scratch); err == nil {
		s.manifest, err = module.ReadManifest(s.WorkDir)
	}
	return err
}

// readSettings takes the lock's name and patterns from the guard_module_lock block in the user's own modules.
func (s *session) readSettings() error {
	if err := s.reread(); err != nil {
		return err
	}
	own, err := s.reader.Folder(".", "")
	if err != nil {
		return err
	}
	if len(own.Root.Config.Files) == 0 {
		return diag.Errorf(module.CodeUnreadable,
			"The working directory holds no configuration\nRun this in a root module, or name one with -chdir.")
	}
	scope, err := s.scopeOf(own.Root)
	if err != nil {
		return err
	}
	s.backendHost = s.hostOfBackend(own.Root, scope)
	settings, err := lock.SettingsOf(own, scope, s.File)
	if s.declared = settings.Declared; err != nil {
		return err
	}
	s.File, s.ignore = settings.File, settings.Ignore
	return nil
}

// scopeOf returns the static values of a root module, whose tree need not be complete yet.
func (s *session) scopeOf(root *module.Module) (*eval.Scope, error) {
	opened := deployment.Of(&module.Tree{WorkDir: s.WorkDir, Root: root}, deployment.Options{Variables: s.Variables})
	if opened.Unreadable.HasErrors() {
		return nil, opened.Unreadable[0]
	}
	return opened.Root, nil
}

// lockRequest asks for the lock with the patterns that the configuration gives.
func (s *session) lockRequest() lock.Request {
	return lock.Request{File: s.File, Ignore: s.ignore, KeepIgnore: s.ignore == nil}
}

func (s *session) patchRequest() patch.Request {
	return patch.Request{WorkDir: s.WorkDir, Variables: s.Variables, CLI: s.cli.Path}
}

func (s *session) needLock() error {
	if s.locked == nil {
		return diag.Errorf(lock.CodeMissing, "The module lock %s is missing\n"+
			"Restore it from version control. To make a new one, run %s for the modules that are installed, "+
			"or %s for the newest.", s.File, s.command("lock"), s.command("upgrade"))
	}
	return nil
}

// command returns one of guard's commands for advice, with the option that it needs for this lock.
func (s *session) command(name string) string { return "guard " + name + lock.FileOption(s.File) }

// upgradeOf returns the command that upgrades a module, for advice. Other variables could give it another source.
func (s *session) upgradeOf(address string) string {
	if len(s.Variables) > 0 {
		return s.command("upgrade") + " " + address + " with the same variables"
	}
	return s.command("upgrade") + " " + address
}

func (s *session) progress(format string, args ...any) {
	_, _ = fmt.Fprintln(s.Progress, redact.Text(fmt.Sprintf(format, args...))) // The work goes on without a reader.
}

// backUp keeps a copy of a file until the session closes.
func (s *session) backUp(path string) (*atomicfile.Backup, error) {
	backup, err := atomicfile.BackUp(path)
	if err == nil {
		s.cleanups = append(s.cleanups, backup.Discard)
	}
	return backup, err
}

// newFolder returns a new, empty folder in the scratch folder.
func (s *session) newFolder() (string, error) { return newFolderIn(s.scratch) }

// The names on the way to a download are short, since few programs on Windows take a path of over 260 characters.
const (
	scratchFolder = ".g"
	packageFolder = "p"
)

// foldersMade numbers the folders of all sessions, which can share a scratch folder.
var foldersMade atomic.Int64

// newFolderIn takes a folder that only this process writes in.
func newFolderIn(dir string) (string, error) {
	folder := filepath.Join(dir, strconv.FormatInt(foldersMade.Add(1), 10))
	return folder, os.Mkdir(folder, 0o700)
}

// shortPath spells a path as the engines do: relative to the working directory, unless TF_DATA_DIR is absolute.
func (s *session) shortPath(path string) string {
	if relative, err := filepath.Rel(s.WorkDir, path); err == nil && !filepath.IsAbs(os.Getenv("TF_DATA_DIR")) {
		path = relative
	}
	return filepath.ToSlash(path)
}

func failure(err error) diag.Diagnostics {
	if errors.Is(err, context.Canceled) {
		err = diag.Errorf(CodeEngineFailed, "Interrupted\nThe module lock and the vendored copy are as they were.")
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = diag.Errorf(diag.CodeFailed,
			"The disk is full\nThe cause: %v.\n\nFree some space, and run the command again.", err)
	}
	return diag.Diagnostics{diag.FromError(err)}
}
