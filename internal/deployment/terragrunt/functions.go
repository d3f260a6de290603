package terragrunt

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
)

// commandLists are the results of the functions that list the engines' commands.
var commandLists = map[string][]string{
	"get_terraform_commands_that_need_vars":        {"apply", "console", "destroy", "import", "plan", "push", "refresh"},
	"get_terraform_commands_that_need_locking":     {"apply", "destroy", "import", "plan", "refresh", "taint", "untaint"},
	"get_terraform_commands_that_need_input":       {"apply", "import", "init", "plan", "refresh"},
	"get_terraform_commands_that_need_parallelism": {"apply", "plan", "destroy"},
}

var errArguments = errors.New("it does not take these arguments")

// Function implements eval.Dialect. The evaluator gives an unknown for any function that neither this nor the engines
// have. That covers those that run a program or need credentials, such as run_cmd, sops_decrypt_file and get_aws_account_id.
func (c *config) Function(name string) eval.Function {
	if commands := commandLists[name]; commands != nil {
		return func([]*eval.Value, hcl.Range) (*eval.Value, error) {
			return eval.Derived(cty.ListVal(lists.Map(commands, cty.StringVal))), nil
		}
	}
	switch name {
	case placeholderFunction:
		return unknownPlaceholder
	case "get_env":
		return c.getEnv
	case "read_terragrunt_config":
		return c.readConfig
	case "read_tfvars_file":
		return c.readVariables
	case "find_in_parent_folders":
		return c.findInParents
	case "constraint_check":
		return checkConstraint
	}
	if ofText := c.textFunction(name); ofText != nil {
		return func(args []*eval.Value, _ hcl.Range) (*eval.Value, error) {
			texts, unknown, err := textsOf(args, 0, 1)
			if unknown != nil || err != nil {
				return unknown, err
			}
			result, err := ofText(strings.Join(texts, ""))
			return eval.Derived(cty.StringVal(filepath.ToSlash(result)), args...), err
		}
	}
	return nil
}

// textFunction returns one that gives a string, and takes one or none.
func (c *config) textFunction(name string) func(argument string) (string, error) {
	always := func(result string) func(string) (string, error) {
		return func(string) (string, error) { return result, nil }
	}
	relating := func(find func(string) (string, error), relate func(found string) (string, error)) func(string) (string, error) {
		return func(argument string) (string, error) {
			found, err := find(argument)
			if err != nil {
				return "", err
			}
			return relate(found)
		}
	}
	toBase := func(from string) (string, error) { return filepath.Rel(from, c.base()) }
	fromBase := func(to string) (string, error) { return filepath.Rel(c.base(), to) }
	switch name {
	case "get_platform":
		return always(runtime.GOOS)
	case "get_terragrunt_dir":
		return always(c.base())
	case "get_original_terragrunt_dir":
		return always(c.dir)
	case "get_terragrunt_source_cli_flag":
		return always("")
	case "mark_as_read":
		return func(path string) (string, error) { return path, nil }
	case "get_parent_terragrunt_dir":
		return c.includedDir
	case "path_relative_to_include":
		return relating(c.includedDir, toBase)
	case "path_relative_from_include":
		return relating(c.includedDir, fromBase)
	case "get_repo_root":
		return c.repositoryTop
	case "get_path_from_repo_root":
		return relating(c.repositoryTop, toBase)
	case "get_path_to_repo_root":
		return relating(c.repositoryTop, fromBase)
	}
	return nil
}

// textsOf returns the arguments of a function that takes strings, or else its unknown result.
func textsOf(args []*eval.Value, least, most int) (texts []string, unknown *eval.Value, err error) {
	if len(args) < least || len(args) > most {
		return nil, nil, errArguments
	}
	for _, argument := range args {
		if !argument.IsKnown() {
			return nil, eval.Derived(cty.DynamicVal, argument), nil
		}
		written, isText := text(argument)
		if !isText {
			return nil, nil, errArguments
		}
		texts = append(texts, written)
	}
	return texts, nil, nil
}

// includedDir returns the folder of the file itself if that is included, and otherwise that of the one it includes. The
// label chooses among several.
func (c *config) includedDir(label string) (string, error) {
	includes := c.includes()
	i := slices.IndexFunc(includes, func(included include) bool { return included.label == label || len(includes) == 1 })
	switch {
	case len(includes) == 0:
		return filepath.Dir(c.path), nil
	case i < 0:
		return "", errors.New("it needs the label of one of the include blocks")
	case includes[i].path == "":
		return "", module.ErrNoFile
	}
	return filepath.Dir(includes[i].path), nil
}

func (c *config) repositoryTop(string) (string, error) {
	if top := roots.RepositoryTop(c.files, c.base()); top != "" {
		return top, nil
	}
	return "", module.ErrNoFile
}

