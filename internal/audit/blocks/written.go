package blocks

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

// files checks the blocks as each file has them, before override files are merged in.
func (c *checker) files() {
	// first has where each thing is written that a module can have only one of.
	first := map[string]hcl.Range{}
	for _, file := range c.mod.Config.Files {
		if err := file.CheckEncoding(); err != nil {
			c.add(diag.FromError(err))
		}
		w := writtenIn{c, file, first}
		for _, block := range c.content("file", file.Body, hcl.Range{}, file).Blocks {
			w.topLevel(block)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.mod.Config.Variables)) {
		c.variable(c.mod.Config.Variables[name])
	}
}

// writtenIn is a checker in one file.
type writtenIn struct {
	*checker

	file  *module.File
	first map[string]hcl.Range
}

func (w writtenIn) topLevel(block *hcl.Block) {
	for i, label := range block.Labels {
		if !finding.IsIdentifier(label) {
			w.refuse(block.LabelRanges[i], "Invalid name of this %s block\n"+
				"Use letters, digits, _ and -, and begin with a letter or _.", block.Type)
		}
	}
	if block.Type != "locals" {
		w.block("file", block)
		return
	}
	locals, problems := block.Body.JustAttributes()
	if problems.HasErrors() {
		w.refuse(*problems[0].Subject, "Invalid locals block\nIt holds only arguments, each with an equals sign.")
	}
	for _, name := range slices.Sorted(maps.Keys(locals)) {
		if _, exists := w.first["local."+name]; w.file.Override && !exists {
			w.refuse(locals[name].NameRange, "There is no local.%s to override\nDeclare it in an ordinary file.", name)
		}
		w.once("local."+name, locals[name].NameRange)
	}
}

// once refuses the second of something in the ordinary files of a module.
func (w writtenIn) once(what string, at hcl.Range) {
	if earlier, exists := w.first[what]; exists && !w.file.Override {
		w.refuse(at, "Duplicate %s\nThe first is on %s. Keep one.", what, diag.Place(earlier))
	} else {
		w.first[what] = at
	}
}

func (w writtenIn) block(parent string, block *hcl.Block) {
	switch block.Type {
	case "backend", "cloud":
		w.once("backend or cloud block", block.DefRange)
	case "required_providers", "encryption":
		w.once(block.Type+" block", block.DefRange)
	case "assert", "check", "import", "moved", "postcondition", "precondition", "validation":
		if w.file.Override {
			w.refuse(block.DefRange, "An override file cannot have %s blocks\nMove it to an ordinary file.", block.Type)
			return
		}
	}
	kind := block.Type
	if block.Type == "provisioner" {
		kind += "." + block.Labels[0]
	} else if schemas()[parent+"."+kind] != nil {
		kind = parent + "." + kind
	}
	if schemas()[kind] == nil {
		return
	}
	content := w.content(kind, block.Body, block.DefRange, w.file)
	for _, name := range slices.Sorted(maps.Keys(content.Attributes)) {
		w.argument(block.Type, content.Attributes[name])
	}
	w.combination(block, content)
	for _, single := range []string{"_", "config", "connection", "data", "lifecycle"} {
		if all := content.Blocks.OfType(single); len(all) > 1 {
			w.refuse(all[1].DefRange, "Duplicate %s block\nThe first is on %s. Keep one.", single, diag.Place(all[0].DefRange))
		}
	}
	for _, nested := range content.Blocks {
		w.block(block.Type, nested)
	}
}

// combination checks what the parts of one block demand of each other.
func (w writtenIn) combination(block *hcl.Block, content *hcl.BodyContent) {
	set := content.Attributes
	switch {
	case set["count"] != nil && set["for_each"] != nil:
		w.refuse(set["for_each"].NameRange, "The block has both count and for_each\nKeep one.")
	case block.Type == "import" && (set["id"] == nil) == (set["identity"] == nil):
		w.refuse(block.DefRange, "An import block needs either id or identity\nSet one of them.")
	case block.Type == "check" && len(content.Blocks.OfType("assert")) == 0:
		w.refuse(block.DefRange, "The check block has no assert block\nAdd one.")
	case block.Type == "moved" && set["from"] != nil && set["to"] != nil:
		from, to := addressOf(set["from"].Expr), addressOf(set["to"].Expr)
		if from != nil && to != nil && from.Last().IsCall() != to.Last().IsCall() {
			w.refuse(block.DefRange, "The block moves between a resource and a module\nBoth addresses must be of one kind.")
		}
	case block.Type == "provider":
		name := "provider block for " + block.Labels[0]
		if set["alias"] != nil {
			name += "." + module.LiteralText(set["alias"].Expr)
		} else if set["for_each"] != nil {
			w.refuse(set["for_each"].NameRange, "A provider block with for_each needs an alias\nGive it one.")
		}
		w.once(name, block.DefRange)
	}
}

func (c *checker) variable(variable *module.Variable) {
	reserved := []string{"_", "count", "depends_on", "for_each", "lifecycle", "locals", "provider", "providers", "source", "version"}
	if slices.Contains(reserved, variable.Name) {
		c.refuse(variable.Range, "The name %q is reserved\nIt has a meaning of its own in a module block. Rename the variable.",
			variable.Name)
	}
	if fallback := variable.Arguments["default"]; fallback != nil && !variable.Nullable {
		if value, _ := eval.Literal(module.LiteralSyntax(fallback.Expr)); value.IsNull() {
			c.refuse(fallback.NameRange, "The default of var.%s is null\nThe variable has nullable = false. Remove one of the two.",
				variable.Name)
		}
	}
	own := addrs.Symbol{Kind: addrs.InputValue, Name: variable.Name}
	for _, validation := range variable.Conditions() {
		references := validation.Test.References
		if len(validation.Test.Expr.Variables()) > 0 &&
			!slices.ContainsFunc(references, func(reference module.Reference) bool { return reference.Symbol == own }) {
			c.refuse(validation.Test.NameRange, "The validation does not read %s\nIts condition must test its own variable.", own)
		}
	}
	// OpenTofu's libraries define types, which are written as symbols::lib::name().
	if variable.HasUnreadableType && !strings.Contains(variable.Type, "symbols::") {
		declared := variable.Arguments["type"]
		_, _, problems := typeexpr.TypeConstraintWithDefaults(declared.Expr)
		if !problems.HasErrors() {
			return
		}
		word, _, _ := strings.Cut(string(problems[0].Subject.SliceBytes(declared.File.Source)), "(")
		types := []string{"any", "bool", "list", "map", "number", "object", "optional", "set", "string", "tuple"}
		report := c.refuser(!hclsyntax.ValidIdentifier(word) || diag.IsSlip(word, types))
		report(declared.NameRange, "Invalid type of %s\nWrite a type such as string or list(number), without quotes.", own)
	}
}
