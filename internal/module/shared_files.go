package module

import "github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"

// A parsed file takes some fifty times the memory of its source.
const maxSharedSourceBytes = 2 << 20

// SharedFiles has the parsed files of called modules, for the trees of several root modules. Its size is bounded, and
// several loads can use it at once.
type SharedFiles struct {
	files cache.Cache[sharedFile, *File]
}

// The name is part of every range in a file, so only the roots that spell a module's folder alike can share it.
type sharedFile struct{ path, name, content string }

// NewSharedFiles returns an empty set.
func NewSharedFiles() *SharedFiles {
	return &SharedFiles{cache.Cache[sharedFile, *File]{MaxSize: maxSharedSourceBytes}}
}

// parse is parseConfigFile. The receiver can be nil.
func (s *SharedFiles) parse(path, name string, content []byte) (*File, error) {
	if s == nil {
		return parseConfigFile(path, name, content)
	}
	return s.files.GetSized(sharedFile{path, name, string(content)}, len(content), func() (*File, error) {
		return parseConfigFile(path, name, content)
	})
}
