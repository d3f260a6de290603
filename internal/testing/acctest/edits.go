package acctest

import "regexp"

// edit marks what differs between two versions of a file, so that a test shows both as one: count = «1¦2».
var edit = regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)

// Before returns the files with the first part of each «a¦b».
func (f Files) Before() Files { return f.replaceEdits("$1") }

// After returns the files with the second part of each «a¦b».
func (f Files) After() Files { return f.replaceEdits("$2") }

func (f Files) replaceEdits(part string) Files {
	version := Files{}
	for name, content := range f {
		version[name] = edit.ReplaceAllString(content, part)
	}
	return version
}
