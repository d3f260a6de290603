package deployment

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// SettingsFile is where a repository declares its deployments, and how they are audited.
const SettingsFile = ".guard.hcl"

// Settings are what a SettingsFile says. The zero value is for a repository without one.
type Settings struct {
	// Dir is the absolute path of the file's folder, where its paths start.
	Dir string
	// Ignore, Errors and Engines have entries for the options of those names. Baseline has no text if it is not set.
	Ignore, Errors, Engines []Entry
	Baseline                Entry

	exclude []Entry
	// declared is by the real path of the root module.
	declared map[string][]Definition
	// roots has the absolute path of each declared root module as the file spells it, which can lead through links.
	roots []string
	// setsVariableOpposite is nil, except in the result of Opposite.
	setsVariableOpposite func(dir, name string) bool
}

// An Entry is a string in the settings, with its place.
type Entry struct {
	Text  string
	Range hcl.Range
}

// Invalid returns the error for an entry. The reason completes a sentence that begins with the given subject.
func (e Entry) Invalid(subject string, reason error) diag.Diagnostic {
	return invalidSettings(e.Range, "%s %v.", subject, reason)
}

func invalidSettings(at hcl.Range, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(CodeInvalidSettings, "%s has a mistake\n%s", SettingsFile, fmt.Sprintf(format, args...)).At(at)
}

// ReadSettings reads the nearest SettingsFile at or above a folder, up to the top of its git repository.
func ReadSettings(files host.Files, dir string) (*Settings, diag.Diagnostics) {
	for dir = RealDir(files, dir); ; dir = filepath.Dir(dir) {
		name := filepath.Join(dir, SettingsFile)
		if _, err := files.Stat(name); err == nil {
			r := &settingsReader{files: files, Settings: &Settings{Dir: dir, declared: map[string][]Definition{}}}
			r.read(name)
			return r.Settings, r.problems
		}
		if _, err := files.Stat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			return &Settings{}, nil
		}
	}
}

// Declares reports whether the root module in a folder, given by its real path, has declared deployments.
func (s *Settings) Declares(dir string) bool { return s != nil && s.declared[dir] != nil }

// DeclaresAny reports whether there is a deployment block.
func (s *Settings) DeclaresAny() bool { return s != nil && len(s.declared) > 0 }

// Excludes reports whether a pattern of exclude matches an absolute path, or a folder above it.
func (s *Settings) Excludes(name string) bool {
	if s == nil || len(s.exclude) == 0 {
		return false
	}
	relative, err := filepath.Rel(s.Dir, name)
	relative = filepath.ToSlash(relative)
	return err == nil && slices.ContainsFunc(s.exclude, func(pattern Entry) bool {
		return strings.HasPrefix(relative+"/", pattern.Text+"/") ||
			doublestar.MatchUnvalidated(path.Join(pattern.Text, "**"), relative) || doublestar.MatchUnvalidated(pattern.Text, relative)
	})
}

// candidates is roots.CandidatesAndUnits without the folders that are excluded. It adds the declared root modules that the
// search passes over: those in a hidden folder, such as .github/terraform, or behind a symbolic link.
func (s *Settings) candidates(files host.Files, tops []string) (dirs []string, failures []roots.Report) {
	dirs, failures = roots.CandidatesAndUnits(files, tops)
	if s == nil {
		return dirs, failures
	}
	isListed := map[string]bool{}
	for _, dir := range dirs {
		isListed[RealDir(files, dir)] = true
	}
	for _, top := range tops {
		realTop := RealDir(files, top)
		for _, root := range s.roots {
			if below, _ := filepath.Rel(realTop, root); filepath.IsLocal(below) && !isListed[RealDir(files, root)] {
				dirs, isListed[RealDir(files, root)] = append(dirs, filepath.Join(top, below)), true
				// The search may have said that there is no configuration below top.
				failures = slices.DeleteFunc(failures, func(failure roots.Report) bool { return failure.Dir == top })
			}
		}
	}
	slices.Sort(dirs)
	isExcluded := func(dir string) bool { return s.Excludes(RealDir(files, dir)) }
	return slices.DeleteFunc(dirs, isExcluded),
		slices.DeleteFunc(failures, func(failure roots.Report) bool { return isExcluded(failure.Dir) })
}

