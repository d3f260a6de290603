package acctest

import (
	"regexp"
)

var sectionHeader = regexp.MustCompile(`(?m)^-- (.+) --\n`)

// Sections returns the parts of an archive by name. Each follows a line such as "-- main.tf --", and the text before
// the first is a comment.
func Sections(archive string) Files {
	sections, contents := Files{}, sectionHeader.Split(archive, -1)
	for i, header := range sectionHeader.FindAllStringSubmatch(archive, -1) {
		sections[header[1]] = contents[i+1]
	}
	return sections
}
