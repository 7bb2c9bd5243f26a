package source

import "strings"

// maxTagNames bounds the searches for closing tags, each of which may read the whole text.
const maxTagNames = 128

func (l *lexer) jsx(at int) int {
	name := l.tagName(at + 1)
	after := at + 1 + len(name)
	isTag := isLetter(l.peek(at+1)) || l.peek(at+1) == '>'
	if !isTag || l.peek(after) == ',' || l.starts(after, " extends ") || !l.wantsValue(at) {
		return at
	}
	return l.element(at)
}

func (l *lexer) tagName(at int) string {
	end := WordEnd(l.text, at)
	for oneOf(l.peek(end), ".-:") {
		end = WordEnd(l.text, end+1)
	}
	return l.text[at:end]
}

func (l *lexer) element(at int) int {
	if l.depth >= maxDepth {
		return at + 1
	}
	l.depth++
	defer func() { l.depth-- }()
	name := l.tagName(at + 1)
	at += 1 + len(name)
	for angles := 0; at < len(l.text); {
		switch c := l.text[at]; {
		case l.starts(at, "/>"):
			return at + 2
		case c == '>' && angles == 0:
			if l.isClosed(name, at) {
				return l.children(at + 1)
			}
			return at + 1 // a type parameter, as in <T>(x: T) => T
		case c == '>':
			angles, at = angles-1, at+1
		case c == '<':
			angles, at = angles+1, at+1
		case c == '{':
			at = l.code(at+1, "}") + 1
		case c == '"' || c == '\'':
			at = l.span(at, span{open: l.text[at : at+1], close: l.text[at : at+1], form: multiline | raw})
		case l.starts(at, "//") || l.starts(at, "/*"):
			at = l.literal(at)
		case oneOf(c, ";()"):
			return at // no tag after all
		default:
			at++
		}
	}
	return len(l.text)
}

func (l *lexer) isClosed(name string, at int) bool {
	last, known := l.lastClosing[name]
	if !known {
		if len(l.lastClosing) >= maxTagNames {
			return true
		}
		if l.lastClosing == nil {
			l.lastClosing = map[string]int{}
		}
		last = strings.LastIndex(l.text, "</"+name+">")
		if last < at && len(name) > 1 && strings.Contains(l.text[at:], "</"+name+"\n") {
			last = len(l.text)
		}
		l.lastClosing[name] = last
	}
	return last > at
}

func (l *lexer) children(at int) int {
	for at < len(l.text) {
		switch c := l.text[at]; {
		case c == '{':
			at = l.code(at+1, "}") + 1
		case l.starts(at, "</"):
			return min(find(l.text, at, ">")+1, len(l.text))
		case c == '<' && (isLetter(l.peek(at+1)) || l.peek(at+1) == '>'):
			at = l.element(at)
		default:
			at = l.mark(at, at+1, String)
		}
	}
	return len(l.text)
}
