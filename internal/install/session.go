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
	"time"

	"github.com/gofrs/flock"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/program"
)

// A Request is what all of this package's commands take.
type Request struct {
	WorkDir string
	// CLI is the path of the engine. If it is empty, the engine is looked for.
	CLI string
	// File is the lock. If it is empty, it is the one that the configuration's guard_module_lock block names.
	File string
	// Variables has the -var and -var-file options.
	Variables []eval.Option
	// Stdout and Stderr get the engine's output, and Progress gets a line for each slow step.
	Stdout, Stderr, Progress io.Writer
}

// A Result is what a command did, apart from problems.
type Result struct {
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
	cli program.CLI
	// noEngine is why cli is not set. Only a step that needs the engine reports it.
	noEngine error

	// declared is whether the configuration has a guard_module_lock block. ignore is nil unless that gives the patterns.
	declared bool
	ignore   []string
	// locked is nil where there is no lock.
	locked *lock.Lock

	// freshCheckout is whether no module was installed when the command began.
	freshCheckout bool

	modulesDir, scratch string
	exclusive           *flock.Flock
	reader              *module.Reader
	manifest            map[string]module.Installed
	// vendored is nil where there is no vendored copy, or it was not opened.
	vendored *vendorFolder
	// downloads spares a package that several blocks call a second download.
	downloads map[downloadKey]*packageCopy
}

// newSession finds the engine, and writes nothing.
func newSession(ctx context.Context, request Request) (*session, error) {
	s := &session{Request: request, ctx: ctx, downloads: map[downloadKey]*packageCopy{}}
	var err error
	if s.WorkDir, err = module.WorkDir(request.WorkDir); err != nil {
		return nil, err
	}
	s.modulesDir = filepath.Join(module.DataDir(s.WorkDir), "modules")
	_, err = os.Stat(s.modulesDir)
	s.freshCheckout = err != nil
	s.cli, s.noEngine = program.Find(ctx, s.WorkDir, request.CLI)
	if s.noEngine != nil {
		if s.cli.Kind, err = module.EngineFromEnvironment(); err != nil || request.CLI != "" {
			return nil, s.noEngine
		}
		s.cli.Kind = cmp.Or(s.cli.Kind, module.Terraform)
	}
	return s, nil
}

// open reads the lock and what is installed. The caller must call close in any case.
func (s *session) open(installs bool) error {
	err := s.readSettings()
	if err != nil {
		return err
	}
	if _, absent := os.Stat(s.modulesDir); installs || absent == nil {
		err = s.enterDataDir()
	} else {
		// A command that installs nothing leaves no data directory behind.
		s.scratch, err = os.MkdirTemp("", "guard")
	}
	if err == nil {
		s.locked, err = lock.Read(s.WorkDir, s.File)
	}
	if err != nil {
		return err
	}
	return s.reread()
}

// enterDataDir waits for other runs, and clears what a killed one has left.
func (s *session) enterDataDir() error {
	if err := os.MkdirAll(s.modulesDir, 0o755); err != nil {
		return err
	}
	// No module's name begins with a dot. The system releases the lock of a run that is killed.
	s.exclusive = flock.New(filepath.Join(s.modulesDir, ".guard-install.lock"))
	isFree, err := s.exclusive.TryLock()
	if err == nil && !isFree {
		s.progress("Waiting for another guard command in this data directory to end...")
		_, err = s.exclusive.TryLockContext(s.ctx, 50*time.Millisecond)
	}
	if err != nil {
		return err
	}
	// The scratch folder is beside the packages so that a rename moves one into place.
	s.scratch = filepath.Join(s.modulesDir, ".guard-install")
	return errors.Join(os.RemoveAll(s.scratch), os.MkdirAll(s.scratch, 0o700))
}

func (s *session) close() {
	if s.scratch != "" {
		_ = os.RemoveAll(s.scratch) // The next run tries again.
	}
	if s.exclusive != nil {
		_ = s.exclusive.Unlock()
	}
}

// reread forgets what was read of the installed modules.
func (s *session) reread() (err error) {
	if s.reader, err = module.NewReader(s.WorkDir, s.cli.Kind); err == nil {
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
	var files []string
	for _, block := range eval.DataBlocks(own, scope, "guard_module_lock") {
		s.declared = true
		block.Problems = nil // Whether the block has an instance does not change which file it names.
		file := cmp.Or(block.String("file"), lock.DefaultFile)
		if len(block.Problems) > 0 && s.File == "" {
			return block.Problems[0]
		}
		if s.File != "" && filepath.Clean(file) != filepath.Clean(s.File) {
			continue
		}
		files = append(files, file)
		if patterns := block.Strings("ignore", lock.ValidateIgnore); len(block.Problems) == 0 {
			s.ignore = append([]string{}, patterns...)
		}
	}
	if files = slices.Compact(slices.Sorted(slices.Values(files))); len(files) > 1 && s.File == "" {
		return diag.Errorf(diag.CodeInvalidArgument, "The configuration names more than one module lock\nChoose %s with -file.",
			diag.Choices(files))
	}
	s.File = cmp.Or(s.File, append(files, lock.DefaultFile)[0])
	return nil
}

// scopeOf returns the static values of a root module, whose tree need not be complete yet.
func (s *session) scopeOf(root *module.Module) (*eval.Scope, error) {
	tree := &module.Tree{WorkDir: s.WorkDir, Root: root}
	assignments, problems := eval.ReadAssignments(tree, s.Variables)
	if problems.HasErrors() {
		return nil, problems[0]
	}
	return eval.Root(tree, assignments), nil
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
			"Restore it from version control. To make a new one, run guard lock for the modules that are installed, "+
			"or guard upgrade for the newest.", s.File)
	}
	return nil
}

func (s *session) progress(format string, args ...any) {
	_, _ = fmt.Fprintf(s.Progress, format+"\n", args...) // The work goes on without a reader.
}

// newFolder returns a new, empty folder in the scratch folder.
func (s *session) newFolder() (string, error) { return os.MkdirTemp(s.scratch, "") }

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
	return diag.Diagnostics{diag.FromError(err)}
}
