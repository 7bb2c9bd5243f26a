package backup

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"os"
	"slices"
	"strings"

	"worldmodel/internal/sysfile"
)

// An entry is this magic, the length and checksum of the rest, a line of JSON, its records, and its step once more.
const (
	entryMagic = "\xffWMJ1"
	frameSize  = len(entryMagic) + 4 + 4
	stepSize   = 16

	// MaxEntry is how many bytes of records an entry takes. A writer that changes more calls for a new backup.
	MaxEntry = 4 << 20
	// maxJournal bounds a journal that no new backup follows.
	maxJournal = 64 << 20
)

var errBrokenJournal = errors.New("its journal is damaged or missing")

// Unmarked is the step of a database that was last written before there were backups.
const Unmarked = "----------------"

// NewStep returns a name that nothing else has.
func NewStep() string { return rand.Text()[:stepSize] }

// Entry is what one writer changed. It applies only to the state with the step From.
type Entry struct {
	From string `json:"from"`
	Header
	Changes []byte `json:"-"` // encoded records
}

// Each is Records.
func (e Entry) Each(visit func(Record) error) error {
	records := recordReader{in: bufio.NewReader(bytes.NewReader(e.Changes))}
	for {
		if _, err := records.in.Peek(1); err != nil {
			return nil
		}
		record, err := records.next()
		if err = damaged(err); err == nil {
			err = visit(record)
		}
		if err != nil {
			return err
		}
	}
}

func (e Entry) encode() []byte {
	line, _ := json.Marshal(e) // it is text, numbers and the time of day
	rest := slices.Concat(line, []byte{'\n'}, e.Changes, []byte(e.Step))
	frame := binary.BigEndian.AppendUint32([]byte(entryMagic), uint32(len(rest)))
	return append(binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(rest)), rest...)
}

// journal is the entries of one file that are intact.
type journal struct {
	entries []Entry
	isWhole bool
}

func readJournal(path string) journal {
	data, _ := sysfile.Read(path, 2*maxJournal) // one that cannot be read is not whole
	return parseJournal(data)
}

// parseJournal goes on after damage, since what follows can still say what is lost.
func parseJournal(data []byte) journal {
	j := journal{isWhole: len(data) > 0}
	for len(data) > 0 {
		if entry, size := parseEntry(data); size > 0 {
			j.entries, data = append(j.entries, entry), data[size:]
			continue
		}
		j.isWhole = false
		next := bytes.Index(data[1:], []byte(entryMagic))
		if next < 0 {
			break
		}
		data = data[1+next:]
	}
	return j
}

func parseEntry(data []byte) (entry Entry, size int) {
	if len(data) < frameSize || !bytes.HasPrefix(data, []byte(entryMagic)) {
		return entry, 0
	}
	length, rest := binary.BigEndian.Uint32(data[len(entryMagic):]), data[frameSize:]
	if length < stepSize || uint64(length) > uint64(len(rest)) || crc32.ChecksumIEEE(rest[:length]) != binary.BigEndian.Uint32(data[frameSize-4:]) {
		return entry, 0
	}
	line, changes, _ := bytes.Cut(rest[:length-stepSize], []byte{'\n'})
	if entry.Changes = changes; json.Unmarshal(line, &entry) != nil {
		return entry, 0
	}
	return entry, frameSize + int(length)
}

// Note adds an entry to the newest journal. If that does not end where the entry starts, it begins another, for which a
// backup is then due. It does not wait for the disk. The caller must keep out every other writer.
func (s Shelf) Note(e Entry) error {
	last := s.lastNumber()
	file, err := os.OpenFile(s.path(last, journalSuffix), os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return s.begin(last+1, e)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	} else if info.Size() > maxJournal {
		return errors.New("the journal is full")
	}
	step := make([]byte, stepSize)
	if _, err := file.ReadAt(step, info.Size()-stepSize); err != nil || string(step) != e.From {
		return s.begin(last+1, e)
	}
	_, err = file.Write(e.encode())
	return err
}

func (s Shelf) begin(number int, first Entry) error {
	if err := s.create(); err != nil {
		return err
	}
	return os.WriteFile(s.path(number, journalSuffix), first.encode(), 0o600)
}

// Follow returns those entries of the journal beside an automatic backup that lead on from it.
func Follow(path string, from Header) []Entry {
	stem, ok := strings.CutSuffix(path, Suffix)
	if !ok {
		return nil
	}
	chain, _ := follow(from.Step, readJournal(stem+journalSuffix).entries)
	return chain
}

// follow also returns the entries that come after the last one that it could reach.
func follow(step string, entries []Entry) (chain, beyond []Entry) {
	for _, entry := range entries {
		if entry.From == step {
			chain, beyond, step = append(chain, entry), nil, entry.Step
		} else {
			beyond = append(beyond, entry)
		}
	}
	return chain, beyond
}
