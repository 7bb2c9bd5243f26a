package source

import (
	"strings"
	"unicode/utf8"
)

// maxDepth bounds the recursion through strings in code in strings, and through JSX.
const maxDepth = 200

// lexer fills in the classes of a text. Its methods take the offset at which something may start and return
// the offset just past it, which is the same offset if it does not start there.
type lexer struct {
	*Language
	text    string
	classes []Class
	stops   [256]stop
	depth   int

	noRegexBefore int            // a failed search for the end of a regular expression is not repeated
	conditionEnd  int            // the offset past the bracket that last closed `if (…)`
	heredocs      []heredoc      // those that start on the next line
	falseHeredocs int            // those whose end word never came
	lastClosing   map[string]int // where each JSX tag is last closed
}

// stop is why the lexer looks at a byte of code.
type stop uint8

const (
	mayNest stop = 1 << iota // or end a piece of code
	mayOpen                  // a comment, a string or the like
)

func newLexer(language *Language, text string, classes []Class) *lexer {
	l := &lexer{Language: language, text: text, classes: classes}
	for _, s := range language.spans {
		l.stops[s.open[0]] = mayOpen
	}
	for _, c := range []byte("[</\\%~?\n") {
		l.stops[c] = mayOpen
	}
	for _, c := range []byte("(){}[]:") {
		l.stops[c] |= mayNest
	}
	return l
}

// within returns a lexer that sees only the text between two offsets, and counts from the first.
func (l *lexer) within(language *Language, from, to int) *lexer {
	return newLexer(language, l.text[from:to], l.classes[from:to])
}

func (l *lexer) run(at int) {
	switch l.layout {
	case document:
		l.mark(at, len(l.text), Prose)
	case markup, braced:
		l.markup(at)
	case yaml:
		l.yaml(at)
	case program:
		if at == 0 && (l.starts(0, "#!/") || l.starts(0, "#! /")) {
			at = l.span(0, span{open: "#!", form: comment})
		}
		if l.has(phpTags) && strings.Contains(l.text, "<?") {
			at = l.outsidePHP(at)
		}
		l.code(at, "")
	}
}

func (l *lexer) has(t trait) bool { return l.traits&t != 0 }

func (l *lexer) peek(at int) byte { return byteAt(l.text, at) }

func (l *lexer) starts(at int, prefix string) bool {
	return at <= len(l.text) && strings.HasPrefix(l.text[at:], prefix)
}

// mark gives a class to the bytes between two offsets, and returns the second, or the end of the text.
func (l *lexer) mark(from, to int, class Class) int {
	to = min(to, len(l.text))
	for i := from; i < to; i++ {
		l.classes[i] = class
	}
	return to
}

// code lexes up to the first of the bytes in ends that is outside brackets, and returns its offset.
func (l *lexer) code(at int, ends string) int {
	if l.depth >= maxDepth {
		return at
	}
	l.depth++
	defer func() { l.depth-- }()
	for brackets, condition := 0, -1; at < len(l.text); {
		c := l.text[at]
		if l.stops[c] == 0 {
			at++
			continue
		}
		if brackets == 0 && ends != "" && oneOf(c, ends) {
			return at
		}
		if l.stops[c]&mayOpen != 0 {
			if next := l.literal(at); next > at {
				at = next
				continue
			}
		}
		switch c {
		case '(', '[', '{':
			if c == '(' && l.has(regexLiterals) && l.opensCondition(at) {
				condition = brackets
			}
			brackets++
		case ')', ']', '}':
			if brackets = max(brackets-1, 0); brackets == condition {
				l.conditionEnd, condition = at+1, -1
			}
		}
		at++
	}
	return len(l.text)
}

// literal lexes a comment, a string or the like.
func (l *lexer) literal(at int) int {
	if next := l.beforeSpans(at); next > at {
		return next
	}
	for i := range l.spans {
		if s := &l.spans[i]; s.open[0] == l.text[at] && l.opens(at, s) {
			return l.span(at, *s)
		}
	}
	return l.afterSpans(at)
}

