package deployment

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// mostDeployments bounds those of one root module, as several patterns multiply.
const mostDeployments = 10_000

// declare reads a deployment block. It has one deployment for each root, workspace and choice of variables files:
//
//	deployment {
//	  roots      = ["envs/*"]
//	  workspaces = ["dev", "prod"]
//	  var_files  = ["common.tfvars", "${workspace}.tfvars"]
//	}
func (r *settingsReader) declare(block *hclsyntax.Block) {
	arguments := block.Body.Attributes
	r.refuseOthers(block.Body, []string{"external", "roots", "var_files", "variables", "workspaces"}, nil)
	problems := len(r.problems)
	matches := r.matchRoots(arguments["roots"])
	if len(matches) == 0 && len(r.problems) == problems {
		r.fail(block.TypeRange, `A deployment block needs roots, as in roots = ["envs/*"] or roots = ["."].`)
	}
	for _, root := range matches {
		spelled := module.Absolute(r.Dir, root)
		dir := host.RealPath(r.files, spelled)
		r.roots = append(r.roots, spelled)
		names := map[string]cty.Value{"root": cty.StringVal(root)}
		workspaces := r.list(arguments["workspaces"], names)
		if len(workspaces) == 0 {
			workspaces = []Entry{{}}
		}
		for _, workspace := range workspaces {
			if workspace.Text != "" {
				names["workspace"] = cty.StringVal(workspace.Text)
			}
			given := append(r.variables(arguments["variables"], names), r.external(arguments["external"], names)...)
			for _, choice := range r.choicesOfFiles(dir, root, r.list(arguments["var_files"], names)) {
				r.declared[dir] = append(r.declared[dir], Definition{
					Origin: Declared, Workspace: workspace.Text,
					Label:  strings.Trim(workspace.Text+":"+choice.Label, ":"),
					Inputs: slices.Concat(choice.Inputs, given),
				})
			}
		}
	}
}

