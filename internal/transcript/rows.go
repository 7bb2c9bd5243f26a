package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

// MaxRow bounds a row, in bytes. It leaves room for a prompt with a screenshot in it.
const MaxRow = 8 << 20

const (
	bufferSize = 64 << 10
	maxMembers = 256
	maxWindow  = 64 << 20 // of a compressed file
	// compressed ends the name of a transcript that Codex has not touched for some days.
	compressed = ".zst"
)

// fields is a row's members, split once so that a long row is not scanned again for each.
type fields = map[string]gjson.Result

// Rows yields each row from a position on. An error is the last thing yielded.
func (f File) Rows(from Position) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if err := f.read(from, func(row Row) bool { return yield(row, nil) }); err != nil {
			yield(Row{}, err)
		}
	}
}

func (f *File) read(from Position, visit func(Row) bool) error {
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if strings.HasSuffix(f.Path, compressed) {
		if err := f.scanCompressed(file, from, visit); err != nil {
			return fmt.Errorf("decompress %s: %w", f.Path, err)
		}
		return nil
	}
	if _, err := file.Seek(from.Offset, io.SeekStart); err != nil {
		return err
	}
	return f.scan(file, from, visit)
}

func (f *File) scanCompressed(file io.Reader, from Position, visit func(Row) bool) error {
	text, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return err
	}
	defer text.Close()
	if _, err := io.CopyN(io.Discard, text, from.Offset); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return f.scan(text, from, visit)
}

func (f *File) scan(text io.Reader, at Position, visit func(Row) bool) error {
	input := bufio.NewReaderSize(text, bufferSize)
	var line []byte
	members := fields{}
	for {
		row, err := Row{Start: at, Dir: at.Dir}, bufio.ErrBufferFull
		for line = line[:0]; errors.Is(err, bufio.ErrBufferFull); {
			var part []byte
			part, err = input.ReadSlice('\n')
			if row.Size += int64(len(part)); row.Size <= MaxRow {
				line = append(line, part...)
			}
		}
		if row.Open = errors.Is(err, io.EOF); err != nil && !row.Open {
			return err
		}
		if row.Size == 0 {
			return nil
		}
		if f.decode(line, members, &row); !visit(row) || row.Open {
			return nil
		}
		at = Position{Offset: at.Offset + row.Size, Lines: row.Line(), Dir: row.Dir}
	}
}

// decode takes a map to work in, since a new one for each row costs as much as the parsing.
func (f *File) decode(line []byte, members fields, row *Row) {
	if row.Size > MaxRow {
		row.Fault = Huge
		return
	}
	row.Sum = crc32.ChecksumIEEE(line)
	// A crash can leave zeros where the end of a file was, and the next row then follows them.
	line = bytes.TrimSpace(bytes.TrimLeft(line, "\x00\ufeff"))
	if len(line) == 0 {
		return
	}
	if !isObject(line) {
		row.Fault = Cut
		return
	}
	clear(members)
	gjson.ParseBytes(line).ForEach(func(key, value gjson.Result) bool {
		members[key.Str] = value
		return len(members) < maxMembers
	})
	row.At, _ = time.Parse(time.RFC3339, members["timestamp"].Str) // a row need not have one
	if !f.format.decode(f, members, row) {
		row.Fault = Unknown
	}
	row.Dir = strings.Clone(row.Dir) // it outlives the row, whose text it would keep
	for i := range row.Entries {
		if entry := &row.Entries[i]; f.isSubagent || members["isSidechain"].Bool() {
			entry.Who = Subagent
		} else if entry.Who == Call && entry.Call.Dir == "" {
			entry.Call.Dir = row.Dir
		}
	}
}

func isObject(line []byte) bool {
	// gjson is the faster, but has no limit on depth, and each level takes stack.
	const shallow = 10_000
	if bytes.Count(line, []byte("["))+bytes.Count(line, []byte("{")) > shallow {
		return line[0] == '{' && json.Valid(line)
	}
	return line[0] == '{' && gjson.ValidBytes(line)
}