func (l *lexer) opens(at int, s *span) bool {
	before := l.peek(at - 1)
	switch {
	case !l.starts(at, s.open):
		return false
	case s.form&lineStart != 0:
		return at == 0 || before == '\n'
	case s.form&wordStart != 0:
		return at == 0 || IsSpace(before) || oneOf(before, ";&|(")
	case s.form&character != 0:
		return l.isCharacter(at)
	}
	return !isLetter(s.open[0]) || !AfterWord(l.text, at)
}

func (l *lexer) isCharacter(at int) bool {
	if l.peek(at+1) == '\\' {
		return true
	}
	_, size := utf8.DecodeRuneInString(l.text[at+1:])
	return l.peek(at+1+size) == '\''
}

func (l *lexer) span(at int, s span) int {
	if s.form&comment != 0 {
		return l.comment(at, s)
	}
	if l.has(formatPrefix) && l.isFormatString(at) {
		s.hole = "{"
	}
	return l.quoted(l.mark(at, at+len(s.open), OpenQuote), s)
}

func (l *lexer) comment(at int, s span) int {
	body := l.mark(at, at+len(s.open), OpenComment)
	if s.close == "" {
		return l.mark(body, l.lineCommentEnd(body, s), Comment)
	}
	if s.form&nested == 0 {
		return l.mark(body, find(l.text, body, s.close)+len(s.close), Comment)
	}
	return l.mark(body, l.balanced(body, s.open, s.close), Comment)
}

func (l *lexer) lineCommentEnd(at int, s span) int {
	if l.has(phpTags) {
		for at < len(l.text) && l.text[at] != '\n' && !l.starts(at, "?>") {
			at++
		}
		return at
	}
	at = find(l.text, at, "\n")
	for s.form&spliced != 0 && at < len(l.text) && l.text[at-1] == '\\' {
		at = find(l.text, at+1, "\n")
	}
	return at
}

// balanced returns the offset past the closer that matches an opener which ends at an offset.
func (l *lexer) balanced(at int, opener, closer string) int {
	for depth := 1; depth > 0 && at < len(l.text); {
		switch {
		case l.starts(at, closer):
			depth, at = depth-1, at+len(closer)
		case l.starts(at, opener):
			depth, at = depth+1, at+len(opener)
		default:
			at++
		}
	}
	return at
}

// quoted lexes the rest of a string. One that is left open ends with its line, so a stray quote spoils no more.
func (l *lexer) quoted(at int, s span) int {
	class := String
	if s.form&prose != 0 {
		class = Prose
	}
	for at < len(l.text) {
		switch c := l.text[at]; {
		case s.close != "" && c == s.close[0] && l.starts(at, s.close):
			if s.form&doubled == 0 || !l.starts(at+len(s.close), s.close) {
				return l.mark(at, at+len(s.close), CloseQuote)
			}
			at = l.mark(at, at+2*len(s.close), class)
		case c == '\n' && s.form&multiline == 0:
			return at
		case s.hole != "" && c == s.hole[0] && l.starts(at, s.hole):
			at = l.hole(at, s)
		case c == '$' && s.form&parameters != 0 && l.peek(at+1) == '{':
			at = l.parameter(at, s)
		case c == '\\' && s.form&raw == 0:
			at = l.mark(at, at+l.escapeSize(at, s), class)
		default:
			l.classes[at] = class
			at++
		}
	}
	return at
}

// parameter lexes ${a:-"b"} in a string of the shell's, which the inner quotes do not end.
func (l *lexer) parameter(at int, s span) int {
	end := l.quoted(at, span{close: "}", hole: s.hole})
	return l.mark(end-1, end, String)
}

func (l *lexer) escapeSize(at int, s span) int {
	switch {
	case s.hole == "{" && l.peek(at+1) == '{':
		return 1
	case l.starts(at+1, "\r\n"), s.hole == "{" && l.starts(at+1, "N{"):
		return 3
	}
	return 2
}

func (l *lexer) hole(at int, s span) int {
	ends := "}"
	switch {
	case s.hole == "{" && l.peek(at+1) == '{':
		return l.mark(at, at+2, String)
	case s.hole == "{":
		ends = "}:" // a format follows the colon
	case strings.HasSuffix(s.hole, "("):
		ends = ")"
	}
	end := l.code(l.mark(at, at+len(s.hole), String), ends)
	if oneOf(l.peek(end), ends) {
		return l.mark(end, end+1, String)
	}
	return end
}
