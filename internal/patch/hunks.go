package patch

import (
	"slices"
	"strings"
	"unicode"
)

// document is a file's lines, each with its line break, as hunks are looked for in them.
type document struct {
	lines []string
	spend func(int) bool
}

type placement struct {
	hunk
	at, length int
}

func applyHunks(text string, hunks []hunk, spend func(int) bool) (string, bool) {
	doc := document{slices.Collect(strings.Lines(text)), spend}
	places := make([]placement, 0, len(hunks))
	next := 0
	for _, h := range hunks {
		place, ok := doc.place(h, next)
		if !ok {
			return "", false
		}
		if place.length > 0 {
			next = place.at + place.length
		}
		places = append(places, place)
	}
	slices.SortStableFunc(places, func(a, b placement) int { return a.at - b.at })
	return doc.rewrite(places)
}

func (d document) place(h hunk, from int) (placement, bool) {
	for _, anchor := range h.anchors {
		at := d.seek([]string{anchor}, from)
		if at < 0 {
			return placement{}, false
		}
		from = at + 1
	}
	old := h.side('+')
	switch {
	case h.placed && h.start >= from && h.start <= len(d.lines)-len(old) && d.matches(old, h.start, exact):
		return placement{h, h.start, len(old)}, true
	case len(old) == 0:
		return placement{h, len(d.lines), 0}, true
	case h.atEnd:
		from = max(from, len(d.lines)-len(old))
	}
	at := d.seek(old, from)
	if last := len(h.lines) - 1; at < 0 && len(old) > 1 && h.lines[last].text == "" && h.lines[last].mark != '+' {
		// A last empty line may stand for the line break that ends the file.
		h.lines, old = h.lines[:last], old[:len(old)-1]
		at = d.seek(old, from)
	}
	return placement{h, at, len(old)}, at >= 0
}

// seek finds lines with less and less strictness, as Codex does.
func (d document) seek(want []string, from int) int {
	for _, fold := range [...]func(string) string{exact, trimRight, strings.TrimSpace, plain} {
		for at := from; at+len(want) <= len(d.lines); at++ {
			if d.matches(want, at, fold) {
				return at
			}
		}
	}
	return -1
}

func (d document) matches(want []string, at int, fold func(string) string) bool {
	for i, text := range want {
		if !d.spend(1+(len(text)+len(d.lines[at+i]))/16) || fold(d.lines[at+i]) != fold(text) {
			return false
		}
	}
	return true
}

func (d document) rewrite(places []placement) (string, bool) {
	lineBreak := "\n"
	if len(d.lines) > 0 && strings.HasSuffix(d.lines[0], "\r\n") {
		lineBreak = "\r\n"
	}
	var out []string
	next, unended := 0, false
	for _, place := range places {
		if place.at < next {
			return "", false
		}
		out = append(out, d.lines[next:place.at]...)
		next, unended = place.at, place.unended
		for _, l := range place.lines {
			switch l.mark {
			case '+':
				out = append(out, exact(l.text)+lineBreak)
			case ' ':
				out = append(out, d.lines[next])
				next++
			default:
				next++
			}
		}
	}
	out = append(out, d.lines[next:]...)
	for i, text := range out {
		if !strings.HasSuffix(text, "\n") && (i < len(out)-1 || !places[0].placed) {
			out[i] += lineBreak
		}
	}
	if unended {
		return exact(strings.Join(out, "")), true
	}
	return strings.Join(out, ""), true
}

func exact(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

func trimRight(text string) string { return strings.TrimRightFunc(text, unicode.IsSpace) }

func plain(text string) string { return strings.Map(PlainRune, strings.TrimSpace(text)) }

// PlainRune turns a typographic dash, quote or space into its ASCII form, as harnesses do when text is not found.
func PlainRune(r rune) rune {
	switch {
	case r >= '\u2010' && r <= '\u2015', r == '\u2212':
		return '-'
	case r >= '\u2018' && r <= '\u201B':
		return '\''
	case r >= '\u201C' && r <= '\u201F':
		return '"'
	case r > unicode.MaxASCII && unicode.Is(unicode.Zs, r):
		return ' '
	}
	return r
}
