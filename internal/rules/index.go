package rules

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"sort"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/command"
)

// An index finds the few rules that an action may break without decoding the others. Each pattern is filed under
// one key that any action which breaks it must yield: a program's name, or up to four bytes of a text or a path.
type index struct {
	filter  []byte // a bit for each key, so that nearly every lookup ends here
	entries []byte // a key and a rule's number, sorted
	widths  uint32 // bit kind*8+n is set if a key of that kind is n bytes wide
}

const (
	entrySize = 8
	maxWidth  = 4
)

// kind is the part of an action that a key comes from.
type kind uint32

const (
	inText  kind = iota // of a file after a change
	inWrite             // the path of a change
	inRead
	inCommand // a program, or "" for any change to a whole folder
)

const fnvOffset uint32 = 2166136261

func fnv(hash uint32, c byte) uint32 { return (hash ^ uint32(c)) * 16777619 }

// gramKey spreads the last width bytes of a window over all the bits.
func gramKey(k kind, window uint32, width int) uint32 {
	gram := uint32(uint64(window) & (1<<(8*width) - 1))
	return (gram + (uint32(k)*8+uint32(width))*0x61C88647) * 0x9E3779B1
}

// slide takes a byte into a window. Setting bit 5 folds the case of letters; what else it confuses costs only a wasted look.
func slide(window uint32, c byte) uint32 { return window<<8 | uint32(c|0x20) }

func nameKey(name string) uint32 {
	hash := fnvOffset
	for i := range len(name) {
		hash = fnv(hash, name[i])
	}
	return gramKey(inCommand, hash, maxWidth)
}

// filterBit takes the high bits of a key, which are the well mixed ones.
func filterBit(key uint32, filterSize int) uint64 { return uint64(key) * uint64(filterSize) >> 29 }

// bitset is a set of small numbers.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, (size+63)/64) }

// add reports whether i is new.
func (b bitset) add(i int) bool {
	old := b[i/64]
	b[i/64] |= 1 << (i % 64)
	return b[i/64] != old
}

func (b bitset) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// search is the lookups for one action.
type search struct {
	index
	rules       int
	found, used bitset // of rules, and of entries
}

func (x index) candidates(a action.Action, rules int) bitset {
	if len(x.filter) == 0 {
		return nil
	}
	s := search{index: x, rules: rules, found: newBitset(rules), used: newBitset(len(x.entries) / entrySize)}
	for _, change := range a.Changes {
		if change.Tree {
			s.lookUp(nameKey(""))
		}
		s.scan(inWrite, strings.ToLower(change.Path))
		s.scan(inText, change.After)
	}
	for _, path := range a.Reads {
		s.scan(inRead, strings.ToLower(path))
	}
	for _, c := range a.Commands {
		if len(c.Args) > 0 {
			s.lookUp(nameKey(command.Key(c.Args[0])))
		}
	}
	return s.found
}

func (s *search) scan(k kind, text string) {
	s.lookUp(gramKey(k, 0, 0))
	filter := s.filter
	for width := 1; width <= maxWidth; width++ {
		if s.widths&(1<<(int(k)*8+width)) == 0 {
			continue
		}
		var window uint32
		for i := range len(text) {
			window = slide(window, text[i])
			key := gramKey(k, window, width)
			if bit := filterBit(key, len(filter)); filter[bit/8]&(1<<(bit%8)) != 0 {
				s.lookUp(key)
			}
		}
	}
}

func (s *search) lookUp(key uint32) {
	count := len(s.entries) / entrySize
	keyAt := func(i int) uint32 { return binary.LittleEndian.Uint32(s.entries[i*entrySize:]) }
	for i := sort.Search(count, func(i int) bool { return keyAt(i) >= key }); i < count && keyAt(i) == key && s.used.add(i); i++ {
		if rule := binary.LittleEndian.Uint32(s.entries[i*entrySize+4:]); uint64(rule) < uint64(s.rules) {
			s.found.add(int(rule))
		}
	}
}
