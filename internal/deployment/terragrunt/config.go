package terragrunt

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// A reading is what the files of one unit share.
type reading struct {
	*Reader

	// dir is the unit's folder.
	dir string
	// outputsOf is nil where the outputs of other units are not wanted.
	outputsOf OutputsOf
	// read has the results of read_terragrunt_config by path, and inProgress the calls that have not returned yet.
	read       map[string]*eval.Value
	inProgress []pendingRead
	configs    []*config
	problems   diag.Diagnostics
}

// A config is one of Terragrunt's files, as one unit sees it. It is the dialect in which that file is evaluated.
type config struct {
	*reading

	path string
	body *hclsyntax.Body
	// unreadable is the unknown value of all that is in a file which guard cannot read. The body is then empty.
	unreadable *eval.Value
	// top is the file that includes this one, or else this one. Functions such as get_terragrunt_dir answer for that.
	top   *config
	scope *eval.Scope

	// These are worked out when they are first needed.
	values       map[*hclsyntax.Attribute]*eval.Value
	names        map[string]*name
	included     []include
	hasIncluded  bool
	mergedInputs *inputs
}

// begin returns the file of the unit in a folder.
func (r *Reader) begin(dir string, outputsOf OutputsOf) *config {
	unit := &reading{Reader: r, dir: dir, outputsOf: outputsOf, read: map[string]*eval.Value{}}
	return unit.open(r.fileIn(dir), nil, startOf(r.fileIn(dir)))
}

// open takes the file that includes this one, which can be nil, and the place that names it.
func (r *reading) open(path string, top *config, namedAt hcl.Range) *config {
	c := r.empty(path, top)
	body, err := r.parse(path)
	if err == nil {
		c.body = body
		return c
	}
	problem := diag.FromError(err)
	at := cmp.Or(problem.Range, namedAt)
	r.undecided(at, "Guard cannot read %s\n%s", filepath.Base(path), cmp.Or(problem.Cause, problem.Detail, "The cause: "+err.Error()+"."))
	c.unreadable = eval.Unknown(filepath.Base(path), "guard cannot read", at)
	return c
}

func (r *reading) empty(path string, top *config) *config {
	c := &config{
		reading: r, path: path, body: &hclsyntax.Body{},
		values: map[*hclsyntax.Attribute]*eval.Value{}, names: map[string]*name{},
	}
	c.top, c.scope = cmp.Or(top, c), eval.InDialect(c, r.files, filepath.Dir(path))
	r.configs = append(r.configs, c)
	return c
}

// base is the folder where the paths in a file start. For one that is included, that is not its own.
func (c *config) base() string { return filepath.Dir(c.top.path) }

// undecided adds a note. The first line of the text is its summary.
func (r *reading) undecided(at hcl.Range, format string, args ...any) {
	r.problems = append(r.problems, diag.FromText(diag.CodeUndecided, diag.Note, fmt.Sprintf(format, args...)).At(at))
}

// undecidedBy adds the note for what is left out because a value is not known. One that has failed has its note already.
func (r *reading) undecidedBy(value *eval.Value, at hcl.Range, subject, effect string) {
	causes := value.Causes()
	if slices.ContainsFunc(causes, func(cause eval.Cause) bool { return cause.Kind == eval.Failed }) {
		return
	}
	reason := "It is not of the type that Terragrunt wants."
	if len(causes) > 0 {
		reason = fmt.Sprintf("It depends on %s, which %s.", causes[0].Subject, causes[0].Reason)
	}
	r.undecided(at, "Guard cannot work out %s\n%s %s", subject, reason, effect)
}

func null() *eval.Value { return eval.Derived(cty.NullVal(cty.DynamicPseudoType)) }

// evaluate returns the value of an attribute of the file, which is null for nil.
func (c *config) evaluate(attribute *hclsyntax.Attribute) *eval.Value {
	if attribute == nil {
		return null()
	}
	if value := c.values[attribute]; value != nil {
		return value
	}
	// A cycle that leads back here finds this placeholder, and ends.
	c.values[attribute] = eval.Unknown(attribute.Name, "refers to itself", attribute.NameRange)
	result := c.scope.Evaluate(attribute.Expr)
	if result.Failed() {
		// This is no error, as Terragrunt has functions and attributes that guard does not, and each release adds some.
		failure := result.Failures[0]
		c.undecided(failure.Range, "Guard cannot work out %s\n%s", attribute.Name,
			strings.TrimSpace(failure.Summary+". "+failure.Detail)+" Terragrunt may fail here too.")
	}
	c.values[attribute] = result.Value
	return result.Value
}

// text returns a known string, number or bool.
func text(value *eval.Value) (string, bool) { return eval.Text(value.Value) }

// is reports whether a value is known, and reads as the given text.
func is(value *eval.Value, wanted string) bool {
	written, _ := text(value)
	return written == wanted
}
