package eval

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Recipe sums up which operations make a value, and from what. It lets two evaluations, such as those of two
// versions of a module, compare values that neither knows: lower(aws_vpc.a.id) has another recipe than
// md5(aws_vpc.a.id), however many local values, variables and outputs lie between.
//
// The names of those, of iterators and of data sources are no part of a recipe, and nor is the layout of the code.
// The zero Recipe is that of a value which guard cannot account for, such as one that fails.
type Recipe struct {
	// exact covers all that can affect the value. outline leaves out what only may: conversions, the defaults that
	// would replace a null, and the settings of providers.
	exact, outline digest
	isComplete     bool
	// pieces are the texts that a template joins, so that a template within a template can be written out.
	pieces []templatePiece
	// holes has the sorted outlines of what is not known in a value that is otherwise spelled out. For "${a.id}-logs",
	// that is a.id. A value that is not spelled out is its own only hole.
	holes []digest
	// pending is an attribute that makes the value unknown in the engine's plan, or nil. isPendingInPart is set where
	// that may hold for only a part of it, as for a list with the ID of a new object.
	pending         *Attribute
	isPendingInPart bool
}

type digest [sha256.Size]byte

// A Likeness is what two recipes say about their values.
type Likeness int

const (
	// Unsure is for recipes that differ only in what may have no effect, and for one that is not complete.
	Unsure Likeness = iota
	// Same values are made by the same operations from the same things.
	Same
	// Different values are made in another way. They can still turn out equal, as do lower(x) and x for some x.
	Different
)

// Compare says whether two values are made alike.
func (r Recipe) Compare(other Recipe) Likeness {
	switch {
	case !r.isComplete || !other.isComplete:
		return Unsure
	case r.exact == other.exact:
		return Same
	case r.outline == other.outline:
		return Unsure
	}
	return Different
}

// Contradicts reports whether two values are certain to differ: they put different constants around the same unknowns,
// as "${a.id}-logs" and "${a.id}-data" do.
func (r Recipe) Contradicts(other Recipe) bool {
	return r.Compare(other) == Different && slices.Equal(r.holes, other.holes)
}

// Pending returns an attribute whose Fate leaves all or a part of the value unknown in the engine's plan, or nil.
// A plan takes such a value for changed.
func (r Recipe) Pending() *Attribute { return r.pending }

// Key is equal for recipes that are the Same. isComplete is false for one that is the same as none.
func (r Recipe) Key() (key string, isComplete bool) { return string(r.exact[:]), r.isComplete }

// combine returns the recipe of an operation on some operands, whose order counts.
func combine(operation string, operands ...Recipe) Recipe {
	exact := []byte(strconv.Quote(operation))
	outline := slices.Clone(exact)
	for _, operand := range operands {
		if !operand.isComplete {
			return Recipe{}
		}
		exact, outline = append(exact, operand.exact[:]...), append(outline, operand.outline[:]...)
	}
	result := Recipe{exact: sha256.Sum256(exact), outline: sha256.Sum256(outline), isComplete: true}
	result.holes = []digest{result.outline}
	return result
}

// spell is combine for an operation whose result shows all of each operand, as a list or a template does.
func spell(operation string, operands ...Recipe) Recipe {
	result := combine(operation, operands...)
	result.holes = nil
	for _, operand := range operands {
		result.holes = append(result.holes, operand.holes...)
	}
	slices.SortFunc(result.holes, func(a, b digest) int { return bytes.Compare(a[:], b[:]) })
	result.holes = slices.Compact(result.holes)
	result = result.needing(operands...)
	result.isPendingInPart = true
	return result
}

// needing returns a recipe that is pending as a whole if any part of some operands is.
func (r Recipe) needing(operands ...Recipe) Recipe {
	for _, operand := range operands {
		r.pending = cmp.Or(r.pending, operand.pending)
	}
	r.isPendingInPart = false
	return r
}

// pickedFrom returns a recipe that is pending if all of another is. A part that it picks could otherwise be any.
func (r Recipe) pickedFrom(whole Recipe) Recipe {
	if whole.isPendingInPart {
		return r
	}
	return r.needing(whole)
}

// qualified adds to a recipe something that may have no effect on the value, such as a conversion.
func (r Recipe) qualified(operation string, operands ...Recipe) Recipe {
	result := combine(operation, append(slices.Clip(operands), r)...)
	r.exact, r.isComplete, r.pieces = result.exact, result.isComplete, nil
	return r
}

// A Fate is what an apply does to a value that guard does not know, such as the ID of an object.
type Fate int

