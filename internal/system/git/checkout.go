package git

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// A Checkout is a working tree that is only read. Its commands write neither the index nor any ref.
type Checkout struct {
	// Top is the real path of the working tree.
	Top string

	ctx context.Context
	env []string
}

// OpenCheckout returns the working tree that a folder is in. A partial clone fetches a file when it is asked for, and so
// does Git LFS. Unless mayFetch is set, git opens no connection for that.
func OpenCheckout(ctx context.Context, dir string, mayFetch bool) (*Checkout, error) {
	c := &Checkout{Top: dir, ctx: ctx, env: append(Environment(), "GIT_OPTIONAL_LOCKS=0")}
	if !mayFetch {
		c.env = append(c.env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_LFS_SKIP_SMUDGE=1")
	}
	top, err := c.line("rev-parse", "--show-toplevel")
	if err == nil {
		c.Top, err = filepath.EvalSymlinks(top)
	}
	return c, err
}

func (c *Checkout) line(args ...string) (string, error) {
	printed, err := run(c.ctx, c.Top, c.env, args)
	return strings.TrimSuffix(printed, "\n"), err
}

// records runs a command that has the option -z.
func (c *Checkout) records(args ...string) ([]string, error) {
	printed, err := run(c.ctx, c.Top, c.env, args)
	return strings.FieldsFunc(printed, func(r rune) bool { return r == 0 }), err
}

// Commit returns the ID of the commit that a revision names, or "" if there is none.
func (c *Checkout) Commit(revision string) string {
	id, _ := c.line("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}") // It fails for a name that is unknown.
	return id
}

// MergeBase returns the ID of the last commit that HEAD and another have in common, or "" if the clone has none.
// While a merge waits for its commit, the working tree has what is being merged too, so that counts as part of HEAD.
func (c *Checkout) MergeBase(commit string) string {
	id, _ := c.line("merge-base", commit, "HEAD", cmp.Or(c.Commit("MERGE_HEAD"), "HEAD")) // It fails where there is none.
	return id
}

// IsShallow reports whether the clone lacks old commits.
func (c *Checkout) IsShallow() bool {
	answer, _ := c.line("rev-parse", "--is-shallow-repository") // OpenCheckout has run the same command.
	return answer == "true"
}

// Remotes returns the names of the remotes. If there is one named origin, it comes first.
func (c *Checkout) Remotes() []string {
	listed, _ := c.line("remote") // A repository that cannot list them has none to use.
	names := strings.Fields(listed)
	if origin := slices.Index(names, "origin"); origin > 0 {
		names[0], names[origin] = names[origin], names[0]
	}
	return names
}

// Branch returns the short name of the branch that a symbolic ref such as origin/HEAD stands for. Of any other, that is
// its own.
func (c *Checkout) Branch(ref string) string {
	name, _ := c.line("rev-parse", "--abbrev-ref", "--verify", "--quiet", ref) // A ref that does not exist has none.
	return name
}
