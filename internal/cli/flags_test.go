package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/urfave/cli/v3"
)

func TestPassThrough(t *testing.T) {
	for line, want := range map[string]string{
		"wrap": `. text false []`,
		"-chdir=a wrap -backend=false -backend-config format":     `a text false ["-backend=false" "-backend-config" "format"]`,
		"wrap -lock=false --chdir a -upgrade -format=json -get x": `a json true ["-lock=false" "-get" "x"]`,
		"wrap -x -h":       "",
		"wrap -chdir":      "usage",
		"wrap -format=xml": "usage",
	} {
		var got string
		wrap := &cli.Command{Name: "wrap", ArgsUsage: "[ARGS]", Flags: []cli.Flag{&cli.BoolFlag{Name: "upgrade"}, formatFlag()}}
		passThrough(wrap, func(_ context.Context, command *cli.Command, others []string) error {
			got = fmt.Sprintf("%s %s %t %q", workDir(command), chosenFormat(command), command.Bool("upgrade"), others)
			return nil
		})
		root := newRoot("guard", "test", []*cli.Command{wrap})
		root.Writer, root.ErrWriter = io.Discard, io.Discard
		if errors.Is(root.Run(t.Context(), strings.Fields("guard "+line)), exitUsage) {
			got = "usage"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