const (
	// Kept values stay what they are in the state.
	Kept Fate = iota
	// MayChange is for a value of which that cannot be told.
	MayChange
	// Pending values are known only after the apply, as is the ID of an object that it creates or replaces.
	Pending
)

// meeting returns the recipe of an attribute that meets a fate. Only Kept leaves it the same as it was.
func (r Recipe) meeting(fate Fate, attribute Attribute) Recipe {
	switch fate {
	case MayChange:
		return r.qualified("may change")
	case Pending:
		r = combine("pending", r)
		r.pending = &attribute
	}
	return r
}

// A making is what a Value keeps so that its recipe can be worked out, if anyone asks. A value without one is a copy,
// which has the recipe of its original, or a structure, which has those of its parts. Any other unknown value has no
// complete recipe, so an operation that fails to keep a making is never taken for unchanged.
type making struct {
	// recipe is nil for a copy that only takes defaults.
	recipe func(*Recipes) Recipe
	// fallback replaces the value if that turns out null, and defaults do so for its attributes. Either can be nil.
	fallback *cty.Value
	defaults *typeexpr.Defaults
	// iterates is set for the stand-in of a loop's iterator. It is the outline of the collection.
	iterates *digest
}

// madeBy says how a new value is made, and returns it.
func (v *Value) madeBy(recipe func(*Recipes) Recipe) *Value {
	v.made = &making{recipe: recipe}
	return v
}

// madeAsInput marks a new value as one that comes from outside the configuration, such as terraform.workspace.
func (v *Value) madeAsInput(name string) *Value {
	return v.madeBy(func(*Recipes) Recipe { return combine("input " + name) })
}

// madeByIndex marks a new value as the part of a whole that has a key. An attribute's name is such a key.
func (v *Value) madeByIndex(whole, key *Value) *Value {
	return v.madeBy(func(r *Recipes) Recipe { return combine("index", r.of(whole), r.of(key)).pickedFrom(r.of(whole)) })
}

// takingDefaults records what a variable puts in the place of the nulls that a new copy may turn out to have.
func (v *Value) takingDefaults(fallback *cty.Value, defaults *typeexpr.Defaults) *Value {
	if fallback != nil || defaults != nil {
		v.made = &making{fallback: fallback, defaults: defaults}
	}
	return v
}

// fallbackOf returns the default that a variable takes if what it is given turns out null, or nil if it takes none.
func (s *Scope) fallbackOf(variable *module.Variable, given *Value) *cty.Value {
	fallback := variable.Arguments["default"]
	if fallback == nil || variable.Nullable || given.IsKnown() {
		return nil
	}
	return &s.literal(module.LiteralSyntax(fallback.Expr)).Value.Value
}

// passMaking tells a new part how it is made. One that is no copy of an earlier part, as an element of the result of
// setproduct, is known only by its place in the whole.
func (v *Value) passMaking(part *Value, at slot) {
	switch {
	case part.isKnownInFull || part.IsKnown() && part.Type().IsPrimitiveType():
	case part.copyOf == nil || v.IsKnown() && v.made != nil && v.made.recipe != nil:
		part.madeBy(func(r *Recipes) Recipe {
			whole := r.ofWhole(v)
			return combine("part "+strconv.Itoa(at.position)+" "+at.name, whole).pickedFrom(whole)
		})
	case v.made != nil && v.made.defaults != nil:
		defaults, name := v.made.defaults, ""
		if defaults.Type.IsObjectType() {
			name = at.name
		} else if defaults.Type.IsTupleType() {
			name = strconv.Itoa(at.position)
		}
		var fallback *cty.Value
		if value, has := defaults.DefaultValues[name]; has {
			fallback = &value
		}
		part.takingDefaults(fallback, defaults.Children[name])
	}
}

// Recipes works out the recipes of the values of one evaluation, each once.
type Recipes struct {
	// Object names an instance of a managed resource, given its address. The two sides of a comparison must give one
	// object one name, so the earlier side follows the moved blocks. If it is nil, the address is the name.
	Object func(address string) string
	// Text rewrites each known string, for what differs only because of where a side was read. It can be nil.
	Text func(string) string
	// HasSameFiles reports whether a file or a folder that guard has not read is the same on both sides. Where that is
	// not so, or this is nil, a value from the file has no complete recipe.
	HasSameFiles func(mod *module.Module, path Path) bool
	// Fate tells what becomes of an attribute of a resource or a data source, whose Name is empty for the whole object.
	// FateOfOutput does so for another root module. Only the later side has them, and nil keeps everything.
	Fate         func(Attribute) Fate
	FateOfOutput func(outputs *Outputs, name string) Fate

	found  map[*Value]Recipe
	bodies map[bodyInContext]Recipe
}

