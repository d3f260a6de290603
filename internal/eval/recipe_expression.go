package eval

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// withMaking returns the result of an expression, which remembers that expression if it is an operation whose result
// is not known. Its operands are evaluated again when the recipe is asked for. That also reaches those which the
// evaluator had no use for, such as the body of a loop over an unknown list.
func (f frame) withMaking(expr hclsyntax.Expression, result *Value) *Value {
	if !f.scope.options.Recipes {
		return result
	}
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		if onlyPassesOn(expr, result) || result.IsWhollyKnown() {
			return result
		}
	case *hclsyntax.ConditionalExpr:
		// A known condition gives a copy of one branch.
		if result.IsKnown() || result.copyOf != nil {
			return result
		}
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateJoinExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.SplatExpr,
		*hclsyntax.ForExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.BinaryOpExpr:
		if result.IsKnown() {
			return result
		}
	default:
		return result
	}
	if f.exhausted || result.cause != nil && (result.cause.Kind == Failed || result.cause.Kind == Limit) {
		return result
	}
	// The result can be a value that others have too.
	own := *result
	own.parts, own.positions = nil, nil
	return own.madeBy(func(r *Recipes) Recipe { return recipeFrame{r, f}.operation(expr) })
}

// onlyPassesOn reports whether a call has picked or rearranged values that keep their own history, as lookup and merge
// do with known keys. The call itself is then no part of their recipes.
func onlyPassesOn(expr *hclsyntax.FunctionCallExpr, result *Value) bool {
	if expr.ExpandFinal && result.copyOf != nil {
		result = result.copyOf
	}
	if result.find != nil {
		// A slice of a list that guard does not know has only stand-ins for its elements.
		return result.basis&OnProvider == 0
	}
	if result.copyOf == nil {
		return false
	}
	switch name := strings.TrimPrefix(expr.Name, "core::"); name {
	case "coalesce", "coalescelist", "element", "lookup", "nonsensitive", "one", "sensitive", "templatefile",
		"templatestring":
		return true
	case "try":
		return result.IsKnown()
	case "tobool", "tolist", "tomap", "tonumber", "toset", "tostring":
		return result.IsKnown() || result.Type().IsPrimitiveType() && result.Type() == result.copyOf.Type()
	default:
		return strings.HasSuffix(name, "::after") || strings.HasSuffix(name, "::require")
	}
}

// A recipeFrame works out the recipes of the expressions in one frame, which gives their iterators their values.
type recipeFrame struct {
	*Recipes

	frame frame
}

// An operand is a subexpression that has been evaluated on its own.
type operand struct {
	Result

	// isRisky is set if one of its operations may fail, once its unknown values are known.
	isRisky bool
}

func (c recipeFrame) evaluate(expr hclsyntax.Expression) operand {
	var found operand
	found.Result = c.frame.instance.run(expr.Range(), func(fresh frame) *Value {
		inside := c.frame
		inside.run = fresh.run
		value := inside.evaluate(expr)
		found.isRisky = fresh.risks > 0 || len(fresh.failures) > 0
		return value
	})
	return found
}

// ofOperand has one recipe for all that fail. That is in a branch which a working configuration does not take.
func (c recipeFrame) ofOperand(found operand) Recipe {
	if found.Failed() {
		return combine("failure")
	}
	return c.of(found.Value)
}

func (c recipeFrame) all(exprs ...hclsyntax.Expression) []Recipe {
	recipes := make([]Recipe, len(exprs))
	for i, expr := range exprs {
		if recipes[i] = combine("absent"); expr != nil {
			recipes[i] = c.ofOperand(c.evaluate(expr))
		}
	}
	return recipes
}

var operatorNames = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!",
	hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/",
	hclsyntax.OpModulo: "%", hclsyntax.OpNegate: "negate",
}

