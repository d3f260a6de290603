package module

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// ErrNoFile is the error for a file that does not exist.
var ErrNoFile = errors.New("there is no such file")

// ReadRegularFile reads a file that a configuration names, by a path that is absolute or relative to workDir.
// It refuses a device or a pipe, which could block, and a file that is too large.
func ReadRegularFile(workDir, name string) ([]byte, error) {
	path := Absolute(workDir, name)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return ReadFile(path)
}

// ReadFile reads a file of up to 32 MiB. Its error completes a sentence that begins "The cause:", and is ErrNoFile
// for a file that does not exist.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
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
