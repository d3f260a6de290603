package module

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// ErrNoFile is the error for a file that does not exist.
var ErrNoFile = errors.New("there is no such file")

// ReadFile is ReadRegularFrom for the tree's files, and a path that is absolute or relative to its working directory.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	return ReadRegularFrom(t.Files(), Absolute(t.WorkDir, name))
}

// ReadRegularFile is ReadRegularFrom for the disk, and a path that is absolute or relative to workDir.
func ReadRegularFile(workDir, name string) ([]byte, error) {
	return ReadRegularFrom(host.Disk, Absolute(workDir, name))
}

// ReadRegularFrom is ReadFrom for a file that a configuration names. It refuses a device or a pipe, which could block.
func ReadRegularFrom(files host.Files, path string) ([]byte, error) {
	if info, err := files.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return ReadFrom(files, path)
}

// ReadFrom reads a file of up to 32 MiB. Its error completes a sentence that begins "The cause:", and is ErrNoFile
// for a file that does not exist.
func ReadFrom(files host.Files, path string) ([]byte, error) {
	file, err := files.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoFile
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // Nothing was written.
	content, err := io.ReadAll(io.LimitReader(file, limits.MaxResultBytes+1))
	if len(content) > limits.MaxResultBytes {
		return nil, fmt.Errorf("it is %w", limits.ErrResultSize)
	}
	return content, err
}
