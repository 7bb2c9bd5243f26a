package spool

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	takenPrefix  = "taken-"
	batchRecords = 500
	batchBytes   = 128 << 10
)

// Progress says how many bytes of each of the spool's files have been consumed.
type Progress map[string]int64

// Consumer takes a batch of records, among which may be fragments. It must save them together with progress, or not
// at all. A record is cut short if it is longer than any that Append takes.
type Consumer func(records [][]byte, progress Progress) error

// Drain hands over, exactly once, each record that the progress last saved does not cover, and removes the files that
// it has finished. It never waits for a writer. The caller must keep out every other Drain and Peek.
func Drain(dir string, saved Progress, consume Consumer) error {
	// Where the rename fails, as on Windows while a writer has the file open, the records wait for the next drain.
	name := takenPrefix + strconv.FormatInt(time.Now().UnixNano(), 10) + "-" + strconv.Itoa(os.Getpid())
	renameErr := os.Rename(filepath.Join(dir, currentName), filepath.Join(dir, name))
	if errors.Is(renameErr, fs.ErrNotExist) || isInUse(renameErr) {
		renameErr = nil
	}
	r, err := newReader(dir, saved, consume)
	if err != nil {
		return err
	}
	for _, name := range r.taken {
		if err := r.read(name, true); err != nil {
			return err
		}
	}
	return renameErr
}

// Peek hands over the records that Drain would, and changes nothing.
func Peek(dir string, saved Progress, consume Consumer) error {
	r, err := newReader(dir, saved, consume)
	if err != nil {
		return err
	}
	for _, name := range append(r.taken, currentName) {
		if err := r.read(name, false); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

type reader struct {
	dir      string
	taken    []string // oldest first
	progress Progress
	consume  Consumer
}

func newReader(dir string, saved Progress, consume Consumer) (*reader, error) {
	r := &reader{dir: dir, progress: Progress{}, consume: consume}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, takenPrefix) {
			r.taken = append(r.taken, name)
			r.progress[name] = saved[name]
		}
	}
	return r, nil
}

func (r *reader) read(name string, remove bool) error {
	path := filepath.Join(r.dir, name)
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	// A file that a slow writer still holds is read as far as it goes, and kept.
	complete := remove && excludeWriters(file)
	if err := errors.Join(r.readLines(file, name, complete), file.Close()); err != nil || !complete {
		return err
	}
	return os.Remove(path)
}

func (r *reader) readLines(file *os.File, name string, complete bool) error {
	offset, err := file.Seek(r.progress[name], io.SeekStart)
	if err != nil {
		return err
	}
	lines := bufio.NewReaderSize(file, 64<<10)
	var batch [][]byte
	for end := false; !end; {
		line, length, err := readLine(lines)
		if end = errors.Is(err, io.EOF); err != nil && !end {
			return err
		}
		if !end || complete {
			if offset += length; len(line) > 0 {
				batch = append(batch, line)
			}
		}
		if len(batch) > 0 && (end || len(batch) == batchRecords || offset-r.progress[name] >= batchBytes) {
			r.progress[name] = offset
			if err := r.consume(batch, r.progress); err != nil {
				return err
			}
			batch = nil
		}
	}
	return nil
}

// readLine returns a line without its end, and the number of bytes that it took up.
func readLine(lines *bufio.Reader) (line []byte, length int64, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		length += int64(len(part))
		if err == nil {
			part = part[:len(part)-1]
		}
		line = append(line, part[:min(len(part), maxRecord-len(line))]...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, length, err
		}
	}
}
