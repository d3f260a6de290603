package module

import "path/filepath"

// TestRun is Tree for the module of a test run, which is in dir and has the given key in the list of installed modules.
func (r *Reader) TestRun(key, dir string, locate Locator) (*Tree, error) {
	l := newLoader(r.installation, Options{Partial: true, Engine: r.engine}, r.engine)
	l.configs, l.locator = r.configs, locate
	return l.loadFrom(&Module{Key: key, Installed: Installed{Dir: filepath.ToSlash(dir)}})
}
