// Package rule has what the audit's rules share: how a rule is declared, what it is given, and how the doubts about a
// finding decide its severity. It follows the design of golang.org/x/tools/go/analysis.
//
// A rule reports every instance that fails. It knows nothing of comments, ignores or the baseline, which package audit
// applies afterwards. That package also has the list of all rules.
package rule

// A Rule looks for one kind of mistake.
type Rule struct {
	// Name is unique among the rules. It is no part of any output, where findings go by their codes.
	Name string
	// Doc says in a sentence what the rule finds.
	Doc   string
	Reads View
	// Runs has the occasions on which the rule runs, as in DuringPlan | WithoutPlan.
	Runs Occasion
	// IgnoresInputs is set for a rule that reads no value, and so finds the same in all deployments of a root module.
	IgnoresInputs bool
	Check         func(*Pass)
}

// A View is one of the two states of downloaded modules. They differ only where a guard_patch has been applied.
type View int

const (
	// AsPatched is the modules as guard patch has left them, which is what the engine reads.
	AsPatched View = iota
	// AsAuthored is the modules as their authors wrote them, with only the diffs that the user declares.
	AsAuthored
)

// An Occasion is a way in which an audit is run. Each is one bit, so that a rule can name several.
type Occasion uint8

const (
	// WithoutPlan is an audit of the configuration alone, as by guard audit.
	WithoutPlan Occasion = 1 << iota
	// DuringPlan is the data source guard_audit. The root variables are unknown there, and a rule need not repeat what
	// the engine that is planning reports itself.
	DuringPlan
	// WithPlan is guard audit -plan, for a plan that is complete.
	WithPlan
	// WithFailedPlan is guard audit -plan, for a plan that stopped at an error and so lacks some resources.
	WithFailedPlan
	// OncePerRoot is the part of guard audit that no guard_audit block has a say in. It has the command's own variables,
	// whereas WithoutPlan comes once for each such block, with that block's variables files and ignores.
	OncePerRoot
	// AmongOthers comes with WithoutPlan where several deployments are audited. Its rules report claims, each of which is a
	// finding only if another deployment makes it too.
	AmongOthers
	// OfChange is guard review, for what a comparison of two configurations says that an apply would do.
	OfChange
)
