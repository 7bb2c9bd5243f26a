package rules

import (
	"encoding/binary"
	"errors"
)

// FormatVersion changes whenever bytes from an older Compile would be misread, which includes
// any change to how the index picks its keys.
const FormatVersion = 3

// The compiled form is the version, the index's widths, the traits, a checksum and the size of each section, in four bytes each,
// and then the sections: the index's filter and entries, where each record ends, the names of files, and the records.
const (
	sectionCount = 5
	headerSize   = 4 * (4 + sectionCount)
)

// Traits are the kinds of rule in a set that cost a hook more than a look at the call.
const (
	judgesContent = 1 << iota
	judgesOrder
)

// Set is a compiled list of rules. It is safe for concurrent use.
type Set struct {
	index                index
	ends, files, records []byte
	traits, sum          uint32
}

// NewSet compiles valid rules for use in this process.
func NewSet(all []Rule) *Set {
	set, _ := Load(Compile(all)) // what was just compiled loads
	return set
}

// Load returns a view of compiled, which the caller must not change.
func Load(compiled []byte) (*Set, error) {
	if len(compiled) < headerSize || binary.LittleEndian.Uint32(compiled) != FormatVersion {
		return nil, errors.New("compiled rules are damaged or from another version")
	}
	s := &Set{index: index{widths: binary.LittleEndian.Uint32(compiled[4:])}}
	s.traits, s.sum = binary.LittleEndian.Uint32(compiled[8:]), binary.LittleEndian.Uint32(compiled[12:])
	rest := compiled[headerSize:]
	for i, section := range [sectionCount]*[]byte{&s.index.filter, &s.index.entries, &s.ends, &s.files, &s.records} {
		size := binary.LittleEndian.Uint32(compiled[16+4*i:])
		if uint64(size) > uint64(len(rest)) {
			return nil, errors.New("compiled rules are cut short")
		}
		*section, rest = rest[:size], rest[size:]
	}
	return s, nil
}

// Len returns the number of rules.
func (s *Set) Len() int { return len(s.ends) / 4 }

// JudgesContent reports whether a file's text can break one of the rules.
func (s *Set) JudgesContent() bool { return s.traits&judgesContent != 0 }

// JudgesOrder reports whether one of the rules has `before`, and so needs a History.
func (s *Set) JudgesOrder() bool { return s.traits&judgesOrder != 0 }

// Sum is the same for sets with the same rules.
func (s *Set) Sum() uint32 { return s.sum }

// Rule decodes rule i, which must be less than Len.
func (s *Set) Rule(i int) Rule {
	var start uint32
	if i > 0 {
		start = binary.LittleEndian.Uint32(s.ends[4*i-4:])
	}
	end := binary.LittleEndian.Uint32(s.ends[4*i:])
	if start > end || uint64(end) > uint64(len(s.records)) {
		return Rule{}
	}
	return decodeRecord(s.records[start:end], s.files)
}