func (c recipeFrame) operation(expr hclsyntax.Expression) Recipe {
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		return c.call(expr)
	case *hclsyntax.ConditionalExpr:
		parts := c.all(expr.Condition, expr.TrueResult, expr.FalseResult)
		return combine("if", parts...).needing(parts[0])
	case *hclsyntax.TemplateExpr:
		return c.template(expr)
	case *hclsyntax.TemplateJoinExpr:
		parts := c.all(expr.Tuple)
		return combine("joined", parts...).needing(parts...)
	case *hclsyntax.ObjectConsExpr:
		var items []Recipe
		for _, item := range expr.Items {
			items = append(items, c.all(item.KeyExpr, item.ValueExpr)...)
		}
		return combine("object", items...)
	case *hclsyntax.SplatExpr:
		source := c.all(expr.Source)[0]
		c.frame.item = standIn("item", source)
		return combine("splat", source, c.all(expr.Each)[0]).pickedFrom(source)
	case *hclsyntax.ForExpr:
		return c.loop(expr)
	case *hclsyntax.UnaryOpExpr:
		operand := c.all(expr.Val)[0]
		return combine(operatorNames[expr.Op], operand).needing(operand)
	case *hclsyntax.BinaryOpExpr:
		return c.binary(expr)
	}
	return Recipe{}
}

// binary leaves out a known side of && or ||, which has not decided the result: true && x is x.
func (c recipeFrame) binary(expr *hclsyntax.BinaryOpExpr) Recipe {
	left, right := c.evaluate(expr.LHS), c.evaluate(expr.RHS)
	if expr.Op == hclsyntax.OpLogicalAnd || expr.Op == hclsyntax.OpLogicalOr {
		for _, sides := range [][2]operand{{left, right}, {right, left}} {
			if other := sides[1]; sides[0].IsKnown() && !other.Failed() {
				return c.of(other.as(cty.UnknownVal(cty.Bool)))
			}
		}
	}
	sides := []Recipe{c.ofOperand(left), c.ofOperand(right)}
	result := combine(operatorNames[expr.Op], sides...)
	if expr.Op.Type == cty.Bool {
		// The engines can know a comparison with an unknown, such as id != null.
		return result
	}
	return result.needing(sides...)
}

// A templatePiece is known text, or else has a recipe.
type templatePiece struct {
	text   string
	recipe *Recipe
}

// Templates that each include the last one twice would have very many pieces. One with more than this stays whole.
const mostTemplatePieces = 256

// template gives "${local.prefix}-a" the recipe that it has with the prefix written out.
func (c recipeFrame) template(expr *hclsyntax.TemplateExpr) Recipe {
	var pieces []templatePiece
	add := func(next templatePiece) {
		if last := len(pieces) - 1; next.recipe == nil && last >= 0 && pieces[last].recipe == nil {
			pieces[last].text += next.text
		} else if next.recipe != nil || next.text != "" {
			pieces = append(pieces, next)
		}
	}
	for _, part := range expr.Parts {
		found := c.evaluate(part)
		converted, err := safehcl.Convert(found.plain(), cty.String)
		if err != nil {
			return Recipe{}
		}
		if text, isText := textOf(converted); isText {
			add(templatePiece{text: text})
		} else if recipe := c.OfArgument(found.Value); recipe.pieces == nil {
			add(templatePiece{recipe: &recipe})
		} else {
			for _, inner := range recipe.pieces {
				add(inner)
			}
		}
	}
	recipes := make([]Recipe, len(pieces))
	for i, one := range pieces {
		if recipes[i] = spell("string " + c.rewritten(one.text)); one.recipe != nil {
			recipes[i] = *one.recipe
		}
	}
	recipe := spell("template", recipes...).needing(recipes...)
	if len(pieces) <= mostTemplatePieces {
		recipe.pieces = pieces
	}
	return recipe
}

