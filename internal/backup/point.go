package backup

import (
	"os"
	"slices"
	"strings"
)

// Point is a state to which the shelf can return a store: a backup with its journal, or the journal of a new store.
type Point struct {
	Header         // as of the journal's end
	Path    string // of the backup; "" if the journal starts from nothing
	Bytes   int64
	Problem error // with the backup's header

	number int
	start  Header
}

// Points returns them newest first. It reads no backup past its header.
func (s Shelf) Points() (points []Point) {
	for _, number := range s.numbers(Suffix, journalSuffix) {
		p := Point{number: number}
		entries := readJournal(s.path(number, journalSuffix)).entries
		if path := s.path(number, Suffix); sizeOf(path) >= 0 {
			p = Describe(path)
			p.number = number
		} else if len(entries) == 0 || entries[0].From != "" {
			continue
		}
		if chain, _ := follow(p.start.Step, entries); len(chain) > 0 && p.Problem == nil {
			p.Header = chain[len(chain)-1].Header
		}
		p.Bytes += max(0, sizeOf(s.path(number, journalSuffix)))
		points = append(points, p)
	}
	return points
}

// Describe reads the header of a backup that is not encrypted.
func Describe(path string) Point {
	p := Point{Path: path, Bytes: max(0, sizeOf(path))}
	file, err := os.Open(path)
	if p.Problem = err; err != nil {
		return p
	}
	defer file.Close()
	r, err := Open(file)
	if p.Problem = err; err == nil {
		p.Header, p.start = r.Header, r.Header
	}
	return p
}

// Start is what the backup holds without its journal.
func (p Point) Start() State { return p.start.State }

// sizeOf is negative unless path is a regular file.
func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return -1
}

// Each is Records, for the backup without its journal.
func (p Point) Each(visit func(Record) error) error {
	if p.Path == "" {
		return nil
	}
	file, err := os.Open(p.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	r, err := Open(file)
	if err != nil {
		return err
	}
	return r.Each(visit)
}

// Verify reads all of a backup and its journal.
func (p Point) Verify() error {
	if stem, ok := strings.CutSuffix(p.Path, Suffix); ok && !readJournal(stem+journalSuffix).isWhole {
		return damaged(errBrokenJournal)
	}
	return p.Each(func(Record) error { return nil })
}

// Sequel is what the journals have from a point on.
type Sequel struct {
	Chain   []Entry // leads on from the point's backup
	Beyond  []Entry // comes after a gap
	IsWhole bool    // no later journal is damaged or missing
}

// After reads the point's own journal and all later ones.
func (s Shelf) After(p Point) Sequel {
	var entries []Entry
	sequel := Sequel{IsWhole: true}
	for _, number := range slices.Backward(s.numbers(Suffix, journalSuffix)) {
		if number >= p.number {
			j := readJournal(s.path(number, journalSuffix))
			entries, sequel.IsWhole = append(entries, j.entries...), sequel.IsWhole && j.isWhole
		}
	}
	sequel.Chain, sequel.Beyond = follow(p.start.Step, entries)
	return sequel
}

// End is the state to which the chain leads from a point's backup.
func (s Sequel) End(p Point) Header {
	if len(s.Chain) == 0 {
		return p.start
	}
	return s.Chain[len(s.Chain)-1].Header
}
