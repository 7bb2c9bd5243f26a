package source

import "strings"

// maxFalseHeredocs bounds the searches for an end word that never comes, each of which reads the rest of the text.
const maxFalseHeredocs = 16

type heredoc struct {
	word    string // that ends it
	expands bool   // it holds code as a string in double quotes does
}

// heredoc notes the end word of a heredoc, whose body starts on the next line.
func (l *lexer) heredoc(at int) int {
	opener := "<<"
	if l.has(phpTags) {
		opener = "<<<"
	}
	if !l.starts(at, opener) || l.peek(at-1) == '<' || l.falseHeredocs+len(l.heredocs) >= maxFalseHeredocs {
		return at
	}
	start := at + len(opener)
	if oneOf(l.peek(start), "-~") {
		start++
	}
	for l.has(bareEscapes) && l.peek(start) == ' ' {
		start++
	}
	quote := l.peek(start)
	if oneOf(quote, `"'\`) {
		start++
	}
	end := WordEnd(l.text, start)
	for l.has(bareEscapes) && oneOf(l.peek(end), "-.") {
		end = WordEnd(l.text, end+1)
	}
	if first := l.peek(start); !isLetter(first) && first != '_' {
		return at
	}
	l.heredocs = append(l.heredocs, heredoc{word: l.text[start:end], expands: !oneOf(quote, `'\`) && (quote != '"' || !l.has(bareEscapes))})
	if l.peek(end) == quote {
		end++
	}
	return end
}

// heredocBodies lexes the heredocs that were opened on the line which ends at an offset.
// One whose end word never comes was a shift.
func (l *lexer) heredocBodies(at int) int {
	for _, h := range l.heredocs {
		end := l.heredocEnd(at, h.word)
		if end < 0 {
			l.falseHeredocs++
			continue
		}
		l.heredocBody(at, end, h.expands)
		at = end
	}
	l.heredocs = l.heredocs[:0]
	return at
}

func (l *lexer) heredocBody(from, to int, expands bool) {
	body := span{form: multiline}
	for _, s := range l.spans {
		if expands && s.open == `"` {
			body.hole = s.hole
		}
	}
	inner := l.within(l.Language, from, to)
	inner.falseHeredocs = maxFalseHeredocs // none is looked for inside another
	inner.quoted(0, body)
}

func (l *lexer) heredocEnd(at int, word string) int {
	for at < len(l.text) {
		end := find(l.text, at+1, "\n")
		rest, ok := strings.CutPrefix(strings.TrimLeft(l.text[at+1:end], " \t"), word)
		if ok && (strings.TrimSpace(rest) == "" || l.has(phpTags) && oneOf(rest[0], ";,)")) {
			return end - len(rest)
		}
		at = end
	}
	return -1
}
