package store

import (
	"bufio"
	"bytes"
	"io"
	"os"

	"worldmodel/internal/memory"
)

// scratch holds text on its way in or out: in a private file, or in memory where a sandbox allows no file.
type scratch struct {
	*bufio.Writer
	file   *os.File
	buffer bytes.Buffer
}

func newScratch() *scratch {
	s := &scratch{}
	file, err := os.CreateTemp("", "world-model-")
	if err != nil {
		s.Writer = bufio.NewWriter(&s.buffer)
		return s
	}
	_ = os.Remove(file.Name()) // where that works on an open file, not even a kill leaves it behind
	s.file, s.Writer = file, bufio.NewWriterSize(file, 64<<10)
	return s
}

// content reads all that was written, from the start.
func (s *scratch) content() (io.Reader, error) {
	if err := s.Flush(); err != nil || s.file == nil {
		return bytes.NewReader(s.buffer.Bytes()), err
	}
	_, err := s.file.Seek(0, io.SeekStart)
	return s.file, err
}

func (s *scratch) lines() (*bufio.Scanner, error) {
	content, err := s.content()
	lines := bufio.NewScanner(content)
	lines.Buffer(make([]byte, 64<<10), 2*memory.MaxRecord)
	return lines, err
}

func (s *scratch) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