// RealDir returns the absolute path of a folder without symbolic links, by which the settings know it.
func RealDir(files host.Files, dir string) string {
	absolute, _ := filepath.Abs(dir) // Without a current directory, no root module can be read either.
	return host.RealPath(files, absolute)
}

// declaredFor returns the declared deployments of a root module, or nil.
func (s *Settings) declaredFor(tree *module.Tree) []Definition {
	if s == nil {
		return nil
	}
	definitions := slices.Clone(s.declared[host.RealPath(tree.Files(), tree.WorkDir)])
	for i, definition := range definitions {
		// One block can cover root modules of which only some have an external variable.
		definitions[i].Inputs = slices.DeleteFunc(slices.Clone(definition.Inputs), func(input eval.Option) bool {
			return input.Given != nil && input.Given.External && tree.Root.Config.Variables[input.Given.Name] == nil
		})
	}
	return definitions
}

// A settingsReader collects the mistakes of a file, so that one run shows them all.
type settingsReader struct {
	*Settings

	files    host.Files
	problems diag.Diagnostics
	// scope evaluates the file's expressions, with the language's functions and within the evaluator's limits.
	scope *eval.Scope
}

// fail adds a mistake, unless its place has one already. A block is read once for each of its root modules.
func (r *settingsReader) fail(at hcl.Range, format string, args ...any) {
	if !slices.ContainsFunc(r.problems, func(earlier diag.Diagnostic) bool { return earlier.Range == at }) {
		r.problems = append(r.problems, invalidSettings(at, format, args...))
	}
}

func (r *settingsReader) read(name string) {
	start := hcl.Range{Filename: name, Start: hcl.InitialPos, End: hcl.InitialPos}
	content, err := module.ReadRegularFrom(r.files, name)
	if err == nil {
		// No engine reads this file, so it can be UTF-16, as Windows PowerShell writes it.
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err != nil {
		r.fail(start, "It cannot be read: %v.", err)
		return
	}
	// To HCL a lone carriage return ends no line, so a comment at the top would swallow all the settings.
	content = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)))
	file, err := module.ParseFile(name, content)
	if err != nil {
		problem := diag.FromError(err)
		r.fail(cmp.Or(problem.Range, start), "%s", cmp.Or(problem.Cause, problem.Detail))
		return
	}
	r.scope = eval.WithoutModule(r.files, r.Dir)

	body := file.Body.(*hclsyntax.Body) // The name does not end in .json.
	r.refuseOthers(body, []string{"baseline", "engines", "errors", "exclude", "ignore"}, []string{"deployment"})
	r.Ignore, r.Errors = r.list(body.Attributes["ignore"], nil), r.list(body.Attributes["errors"], nil)
	r.Engines = r.list(body.Attributes["engines"], nil)
	if baseline := body.Attributes["baseline"]; baseline != nil {
		r.Baseline, _ = r.entry(r.evaluate(baseline.Expr, nil), baseline.Expr.Range(), "baseline must be the name of a file.")
		r.Baseline.Text = withSlashes(r.Baseline.Text)
	}
	for _, pattern := range r.list(body.Attributes["exclude"], nil) {
		if pattern.Text = withSlashes(pattern.Text); r.matchesAnything(pattern) {
			r.exclude = append(r.exclude, pattern)
		}
	}
	for _, block := range body.Blocks {
		if block.Type == "deployment" {
			r.declare(block)
		}
	}
	for _, definitions := range r.declared {
		giveLabels(definitions)
	}
}

// withSlashes also takes a path as it is typed on Windows.
func withSlashes(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

func (r *settingsReader) refuseOthers(body *hclsyntax.Body, arguments, blocks []string) {
	refuse := func(at hcl.Range, kind, name string, others []string) {
		remedy := cmp.Or(diag.DidYouMean(name, slices.Concat(arguments, blocks)), "The arguments here are "+diag.Join(arguments, "and")+".")
		if slices.Contains(others, name) {
			remedy = "Write an argument as NAME = VALUE, and a block as NAME { ... }."
		}
		r.fail(at, "There is no %s %q here. %s", kind, name, remedy)
	}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if !slices.Contains(arguments, name) {
			refuse(body.Attributes[name].NameRange, "argument", name, blocks)
		}
	}
	for _, block := range body.Blocks {
		if !slices.Contains(blocks, block.Type) {
			refuse(block.TypeRange, "block", block.Type, arguments)
		} else if len(block.Labels) > 0 {
			r.fail(block.LabelRanges[0], "A %s block takes no label. Its name comes from its root and its inputs.", block.Type)
		}
	}
}

