package review

import (
	"context"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/git"
)

// A Base is the commit that a review takes for what is deployed, and how the working tree differs from it.
type Base struct {
	*git.Difference

	// Name is the revision as the user knows it, and Commit the ID of its merge base with HEAD.
	Name, Commit string
	// Top is the real path of the working tree.
	Top string
}

// FindBase takes a folder in a repository, and a revision that is empty for the remote's default branch. mayFetch lets
// a partial clone fetch the files that it lacks.
func FindBase(ctx context.Context, dir, name string, mayFetch bool) (*Base, error) {
	checkout, err := git.OpenCheckout(ctx, dir, mayFetch)
	if err != nil {
		return nil, diag.Errorf(CodeUnknownRevision, "Guard cannot read a git repository in %s\n"+
			"A review compares the working tree with a commit. The cause: %v", dir, err)
	}
	remotes := checkout.Remotes()
	if name == "" {
		if name, err = defaultBranch(checkout, remotes); err != nil {
			return nil, err
		}
	}
	commit := checkout.Commit(name)
	if commit == "" {
		return nil, diag.Errorf(CodeUnknownRevision, "This clone has no revision %q\n%s", name, howToFetch(checkout, remotes, name))
	}
	base := &Base{Name: name, Commit: checkout.MergeBase(commit), Top: checkout.Top}
	switch {
	case base.Commit == "" && checkout.IsShallow():
		return nil, diag.Errorf(CodeUnknownRevision, "This clone is too shallow to show where HEAD left %q\n%s", name,
			howToFetch(checkout, remotes, name))
	case base.Commit == "":
		return nil, diag.Errorf(CodeUnknownRevision, "HEAD has no commit in common with %q\nName the branch that this one started from.", name)
	}
	if base.Difference, err = checkout.Since(base.Commit, isLeftByRun); err != nil {
		return nil, diag.Errorf(CodeUnknownRevision, "Guard cannot compare the working tree with %q\nThe cause: %v", name, err)
	}
	return base, nil
}

// defaultBranch also takes main or master, as the checkout of a pipeline rarely records the remote's HEAD.
func defaultBranch(checkout *git.Checkout, remotes []string) (string, error) {
	if len(remotes) == 0 {
		return "", diag.Errorf(CodeUnknownRevision, "This repository has no remote, and so no default branch\n"+
			"Name the revision that is deployed, as in guard review main.")
	}
	for _, branch := range []string{"HEAD", "main", "master"} {
		if name := checkout.Branch("refs/remotes/" + remotes[0] + "/" + branch); name != "" {
			return name, nil
		}
	}
	return "", diag.Errorf(CodeUnknownRevision, "This clone does not have the default branch of %s\n%s", remotes[0],
		howToFetch(checkout, remotes, remotes[0]+"/HEAD"))
}

// plainWord matches what a shell takes as it is.
var plainWord = regexp.MustCompile(`^\w[\w./+-]*$`)

func howToFetch(checkout *git.Checkout, remotes []string, name string) string {
	if len(remotes) == 0 {
		return "Check the name."
	}
	remote, branch := remotes[0], name
	for _, candidate := range remotes {
		if rest, isOfRemote := strings.CutPrefix(name, candidate+"/"); isOfRemote {
			remote, branch = candidate, rest
		}
	}
	command := "git fetch"
	if checkout.IsShallow() {
		command += " --unshallow"
	}
	switch {
	case !plainWord.MatchString(remote) || !plainWord.MatchString(branch):
	case branch == "HEAD":
		command += fmt.Sprintf(" %s '+refs/heads/*:refs/remotes/%[1]s/*' && git remote set-head %[1]s --auto", remote)
	case branch != name:
		command += fmt.Sprintf(" %s +%s:refs/remotes/%s", remote, branch, name)
	case checkout.Commit(name) != "" || regexp.MustCompile(`^[0-9a-f]{40,}$`).MatchString(name):
		command += " " + remote + " " + name
	default:
		command += fmt.Sprintf(" %s %s:%[2]s", remote, name)
	}
	return "If the name is right, fetch it:\n\n  " + command + "\n\nIn GitHub Actions, give the checkout fetch-depth: 0. In GitLab, set GIT_DEPTH to 0."
}

// isLeftByRun reports whether an untracked path is one that a run has left, and so is no part of the change.
func isLeftByRun(name string) bool {
	return isInstalled(name) || strings.Contains("/"+name, "/terraform.tfstate")
}

// isInstalled reports whether a path is one that init, guard patch or Terragrunt makes from the configuration.
func isInstalled(name string) bool {
	made := []string{".terraform", module.ProviderLock, ".terragrunt-cache", ".terragrunt-stack", path.Base(os.Getenv("TF_DATA_DIR"))}
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return slices.Contains(made, part) || strings.HasPrefix(part, record.GeneratedPrefix)
	})
}

func (b *Base) failure() error {
	if err := b.Failure(); err != nil {
		return diag.Errorf(CodeUnknownRevision, "Guard cannot read a file as %q has it\n"+
			"A partial clone fetches old files only when it is asked for them. To allow that, add -download. The cause: %v", b.Name, err)
	}
	return nil
}