// standIn returns an unknown value that stands for the key or the value of any element of a collection.
func standIn(role string, collection Recipe) *Value {
	value := unknownBecause(Cause{Kind: Undecided, Subject: "an element", Reason: "stands for any"})
	return value.madeBy(func(*Recipes) Recipe { return combine(role, collection) })
}

// loop goes through the elements of a known collection, so that what the loop does not read of them does not count.
func (c recipeFrame) loop(expr *hclsyntax.ForExpr) Recipe {
	round := func(key, value *Value) []Recipe {
		inside := recipeFrame{c.Recipes, c.frame.bind(expr.ValVar, value)}
		if expr.KeyVar != "" {
			inside.frame = inside.frame.bind(expr.KeyVar, key)
		}
		condition := expr.CondExpr
		if condition != nil {
			if truth := inside.evaluate(condition).plain(); truth.RawEquals(cty.False) {
				return nil
			} else if truth.RawEquals(cty.True) {
				condition = nil
			}
		}
		return inside.all(condition, expr.KeyExpr, expr.ValExpr)
	}
	name := fmt.Sprint("for ", expr.KeyExpr != nil, expr.Group)
	collection := c.evaluate(expr.CollExpr)
	if collection.hasParts() {
		var rounds []Recipe
		for at, element := range collection.slots() {
			rounds = append(rounds, round(collection.keyOf(at, element), element)...)
		}
		return combine("known "+name, rounds...)
	}

	// Two loops over one collection, one inside the other, have different iterators.
	whole, depth := c.ofOperand(collection), 0
	for b := c.frame.bound; b != nil; b = b.outer {
		if made := b.value.made; made != nil && made.iterates != nil && *made.iterates == whole.outline {
			depth++
		}
	}
	level := fmt.Sprint(" of loop ", depth, c.frame.templates)
	value := standIn("value"+level, whole)
	value.made.iterates = &whole.outline
	return combine(name, append(round(standIn("key"+level, whole), value), whole)...).pickedFrom(whole)
}

func (c recipeFrame) call(expr *hclsyntax.FunctionCallExpr) Recipe {
	name := strings.TrimPrefix(expr.Name, "core::")
	switch {
	case name == "try" && !expr.ExpandFinal:
		return c.try(expr.Args)
	case name == "convert" && len(expr.Args) == 2:
		ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr.Args[1])
		if diags.HasErrors() {
			return Recipe{}
		}
		return combine("convert "+ty.GoString(), c.all(expr.Args[0])[0], c.ofDefaults(cmp.Or(defaults, &typeexpr.Defaults{})))
	case name == "templatefile" && len(expr.Args) == 2:
		// What counts is the text of the file, and not where it is.
		text := &hclsyntax.FunctionCallExpr{Name: "file", Args: expr.Args[:1], NameRange: expr.NameRange}
		if content := c.evaluate(text); content.IsKnown() {
			// A template need not use all of its variables.
			return combine("call templatestring false", c.of(content.Value), c.all(expr.Args[1])[0])
		}
	}
	if !c.readsSameFiles(name, expr.Args) {
		return Recipe{}
	}
	operation, arguments := fmt.Sprint("call ", name, " ", expr.ExpandFinal), c.all(expr.Args...)
	if parts := strings.Split(name, "::"); len(parts) == 3 {
		operation = fmt.Sprint("call ", c.frame.scope.Module.Config.ProviderSource(parts[1]), "::", parts[2], " ", expr.ExpandFinal)
	}
	switch recipe := combine(operation, arguments...); {
	case len(arguments) == 0:
		return recipe
	case slices.Contains(encoders, name):
		return encoded(operation, arguments...)
	case slices.Contains(gatherers, name):
		recipe = recipe.needing(arguments...)
		recipe.isPendingInPart = true
		return recipe
	default:
		// Nearly every function gives an unknown for an unknown first argument, and many pass over an unknown in it.
		return recipe.pickedFrom(arguments[0])
	}
}

