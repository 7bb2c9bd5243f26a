package rules

import (
	"encoding/binary"
	"errors"
	"slices"
)

// FormatVersion changes whenever bytes from an older Compile would be misread.
const FormatVersion = 1

// Set is a compiled list of rules.
type Set struct {
	ends, records []byte
}

// Compile turns valid rules into the form that Load reads, strongest first and otherwise in the order given.
func Compile(rules []Rule) []byte {
	rules = slices.Clone(rules)
	slices.SortStableFunc(rules, func(a, b Rule) int { return a.rank() - b.rank() })
	out := binary.LittleEndian.AppendUint32(nil, uint32(len(rules)))
	var records []byte
	for _, r := range rules {
		records = appendRecord(records, r)
		out = binary.LittleEndian.AppendUint32(out, uint32(len(records)))
	}
	return append(out, records...)
}

func (r Rule) rank() int {
	if r.IsAdvice() {
		return 3
	}
	return slices.Index([]Level{Block, Ask, Warn}, r.Level())
}

// Load returns a view of compiled, which the caller must not change.
func Load(compiled []byte) (*Set, error) {
	if len(compiled) < 4 || uint64(binary.LittleEndian.Uint32(compiled))*4+4 > uint64(len(compiled)) {
		return nil, errors.New("compiled rules are damaged")
	}
	end := 4 + 4*binary.LittleEndian.Uint32(compiled)
	return &Set{ends: compiled[4:end], records: compiled[end:]}, nil
}

// Len returns the number of rules.
func (s *Set) Len() int { return len(s.ends) / 4 }

// Rule decodes rule i.
func (s *Set) Rule(i int) Rule {
	var start uint32
	if i > 0 {
		start = binary.LittleEndian.Uint32(s.ends[4*i-4:])
	}
	end := binary.LittleEndian.Uint32(s.ends[4*i:])
	if start > end || int(end) > len(s.records) {
		return Rule{}
	}
	return decodeRecord(s.records[start:end])
}
