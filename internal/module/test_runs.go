package module

import (
	"maps"
	"slices"
	"strings"
)

// LoadAround returns the tree that has a module in the folder dir. That is the one that own loads, unless
// only a module that a run block of the test command names has it. Nothing but dir tells a provider of such a run.
func LoadAround(workDir, dir string, own func() (*Tree, error)) (*Tree, error) {
	tree, err := own()
	if dir == "" || err == nil && tree.has(dir) {
		return tree, err
	}
	// Without a manifest there are no test runs, and own has said what is wrong with it.
	workDir, installed, _ := openWorkDir(workDir)
	for _, key := range installed.testRuns() {
		if underTest, err := loadFrom(workDir, installed, key); err == nil && underTest.has(dir) {
			return underTest, nil
		}
	}
	return tree, err
}

func (t *Tree) has(dir string) bool {
	_, err := t.Find(dir)
	return err == nil
}

// testRuns returns the keys that read test.FILE.RUN. Unlike those of module blocks, they have no parent.
func (m manifest) testRuns() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m)), func(key string) bool {
		if !strings.HasPrefix(key, "test.") {
			return true
		}
		_, hasParent := m[key[:strings.LastIndex(key, ".")]]
		return hasParent
	})
}
