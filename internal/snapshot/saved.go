package snapshot

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
)

// A savedPlanError is the refusal of a file that the engine may be able to read.
type savedPlanError struct{ error }

func (e savedPlanError) Unwrap() error { return e.error }

// Open is ReadFile that also takes a saved plan, for which it runs the engine's show -json in the root module dir.
// path is absolute. engine is the path of the program, or empty for the one that module.FindCLI chooses.
func Open(ctx context.Context, path, dir, engine string) (*Plan, error) {
	plan, err := ReadFile(path)
	if _, isSaved := errors.AsType[savedPlanError](err); !isSaved {
		return plan, err
	}
	cli, err := module.FindCLI(ctx, dir, engine)
	if err != nil {
		return nil, err
	}
	var shown, complaint bytes.Buffer
	err = program.Run(ctx, cli.Path, program.Command{
		Dir: dir, Args: []string{"show", "-no-color", "-json", path}, Data: &shown, Stderr: &complaint,
	})
	if errors.Is(err, program.ErrFailed) {
		return nil, diag.Errorf(CodeInvalidPlan, "%s cannot show the saved plan\n"+
			"That takes the release that made the plan, and its root module after init. "+
			"Choose another program with -cli. This one says:\n\n%s", cli.Path, strings.TrimSpace(complaint.String()))
	}
	if err != nil {
		return nil, err
	}
	return Read(&shown)
}
