package rulefile

import (
	"strings"
	"unicode/utf8"

	"worldmodel/internal/rules"
	"worldmodel/internal/textfile"
)

// appended returns text with a rule at its end, after one empty line, and the line of the rule's header.
// A text that lacks a last line ending still does, which is how without knows what to give back.
func appended(text string, r rules.Rule, doc document) (string, int) {
	eol := textfile.LineEnd(text)
	body := strings.ReplaceAll(render(r, tableFor(text, doc), !utf8.ValidString(text)), "\n", eol)
	switch {
	case text == "":
		body += eol
	case strings.HasSuffix(text, "\n"):
		text, body = text+eol, body+eol
	default:
		text += eol + eol
	}
	return text + body, strings.Count(text, "\n") + 1
}

// tableFor follows the file's own spelling of the header, and avoids a name that TOML forbids to extend.
func tableFor(text string, doc document) string {
	name := "rule"
	if count := len(doc.entries); count > 0 {
		name = doc.entries[count-1].block.name
	}
	for _, b := range outline(text, false) {
		if b.name == name && !strings.HasPrefix(text[b.start:], "[[") {
			if name == "rule" {
				return "rules"
			}
			return "rule"
		}
	}
	return name
}

// without returns text less one rule. Comments among the rule's lines stay.
func without(text string, b *block) string {
	start, end := b.start, b.end
	if rest := strings.TrimLeft(text[end:], " \t"); b.kind == inlineTable && strings.HasPrefix(rest, ",") {
		end = len(text) - len(strings.TrimLeft(rest[1:], " \t"))
	}
	kept := commentLines(text[start:end])
	before, after := text[:start], text[end:]
	startsLine := strings.Trim(before[lineStart(text, start):], " \t"+textfile.Mark) == ""
	endsLine := strings.TrimSpace(after[:lineEnd(after, 0)]) == ""
	if !startsLine || !endsLine {
		return before + kept + strings.TrimLeft(after, " \t")
	}
	before = before[:lineStart(text, start)]
	_, after, ended := strings.Cut(after, "\n")
	if kept != "" {
		return before + kept + after
	}
	// The empty line that set the rule apart goes with it, unless it now sets apart what follows.
	if strings.TrimSpace(after[:lineEnd(after, 0)]) == "" {
		if rest := trimLineEnding(before); rest == "" || strings.HasSuffix(rest, "\n") {
			before = rest
		}
	}
	if !ended {
		before = trimLineEnding(before)
	}
	return before + after
}

// commentLines returns each comment of text on a line of its own. One that was alone on its line keeps its indent.
func commentLines(text string) string {
	var out strings.Builder
	for t := range tokens(text, false) {
		if t.kind != comment {
			continue
		}
		start := lineStart(text, t.start)
		if strings.TrimSpace(text[start:t.start]) != "" {
			start = t.start
		}
		out.WriteString(text[start:min(lineEnd(text, t.end)+1, len(text))])
	}
	return out.String()
}

func trimLineEnding(text string) string {
	if rest, ok := strings.CutSuffix(text, "\n"); ok {
		return strings.TrimSuffix(rest, "\r")
	}
	return text
}
