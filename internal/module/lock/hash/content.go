package hash

import (
	"bytes"
	"errors"
	"io"
	"os"
)

const bufferSize = 256 << 10

// content is a file as it is hashed: text, which is any file without a NUL byte, has LF for each CRLF.
type content struct {
	file *os.File
	text bool
	// ready is the part of buffer that is still to be read.
	buffer, ready []byte
	// heldCR is a CR at the end of one buffer, whose LF may begin the next.
	heldCR, atEnd bool
}

// openContent uses buffer until the content is closed.
func openContent(path string, buffer []byte) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	c := &content{file: file, buffer: buffer}
	if err := c.start(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return c, nil
}

// start finds out whether the file is text. One that fits the buffer is read only once.
func (c *content) start() error {
	for first := true; ; first = false {
		if err := c.fill(); err != nil {
			return err
		}
		binary := bytes.IndexByte(c.ready, 0) >= 0
		if !binary && !c.atEnd {
			continue
		}
		c.text = !binary
		if first {
			c.evenOut()
			return nil
		}
		c.ready, c.atEnd = nil, false
		_, err := c.file.Seek(0, io.SeekStart)
		return err
	}
}

func (c *content) fill() error {
	held := 0
	if c.heldCR {
		c.buffer[0], held = '\r', 1
	}
	read, err := io.ReadFull(c.file, c.buffer[held:])
	c.ready = c.buffer[:held+read]
	if c.atEnd = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); c.atEnd {
		return nil
	}
	return err
}

func (c *content) evenOut() {
	if !c.text {
		return
	}
	rest := c.ready
	c.heldCR = false
	if !c.atEnd {
		rest, c.heldCR = bytes.CutSuffix(rest, []byte("\r"))
	}
	c.ready = c.ready[:0]
	for {
		line, after, found := bytes.Cut(rest, []byte("\r\n"))
		c.ready = append(c.ready, line...)
		if !found {
			return
		}
		c.ready, rest = append(c.ready, '\n'), after
	}
}

// advance leaves ready empty only at the end of the file.
func (c *content) advance() error {
	if len(c.ready) > 0 || c.atEnd {
		return nil
	}
	err := c.fill()
	c.evenOut()
	return err
}

func (c *content) Read(p []byte) (int, error) {
	if err := c.advance(); err != nil {
		return 0, err
	}
	if len(c.ready) == 0 {
		return 0, io.EOF
	}
	n := copy(p, c.ready)
	c.ready = c.ready[n:]
	return n, nil
}

// WriteTo spares io.Copy a new buffer for each file.
func (c *content) WriteTo(w io.Writer) (written int64, err error) {
	for {
		if err := c.advance(); err != nil || len(c.ready) == 0 {
			return written, err
		}
		n, err := w.Write(c.ready)
		written, c.ready = written+int64(n), c.ready[n:]
		if err != nil {
			return written, err
		}
	}
}

func (c *content) Close() error { return c.file.Close() }
