package hash

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// headSize is how much of a file is searched for a NUL byte before all of it is read into memory.
const headSize = 256 << 10

// openContent reads a file as Normalize leaves it. It uses buffer until the content is closed.
func openContent(path string, buffer *bytes.Buffer) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	buffer.Reset()
	_, err = buffer.ReadFrom(io.LimitReader(file, headSize))
	// Archives and programs are the large files of a package, and they are streamed.
	if err == nil && buffer.Len() == headSize && isBinary(buffer.Bytes()) {
		return struct {
			io.Reader
			io.Closer
		}{io.MultiReader(buffer, file), file}, nil
	}

	if err == nil {
		_, err = buffer.ReadFrom(file)
	}
	return io.NopCloser(bytes.NewReader(Normalize(buffer.Bytes()))), errors.Join(err, file.Close())
}

// Normalize returns a file's content as it is hashed: text, which is any file without a NUL byte, has LF for each CRLF.
func Normalize(content []byte) []byte {
	if crlf := []byte("\r\n"); !isBinary(content) && bytes.Contains(content, crlf) {
		return bytes.ReplaceAll(content, crlf, []byte("\n"))
	}
	return content
}

func isBinary(content []byte) bool { return bytes.IndexByte(content, 0) >= 0 }
