package compare

import (
	"regexp"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A publicText is what the versions of a variable tell every reader. Nothing in a name or a value shows whether it is a
// secret, so a report quotes a string of a default only if it is a word of this text, as "gp3" is of a variable that is
// described as "gp2 or gp3".
type publicText struct {
	// words are those of the descriptions and the validations. attributes are the names in the types.
	words, attributes set
	// hasMap is set if a type has a map. Its keys are data, where those of an object are the names of attributes.
	hasMap bool
}

func publicTextOf(versions ...*module.Variable) *publicText {
	public := &publicText{words: set{}, attributes: set{}}
	for _, variable := range versions {
		text := textOf(literal(variable.Arguments["description"]))
		for _, validation := range variable.Blocks("validation") {
			for _, argument := range validation.Arguments {
				text += "\n" + string(argument.Expr.Range().SliceBytes(argument.File.Source))
			}
		}
		for _, found := range word().FindAllString(text, -1) {
			// A variable named password speaks of itself, whatever its default is.
			public.words[found] = found != variable.Name
		}
		ty, _ := variable.Constraint()
		public.addAttributes(ty)
	}
	return public
}

// A word can have punctuation inside, as in t3.micro or 10.0.0.0/16.
var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN_]+([-./:]+[\pL\pN_]+)*`) })

func (p *publicText) addAttributes(ty cty.Type) {
	switch {
	case ty.IsCollectionType():
		p.hasMap = p.hasMap || ty.IsMapType()
		p.addAttributes(ty.ElementType())
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			p.addAttributes(element)
		}
	case ty.IsObjectType():
		for name, attribute := range ty.AttributeTypes() {
			p.attributes[name] = true
			p.addAttributes(attribute)
		}
	}
}

func (p *publicText) hasKey(key string) bool { return !p.hasMap || p.attributes[key] || p.words[key] }

// covers reports whether a known value has only numbers, bools, nulls, empty strings and public words.
func (p *publicText) covers(value cty.Value) bool {
	if value.IsNull() || !value.CanIterateElements() {
		return textOf(value) == "" || p.words[textOf(value)]
	}
	isKeyed := value.Type().IsObjectType() || value.Type().IsMapType()
	for key, element := range value.Elements() {
		if isKeyed && !p.hasKey(key.AsString()) || !p.covers(element) {
			return false
		}
	}
	return true
}
