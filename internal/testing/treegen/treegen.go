// Package treegen generates trees of modules that need no provider, for comparing guard with the engines.
//
// They have typed variables with validations, local values, count, for_each, outputs, preconditions and terraform_data,
// and moved and removed blocks, triggers and ephemeral values.
// Every value ends in the input of a terraform_data, where a plan shows it.
package treegen

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
)

// Tree returns the files of a module in the folder dir, which needs no input, and of the modules below it.
// The same seed gives the same tree. With mistakes, about half of the trees fail to plan.
func Tree(seed uint64, dir string, withMistakes bool) map[string]string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), files: map[string]string{}}
	if withMistakes {
		g.mistakeRate = 25
	}
	g.module(dir, nil, 2)
	return g.files
}

type generator struct {
	*rand.Rand

	files       map[string]string
	mistakeRate int
}

// module writes a module with a variable of each given kind, and returns the kinds of its outputs.
func (g *generator) module(dir string, variables []kind, depth int) (outputs []kind) {
	var source strings.Builder
	s := scope{Rand: g.Rand, mistakeRate: g.mistakeRate}
	for i, of := range variables {
		name := fmt.Sprint("v", i)
		fmt.Fprintf(&source, "variable %q {\n  type = %s\n  default = %s\n  nullable = false\n%s}\n",
			name, typeNames[of], pick(g.Rand, constants[of]), g.validation(name, of))
		s = s.with(of, "var."+name)
	}
	for i := range 3 + g.IntN(3) {
		name := fmt.Sprint("b", i)
		switch choice := g.IntN(7); {
		case choice < 2:
			of := kind(g.IntN(int(kinds)))
			fmt.Fprintf(&source, "locals {\n  %s = %s\n}\n", name, s.expression(of, 3))
			s = s.with(of, "local."+name)
		case choice < 5 || depth == 0:
			s = g.resource(&source, s, name)
		default:
			s = g.call(&source, s, dir, name, depth)
		}
	}

	source.WriteString(s.structure())
	var shown []string
	for i := range 2 {
		outputs = append(outputs, kind(g.IntN(int(kinds))))
		fmt.Fprintf(&source, "output \"o%d\" {\n  value = %s\n}\n", i, s.expression(outputs[i], 2))
	}
	for _, names := range s.names {
		shown = append(shown, names...)
	}
	fmt.Fprintf(&source, "resource \"terraform_data\" \"shown\" {\n  input = [%s]\n}\n", strings.Join(shown, ", "))
	g.files[path.Join(dir, "main.tf")] = source.String()
	return outputs
}

func (g *generator) validation(name string, of kind) string {
	if g.IntN(4) > 0 {
		return ""
	}
	condition := [kinds]string{
		`length(%s) < 40`, `%s < 9`, `%s != null`, `alltrue([for s in %s : length(s) < 40])`, `length(%s) < 9`, `%s.size < 9`,
	}[of]
	if g.IntN(100) < g.mistakeRate {
		condition = [kinds]string{`%s != ""`, `%s > 0`, `%s`, `contains(%s, "a")`, `%s.b != ""`, `%s.size == 1`}[of]
	}
	return fmt.Sprintf("  validation {\n    condition = "+condition+"\n    error_message = \"No.\"\n  }\n", "var."+name)
}

// A repetition is the count or for_each of a block.
type repetition struct {
	argument string
	// inside is the scope of the block's arguments.
	inside scope
}

func (g *generator) repetition(s scope) repetition {
	switch g.IntN(8) {
	case 0:
		return repetition{"count = " + s.expression(truth, 1) + " ? 1 : 0", s.with(number, "count.index")}
	case 1:
		return repetition{"count = min(2, " + s.expression(number, 1) + ")", s.with(number, "count.index")}
	case 2:
		return repetition{"for_each = " + s.expression(dictionary, 1), s.with(text, "each.key", "each.value")}
	case 3:
		if g.IntN(300) < g.mistakeRate {
			return repetition{"for_each = " + s.expression(list, 0), s}
		}
		return repetition{"for_each = toset(" + s.expression(list, 1) + ")", s.with(text, "each.key")}
	}
	return repetition{inside: s}
}

// reading adds to a scope some ways to read a string attribute of a block.
func (r repetition) reading(s scope, block, attribute string) scope {
	switch {
	case strings.HasPrefix(r.argument, "count"):
		return s.with(list, block+"[*]."+attribute).with(text, fmt.Sprintf(`try(%s[0].%s, "absent")`, block, attribute)).
			with(number, "length("+block+")")
	case r.argument != "":
		return s.with(dictionary, fmt.Sprintf("{ for k, v in %s : k => v.%s }", block, attribute)).
			with(list, fmt.Sprintf("values(%s)[*].%s", block, attribute))
	}
	return s.with(text, block+"."+attribute)
}

func (g *generator) resource(source *strings.Builder, s scope, name string) scope {
	repeated := g.repetition(s)
	var lifecycle string
	if g.IntN(200) < g.mistakeRate {
		lifecycle = fmt.Sprintf("  lifecycle {\n    precondition {\n      condition = %s\n      error_message = \"No.\"\n    }\n  }\n",
			repeated.inside.with(truth, "path.module != \"\"").expression(truth, 1)+` || path.module == ""`)
	}
	fmt.Fprintf(source, "resource \"terraform_data\" %q {\n  %s\n  input = %s\n%s}\n",
		name, repeated.argument, repeated.inside.expression(text, 3), lifecycle)
	return repeated.reading(s, "terraform_data."+name, pick(g.Rand, []string{"input", "input", "id", "output"}))
}

func (g *generator) call(source *strings.Builder, s scope, dir, name string, depth int) scope {
	repeated := g.repetition(s)
	fmt.Fprintf(source, "module %q {\n  source = \"./%[1]s\"\n  %s\n", name, repeated.argument)
	variables := make([]kind, 1+g.IntN(3))
	for i := range variables {
		variables[i] = kind(g.IntN(int(kinds)))
		switch g.IntN(8) {
		case 0:
			fmt.Fprintf(source, "  v%d = null\n", i)
		case 1:
			source.WriteString("  # The default applies.\n")
		default:
			fmt.Fprintf(source, "  v%d = %s\n", i, repeated.inside.expression(variables[i], 2))
		}
	}
	source.WriteString("}\n")

	for i, of := range g.module(path.Join(dir, name), variables, depth-1) {
		output := fmt.Sprint("o", i)
		if of == text {
			s = repeated.reading(s, "module."+name, output)
		} else if repeated.argument == "" {
			s = s.with(of, "module."+name+"."+output)
		}
	}
	return s
}
