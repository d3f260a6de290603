package zones

import (
	"fmt"
	"slices"
	"strings"
)

// A Weight says what a problem does to a run.
type Weight int

const (
	// Failure is a failed judgement, which a severity or a mode can soften.
	Failure Weight = iota
	// Warning never stops a run.
	Warning
	// Fatal always does: an argument is invalid, or the zones to hand on cannot be had.
	Fatal
)

// A Place is the argument at fault. The zero Place is the whole resource.
type Place struct {
	Argument string
	// Index is null for the argument as a whole.
	Index Value[int]
}

func element(argument string, index int) Place { return Place{Argument: argument, Index: Known(index)} }

func (p Place) String() string {
	if p.Index.Set {
		return fmt.Sprintf("%s[%d]", p.Argument, p.Index.V)
	}
	return p.Argument
}

// A Problem's message has a summary on its first line, and the remedy below.
type Problem struct {
	Weight  Weight
	At      Place
	Message string
}

func newProblem(weight Weight, at Place, summary string, details ...string) Problem {
	lines := slices.DeleteFunc(append([]string{summary}, details...), func(line string) bool { return line == "" })
	return Problem{Weight: weight, At: at, Message: strings.Join(lines, "\n")}
}

func (p *planner) report(weight Weight, at Place, summary string, details ...string) {
	p.problems = append(p.problems, newProblem(weight, at, summary, details...))
}

// quote shows a zone, a region or an instance type, none of which is a secret, at a length that a message can bear.
func quote(text string) string {
	const longest = 80
	if len(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	return fmt.Sprintf("%q", text)
}

// enumerate joins texts, at most enough of them for all regions of a cloud.
func enumerate(texts []string) string {
	const most = 64
	if len(texts) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:most], ", "), len(texts)-most)
	}
	return strings.Join(texts, ", ")
}

func countZones(count int) string {
	if count == 1 {
		return "1 zone"
	}
	return fmt.Sprintf("%d zones", count)
}
