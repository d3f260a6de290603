package hash

import (
	"os"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxLinks is more than any system follows in one path.
const maxLinks = 256

// addLinkedContent adds the loaded files whose content could otherwise change without changing the hash.
func (l *listing) addLinkedContent() {
	for name, at := range l.Loaded {
		if !l.leavesOutAnyPart(name) && !l.covers(name, at) {
			// No file's name ends in a slash, so this entry cannot be mistaken for one.
			l.addContent(name+"/", at)
		}
	}
}

func (l *listing) leavesOutAnyPart(name string) bool {
	return name != "." && (l.leavesOut(name) || l.leavesOutAnyPart(path.Dir(name)))
}

// covers reports whether the name leads to the file at the path, through nothing but hashed links and folders.
func (l *listing) covers(name, at string) bool {
	folder, rest := "", strings.Split(name, "/")
	for links := 0; len(rest) > 0 && links < maxLinks; {
		next := strings.TrimPrefix(path.Join("/", folder, rest[0]), "/")
		leavesRoot := rest[0] == ".." && folder == ""
		rest = rest[1:]
		switch found := l.files[next]; {
		case leavesRoot:
			return false
		case l.folders[next]:
			folder = next
		case len(found) == 0 || path.IsAbs(found[0].target):
			return false
		case found[0].target != "":
			rest = append(strings.Split(norm.NFC.String(found[0].target), "/"), rest...)
			links++
		default:
			return isSameFile(found[0].path, at)
		}
	}
	return false
}

func isSameFile(listed, at string) bool {
	one, err := os.Stat(listed)
	other, otherErr := os.Stat(at)
	return err == nil && otherErr == nil && os.SameFile(one, other)
}
