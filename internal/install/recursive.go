package install

import (
	"context"
	"fmt"
	"os"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
)

// An Outcome is what a command did and found in one of several root modules.
type Outcome struct {
	roots.Report

	Result Result
}

// UpgradeBelow is Upgrade for each root module in and below the request's folder that has something to lock.
// One that fails stops no other, and each package is downloaded once. An address need match in only one of them.
func UpgradeBelow(ctx context.Context, request Request, options UpgradeOptions) ([]Outcome, error) {
	dirs, failures, err := lock.RootsBelow(request.WorkDir, request.File)
	if err != nil {
		return nil, err
	}
	var outcomes []Outcome
	for _, failed := range failures {
		outcomes = append(outcomes, Outcome{Report: failed})
	}
	shared := &sharedDownloads{packages: map[downloadKey]*packageCopy{}}
	if shared.dir, err = os.MkdirTemp("", "guard"); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(shared.dir) }() // The system clears its temporary folder.

	top, matched := request.WorkDir, map[string]bool{}
	for _, request.WorkDir = range dirs {
		_, _ = fmt.Fprintf(request.Progress, "In %s:\n", request.WorkDir) // The work goes on without a reader.
		result, found := runUpgrade(ctx, request, &upgrade{UpgradeOptions: options, matched: matched}, shared)
		outcomes = append(outcomes, Outcome{roots.Report{Dir: request.WorkDir, Diagnostics: found}, result})
		if ctx.Err() != nil {
			return outcomes, nil
		}
	}
	var unmatched diag.Diagnostics
	for _, pattern := range options.Addresses {
		if !matched[pattern] {
			unmatched = append(unmatched, diag.Errorf(module.CodeNoMatch,
				"%s matches no downloaded module in any root module\n%s", pattern, addressAdvice))
		}
	}
	if unmatched != nil {
		outcomes = append(outcomes, Outcome{Report: roots.Report{Dir: top, Diagnostics: unmatched}})
	}
	return outcomes, nil
}

// sharedDownloads keeps a copy of each download for the root modules to come, as a session moves its own into place.
type sharedDownloads struct {
	dir      string
	packages map[downloadKey]*packageCopy
}

// downloaded returns what this session or an earlier one has downloaded, or nil.
func (s *session) downloaded(key downloadKey) (*packageCopy, error) {
	if s.downloads[key] != nil || s.shared == nil || s.shared.packages[key] == nil {
		return s.downloads[key], nil
	}
	own, err := copyInto(s.scratch, s.shared.packages[key])
	if err == nil {
		s.downloads[key] = own
	}
	return own, err
}

// keepDownload spares later calls with any of the keys a download.
func (s *session) keepDownload(p *packageCopy, keys ...downloadKey) error {
	for _, key := range keys {
		s.downloads[key] = p
	}
	if s.shared == nil {
		return nil
	}
	// The copy keeps the git repository, from which the lock takes its commit.
	kept, err := copyInto(s.shared.dir, p)
	if err != nil {
		return err
	}
	for _, key := range keys {
		s.shared.packages[key] = kept
	}
	return nil
}