// Of returns the recipe of a value.
func (r *Recipes) Of(v *Value) Recipe { return r.of(v) }

// OfArgument returns the recipe of a value that is given to a provider. A last conversion to a string is no part of
// it, since the provider converts the value to the type of its argument anyway.
func (r *Recipes) OfArgument(v *Value) Recipe {
	for v.made == nil && v.copyOf != nil && !v.IsKnown() && (v.Type() == cty.String || v.Type() == cty.DynamicPseudoType) {
		v = v.copyOf
	}
	return r.of(v)
}

func (r *Recipes) of(v *Value) Recipe {
	if recipe, isFound := r.found[v]; isFound {
		return recipe
	}
	if r.found == nil {
		r.found = map[*Value]Recipe{}
	}
	// A cycle that leads back here finds this placeholder, and ends.
	r.found[v] = Recipe{}
	var recipe Recipe
	switch {
	case v.IsWhollyKnown():
		recipe = r.ofConstant(v.Value)
	case v.IsKnown() && !v.Type().IsSetType():
		var parts []Recipe
		for at, part := range v.slots() {
			parts = append(parts, spell(at.name, r.of(part)))
		}
		recipe = structure(v.Type(), parts)
	default:
		recipe = r.ofWhole(v)
	}
	r.found[v] = recipe
	return recipe
}

// ofWhole returns how a value came about, without a look at its parts.
func (r *Recipes) ofWhole(v *Value) Recipe {
	switch {
	case v.made != nil && v.made.recipe != nil:
		return v.made.recipe(r)
	case v.cause != nil && v.cause.Kind == Failed:
		// What fails on both sides is no change. A failure that is new differs from any value, and the audit reports it.
		return combine("failure")
	case v.copyOf == nil:
		return Recipe{}
	}
	recipe, from, to := r.of(v.copyOf), v.copyOf.Type(), v.Type()
	switch {
	case to.IsSetType() && isOrdered(from) && v.copyOf.hasParts():
		var members []Recipe
		for _, member := range v.copyOf.Elements() {
			members = append(members, r.of(member))
		}
		slices.SortFunc(members, func(a, b Recipe) int { return bytes.Compare(a.outline[:], b.outline[:]) })
		recipe = spell("set", members...).qualified("convert " + to.GoString())
	case to != cty.DynamicPseudoType && !to.Equals(from):
		pieces := recipe.pieces
		if recipe = recipe.qualified("convert " + to.GoString()); to == cty.String {
			recipe.pieces = pieces
		}
	}
	if v.made != nil && v.made.fallback != nil && !v.IsKnown() && !v.copyOf.isID() {
		recipe = recipe.qualified("or else", r.ofConstant(*v.made.fallback))
	}
	if v.made != nil && v.made.defaults != nil {
		recipe = recipe.qualified("with defaults", r.ofDefaults(v.made.defaults))
	}
	return recipe
}

func (r *Recipes) ofDefaults(defaults *typeexpr.Defaults) Recipe {
	parts := []Recipe{r.ofConstant(cty.ObjectVal(defaults.DefaultValues))}
	for _, name := range sortedKeys(defaults.Children) {
		parts = append(parts, combine(name, r.ofDefaults(defaults.Children[name])))
	}
	return combine("defaults", parts...)
}

func (r *Recipes) ofConstant(value cty.Value) Recipe {
	value, _ = value.Unmark()
	switch ty := value.Type(); {
	case !value.IsKnown():
		return Recipe{}
	case value.IsNull():
		return spell("null")
	case ty == cty.String:
		return spell("string " + r.rewritten(value.AsString()))
	case ty == cty.Number:
		return spell("number " + value.AsBigFloat().Text('g', -1))
	case ty == cty.Bool:
		return spell(strconv.FormatBool(value.True()))
	case !value.CanIterateElements():
		return Recipe{}
	}
	var parts []Recipe
	for key, element := range value.Elements() {
		name := ""
		if isKeyed(value.Type()) {
			name = key.AsString()
		}
		parts = append(parts, spell(name, r.ofConstant(element)))
	}
	return structure(value.Type(), parts)
}

func (r *Recipes) rewritten(text string) string {
	if r.Text == nil {
		return text
	}
	return r.Text(text)
}

// structure has one outline for a list and a tuple, and one for a map and an object. Few operations tell them apart.
func structure(ty cty.Type, parts []Recipe) Recipe {
	kind := "sequence"
	if isKeyed(ty) {
		kind = "mapping"
	} else if ty.IsSetType() {
		kind = "known set"
	}
	if ty.IsCollectionType() {
		return spell(kind, parts...).qualified("collection")
	}
	return spell(kind, parts...)
}