// getEnv gives an unknown for a variable that is not set here, even with a default, as the real run may well set it.
func (c *config) getEnv(args []*eval.Value, at hcl.Range) (*eval.Value, error) {
	texts, unknown, err := textsOf(args[:min(1, len(args))], 1, 1)
	if unknown != nil || err != nil {
		return unknown, err
	}
	if value, isSet := c.files.LookupEnv(texts[0]); isSet {
		return eval.Derived(cty.StringVal(value), args[0]).Assuming(eval.OnEnvironment), nil
	}
	return eval.Unknown("the function get_env", "names a variable that is not set here", at).As(cty.UnknownVal(cty.String)), nil
}

func (c *config) findInParents(args []*eval.Value, _ hcl.Range) (*eval.Value, error) {
	texts, unknown, err := textsOf(args, 0, 2)
	if unknown != nil || err != nil {
		return unknown, err
	}
	wanted := append(texts, roots.UnitFile)[0]
	for dir := c.base(); dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if path := filepath.Join(dir, wanted); c.exists(path) {
			return eval.Derived(cty.StringVal(filepath.ToSlash(path)), args[:min(1, len(args))]...), nil
		}
	}
	if len(args) == 2 {
		return args[1].Assuming(eval.OnMachine), nil
	}
	return nil, module.ErrNoFile
}

// pathOf returns the file that a function's first argument names, or else its unknown result.
func (c *config) pathOf(args []*eval.Value, most int) (path string, unknown *eval.Value, err error) {
	if len(args) == 0 || len(args) > most {
		return "", nil, errArguments
	}
	texts, unknown, err := textsOf(args[:1], 1, 1)
	if unknown != nil || err != nil {
		return "", unknown, err
	}
	if path = module.Absolute(c.base(), texts[0]); c.isFolder(path) {
		path = c.fileIn(path)
	}
	if !c.exists(path) {
		return "", nil, module.ErrNoFile
	}
	return path, nil, nil
}

func (c *config) readConfig(args []*eval.Value, at hcl.Range) (*eval.Value, error) {
	path, unknown, err := c.pathOf(args, 2)
	switch {
	case errors.Is(err, module.ErrNoFile) && len(args) == 2:
		return args[1].Assuming(eval.OnMachine), nil
	case unknown != nil || err != nil:
		return unknown, err
	case filepath.Base(path) == valuesFile:
		return c.attributesOf(path, "values.", at), nil
	case strings.HasSuffix(path, ".stack.hcl"):
		return eval.Unknown("a stack's file", "guard does not read", at), nil
	}
	call := diag.Step{Address: "read_terragrunt_config of " + filepath.Base(path), Range: at}
	if c.read[path] == nil {
		// A cycle that leads back here finds this placeholder, and ends.
		c.read[path] = eval.Unknown(filepath.Base(path), "reads itself", at)
		c.inProgress = append(c.inProgress, pendingRead{path, call})
		c.read[path] = c.open(path, nil, at).exposed().whole()
		c.inProgress = c.inProgress[:len(c.inProgress)-1]
	} else if first := slices.IndexFunc(c.inProgress, func(read pendingRead) bool { return read.path == path }); first >= 0 {
		found := diag.Errorf(CodeCycle, "%s reads itself\nTerragrunt never comes to an end here. "+
			"Move what the files share to one that reads neither.", filepath.Base(path)).At(at)
		for _, read := range c.inProgress[first+1:] {
			found.Trace = append(found.Trace, read.call)
		}
		found.Trace = append(found.Trace, call)
		c.problems = append(c.problems, errorIf(args[0].Basis() == 0, found))
	}
	return c.read[path].Assuming(args[0].Basis()), nil
}

// A pendingRead is a call of read_terragrunt_config that has not returned yet.
type pendingRead struct {
	path string
	call diag.Step
}

// readVariables gives the attributes of a variables file as JSON text.
func (c *config) readVariables(args []*eval.Value, at hcl.Range) (*eval.Value, error) {
	path, unknown, err := c.pathOf(args, 1)
	if unknown != nil || err != nil {
		return unknown, err
	}
	if !module.IsJSON(path) {
		return asJSON(c.attributesOf(path, "", at)), nil
	}
	content, err := module.ReadRegularFrom(c.files, path)
	return eval.Derived(cty.StringVal(string(content)), args...), err
}

// asJSON returns a value as text, which is unknown if any part of the value is.
func asJSON(value *eval.Value) *eval.Value {
	plain, marks := value.UnmarkDeep()
	encoded, err := ctyjson.SimpleJSONValue{Value: plain}.MarshalJSON()
	if err != nil {
		return eval.Derived(cty.UnknownVal(cty.String), value)
	}
	return eval.Derived(cty.StringVal(string(encoded)).WithMarks(marks), value)
}

func checkConstraint(args []*eval.Value, _ hcl.Range) (*eval.Value, error) {
	texts, unknown, err := textsOf(args, 2, 2)
	if unknown != nil || err != nil {
		return unknown, err
	}
	given, badVersion := version.NewSemver(texts[0])
	constraints, badConstraint := version.NewConstraint(texts[1])
	if badVersion != nil || badConstraint != nil {
		return nil, errors.New("it takes a version and a constraint")
	}
	return eval.Derived(cty.BoolVal(constraints.Check(given)), args...), nil
}
