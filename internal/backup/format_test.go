package backup

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

var sample = []Record{
	{File, "breaches", []byte("no-log\t1\n")},
	{Key, "a", []byte{}},
	{Key, "b\x00\xff", bytes.Repeat([]byte("long "), 500)},
	{Key, "c", []byte("last")},
}

func listOf(records []Record) Records {
	return func(visit func(Record) error) (err error) {
		for _, r := range records {
			err = errors.Join(err, visit(r))
		}
		return err
	}
}

func collect(records Records) (all []Record, err error) {
	err = records(func(r Record) error {
		all = append(all, Record{r.Kind, r.Name, append([]byte{}, r.Value...)})
		return nil
	})
	return all, err
}

func encode(t testing.TB, header Header, records []Record) []byte {
	var out bytes.Buffer
	if err := Write(&out, header, listOf(records)); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func decode(data []byte) (Header, []Record, error) {
	r, err := Open(iotest.HalfReader(bytes.NewReader(data)))
	if err != nil {
		return Header{}, nil, err
	}
	records, err := collect(r.Each)
	return r.Header, records, err
}

func TestABackupReadsAsItWasWritten(t *testing.T) {
	want := Header{State{At: time.Unix(1e9, 0).UTC(), Memories: 2, Operations: 3}, Mark{"store", "step"}, 2}
	if header, records, err := decode(encode(t, want, sample)); err != nil || header != want || !reflect.DeepEqual(records, sample) {
		t.Errorf("got %+v, %q and %v", header, records, err)
	}
}

func TestEveryCutAlteredOrAddedByteIsRefused(t *testing.T) {
	data := encode(t, Header{}, sample)
	for i := range data {
		altered := slices.Clone(data)
		altered[i] ^= 1 << (i % 8)
		for _, bad := range [][]byte{data[:i], altered, slices.Insert(slices.Clone(data), i+1, 0)} {
			if _, _, err := decode(bad); !errors.Is(err, ErrDamaged) && (i >= len(magic) || !errors.Is(err, ErrForeign)) {
				t.Fatalf("at byte %d: got %v", i, err)
			}
		}
	}
}

func TestOtherFilesAreToldApart(t *testing.T) {
	newer := binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16([]byte(magic), version+1), 0)
	for data, want := range map[string]error{
		"": ErrForeign, "SQLite format 3\x00": ErrForeign, "\ufeff{\"text\": \"a memory\"}\n": ErrExport,
		string(binary.BigEndian.AppendUint32(newer, crc32.ChecksumIEEE(newer))) + strings.Repeat("?", 40): ErrNewer,
		string(encode(t, Header{}, []Record{sample[3], sample[1]})):                                       ErrDamaged,
	} {
		if _, _, err := decode([]byte(data)); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", data, err, want)
		}
	}
}

func entryOf(from, step string, changes ...Record) Entry {
	e := Entry{From: strings.Repeat(from, stepSize), Header: Header{Mark: Mark{Step: strings.Repeat(step, stepSize)}}}
	for _, r := range changes {
		e.Changes = r.AppendTo(e.Changes)
	}
	return e
}

func TestAJournalIsReplayedUpToItsFirstGap(t *testing.T) {
	second := entryOf("2", "3", Record{Key, "b", []byte("new")}, Record{Key, "d", []byte("newer")})
	damaged := entryOf("3", "4", Record{Key, "e", []byte("altered")}).encode()
	damaged[len(damaged)-stepSize-1]++
	j := parseJournal(slices.Concat(
		entryOf("1", "2", Record{Deletion, "a", nil}, Record{Key, "c", []byte("changed")}, Record{Key, "d", []byte("new")}).encode(),
		second.encode(), damaged, entryOf("4", "5", Record{Deletion, "b", nil}).encode()))
	chain, beyond := follow(strings.Repeat("1", stepSize), j.entries)
	got, err := collect(Replay(listOf(sample), chain))
	want := []Record{sample[0], {Key, "b", []byte("new")}, sample[2], {Key, "c", []byte("changed")}, {Key, "d", []byte("newer")}}
	if err != nil || j.isWhole || len(beyond) != 1 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q and %v, with %d entries beyond", got, err, len(beyond))
	}
}

// What is accepted must read the same when it is written again.
func FuzzBackup(f *testing.F) {
	f.Add(encode(f, Header{}, sample))
	f.Add(encode(f, Header{Format: 2}, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, records, err := decode(data); err == nil {
			if _, again, err := decode(encode(t, Header{}, records)); err != nil || !reflect.DeepEqual(again, records) {
				t.Errorf("got %q and %v, want %q", again, err, records)
			}
		} else if !slices.ContainsFunc([]error{ErrDamaged, ErrForeign, ErrExport, ErrNewer}, func(known error) bool { return errors.Is(err, known) }) {
			t.Errorf("%v gives no reason", err)
		}
	})
}

// An intact entry is found after any bytes, and any bytes may stand for its records.
func FuzzJournal(f *testing.F) {
	intact := entryOf("1", "2", sample[1:]...)
	f.Add(intact.encode()[:60])
	f.Add(intact.Changes)
	f.Fuzz(func(t *testing.T, data []byte) {
		if j := parseJournal(slices.Concat(data, intact.encode())); len(j.entries) == 0 || j.entries[len(j.entries)-1].Step != intact.Step {
			t.Errorf("got %+v", j)
		}
		records, err := collect(Replay(listOf(sample[1:]), []Entry{{Changes: data}}))
		if err == nil && !slices.IsSortedFunc(records, func(a, b Record) int { return strings.Compare(a.Name, b.Name) }) {
			t.Errorf("got %q", records)
		}
	})
}
