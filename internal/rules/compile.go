package rules

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"

	"worldmodel/internal/command"
	"worldmodel/internal/source"
)

const (
	filterBytesPerKey = 16 // one lookup in 128 passes the filter in vain
	minFilterSize     = 512
)

// Compile turns valid rules into the form that Load reads: by level and then advice, each in the order given.
func Compile(rules []Rule) []byte {
	rules = slices.Clone(rules)
	slices.SortStableFunc(rules, func(a, b Rule) int { return a.rank() - b.rank() })
	var ends, records []byte
	files, builder := fileNames{offsets: map[string]int{}}, indexBuilder{uses: map[uint32]int{}}
	var traits uint32
	for i, r := range rules {
		traits |= r.traits()
		records = appendRecord(records, r, files.add(r.Source.File))
		ends = binary.LittleEndian.AppendUint32(ends, uint32(len(records)))
		builder.addRule(r, uint32(i))
	}
	x := builder.index()
	sections := [sectionCount][]byte{x.filter, x.entries, ends, files.names, records}
	out := binary.LittleEndian.AppendUint32(nil, FormatVersion)
	out = binary.LittleEndian.AppendUint32(out, x.widths)
	out = binary.LittleEndian.AppendUint32(out, traits)
	out = binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(records))
	for _, section := range sections {
		out = binary.LittleEndian.AppendUint32(out, uint32(len(section)))
	}
	return append(out, slices.Concat(sections[:]...)...)
}

func (r *Rule) traits() (traits uint32) {
	if r.hasContentKeys() || len(r.Require) > 0 {
		traits |= judgesContent
	}
	if len(r.Before) > 0 {
		traits |= judgesOrder
	}
	return traits
}

func (r Rule) rank() int {
	levels := Levels()
	if r.IsAdvice() {
		return len(levels)
	}
	return slices.Index(levels, r.Level())
}

type indexBuilder struct {
	entries []uint64 // the key above the rule's number
	uses    map[uint32]int
	widths  uint32
	rule    uint32
}

func (b *indexBuilder) addRule(r Rule, number uint32) {
	b.rule = number
	for _, text := range r.Forbid {
		b.addLiteral(inText, newPhrase(text).longest)
	}
	for _, text := range r.ForbidRegex {
		if e, err := parseExpression(text); err == nil {
			b.addAnyOf(inText, e.literals)
		}
	}
	for _, text := range r.ForbidImport {
		b.addLiteral(inText, source.ModuleWord(source.Module(text)))
	}
	for _, text := range slices.Concat(r.ForbidCommand, r.Before, r.RunFirst) {
		if pattern, err := command.Parse(text); err == nil {
			b.add(nameKey(pattern.Key()))
		}
	}
	if len(r.ForbidWrite) > 0 {
		b.addGlobs(inWrite, r.ForbidWrite)
		b.add(nameKey(""))
	}
	if len(r.ForbidRead) > 0 {
		b.addGlobs(inRead, r.ForbidRead)
	}
	if len(r.Require) > 0 {
		b.addGlobs(inWrite, r.Paths)
	}
}

func (b *indexBuilder) addGlobs(k kind, texts []string) {
	var literals []string
	for _, g := range parseGlobs(texts, false) {
		if !g.negated {
			literals = append(literals, g.literal())
		}
	}
	b.addAnyOf(k, literals)
}

// addAnyOf with no literals makes the rule a candidate for all of that kind.
func (b *indexBuilder) addAnyOf(k kind, literals []string) {
	if len(literals) == 0 {
		b.addLiteral(k, "")
	}
	for _, literal := range literals {
		b.addLiteral(k, literal)
	}
}

// addLiteral picks the bytes of the literal that fewest other rules have picked, and of those the rarest in code.
func (b *indexBuilder) addLiteral(k kind, literal string) {
	width := min(len(literal), maxWidth)
	best, lowest := gramKey(k, 0, 0), 0
	var window uint32
	for i := range len(literal) {
		if window = slide(window, literal[i]); i+1 < width {
			continue
		}
		key := gramKey(k, window, width)
		if cost := 100*b.uses[key] + commonness(literal[i+1-width:i+1]); i+1 == width || cost < lowest {
			best, lowest = key, cost
		}
	}
	b.widths |= 1 << (int(k)*8 + width)
	b.add(best)
}

func commonness(gram string) (sum int) {
	const rarestFirst = "bvgmfpudlcasonirte "
	for i := range len(gram) {
		sum += 1 + strings.IndexByte(rarestFirst, lower(gram[i]))
	}
	return sum
}

func (b *indexBuilder) add(key uint32) {
	b.uses[key]++
	b.entries = append(b.entries, uint64(key)<<32|uint64(b.rule))
}

func (b *indexBuilder) index() index {
	x := index{widths: b.widths}
	if len(b.entries) > 0 {
		x.filter = make([]byte, max(filterBytesPerKey*len(b.uses), minFilterSize))
	}
	slices.Sort(b.entries)
	for _, entry := range slices.Compact(b.entries) {
		key := uint32(entry >> 32)
		bit := filterBit(key, len(x.filter))
		x.filter[bit/8] |= 1 << (bit % 8)
		x.entries = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(x.entries, key), uint32(entry))
	}
	return x
}
