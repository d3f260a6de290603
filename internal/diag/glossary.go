package diag

import (
	"maps"
	"slices"
)

// A Code identifies a kind of diagnostic. Scripts depend on codes, so a released one never changes.
//
// Each package declares its own in codes.go, with the section of the manual that lists it and the text of its entry:
//
//	var CodeCycle = diag.OfValues.Finding("cycle", "Blocks wait for each other. Remove one step of the trace.")
type Code string

// A Section is a heading in the manual's list of codes.
type Section string

// These are the sections.
const (
	OfAnyCommand Section = "Any command"
	OfInputs     Section = "Module inputs"
	OfValues     Section = "Values and engines"
	OfProviders  Section = "Providers"
	OfUnknowns   Section = "Unknown and deferred values"
	OfPlans      Section = "Plans"
	OfReviews    Section = "Reviews"
	OfNetworks   Section = "Zones and subnets"
	OfPatches    Section = "Order and patches"
	OfInstalling Section = "Locking and installing"
	OfVersions   Section = "Changes between versions"
	OfChecks     Section = "Checks and anchors"
)

// Sections has every section, in the order of the manual.
var Sections = []Section{
	OfAnyCommand, OfInputs, OfValues, OfProviders, OfUnknowns, OfPlans, OfReviews, OfNetworks, OfPatches, OfInstalling,
	OfVersions, OfChecks,
}

// A Definition is what the manual and a SARIF report say about a code.
type Definition struct {
	Section Section
	// Meaning is Markdown. Its first sentence says what is wrong, and the others can say how severe that is or what to do.
	Meaning string
	// IsFinding is set for what a rule of the audit reports. Only such a code can be ignored, recorded in a baseline or
	// raised to an error. A failure of guard itself, such as a file that it cannot read, is no finding.
	IsFinding bool
}

// definitions is written only while packages are initialized.
var definitions = map[Code]Definition{}

// Code declares a code that cannot be silenced.
func (s Section) Code(code Code, meaning string) Code {
	return declare(code, Definition{Section: s, Meaning: meaning})
}

// Finding declares the code of something that a rule of the audit reports, and that the user can silence.
func (s Section) Finding(code Code, meaning string) Code {
	return declare(code, Definition{Section: s, Meaning: meaning, IsFinding: true})
}

func declare(code Code, definition Definition) Code {
	if _, exists := definitions[code]; exists {
		panic("the code " + code + " is declared twice")
	}
	definitions[code] = definition
	return code
}

// Definition returns what the code was declared with. It is zero for text that is no code.
func (c Code) Definition() Definition { return definitions[c] }

// Codes returns the sorted codes of all the packages that the program imports.
func Codes() []Code { return slices.Sorted(maps.Keys(definitions)) }
