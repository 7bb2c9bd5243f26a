package inline

import (
	"strconv"
	"strings"

	"worldmodel/internal/action"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	stringToken
	symbolToken
)

type token struct {
	kind tokenKind
	text string
}

type lexer struct {
	rest     string
	language Language
	depth    int // of brackets, in which a line break ends nothing
	indent   int // of the line
	tokens   int // read so far
	last     token
	variable func(name string) string // what a string interpolates
}

func (l *lexer) next() token {
	l.last = l.scan()
	l.tokens++
	return l.last
}

func (l *lexer) scan() token {
	l.skipBlank()
	if l.rest == "" {
		return token{}
	}
	length := 0
	for length < len(l.rest) && isWordByte(l.rest[length]) {
		length++
	}
	word, after := l.rest[:length], l.rest[length:]
	switch {
	case after != "" && strings.IndexByte("'\"`", after[0]) >= 0 && length <= 2 && strings.Trim(word, "rRbBfFuU") == "":
		l.rest = after
		return token{stringToken, l.quoted(strings.ToLower(word))}
	case length > 0:
		l.rest = after
		return token{wordToken, word}
	case l.rest[0] == '/' && l.language != Python && l.last.kind == symbolToken && listed(l.last.text, "(", ",", "="):
		l.upTo("/", 1) // a regular expression
		return token{stringToken, action.Unknown}
	}
	return l.symbol()
}

func (l *lexer) symbol() token {
	length := 1
	switch c := l.rest[0]; {
	case c == '\n':
		l.indent = len(l.rest) - 1 - len(strings.TrimLeft(l.rest[1:], " \t"))
	case c == '(' || c == '[' || c == '{' && l.language == Python:
		l.depth++
	case c == ')' || c == ']' || c == '}' && l.language == Python:
		l.depth = max(l.depth-1, 0)
	case len(l.rest) > 1 && (l.rest[1] == '=' && strings.IndexByte("=!<>+", c) >= 0 || l.rest[:2] == "=>"):
		length = 2
	}
	text := l.rest[:length]
	l.rest = l.rest[length:]
	return token{symbolToken, text}
}

func (l *lexer) skipBlank() {
	for {
		l.rest = strings.TrimLeft(l.rest, " \t\r")
		switch script := l.language == JavaScript; {
		case strings.HasPrefix(l.rest, "\n") && l.depth > 0:
			l.rest = l.rest[1:]
		case strings.HasPrefix(l.rest, "\\\n"):
			l.rest = l.rest[2:]
		case script && strings.HasPrefix(l.rest, "/*"):
			_, l.rest, _ = strings.Cut(l.rest[2:], "*/")
		case script && strings.HasPrefix(l.rest, "//"), !script && strings.HasPrefix(l.rest, "#"):
			comment, _, _ := strings.Cut(l.rest, "\n")
			l.rest = l.rest[len(comment):]
		default:
			return
		}
	}
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// upTo takes the text from start to the next closer that is not escaped.
func (l *lexer) upTo(closer string, start int) string {
	end := start
	for ; end < len(l.rest) && !strings.HasPrefix(l.rest[end:], closer); end++ {
		if l.rest[end] == '\\' {
			end++
		}
	}
	body := l.rest[start:min(end, len(l.rest))]
	l.rest = l.rest[min(end+len(closer), len(l.rest)):]
	return body
}

func (l *lexer) quoted(prefix string) string {
	quote := l.rest[:1]
	if triple := quote + quote + quote; l.language == Python && strings.HasPrefix(l.rest, triple) {
		quote = triple
	}
	body := l.upTo(quote, len(quote))
	plain := unescape
	if strings.Contains(prefix, "r") || l.language == Ruby && quote == "'" {
		plain = func(s string) string { return s }
	}
	switch {
	case strings.Contains(prefix, "f"):
		return l.interpolate(body, "{", func(s string) string { return plain(strings.ReplaceAll(s, "}}", "}")) })
	case quote == "`":
		return l.interpolate(body, "${", plain)
	case l.language == Ruby && quote == `"`:
		if before, _, found := strings.Cut(body, "$"); found { // a variable of PHP
			body = before + action.Unknown
		}
		return l.interpolate(body, "#{", plain)
	}
	return plain(body)
}

// interpolate fills the holes of a string. One that holds more than a name is unknown.
func (l *lexer) interpolate(body, opener string, plain func(string) string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(body, opener)
		switch {
		case !found:
			return out.String() + plain(before)
		case opener == "{" && strings.HasPrefix(rest, "{"):
			out.WriteString(plain(before) + opener)
			body = rest[1:]
		case opener != "{" && strings.HasSuffix(before, `\`):
			out.WriteString(plain(before) + opener)
			body = rest
		default:
			var name string
			name, body, _ = strings.Cut(rest, "}")
			if out.WriteString(plain(before) + l.variable(name)); strings.Contains(name, "{") {
				return out.String()
			}
		}
	}
}

func unescape(body string) string {
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(body, `\`)
		if out.WriteString(plain); !found || rest == "" {
			return out.String()
		}
		if r, _, tail, err := strconv.UnquoteChar(body[len(plain):], 0); err == nil {
			out.WriteRune(r)
			body = tail
			continue
		}
		switch body = rest[1:]; rest[0] {
		case '\n':
		case '\'', '"', '`':
			out.WriteByte(rest[0])
		default:
			out.WriteString(`\` + rest[:1])
		}
	}
}
