package eval

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// An Option is one -var or -var-file of a command line, or what stands for one. Exactly one of its first three fields is set.
type Option struct {
	// Var reads NAME=VALUE.
	Var string
	// VarFile is absolute, or relative to the root module.
	VarFile string
	// Given is a value that a deployment declares for itself.
	Given *Assignment
	// IsAmbient goes with Var or VarFile where TF_CLI_ARGS gives the option to every plan, before those of its command.
	IsAmbient bool
}

// An Origin is the kind of place that gives a root variable its value.
type Origin int

// The origins of an Assignment.
const (
	FromEnvironment Origin = iota
	FromFile
	FromFlag
	// FromUnit is what a Terragrunt unit passes on.
	FromUnit
)

// An Assignment gives a value to a name, which the root module may not declare.
type Assignment struct {
	// Name is empty for a -var option that is malformed, as any of its text may be the value.
	Name   string
	Origin Origin
	// Expr is nil where Text had to be parsed, and is not a valid expression.
	Expr hclsyntax.Expression
	// NameRange is the place in a variables file. No line of that file may be printed.
	NameRange hcl.Range
	// Text is the value as it stands in the environment or on the command line.
	Text string
	// Unread is set where a variables file is too large to parse, and may set the variable. Expr is then unknown.
	Unread bool
	// External is set where the real run gives the variable a value that guard does not have. Expr is then unknown.
	External bool
	// Value is set for the origin FromUnit, whose values have been worked out and have a history. Expr is its Syntax.
	Value *Value
	// Inherited is set where the file serves other root modules too, so that a name can be meant for those.
	Inherited bool
	// Flattened is set where a list or a map arrives as its JSON text, because the variable has no type.
	Flattened bool
}

// Option names an assignment that is in no file, as in "-var name". It is empty for one in a file.
func (a Assignment) Option() string {
	switch a.Origin {
	case FromFlag:
		return "-var " + a.Name
	case FromEnvironment:
		return "TF_VAR_" + a.Name
	}
	return ""
}

// ReadAssignments returns what the environment, the variables files that load automatically and the options assign.
// As in the engines, a later assignment replaces an earlier one of the same name.
func ReadAssignments(tree *module.Tree, options []Option) ([]Assignment, diag.Diagnostics) {
	declared := tree.Root.Config.Variables
	var assignments []Assignment
	for _, name := range sortedKeys(declared) {
		if text, set := tree.Files().LookupEnv("TF_VAR_" + name); set {
			assignments = append(assignments, TextAssignment(name, text, FromEnvironment, declared[name]))
		}
	}

	var problems diag.Diagnostics
	files := variablesFiles{tree: tree, piecesLeft: limits.MaxSyntaxPieces}
	for _, option := range append(automaticFiles(tree), options...) {
		if option.Given != nil {
			assignments = append(assignments, *option.Given)
		} else if err := option.Check(tree.Files(), tree.WorkDir); err != nil {
			problems = append(problems, diag.FromError(err))
		} else if option.VarFile != "" {
			read, err := files.read(option.VarFile)
			if err != nil {
				problem := diag.FromError(err)
				problem.HideSource = true
				problems = append(problems, problem)
			}
			assignments = append(assignments, read...)
		} else {
			name, text, _ := strings.Cut(option.Var, "=")
			if !isName(name, text, declared) {
				name = ""
			}
			assignments = append(assignments, TextAssignment(name, text, FromFlag, declared[name]))
		}
	}
	return assignments, problems
}

// Check refuses a -var without a value, and a -var-file that was meant as a -var. Its error quotes nothing, as any of
// the option may be the value.
func (o Option) Check(files host.Files, workDir string) error {
	if o.VarFile == "" && !strings.Contains(o.Var, "=") {
		return diag.Errorf(diag.CodeInvalidArgument, "A -var option has no equals sign\nWrite it as -var NAME=VALUE.")
	}
	if !strings.Contains(o.VarFile, "=") {
		return nil
	}
	if _, err := files.Stat(module.Absolute(workDir, o.VarFile)); err != nil {
		return diag.Errorf(module.CodeUnreadable, "A -var-file option names no file\n"+
			"It has an equals sign. To set one variable, write -var NAME=VALUE.")
	}
	return nil
}

