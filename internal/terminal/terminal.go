// Package terminal makes text that others wrote safe to print.
package terminal

import (
	"fmt"
	"strings"
	"unicode"
)

// Escape spells out each character that could drive a terminal or reorder a line, as \u001b. Line feeds and tabs stay.
// JSON stays the same JSON, and a TOML basic string the same string.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || reorders(r)) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Escape for text that must stay on one line and in one column.
func Line(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Escape(text), "\n", `\n`), "\t", `\t`)
}

// Clip is Line for at most limit characters of text.
func Clip(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return Line(text[:i]) + "..."
		}
		limit--
	}
	return Line(text)
}

// reorders reports whether r is a bidirectional embedding, override or isolate.
func reorders(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}
