package foresee

import (
	"slices"
	"strings"
	"unicode/utf8"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
	"worldmodel/internal/patch"
)

func edit(files *overlay.Files, path string, edits []action.Replacement) {
	if len(edits) == 0 {
		return
	}
	text := ""
	if files.Kind(path) != overlay.Missing {
		text = files.Text(path)
	}
	// Searching is cheaper than other work.
	if text != action.Unknown && files.Spend(len(text)/8*min(len(edits), 1000)) {
		after, ok := replaceTogether(text, edits)
		if !ok {
			after, ok = replaceInTurn(text, edits, files.Spend)
		}
		if ok {
			files.Write(path, after)
			return
		}
	}
	var removed, added []string
	for _, e := range edits {
		removed, added = append(removed, e.Old), append(added, e.New)
	}
	files.Replace(path, strings.Join(removed, "\n"), strings.Join(added, "\n"))
}

// replaceTogether matches every edit against the original text, as pi does. Where that works and a harness that
// edits in turn succeeds too, both give the same text, so the harness need not be known.
func replaceTogether(text string, edits []action.Replacement) (string, bool) {
	type span struct {
		start, end int
		text       string
	}
	if len(edits) == 1 {
		return "", false
	}
	spans := make([]span, 0, len(edits))
	for _, e := range edits {
		e = withLineBreaksOf(text, e)
		if e.All || e.Old == "" || strings.Count(text, e.Old) != 1 {
			return "", false
		}
		start := strings.Index(text, e.Old)
		spans = append(spans, span{start, start + len(e.Old), e.New})
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	next := 0
	for _, s := range spans {
		if s.start < next {
			return "", false
		}
		out.WriteString(text[next:s.start])
		out.WriteString(s.text)
		next = s.end
	}
	return out.String() + text[next:], true
}

func replaceInTurn(text string, edits []action.Replacement, spend func(int) bool) (string, bool) {
	for _, e := range edits {
		e = withLineBreaksOf(text, e)
		if e.Old == "" {
			if strings.TrimSpace(text) != "" {
				return "", false
			}
			text = e.New
			continue
		}
		if !strings.Contains(text, e.Old) {
			if e.Old = findLoosely(text, e.Old); e.Old == "" || !spend(len(text)) {
				return "", false
			}
		}
		count := 1
		if e.All {
			count = strings.Count(text, e.Old)
		}
		if !spend(len(text)/8 + count*len(e.New)) {
			return "", false
		}
		text = strings.Replace(text, e.Old, e.New, count)
	}
	return text, true
}

// withLineBreaksOf gives an edit written with LF the CRLF of the file.
func withLineBreaksOf(text string, e action.Replacement) action.Replacement {
	first := strings.IndexByte(text, '\n')
	if first < 1 || text[first-1] != '\r' || strings.Contains(e.Old, "\n") && strings.Contains(text, e.Old) {
		return e
	}
	crlf := func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\n", "\r\n") }
	return action.Replacement{Old: crlf(e.Old), New: crlf(e.New), All: e.All}
}

// findLoosely returns the part of text that differs from old only in typography and spaces at line ends, or "".
func findLoosely(text, old string) string {
	folded, offsets := fold(text)
	old, _ = fold(old)
	at := strings.Index(folded, old)
	if at < 0 || old == "" {
		return ""
	}
	last := int(offsets[at+len(old)-1])
	_, size := utf8.DecodeRuneInString(text[last:])
	return text[offsets[at] : last+size]
}

// fold also returns, for each byte of its result, where the rune that it comes from starts in text.
func fold(text string) (string, []int32) {
	out, offsets := make([]byte, 0, len(text)), make([]int32, 0, len(text))
	for at, r := range text {
		for r == '\n' && len(out) > 0 && strings.IndexByte(" \t\r", out[len(out)-1]) >= 0 {
			out, offsets = out[:len(out)-1], offsets[:len(out)-1]
		}
		for out = utf8.AppendRune(out, patch.PlainRune(r)); len(offsets) < len(out); {
			offsets = append(offsets, int32(at))
		}
	}
	return string(out), offsets
}