// isName reports whether the text before the first equals sign of a -var option is a name. It is not in pw:c2VjcmV0==,
// nor in c2VjcmV0==, where the sign belongs to a value.
func isName(before, after string, declared map[string]*module.Variable) bool {
	return declared[before] != nil || hclsyntax.ValidIdentifier(before) && strings.Trim(after, "=") != ""
}

func automaticFiles(tree *module.Tree) []Option {
	// The module tree has been read from this folder, so it can be listed.
	entries, _ := tree.Files().ReadDir(tree.WorkDir)
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	var options []Option
	for _, name := range module.AutomaticVariables(names) {
		options = append(options, Option{VarFile: name})
	}
	return options
}

// TextAssignment takes the text as it is for a primitive type or none, and parses it for any other.
func TextAssignment(name, text string, origin Origin, variable *module.Variable) Assignment {
	assignment := Assignment{Name: name, Origin: origin, Text: text}
	if variable == nil || variable.TakesText() {
		assignment.Expr = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)}
	} else if safehcl.CheckConfig([]byte(text), false) == nil {
		if expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diags.HasErrors() {
			assignment.Expr = expr
		}
	}
	return assignment
}

// variablesFiles reads those of one run, which share one limit.
type variablesFiles struct {
	tree       *module.Tree
	piecesLeft int
}

// unread returns an assignment of an unknown value for each variable that a file which is too large may set. That is
// each one whose name is in the content. It is every one if the content is nil, or if JSON may spell names with escapes.
func (v *variablesFiles) unread(name string, content []byte) []Assignment {
	start := hcl.Range{Filename: filepath.ToSlash(name), Start: hcl.InitialPos, End: hcl.InitialPos}
	maySetAny := content == nil || bytes.Contains(content, []byte(`\u`))
	var assignments []Assignment
	for _, variable := range sortedKeys(v.tree.Root.Config.Variables) {
		if maySetAny || bytes.Contains(content, []byte(variable)) {
			assignments = append(assignments, Assignment{
				Name: variable, Origin: FromFile, NameRange: start, Unread: true,
				Expr: &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: start},
			})
		}
	}
	return assignments
}

// piped has what each variables file that is a pipe has given, as with -var-file <(sops -d secrets.tfvars). A pipe can be
// read only once, and one command opens a root module several times.
var piped cache.Cache[pipe, []byte]

type pipe struct {
	files host.Files
	path  string
}

func readVariablesFile(files host.Files, path string) ([]byte, error) {
	read := func() ([]byte, error) { return module.ReadFrom(files, path) }
	if info, err := files.Stat(path); err == nil && info.Mode().Type() == fs.ModeNamedPipe {
		return piped.Get(pipe{files, path}, read)
	}
	return read()
}

func (v *variablesFiles) read(name string) ([]Assignment, error) {
	content, err := readVariablesFile(v.tree.Files(), module.Absolute(v.tree.WorkDir, name))
	pieces := limits.Pieces(content)
	if limits.Exceeded(err) || pieces > v.piecesLeft {
		return v.unread(name, content), nil
	}
	v.piecesLeft -= pieces
	if err != nil {
		return nil, diag.Errorf(module.CodeUnreadable, "The variables file %s cannot be read\nThe cause: %v.", name,
			err)
	}
	file, err := v.tree.ParseVariables(filepath.ToSlash(name), content)
	if err != nil {
		return nil, withoutValidateAdvice(err)
	}
	attributes, diags := file.Body.JustAttributes()
	if diags.HasErrors() {
		return nil, withoutValidateAdvice(module.InvalidFile(file.Name, diags))
	}
	var assignments []Assignment
	for _, attribute := range attributes {
		assignments = append(assignments, Assignment{
			Name: attribute.Name, Origin: FromFile, Expr: module.LiteralSyntax(attribute.Expr),
			NameRange: attribute.NameRange,
		})
	}
	slices.SortFunc(assignments, func(a, b Assignment) int { return a.NameRange.Start.Byte - b.NameRange.Start.Byte })
	return assignments, file.CheckEncoding()
}

// withoutValidateAdvice corrects the advice for a variables file, since validate does not read one.
func withoutValidateAdvice(err error) error {
	problem := diag.FromError(err)
	if problem.Cause != "" {
		problem.Detail = problem.Cause + " Correct the file. A plan shows the details."
	}
	return problem
}
