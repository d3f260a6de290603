package host

import (
	"io/fs"
	"sync"
)

// A Watch is a view that notes which of some paths a reader comes across, also as a link or a folder on the way.
// It tells whether a deployment reads a file that has changed, without a list of all the ways to read one.
type Watch struct {
	Files

	// IsWatched takes an absolute path whose folder is real.
	IsWatched func(path string) bool

	mutex sync.Mutex
	seen  Sightings
}

// Sightings are what a Watch has noted, by real path.
type Sightings struct {
	// Watched has the watched paths that were opened, asked about or passed through.
	Watched []string
	// Listed has the folders that were listed. A reader can depend on a name that is not among their entries.
	Listed []string
}

// Take returns what has been noted since the last call.
func (w *Watch) Take() (seen Sightings) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	seen, w.seen = w.seen, Sightings{}
	return seen
}

func (w *Watch) note(path string) (resolved string) {
	return follow(path, func(passed string) (string, error) {
		if w.IsWatched(passed) {
			w.mutex.Lock()
			defer w.mutex.Unlock()
			w.seen.Watched = append(w.seen.Watched, passed)
		}
		return w.Readlink(passed)
	})
}

func (w *Watch) Open(path string) (fs.File, error) {
	w.note(path)
	return w.Files.Open(path)
}

func (w *Watch) Stat(path string) (fs.FileInfo, error) {
	w.note(path)
	return w.Files.Stat(path)
}

func (w *Watch) EvalSymlinks(path string) (string, error) {
	w.note(path)
	return w.Files.EvalSymlinks(path)
}

func (w *Watch) ReadDir(path string) ([]fs.DirEntry, error) {
	resolved := w.note(path)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.seen.Listed = append(w.seen.Listed, resolved)
	return w.Files.ReadDir(path)
}
