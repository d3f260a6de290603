package acctest

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
)

// RequiredProviders begins every module that uses guard.
const RequiredProviders = `terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}
`

// A Workspace is a root module in a temporary folder, and a CLI to run there. It shows what
// terraform-plugin-testing hides: warnings, printed output, exit codes and the provider's own process.
type Workspace struct {
	Engine Engine
	Dir    string
	Home   string
	// Env is the CLI's whole environment.
	Env map[string]string

	t           testing.TB
	initialized bool
}

// New returns a workspace for the engine under test. A config that is not empty becomes its root module.
func New(t testing.TB, config string) *Workspace {
	t.Helper()
	return NewOn(t, CLI(t), config)
}

// NewOn is New for one particular engine.
func NewOn(t testing.TB, engine Engine, config string) *Workspace {
	t.Helper()
	w := &Workspace{Engine: engine, Dir: t.TempDir(), Home: t.TempDir(), t: t}
	var err error
	w.Env, err = Environment(w.Home)
	Must(t, err)
	w.UseProviderBinary(ProviderBinary(t))
	if config != "" {
		w.Config(config)
	}
	return w
}

// Config writes the root module.
func (w *Workspace) Config(config string) {
	w.t.Helper()
	w.Module(".", config)
}

// Module writes a module's main.tf, with the required_providers block for guard unless it has one.
func (w *Workspace) Module(dir, config string) {
	w.t.Helper()
	if !strings.Contains(config, "required_providers") {
		config = RequiredProviders + config
	}
	w.Write(filepath.Join(dir, "main.tf"), config)
}

// Write writes a file as it is, and the folders above it.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.Dir, name)
	Must(w.t, os.MkdirAll(filepath.Dir(path), 0o750))
	Must(w.t, os.WriteFile(path, []byte(content), 0o600))
}

// Read returns the content of a file.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Dir, name))
	Must(w.t, err)
	return string(content)
}

// Copy copies the content of a folder of the repository, such as examples/demo, into a folder of the workspace.
func (w *Workspace) Copy(from, to string) {
	w.t.Helper()
	source := os.DirFS(filepath.Join(Root(), from))
	Must(w.t, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".terraform":
			return fs.SkipDir
		case entry.IsDir() || strings.HasPrefix(entry.Name(), ".terraform") || strings.HasPrefix(entry.Name(), "terraform.tfstate"):
			return nil
		}
		content, err := fs.ReadFile(source, name)
		w.Write(filepath.Join(to, name), string(content))
		return err
	}))
}

// Command prepares any program to run in the workspace, with its environment.
func (w *Workspace) Command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(w.t.Context(), program, args...)
	command.Dir = w.Dir
	for name, value := range w.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// Exec runs any program in the workspace.
func (w *Workspace) Exec(program string, args ...string) Result {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	command := w.Command(program, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		w.t.Fatal(err)
	}
	if strings.Contains(stderr.String(), "[recovered") {
		w.t.Fatalf("%s crashed:\n%s", program, &stderr)
	}
	return w.result(command, stdout.String(), stderr.String())
}

// Run runs the CLI with exactly these arguments, and no init before.
func (w *Workspace) Run(args ...string) Result {
	w.t.Helper()
	return w.Exec(w.Engine.Path, args...)
}

// Init runs init. The methods below do so by themselves the first time.
func (w *Workspace) Init(args ...string) Result {
	w.t.Helper()
	w.initialized = true
	return w.Run(append([]string{"init", "-no-color"}, args...)...)
}

func (w *Workspace) initOnce() {
	w.t.Helper()
	if !w.initialized {
		w.Init().OK()
	}
}

func (w *Workspace) subcommand(fixed, args []string) Result {
	w.t.Helper()
	w.initOnce()
	return w.Run(append(fixed, args...)...)
}

// Validate runs validate.
func (w *Workspace) Validate(args ...string) Result {
	w.t.Helper()
	return w.subcommand([]string{"validate", "-no-color"}, args)
}

// Plan runs plan, with a detailed exit code.
func (w *Workspace) Plan(args ...string) Result {
	w.t.Helper()
	return w.subcommand([]string{"plan", "-no-color", "-detailed-exitcode"}, args)
}

// Apply runs apply.
func (w *Workspace) Apply(args ...string) Result {
	w.t.Helper()
	return w.subcommand([]string{"apply", "-no-color", "-auto-approve"}, args)
}

// Destroy runs destroy.
func (w *Workspace) Destroy(args ...string) Result {
	w.t.Helper()
	return w.subcommand([]string{"destroy", "-no-color", "-auto-approve"}, args)
}

// Lifecycle demands an apply, an empty second plan and a destroy.
func (w *Workspace) Lifecycle(args ...string) {
	w.t.Helper()
	w.Apply(args...).OK()
	w.Plan(args...).NoChanges()
	w.Destroy(args...).OK()
}

// SavedPlan demands a plan, saves it as tfplan and returns its content.
func (w *Workspace) SavedPlan(args ...string) *tfjson.Plan {
	w.t.Helper()
	w.Plan(append(args, "-out=tfplan")...).OK()
	return Decode[*tfjson.Plan](w.t, w.Run("show", "-json", "tfplan").OK().Stdout)
}
