package terragrunt

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

var unknown = cty.DynamicVal

// An argument is a -var or a -var-file of extra_arguments. It has a name and a value, or a file, or is unknown.
type argument struct {
	at    hcl.Range
	name  string
	value *eval.Value
	file  string
	// isOptional is set for a file that Terragrunt passes only if it exists.
	isOptional bool
	// unknown is set for what may set any variable.
	unknown *eval.Value
	// word is set for a file whose name is not known. It has that name, after the prefix.
	word   *eval.Value
	prefix string
}

// readArguments reads the extra_arguments blocks that a plan gets.
func (u *Unit) readArguments() {
	for _, block := range u.config.single("terraform").nested("extra_arguments") {
		if commands := block.get("commands"); !commands.IsWhollyKnown() {
			u.arguments = append(u.arguments, argument{at: block.TypeRange, unknown: eval.Derived(unknown, commands)})
			continue
		} else if !hasAny(commands, "plan") {
			continue
		}
		u.readOptions(block.get("arguments"), block.rangeOf("arguments"))
		for _, attribute := range []string{"required_var_files", "optional_var_files"} {
			for _, file := range elementsOrWhole(block.get(attribute)) {
				u.addFile(file, "", argument{at: block.rangeOf(attribute), isOptional: attribute == "optional_var_files"})
			}
		}
		given := inputsIn(block.get("env_vars"), block.rangeOf("env_vars"))
		variables := inputs{byName: map[string]input{}, others: given.others}
		for key, value := range given.byName {
			if name, isForVariable := strings.CutPrefix(key, "TF_VAR_"); isForVariable {
				variables.byName[name] = value
			} else if key == "TF_WORKSPACE" {
				u.Workspace, _ = text(value.Value)
			}
		}
		u.environment = variables.over(u.environment, false)
	}
}

// elementsOrWhole lets a list that is not known stand for its elements.
func elementsOrWhole(list *eval.Value) []*eval.Value {
	if !list.IsKnown() {
		return []*eval.Value{list}
	}
	return list.Elements()
}

// knownStart returns all of a known string, and otherwise what it is known to begin with: -var=a= of "-var=a=${b}".
func knownStart(value *eval.Value) string {
	if plain, _ := value.Unmark(); !plain.IsKnown() && plain.Type() == cty.String {
		return plain.Range().StringPrefix()
	}
	written, _ := text(value)
	return written
}

func (u *Unit) readOptions(list *eval.Value, at hcl.Range) {
	words := elementsOrWhole(list)
	for i := 0; i < len(words); i++ {
		word := words[i]
		option, _, isJoined := strings.Cut(knownStart(word), "=")
		flag, prefix := strings.TrimLeft(option, "-"), option+"="
		if !isJoined && word.IsKnown() && i+1 < len(words) && (flag == "var" || flag == "var-file") {
			i++
			word, prefix = words[i], ""
		}
		name, _, hasName := strings.Cut(strings.TrimPrefix(knownStart(word), prefix), "=")
		switch {
		case flag == "var-file":
			u.addFile(word, prefix, argument{at: at})
		case flag == "var" && hasName:
			value := cty.UnknownVal(cty.String)
			if word.IsKnown() {
				value = cty.StringVal(strings.TrimPrefix(knownStart(word), prefix+name+"="))
			}
			u.arguments = append(u.arguments, argument{at: at, name: name, value: eval.Derived(value.WithSameMarks(word.Value), word)})
		case !word.IsKnown() && (flag == "var" || !isJoined):
			u.arguments = append(u.arguments, argument{at: at, unknown: eval.Derived(unknown, word)})
		}
	}
}

// addFile takes the name of a file, after a prefix.
func (u *Unit) addFile(word *eval.Value, prefix string, file argument) {
	if file.file = strings.TrimPrefix(knownStart(word), prefix); !word.IsKnown() {
		file.file, file.unknown, file.word, file.prefix = "", eval.Derived(unknown, word), word, prefix
	} else if file.file == "" {
		// As in optional_var_files = [find_in_parent_folders("region.tfvars", "")].
		return
	} else if word.Basis()&eval.OnEnvironment != 0 && u.doubt == "" {
		u.doubt = "the choice of a variables file can differ where Terragrunt runs"
	}
	u.arguments = append(u.arguments, file)
}