// matchRoots returns the folders with a configuration that some patterns match, and that are not excluded.
func (r *settingsReader) matchRoots(argument *hclsyntax.Attribute) []string {
	var all []string
	for _, pattern := range r.list(argument, nil) {
		pattern.Text = withSlashes(pattern.Text)
		matches := slices.DeleteFunc(r.glob(r.Dir, pattern), func(match string) bool {
			dir := module.Absolute(r.Dir, match)
			return !HoldsConfiguration(r.files, dir) || r.Excludes(dir) || r.isDownloaded(match)
		})
		if len(matches) == 0 {
			r.fail(pattern.Range, "The pattern %q matches no folder with a configuration. Paths start at the folder of this file.", pattern.Text)
		}
		all = append(all, matches...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// isDownloaded reports whether a folder, given from that of the settings, is among the downloads of another module.
func (r *settingsReader) isDownloaded(dir string) bool {
	for ; dir != path.Dir(dir); dir = path.Dir(dir) {
		if roots.HoldsDownloads(r.files, module.Absolute(r.Dir, dir)) {
			return true
		}
	}
	return false
}

// HoldsConfiguration reports whether a folder has any file of a module.
func HoldsConfiguration(files host.Files, dir string) bool {
	return module.HasConfig(files, dir, module.OpenTofu)
}

// choicesOfFiles returns each way to take one match of every entry of var_files. The label of a choice has the matches
// of its wildcards.
func (r *settingsReader) choicesOfFiles(dir, root string, entries []Entry) []Definition {
	for i := range entries {
		entries[i].Text = withSlashes(entries[i].Text)
	}
	choices := []Definition{{}}
	for _, entry := range entries {
		matches := r.glob(dir, entry)
		isPattern := !slices.Equal(matches, []string{entry.Text})
		// In ["common.tfvars", "*.tfvars"], the first is no deployment of its own.
		matches = slices.DeleteFunc(matches, func(match string) bool {
			isListed := slices.ContainsFunc(entries, func(other Entry) bool { return other.Text == match })
			name := module.Absolute(dir, match)
			return isPattern && (isListed || loadsByItself(match) || r.Excludes(name) || !mayBeRegular(r.files, name))
		})
		switch {
		case len(matches) == 0:
			r.fail(entry.Range, "%q matches no file in %s. The paths of var_files start at each root module.", entry.Text, root)
			return nil
		case len(matches)*len(choices) > mostDeployments:
			r.fail(entry.Range, "These patterns give %s more than %d deployments.", root, mostDeployments)
			return nil
		}
		var longer []Definition
		for _, choice := range choices {
			for _, match := range matches {
				next := Definition{Label: choice.Label, Inputs: append(slices.Clip(choice.Inputs), eval.Option{VarFile: match})}
				if isPattern {
					next.Label = strings.TrimPrefix(next.Label+":"+shortName(entry.Text, match), ":")
				}
				longer = append(longer, next)
			}
		}
		choices = longer
	}
	return choices
}

// shortName leaves out the way to a file that is outside the root module: ../../envs/*.tfvars gives prod.tfvars.
func shortName(pattern, match string) string {
	if base, _ := doublestar.SplitPattern(pattern); !filepath.IsLocal(base) {
		return strings.TrimPrefix(match, base+"/")
	}
	return match
}

// variables returns an input for each attribute of an argument, which can be nil.
func (r *settingsReader) variables(argument *hclsyntax.Attribute, names map[string]cty.Value) []eval.Option {
	if argument == nil {
		return nil
	}
	object := r.evaluate(argument.Expr, names)
	if !object.IsKnown() || object.IsNull() {
		return nil
	}
	if ty := object.Type(); !ty.IsObjectType() && !ty.IsMapType() {
		r.fail(argument.Expr.Range(), `variables must be an object, as in { region = "eu-west-1" }.`)
		return nil
	}
	written := map[string]hclsyntax.ObjectConsItem{}
	if constructor, isWritten := argument.Expr.(*hclsyntax.ObjectConsExpr); isWritten {
		for _, item := range constructor.Items {
			key, _ := eval.Literal(item.KeyExpr)
			name, _ := eval.Text(key)
			written[name] = item
		}
	}
	var inputs []eval.Option
	for key, value := range object.Elements() {
		given := &eval.Assignment{Name: key.AsString(), Origin: eval.FromFile, NameRange: argument.NameRange}
		given.Expr = &hclsyntax.LiteralValueExpr{Val: value, SrcRange: argument.Expr.Range()}
		if item, isWritten := written[given.Name]; isWritten {
			given.NameRange, given.Expr = item.KeyExpr.Range(), &hclsyntax.LiteralValueExpr{Val: value, SrcRange: item.ValueExpr.Range()}
			// As it is written, a value has a line for each of its parts.
			if _, isLiteral := eval.Literal(item.ValueExpr); isLiteral {
				given.Expr = item.ValueExpr
			}
		}
		inputs = append(inputs, eval.Option{Given: given})
	}
	return inputs
}

func (r *settingsReader) external(argument *hclsyntax.Attribute, names map[string]cty.Value) []eval.Option {
	var inputs []eval.Option
	for _, name := range r.list(argument, names) {
		inputs = append(inputs, eval.Option{Given: &eval.Assignment{
			Name: name.Text, Origin: eval.FromFile, NameRange: name.Range, External: true,
			Expr: &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: name.Range},
		}})
	}
	return inputs
}

// giveLabels tells apart the deployments of one root module that have neither a workspace nor a wildcard. Each gets the
// last of its files that not all the others have, and a number if that is not enough.
func giveLabels(definitions []Definition) {
	uses := map[string]int{}
	for _, definition := range definitions {
		for _, input := range definition.Inputs {
			uses[input.VarFile]++
		}
	}
	taken := map[string]int{}
	for i := range definitions {
		definition := &definitions[i]
		for _, input := range slices.Backward(definition.Inputs) {
			if definition.Label == "" && (uses[input.VarFile] < len(definitions) || len(definitions) == 1) {
				definition.Label = input.VarFile
			}
		}
		if taken[definition.Label]++; taken[definition.Label] > 1 {
			definition.Label += fmt.Sprint("#", taken[definition.Label])
		}
	}
}