// encoders are the functions that show all of their arguments in a text, and gatherers those that keep each unknown
// element in a collection.
var (
	encoders = []string{
		"base64encode", "base64gzip", "base64sha256", "format", "join", "jsonencode", "md5", "sha1", "sha256", "sha512", "yamlencode",
	}
	gatherers = []string{"compact", "concat", "distinct", "flatten", "formatlist", "setunion", "sort", "tolist", "tomap", "toset"}
)

// encoded is spell for an operation that gives a text. Two such operations can write one text in different ways, as
// join and format do, so the operation is among the holes.
func encoded(operation string, operands ...Recipe) Recipe {
	return spell(operation, append(slices.Clip(operands), combine(operation))...).needing(operands...)
}

// readsSameFiles reports whether a call that gives an unknown reads the same on both sides, if it reads any file.
// A function of a dialect may read whichever file its arguments name, as run_cmd and sops_decrypt_file do.
func (c recipeFrame) readsSameFiles(name string, arguments []hclsyntax.Expression) bool {
	scope := c.frame.scope
	switch {
	case name == "templatefile" || strings.HasPrefix(name, "file"):
		arguments = arguments[:min(1, len(arguments))]
	case scope.dialect == nil || isOfEngines(name) || strings.HasPrefix(name, "get_"):
		return true
	}
	return c.HasSameFiles != nil && !slices.ContainsFunc(arguments, func(argument hclsyntax.Expression) bool {
		if call, isCall := argument.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "pathexpand" && len(call.Args) == 1 {
			argument = call.Args[0]
		}
		path := c.PathIn(c.evaluate(argument).Value)
		// Few arguments of a command are paths, so one of which nothing is known leads only to the folder where it runs.
		if path.IsWhole || path.Start != "" || !isOfEngines(name) && path.End == "" {
			path = path.From(scope.tree.WorkDir)
		}
		return !c.HasSameFiles(scope.Module, path)
	})
}

// A Path is what guard knows of the name of a file or a folder. Of "../config/${var.stage}.yaml", that is how it starts
// and how it ends. Either can be empty. If all of it is known, Start has it and IsWhole is set.
type Path struct {
	Start, End string
	IsWhole    bool
}

// PathIn returns what is known of the text of a value.
func (r *Recipes) PathIn(value *Value) (path Path) {
	if path.Start, path.IsWhole = textOf(value.Value); !path.IsWhole {
		if pieces := r.OfArgument(value).pieces; len(pieces) > 0 {
			path.Start, path.End = pieces[0].text, pieces[len(pieces)-1].text
		}
	}
	return path
}

// From makes a path absolute, given the folder where it starts. Unless it is whole, Start is then the folder that it is in or below.
func (p Path) From(dir string) Path {
	if !p.IsWhole {
		p.Start, _ = filepath.Split(p.Start)
	}
	p.Start = module.Absolute(dir, p.Start)
	return p
}

// try leaves out the options that fail, and those after one that cannot. So try(aws_vpc.a[0].id, "") is that ID.
func (c recipeFrame) try(options []hclsyntax.Expression) Recipe {
	for i, option := range options {
		found := c.evaluate(option)
		switch {
		case found.Failed():
			continue
		case i == len(options)-1:
			return c.of(found.Value)
		case found.isRisky || !found.IsWhollyKnown() && hasCall(option):
			return combine("try", c.of(found.Value), c.try(options[i+1:])).pickedFrom(c.of(found.Value))
		case found.IsWhollyKnown() || found.IsAfterApply():
			return c.of(found.Value)
		}
		// It fails only if it reads an attribute that the provider's schema lacks.
		return c.of(found.Value).qualified("try", c.try(options[i+1:]))
	}
	return combine("failure")
}

func hasCall(expr hclsyntax.Expression) (found bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		_, isCall := node.(*hclsyntax.FunctionCallExpr)
		found = found || isCall
		return nil
	})
	return found
}
