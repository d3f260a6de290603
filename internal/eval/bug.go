package eval

import (
	"cmp"
	"os"
	"strconv"
	"testing"

	"github.com/hashicorp/hcl/v2"
)

// CrashOnBug is the environment variable that makes a panic in the evaluator end the program. Every test has it on.
const CrashOnBug = "GUARD_CRASH_ON_BUG"

// Bugs returns the expressions on which the evaluation has panicked so far, in any module.
func (s *Scope) Bugs() []hcl.Range { return s.bugs }

// survive returns the result of an expression that has panicked, so that the others are still checked. It keeps
// nothing of the cause, which can quote a value.
func (s *Scope) survive(cause any, at hcl.Range) Result {
	if crashes, _ := strconv.ParseBool(cmp.Or(os.Getenv(CrashOnBug), strconv.FormatBool(testing.Testing()))); crashes {
		panic(cause)
	}
	s.bugs = append(s.bugs, at)
	gap := Unknown("an expression", "a bug in guard keeps it from working out", at)
	return Result{Value: gap, Failures: []*Failure{newFailure(Possible, at, "", gap)}}
}
