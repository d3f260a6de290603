package host

import "path/filepath"

// mostLinks is how many links Linux follows in one path.
const mostLinks = 40

// follow returns the absolute path that a path leads to. Unlike filepath.EvalSymlinks it works on any view, and also for
// a path that does not exist. It gives readlink each path that it passes, with its folder resolved.
func follow(path string, readlink func(string) (string, error)) string {
	left := mostLinks
	var resolve func(path string) string
	resolve = func(path string) string {
		if path == filepath.Dir(path) {
			return path
		}
		dir := resolve(filepath.Dir(path))
		path = filepath.Join(dir, filepath.Base(path))
		target, err := readlink(path)
		if err != nil || left == 0 {
			return path
		}
		if left--; !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		return resolve(filepath.Clean(target))
	}
	path, _ = filepath.Abs(path) // Without a current directory, a relative path names nothing.
	return resolve(path)
}

// inRealFolder is follow for all but the last part of a path.
func inRealFolder(path string, readlink func(string) (string, error)) string {
	path, _ = filepath.Abs(path) // As in follow.
	return filepath.Join(follow(filepath.Dir(path), readlink), filepath.Base(path))
}
