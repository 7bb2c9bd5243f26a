package rules

import (
	"strings"

	"worldmodel/internal/source"
)

const (
	maxContext = 200  // bytes on either side that tell one match from another
	maxPaired  = 5000 // matches that are told apart; more are only counted
)

// tally counts matches that look alike.
type tally map[uint32]int

func (t tally) add(matches []match, look func(match) uint32) tally {
	for _, m := range matches {
		t[look(m)]++
	}
	return t
}

// take counts off the matches that it can, and returns the rest.
func (t tally) take(matches []match, look func(match) uint32) []match {
	if len(t) == 0 {
		return matches
	}
	var rest []match
	for _, m := range matches {
		if key := look(m); t[key] > 0 {
			t[key]--
		} else {
			rest = append(rest, m)
		}
	}
	return rest
}

// unmatched returns those of some matches that have no counterpart among fewer others. Each pass pairs
// one with one, so at least the difference in number is left.
func unmatched(these, others []match) []match {
	if len(others) == 0 {
		return these
	}
	these, others = outsideCommonEnds(these, others)
	if len(others) > maxPaired {
		return these[len(others):]
	}
	for _, look := range [...]func(match) uint32{match.line, match.call} {
		these, others = tally{}.add(others, look).take(these, look), tally{}.add(these, look).take(others, look)
	}
	return these
}

// outsideCommonEnds drops the pairs that lie where the two texts start or end alike.
func outsideCommonEnds(these, others []match) ([]match, []match) {
	a, b := these[0].text, others[0].text
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	head = strings.LastIndexByte(a[:head], '\n') // a line that only starts alike may be another
	for len(others) > 0 && these[0].start == others[0].start && these[0].end <= head {
		these, others = these[1:], others[1:]
	}
	for len(others) > 0 {
		fromEnd := len(a) - these[len(these)-1].start
		if fromEnd > tail || fromEnd != len(b)-others[len(others)-1].start {
			break
		}
		these, others = these[:len(these)-1], others[:len(others)-1]
	}
	return these, others
}

// line identifies the line of a match, however it is indented.
func (m match) line() uint32 {
	from := max(m.start-maxContext, 0)
	from += strings.LastIndexByte(m.text[from:m.start], '\n') + 1
	line, _, _ := strings.Cut(m.text[from:min(m.start+maxContext, len(m.text))], "\n")
	return unformatted(line)
}

// call identifies a match with the arguments that follow it, however they are laid out.
func (m match) call() uint32 {
	if m.shown != "" {
		return unformatted(m.shown)
	}
	end, depth := m.start, 0
	for limit := min(m.start+4*maxContext, len(m.text)); end < limit; end++ {
		c := m.text[end]
		if end >= m.end && depth <= 0 && c != '(' && c != ' ' {
			break
		}
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
	}
	return unformatted(m.text[m.start:end])
}

// unformatted hashes text without what a formatter may change.
func unformatted(text string) uint32 {
	hash := fnvOffset
	for i := range len(text) {
		if c := text[i]; !source.IsSpace(c) && c != ',' && c != ';' && !isQuote(c) {
			hash = fnv(hash, c)
		}
	}
	return hash
}
