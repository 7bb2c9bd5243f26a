// Package backup is the files in which a store is backed up: their format, and the folder of the automatic ones.
// docs/backup.md describes both. It knows nothing of what the keys mean.
package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"

	"worldmodel/internal/plural"
)

// Every version begins with the magic, its number, the length of a header, that header and a checksum of the four.
const (
	magic        = "world-model backup\n"
	version      = 1
	preambleSize = len(magic) + 2 + 2
	window       = 1 << 20
)

// Reasons for which a file is refused, to be matched with errors.Is.
var (
	ErrForeign = errors.New("it is no backup of world-model")
	ErrExport  = errors.New("it is JSON, such as an export, and no backup")
	ErrDamaged = errors.New("it is cut short or altered")
	ErrNewer   = errors.New("it was written by a newer world-model")
)

// State is what a store held at one moment.
type State struct {
	At         time.Time `json:"at"`
	Memories   int       `json:"memories"`      // current ones
	Rules      int       `json:"learned_rules"` // that have not ended
	Operations uint64    `json:"operations"`
	Events     uint64    `json:"events"`
}

// Contents says what a store holds.
func (s State) Contents() string {
	return plural.Count(s.Memories, "memory") + ", " + plural.Count(s.Rules, "learned rule") + " and " +
		plural.Count(s.Operations, "operation")
}

// Mark tells one state of a store from every other, without a clock.
type Mark struct {
	Store string `json:"store"` // the same from a database's first write on
	Step  string `json:"step"`  // new with each writer; "" is an empty database
}

// Header describes a backup, or the store after an entry of a journal.
type Header struct {
	State
	Mark
	Format uint `json:"store_format"`
}

// Write writes a backup. The keys among the records must ascend.
func Write(out io.Writer, header Header, records Records) error {
	described, err := json.Marshal(header)
	if err != nil {
		return err
	}
	start := binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16([]byte(magic), version), uint16(len(described)))
	start = append(start, described...)
	sum := sha256.New()
	summed := io.MultiWriter(out, sum)
	if _, err := summed.Write(binary.BigEndian.AppendUint32(start, crc32.ChecksumIEEE(start))); err != nil {
		return err
	}
	body, err := zstd.NewWriter(summed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(window), zstd.WithEncoderCRC(false))
	if err != nil {
		return err
	}
	var encoded []byte
	err = records(func(r Record) error {
		encoded = r.AppendTo(encoded[:0])
		_, err := body.Write(encoded)
		return err
	})
	if err == nil {
		_, err = body.Write([]byte{byte(end)})
	}
	if err := errors.Join(err, body.Close()); err != nil {
		return err
	}
	_, err = out.Write(sum.Sum(nil))
	return err
}

// Reader reads a backup once.
type Reader struct {
	Header
	in *summedReader
}

// Open reads no further than the header.
func Open(in io.Reader) (*Reader, error) {
	r := &Reader{in: &summedReader{in: bufio.NewReaderSize(in, 64<<10), sum: sha256.New()}}
	first, err := r.in.in.Peek(len(magic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, damaged(err)
	} else if string(first) != magic {
		return nil, whatElse(first)
	}
	start := make([]byte, preambleSize)
	if _, err := io.ReadFull(r.in, start); err != nil {
		return nil, damaged(err)
	}
	start = append(start, make([]byte, int(binary.BigEndian.Uint16(start[preambleSize-2:]))+crc32.Size)...)
	if _, err := io.ReadFull(r.in, start[preambleSize:]); err != nil {
		return nil, damaged(err)
	}
	start, sum := start[:len(start)-crc32.Size], start[len(start)-crc32.Size:]
	if crc32.ChecksumIEEE(start) != binary.BigEndian.Uint32(sum) {
		return nil, damaged(errors.New("its header fails its checksum"))
	}
	if own := binary.BigEndian.Uint16(start[len(magic):]); own > version {
		return nil, fmt.Errorf("%w: it has version %d, and this one reads up to %d; upgrade world-model", ErrNewer, own, version)
	}
	return r, damaged(json.Unmarshal(start[preambleSize:], &r.Header))
}

// IsBackup reports whether an input begins like a backup, plain or encrypted with age. It consumes nothing.
func IsBackup(in *bufio.Reader) bool {
	first, _ := in.Peek(len(magic)) // whoever reads on gets the error
	return string(first) == magic || bytes.HasPrefix(first, []byte("age-encryption.org/")) || bytes.HasPrefix(first, []byte("-----BEGIN AGE "))
}

func whatElse(first []byte) error {
	switch {
	case len(first) > 0 && bytes.HasPrefix([]byte(magic), first):
		return damaged(io.EOF)
	case bytes.HasPrefix(bytes.TrimLeft(first, "\ufeff \t\r\n"), []byte("{")):
		return ErrExport
	}
	return ErrForeign
}

// Each is Records. What it has handed over can be trusted only once it has returned nil, since the checksum comes last.
func (r *Reader) Each(visit func(Record) error) error {
	body, err := zstd.NewReader(r.in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window))
	if err != nil {
		return err
	}
	defer body.Close()
	records, lastKey := recordReader{in: bufio.NewReaderSize(body, 64<<10)}, ""
	for {
		record, err := records.next()
		switch {
		case err != nil:
			return damaged(err)
		case record.Kind == end:
			return r.finish(records.in)
		case record.Kind == Deletion, record.Kind == Key && record.Name <= lastKey:
			return damaged(errors.New("its keys are out of order"))
		case record.Kind == Key:
			lastKey = record.Name
		}
		if err := visit(record); err != nil {
			return err
		}
	}
}

func (r *Reader) finish(body io.ByteReader) error {
	if _, err := body.ReadByte(); !errors.Is(err, io.EOF) {
		return damaged(errors.New("it does not end where it should"))
	}
	if last, _ := r.in.in.Peek(sha256.Size + 1); !bytes.Equal(last, r.in.sum.Sum(nil)) {
		return damaged(errors.New("it fails its checksum"))
	}
	return nil
}

// Verify reads a whole backup.
func Verify(in io.Reader) (Header, error) {
	r, err := Open(in)
	if err != nil {
		return Header{}, err
	}
	return r.Header, r.Each(func(Record) error { return nil })
}

func damaged(cause error) error {
	switch {
	case cause == nil:
		return nil
	case errors.Is(cause, io.EOF), errors.Is(cause, io.ErrUnexpectedEOF):
		return ErrDamaged
	}
	return fmt.Errorf("%w (%w)", ErrDamaged, cause)
}

// summedReader hashes what it reads, and ends before the hash with which the input does.
type summedReader struct {
	in  *bufio.Reader
	sum hash.Hash
}

func (s *summedReader) Read(into []byte) (int, error) {
	ahead, err := s.in.Peek(min(len(into), s.in.Size()/2) + sha256.Size)
	if len(ahead) <= sha256.Size || err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	n := copy(into, ahead[:len(ahead)-sha256.Size])
	s.sum.Write(into[:n])
	return s.in.Discard(n)
}