// Assignments is eval.ReadAssignments for the unit's module, with the options of guard's command line after its own.
//
// Inputs travel as TF_VAR_, and so lose to all else. Only a null cannot, so Terragrunt writes it to a variables file
// that loads by itself, after terraform.tfvars.
func (u *Unit) Assignments(tree *module.Tree, options []eval.Option) ([]eval.Assignment, diag.Diagnostics) {
	declared := tree.Root.Config.Variables
	var own []eval.Option
	for _, one := range u.arguments {
		own = append(own, u.optionsOf(one, tree)...)
	}
	for _, option := range options {
		// The user names a file from the unit's folder, while the engine works in that of the module.
		path := module.Absolute(u.Dir, option.VarFile)
		isReached := u.copied.Original(module.Absolute(tree.WorkDir, option.VarFile)) == path
		if name, err := filepath.Rel(tree.WorkDir, path); option.VarFile != "" && !isReached && err == nil && u.config.exists(path) {
			option.VarFile = name
		}
		own = append(own, option)
	}
	later, problems := eval.ReadAssignments(tree, own)
	for i, assignment := range later {
		later[i].Inherited = assignment.Inherited || assignment.Origin == eval.FromFile && u.Shares(assignment.NameRange)
	}
	var first, nulls []eval.Assignment
	for _, assignment := range u.passAll(u.config.inputs(), declared) {
		if assignment.Value.IsNull() {
			nulls = append(nulls, assignment)
		} else {
			first = append(first, assignment)
		}
	}
	take := func(belongs func(eval.Assignment) bool) (taken []eval.Assignment) {
		for ; len(later) > 0 && belongs(later[0]); later = later[1:] {
			taken = append(taken, later[0])
		}
		return taken
	}
	environment := take(func(one eval.Assignment) bool { return one.Origin == eval.FromEnvironment })
	fixedFiles := take(func(one eval.Assignment) bool { return strings.HasPrefix(one.NameRange.Filename, "terraform.tfvars") })
	return slices.Concat(first, environment, u.passAll(u.environment, declared), fixedFiles, nulls, later), problems
}

func (u *Unit) optionsOf(one argument, tree *module.Tree) []eval.Option {
	given := inputs{others: one.unknown}
	if one.name != "" {
		given.byName = map[string]input{one.name: {Value: one.value, at: one.at}}
	} else if one.unknown == nil {
		path := module.Absolute(tree.WorkDir, one.file)
		_, err := tree.Files().Stat(path)
		_, isGenerated := u.generatedAt[path]
		switch {
		case err == nil:
			return []eval.Option{{VarFile: filepath.Clean(one.file)}}
		case one.isOptional && !isGenerated:
			return nil
		}
		given.others = eval.Unknown("a variables file", "does not exist here", one.at)
	}
	var options []eval.Option
	for _, assignment := range u.passAll(given, tree.Root.Config.Variables) {
		options = append(options, eval.Option{Given: &assignment})
	}
	return options
}

// passAll returns an assignment for each name and, if there can be other names, for each other variable.
func (u *Unit) passAll(given inputs, declared map[string]*module.Variable) []eval.Assignment {
	var assignments []eval.Assignment
	for _, name := range slices.Sorted(maps.Keys(given.byName)) {
		one := given.byName[name]
		assignment := pass(name, one, declared[name])
		assignment.Inherited = !one.isWritten || one.at.Filename != u.config.path
		assignments = append(assignments, assignment)
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if _, isGiven := given.byName[name]; !isGiven && given.others != nil {
			assignment := pass(name, input{Value: given.others, at: u.At}, nil)
			assignment.External = true
			assignments = append(assignments, assignment)
		}
	}
	return assignments
}

// pass returns what a variable gets from a value that travels as text: a string as it is, and all else as JSON. The
// engine reads that text as a string if the variable has a primitive type or none, and otherwise as an expression.
func pass(name string, given input, variable *module.Variable) eval.Assignment {
	value := given.Unmarked()
	assignment := eval.Assignment{Name: name, Origin: eval.FromUnit, NameRange: given.at}
	switch isString := value.Type() == cty.String; {
	case variable == nil || value.IsNull():
	case !variable.TakesText() && !value.IsKnown():
		value = eval.Derived(unknown.WithSameMarks(value.Value), value)
	case !variable.TakesText() && isString:
		assignment.Text, _ = text(value)
		parsed, isValid := eval.Literal(eval.TextAssignment(name, assignment.Text, eval.FromUnit, variable).Expr)
		if !isValid {
			assignment.Value = value
			return assignment
		}
		value = eval.Derived(parsed.WithSameMarks(value.Value), value)
	case !variable.TakesText():
		value = value.As(withoutCollections(value.Value))
	case !isString:
		assignment.Flattened = variable.Type == "" && value.IsKnown() && !value.Type().IsPrimitiveType()
		value = asJSON(value)
	}
	assignment.Value, assignment.Expr = value, value.Syntax(given.at)
	return assignment
}

// withoutCollections returns a value as it comes back from JSON, which has only tuples and objects.
func withoutCollections(value cty.Value) cty.Value {
	plain, marks := value.Unmark()
	switch ty := plain.Type(); {
	case plain.IsNull():
		plain = cty.NullVal(cty.DynamicPseudoType)
	case !plain.IsKnown():
	case ty.IsSetType() && !plain.IsWhollyKnown():
		// Its elements may turn out to be equal, so not even their number is known.
		plain = unknown
	case ty.IsMapType() || ty.IsObjectType():
		attributes := plain.AsValueMap()
		for name, part := range attributes {
			attributes[name] = withoutCollections(part)
		}
		plain = cty.ObjectVal(attributes)
	case plain.CanIterateElements():
		plain = cty.TupleVal(lists.Map(plain.AsValueSlice(), withoutCollections))
	}
	return plain.WithMarks(marks)
}
