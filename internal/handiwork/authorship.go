package handiwork

import (
	"iter"
	"strconv"
	"strings"

	"worldmodel/internal/redact"
	"worldmodel/internal/source"
)

// Authorship is the lines and the words that an agent added to a file, as hashes that each follow a space.
// The words tell a line that it wrote from one in which it only changed something else.
type Authorship string

// Added returns the lines and words that after holds more often than before.
func Added(before, after string) Authorship {
	before, after = withoutCommonEnds(before, after)
	had := map[uint32]int32{}
	for hash := range pieces(redact.Text(before)) {
		had[hash]++
	}
	var added []byte
	for hash := range pieces(redact.Text(after)) {
		if had[hash]--; had[hash] == -1 {
			added = strconv.AppendUint(append(added, ' '), uint64(hash), 36)
		}
	}
	return Authorship(added)
}

// withoutCommonEnds cuts only at the ends of lines.
func withoutCommonEnds(a, b string) (string, string) {
	for {
		end := strings.IndexByte(a, '\n') + 1
		if end == 0 || !strings.HasPrefix(b, a[:end]) {
			break
		}
		a, b = a[end:], b[end:]
	}
	for a != "" {
		start := strings.LastIndexByte(a[:len(a)-1], '\n')
		if start < 0 || !strings.HasSuffix(b, a[start:]) {
			break
		}
		a, b = a[:start+1], b[:len(b)-len(a[start+1:])]
	}
	return a, b
}

// Covers returns a test of whether the agent wrote a line, and brought in a word of some code on it.
func (a Authorship) Covers() func(line, code string) bool {
	has := map[uint32]bool{}
	for field := range strings.FieldsSeq(string(a)) {
		if hash, err := strconv.ParseUint(field, 36, 32); err == nil {
			has[uint32(hash)] = true
		}
	}
	return func(line, code string) bool {
		if !has[Gist(line)] {
			return false
		}
		hasWords := false
		for word := range Words(code) {
			if hasWords = true; has[extend(wordSeed, word)] {
				return true
			}
		}
		return !hasWords
	}
}

func pieces(text string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for line := range strings.Lines(text) {
			for word := range Words(line) {
				if !yield(extend(wordSeed, word)) {
					return
				}
			}
			if !yield(Gist(line)) {
				return
			}
		}
	}
}

// Words yields the names and numbers in a text.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(text); at++ {
			if end := source.WordEnd(text, at); end > at {
				if !yield(text[at:end]) {
					return
				}
				at = end
			}
		}
	}
}

// The hash is FNV-1a, written out because a tool event can afford no allocation for each word.
const (
	gistSeed = 2166136261
	wordSeed = gistSeed + 1
	prime    = 16777619
)

func extend(hash uint32, text string) uint32 {
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * prime
	}
	return hash
}

// Gist is the same for texts that differ only in what a formatter changes.
func Gist(text string) uint32 {
	hash := uint32(gistSeed)
	for i := range len(text) {
		switch c := text[i]; c {
		case ' ', '\t', '\r', '\n', '"', '\'', ';', ',', '(', ')', 0xEF, 0xBB, 0xBF: // the last three are a byte-order mark
		default:
			hash = (hash ^ uint32(c)) * prime
		}
	}
	return hash
}
