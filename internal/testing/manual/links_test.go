package manual_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const repositoryURL = "https://github.com/terraformproviderguard/terraform-provider-guard/blob/main/"

var (
	code     = regexp.MustCompile("(?s)```.*?```")
	link     = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.+)$|<a id="(.+?)">`)
	notInIDs = regexp.MustCompile(`[^\w -]`)
)

// anchorsOf returns the IDs that GitHub and both registries give to a page's headings.
func anchorsOf(page string) []string {
	var anchors []string
	for _, found := range heading.FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInIDs.ReplaceAllString(strings.ToLower(found[1]+found[2]), ""), " ", "-"))
	}
	return anchors
}

func TestLinksWorkOnGitHubAndInBothRegistries(t *testing.T) {
	t.Parallel()
	repository := os.DirFS(acctest.Root())
	pages, err := fs.Glob(repository, "docs/*/*.md")
	acctest.Must(t, err)
	checked := 0
	for _, page := range append(pages, "docs/index.md", "README.md", "CHANGELOG.md", "CONTRIBUTING.md") {
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(readFile(t, page), ""), -1) {
			target, anchor, _ := strings.Cut(found[1], "#")
			switch inRepository, absolute := strings.CutPrefix(target, repositoryURL); {
			case absolute:
				target = inRepository
			case strings.Contains(target, "://"):
				continue
			case target == "":
				target = page
			case page == "docs/index.md" || strings.HasPrefix(page, "docs/") && strings.Contains(target, "/"):
				t.Errorf("%s: the relative link %s breaks in a registry: see scripts/docs.sh", page, found[1])
				continue
			default:
				target = path.Join(path.Dir(page), target)
			}
			checked++
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(readFile(t, target)), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d links were found", checked)
	}
}
