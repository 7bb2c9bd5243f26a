package store

import (
	"bufio"
	"bytes"
	"io"
	"os"

	"worldmodel/internal/memory"
)

// scratch holds text on its way in or out: in a private file, or in memory where a sandbox allows no file or the disk is full.
type scratch struct {
	*bufio.Writer
	file   *os.File
	filed  int64 // how many bytes the file has; the buffer has those after them
	buffer bytes.Buffer
}

func newScratch() *scratch {
	s := &scratch{}
	s.Writer = bufio.NewWriterSize(spill{s}, 64<<10)
	if file, err := os.CreateTemp("", "world-model-"); err == nil {
		_ = os.Remove(file.Name()) // where that works on an open file, not even a kill leaves it behind
		s.file = file
	}
	return s
}

// spill writes to a scratch's file for as long as that takes it, and from then on to its buffer.
type spill struct{ to *scratch }

func (w spill) Write(data []byte) (int, error) {
	s, filed := w.to, 0
	if s.file != nil && s.buffer.Len() == 0 {
		filed, _ = s.file.Write(data) // the count says how far it got
		s.filed += int64(filed)
	}
	s.buffer.Write(data[filed:])
	return len(data), nil
}

// content reads all that was written, from the start.
func (s *scratch) content() (io.Reader, error) {
	if err := s.Flush(); err != nil || s.file == nil {
		return bytes.NewReader(s.buffer.Bytes()), err
	}
	return io.MultiReader(io.NewSectionReader(s.file, 0, s.filed), bytes.NewReader(s.buffer.Bytes())), nil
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
