package terminal

import (
	"unicode"
	"unicode/utf8"
)

const ellipsis = "..."

// Flat returns text as one line of about limit bytes at most, for a reader who needs the words and not their layout.
// Each run of white space and control characters becomes one space.
func Flat(text string, limit int) string {
	flat := make([]byte, 0, max(0, min(len(text), limit)))
	gap := false
	for _, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) || reorders(r) {
			gap = len(flat) > 0
			continue
		}
		if len(flat) >= limit {
			return string(flat) + ellipsis
		}
		if gap {
			flat, gap = append(flat, ' '), false
		}
		flat = utf8.AppendRune(flat, r)
	}
	return string(flat)
}
