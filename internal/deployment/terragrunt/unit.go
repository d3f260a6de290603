package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// autoIncludeFile is where a stack puts what is merged into a unit, without an include block.
const autoIncludeFile = "terragrunt.autoinclude.hcl"

// A Unit is a folder with a terragrunt.hcl, as a plan would see it.
type Unit struct {
	Dir    string
	Source Source
	// At is the attribute inputs of the unit's own file, or else the start of that file.
	At hcl.Range
	// Engine is the one that Terragrunt runs unless it is told otherwise.
	Engine module.Engine
	// RemoteState has the attributes backend and config.
	RemoteState Settings
	// Workspace is what extra_arguments sets TF_WORKSPACE to, or empty.
	Workspace string
	// IsPartial is set where the root module has files that guard does not, so that any name may be declared there.
	// The others say whether that holds for outputs and for variables too. All are complete after WorkIn.
	IsPartial, MayLackOutputs, MayLackVariables bool
	// Unread has the settings of each generated file that guard cannot work out. It too is complete after WorkIn.
	Unread []*eval.Value

	config *config
	// environment has the TF_VAR_ variables of extra_arguments, and arguments its options for variables, in their order.
	environment inputs
	arguments   []argument
	// doubt is the answer of Doubt, unless the generated files rest on something.
	doubt   string
	assumed eval.Basis

	// These are set by WorkIn. generatedAt has the line that generates each path.
	workDir     string
	copied      host.Copied
	generatedAt map[string]hcl.Range
}

// Read returns the unit in a folder that has an Outline. outputsOf can be nil.
func (r *Reader) Read(dir string, outputsOf OutputsOf) *Unit {
	c := r.begin(dir, outputsOf)
	u := &Unit{
		Dir: dir, Source: c.source(), At: startOf(c.path), Engine: module.OpenTofu, RemoteState: c.remoteState(),
		IsPartial: c.gap() != nil, config: c, generatedAt: map[string]hcl.Range{},
	}
	if own := c.body.Attributes["inputs"]; own != nil {
		u.At = own.Range()
	}
	if binary, _ := text(c.attribute("terraform_binary")); strings.Contains(filepath.Base(binary), "terraform") {
		u.Engine = module.Terraform
	}
	if u.doubt = c.doubt(); u.Source.isGuess {
		u.doubt = "the unit's source can be another where Terragrunt runs"
	}
	if gap := c.gap(); gap != nil {
		u.Unread = append(u.Unread, gap)
	}
	u.readArguments()
	if path := filepath.Join(dir, autoIncludeFile); r.exists(path) {
		c.undecided(startOf(path), "Guard does not read %s\nIt may set any input.", autoIncludeFile)
		u.IsPartial = true
		u.arguments = append(u.arguments, argument{unknown: eval.Unknown(autoIncludeFile, "guard does not read", startOf(path))})
	}
	u.MayLackOutputs, u.MayLackVariables = u.IsPartial, u.IsPartial
	return u
}

// doubt says why no failure of the unit's module is certain, or is empty.
func (c *config) doubt() string {
	if c.gap() != nil {
		return "a file that guard cannot read may change the unit"
	}
	mayBeTrue := func(value *eval.Value) bool { return !value.IsKnown() || is(value, "true") }
	if mayBeTrue(c.attribute("skip")) || mayBeTrue(c.single("exclude").get("if")) {
		return "Terragrunt may leave this unit out"
	}
	settings := c.single("terraform")
	for _, hook := range slices.Concat(settings.nested("before_hook"), settings.nested("after_hook")) {
		before := []string{"init", "init-from-module", "terragrunt-read-config"}
		if hook.Type == "before_hook" {
			before = append(before, "plan")
		}
		if commands := hook.get("commands"); !commands.IsWhollyKnown() || hasAny(commands, before...) {
			return "a hook runs before the plan, and may change its files"
		}
	}
	return ""
}

