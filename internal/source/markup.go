package source

import "strings"

// markup lexes HTML and its kin: tags, scripts, styles and template expressions are code, and text is a string.
func (l *lexer) markup(at int) {
	script := newLexer(named(".ts"), l.text, l.classes)
	if l.layout == braced && l.starts(at, "---") {
		at = l.embed(".ts", at+3, find(l.text, at+3, "\n---"))
	}
	for at < len(l.text) {
		switch c := l.text[at]; {
		case c != '<' && c != '{':
			at = l.mark(at, at+1, String)
		case l.starts(at, "<!--"):
			at = l.comment(at, span{open: "<!--", close: "-->"})
		case l.starts(at, "<%"):
			at = find(l.text, at, "%>")
		case l.starts(at, "{%"):
			at = find(l.text, at, "%}")
		case c == '<' && (isLetter(l.peek(at+1)) || oneOf(l.peek(at+1), "/!?")):
			at = l.tag(at, script)
		case c == '{' && l.layout == braced:
			at = script.code(min(at+2, l.afterBlockMark(at)), "}") + 1
		case l.starts(at, "{{") && !l.has(data):
			at = l.embed(".ts", at+2, find(l.text, at, "}}"))
		default:
			at = l.mark(at, at+1, String)
		}
	}
}

// afterBlockMark steps over the slash of Svelte's {/if}, which opens no regular expression.
func (l *lexer) afterBlockMark(brace int) int {
	if l.peek(brace+1) == '/' && isLetter(l.peek(brace+2)) {
		return brace + 2
	}
	return brace + 1
}

// embed lexes the text between two offsets in another language.
func (l *lexer) embed(ending string, from, to int) int {
	l.within(named(ending), from, to).code(0, "")
	return to
}

func (l *lexer) tag(start int, script *lexer) int {
	name := l.tagName(start + 1)
	at := start + 1 + len(name)
	for attribute := at; at < len(l.text) && l.text[at] != '>'; {
		switch c := l.text[at]; {
		case c == '"' || c == '\'':
			at = l.attributeValue(l.text[attribute:at], at)
			attribute = at
		case c == '{' && l.layout == braced:
			at = script.code(at+1, "}") + 1
		case IsSpace(c):
			at++
			attribute = at
		default:
			at++
		}
	}
	if at >= len(l.text) || l.text[at-1] == '/' {
		return at + 1
	}
	return l.rawContent(name, l.text[start:at], at+1)
}

func (l *lexer) attributeValue(name string, at int) int {
	quote := l.text[at : at+1]
	if l.has(data) || !holdsCode(name) {
		return l.span(at, span{open: quote, close: quote, form: multiline | raw})
	}
	end := l.embed(".ts", l.mark(at, at+1, OpenQuote), find(l.text, at+1, quote))
	return l.mark(end, end+1, CloseQuote)
}

// holdsCode reports whether an attribute is an event's handler, or a binding of Vue, Alpine or Angular.
func holdsCode(attribute string) bool {
	if strings.HasPrefix(attribute, "on") {
		return !Listed("once only online", attribute[:WordEnd(attribute, 0)])
	}
	return oneOf(byteAt(attribute, 0), "@:([*") || strings.HasPrefix(attribute, "v-") || strings.HasPrefix(attribute, "x-")
}

// rawContent lexes what a script or a style holds.
func (l *lexer) rawContent(name, tag string, at int) int {
	isScript := strings.EqualFold(name, "script")
	if !isScript && !strings.EqualFold(name, "style") {
		return at
	}
	end := find(l.text, at, "</"+name)
	switch {
	case !isScript:
		return l.embed(".scss", at, end)
	case strings.Contains(tag, "type=") && (strings.Contains(tag, "json") || strings.Contains(tag, "template")):
		return l.mark(at, end, String)
	case strings.Contains(tag, `lang="ts"`):
		return l.embed(".ts", at, end)
	}
	return l.embed(".js", at, end)
}
