package cli

import (
	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
)

func engineFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name:  "engine",
		Usage: "Report what `RELEASE`, such as terraform@1.8 or opentofu@1.9, would refuse. Give it once for each.",
	}
}

func chosenReleases(command *cli.Command) ([]engines.Release, error) {
	var releases []engines.Release
	for _, text := range command.StringSlice("engine") {
		release, err := engines.ParseRelease(text)
		if err != nil {
			return nil, usageErrorf(command, "-engine %v", err)
		}
		releases = append(releases, release)
	}
	return releases, nil
}