// MayChooseState reports whether the unit has a say in its state beyond its backend and its Workspace. It can give init
// further settings, or select a workspace in a hook or from the environment.
func (u *Unit) MayChooseState() bool {
	mayMention := func(word string, list *eval.Value) bool {
		return slices.ContainsFunc(elementsOrWhole(list), func(element *eval.Value) bool {
			start := knownStart(element)
			return strings.Contains(start, word) || start == "" && !element.IsKnown()
		})
	}
	settings := u.config.single("terraform")
	for _, block := range settings.nested("extra_arguments") {
		workspace := block.get("env_vars").Get("TF_WORKSPACE")
		if !workspace.IsKnown() || workspace.Basis() != 0 || mayMention("-backend-config", block.get("arguments")) {
			return true
		}
	}
	return u.config.gap() != nil || slices.ContainsFunc(slices.Concat(settings.nested("before_hook"), settings.nested("after_hook")),
		func(hook *block) bool { return mayMention("workspace", hook.get("execute")) })
}

// UnknownPaths returns what is known of the names of the included files, the variables files and the local module that
// guard cannot find, such as "../stages/${get_env("STAGE")}.hcl".
func (u *Unit) UnknownPaths() (paths []eval.Path) {
	recipes := &eval.Recipes{}
	add := func(name *eval.Value, prefix, dir string) {
		if path := recipes.PathIn(name); !name.IsKnown() {
			if path.Start = strings.TrimPrefix(path.Start, prefix); path.Start != "" {
				path = path.From(dir)
			}
			paths = append(paths, path)
		}
	}
	for _, block := range u.config.ownBlocks("include") {
		add(block.get("path"), "", u.Dir)
	}
	if source := recipes.PathIn(u.config.single("terraform").get("source")); !source.IsWhole && (module.IsLocal(source.Start) || filepath.IsAbs(source.Start)) {
		paths = append(paths, eval.Path{Start: source.From(u.Dir).Start, IsWhole: true})
	}
	for _, one := range u.arguments {
		if one.word != nil {
			add(one.word, one.prefix, u.workDir)
		}
	}
	return paths
}

// Surroundings returns what the unit says of the account that its providers work in: the role that Terragrunt assumes,
// and the variables of the environment that are no inputs, such as AWS_PROFILE.
func (u *Unit) Surroundings() *eval.Value {
	settings := map[string]*eval.Value{"iam_role": u.config.attribute("iam_role")}
	for _, block := range u.config.single("terraform").nested("extra_arguments") {
		for name, value := range block.get("env_vars").Attributes() {
			if !strings.HasPrefix(name, "TF_") {
				settings[name] = value
			}
		}
	}
	return eval.Object(settings)
}

func hasAny(list *eval.Value, wanted ...string) bool {
	return slices.ContainsFunc(list.Elements(), func(element *eval.Value) bool {
		written, _ := text(element)
		return slices.Contains(wanted, written)
	})
}

// Doubt completes "This is a warning, because ..." for all findings in the unit's module. It is empty if they are certain.
func (u *Unit) Doubt() string {
	if u.doubt == "" && u.assumed != 0 {
		return "a generated file can differ where Terragrunt runs"
	}
	return u.doubt
}

// Problems returns the findings and the notes about the unit's own files.
func (u *Unit) Problems() diag.Diagnostics {
	u.config.inputs()
	problems := slices.Clone(u.config.problems)
	problems = append(problems, u.config.absentDependencies()...)
	if cycle, exists := u.config.cycle(); exists {
		problems = append(problems, cycle)
	}
	for _, file := range u.config.configs {
		for _, read := range file.scope.UnknownOutputs() {
			problems = append(problems, read.Diagnostic)
		}
	}
	return problems
}

// Shares reports whether a key may be written for other units too, or for other uses. That is one in any of Terragrunt's
// files or variables files, except in the unit's own inputs and in the variables files of its folder.
func (u *Unit) Shares(key hcl.Range) bool {
	isOwnFile := module.KindOf(key.Filename) == module.VariablesKind && module.IsBelow(u.Dir, key.Filename)
	return filepath.IsAbs(key.Filename) && !isOwnFile && !u.At.Overlaps(key)
}

// Place returns where a range in the files of WorkIn really is, with an absolute file name. For a generated file, that
// is the line that generates it.
func (u *Unit) Place(at hcl.Range) hcl.Range {
	path := module.Absolute(u.workDir, filepath.FromSlash(at.Filename))
	if generator, isGenerated := u.generatedAt[path]; isGenerated {
		return generator
	}
	if !filepath.IsAbs(at.Filename) {
		path = u.copied.Original(path)
	}
	at.Filename = path
	return at
}