// evaluate returns the value of an expression that can use some names. It is unknown after a mistake.
func (r *settingsReader) evaluate(expr hclsyntax.Expression, names map[string]cty.Value) cty.Value {
	for _, traversal := range expr.Variables() {
		if _, exists := names[traversal.RootName()]; !exists {
			// The name is not quoted, as it may be a password that lacks its quotes.
			r.fail(traversal.SourceRange(), "A name on this line is not known. Put text in quotes. In a deployment block, "+
				"root is the root module's path, and workspace is each of its workspaces, if it lists any.")
			return cty.DynamicVal
		}
	}
	result := r.scope.With(names).Evaluate(expr)
	value, _ := result.UnmarkDeep()
	if result.Failed() {
		r.fail(expr.Range(), "%s. %s", result.Failures[0].Summary, result.Failures[0].Detail)
	} else if !value.IsWhollyKnown() {
		r.fail(expr.Range(), "The value must be known without a plan.")
		return cty.DynamicVal
	}
	return value
}

// list returns the strings of an argument, which can be nil.
func (r *settingsReader) list(argument *hclsyntax.Attribute, names map[string]cty.Value) []Entry {
	if argument == nil {
		return nil
	}
	value := r.evaluate(argument.Expr, names)
	mistake := argument.Name + ` must be a list of strings that are not empty, as in ["a", "b"].`
	if ty := value.Type(); !value.IsKnown() || value.IsNull() {
		return nil
	} else if !ty.IsTupleType() && !ty.IsListType() && !ty.IsSetType() {
		r.fail(argument.Expr.Range(), "%s", mistake)
		return nil
	}
	var entries []Entry
	for i, element := range value.AsValueSlice() {
		at := argument.Expr.Range()
		if written, isList := argument.Expr.(*hclsyntax.TupleConsExpr); isList {
			at = written.Exprs[i].Range()
		}
		if entry, isValid := r.entry(element, at, mistake); isValid {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (r *settingsReader) entry(value cty.Value, at hcl.Range, mistake string) (entry Entry, isValid bool) {
	text, _ := eval.Text(value)
	if isValid = strings.TrimSpace(text) != ""; !isValid && value.IsKnown() {
		r.fail(at, "%s", mistake)
	}
	return Entry{text, at}, isValid
}

func (r *settingsReader) matchesAnything(pattern Entry) bool {
	folder := pattern
	folder.Text = strings.TrimSuffix(pattern.Text, "/**")
	if len(r.glob(r.Dir, folder)) == 0 {
		r.fail(pattern.Range, "The pattern %q matches nothing. Paths start at the folder of this file.", pattern.Text)
		return false
	}
	return true
}

// glob returns the sorted paths that a pattern matches, from a folder. As in a shell, a wildcard matches no hidden name,
// and ** follows no link. A path that exists stands for itself, even one such as [old].tfvars.
func (r *settingsReader) glob(dir string, pattern Entry) []string {
	if _, err := r.files.Stat(module.Absolute(dir, filepath.FromSlash(pattern.Text))); err == nil {
		return []string{pattern.Text}
	}
	base, rest := doublestar.SplitPattern(pattern.Text)
	var options []doublestar.GlobOption
	if strings.Contains(rest, "**") {
		options = append(options, doublestar.WithNoFollow())
	}
	matches, err := doublestar.Glob(host.DirFS(r.files, module.Absolute(dir, filepath.FromSlash(base))), rest, options...)
	if err != nil {
		r.fail(pattern.Range, "%q is not a valid pattern. Close each [ and {.", pattern.Text)
	}
	var found []string
	for _, match := range matches {
		if match == "." || !strings.Contains("/"+match, "/.") || strings.Contains("/"+rest, "/.") {
			found = append(found, path.Join(base, match))
		}
	}
	slices.Sort(found)
	return found
}
