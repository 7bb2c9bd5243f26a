package edits

import (
	"slices"
	"strings"

	"worldmodel/internal/handiwork"
	"worldmodel/internal/source"
)

// token is a piece of code that a formatter leaves as it is. A name takes in its dots, as in console.log or .unwrap.
type token struct {
	text   string
	at     int
	isName bool
	called bool
}

// statement is a line of code together with those that its open brackets or a leading dot join to it.
type statement struct {
	tokens     []token
	start, end int
	key        string // the same however it is formatted
}

const (
	operatorBytes = "=!<>&|+-*/%^~?:"
	// passedOver are the words that may come and go around a call without making it another.
	passedOver = "new await"
)

type splitter struct {
	*source.File
	all      []statement
	current  statement
	brackets []byte
	dot      string // that waits for its name
	joins    bool   // the last token is a name, and no bracket has come since
}

// statementsOf leaves out comments, parentheses, braces, commas, semicolons and the kind of quotes.
func statementsOf(file *source.File) []statement {
	s := splitter{File: file}
	for at := 0; at < len(file.Text); {
		c := file.Text[at]
		switch {
		case c == '\n' && s.endsStatement(at):
			s.flush()
			at++
		case source.IsSpace(c) || file.InComment(at):
			at++
		default:
			if len(s.current.tokens) == 0 && s.current.end == 0 {
				s.current.start = at
			}
			at = s.read(at)
			s.current.end = at
		}
	}
	s.flush()
	return s.all
}

func (s *splitter) endsStatement(at int) bool {
	if len(s.current.tokens) == 0 {
		return true
	}
	if n := len(s.brackets); n > 0 && s.brackets[n-1] != '{' || s.dot != "" {
		return false
	}
	const longestIndent = 200
	next := strings.TrimLeft(s.Text[at+1:min(len(s.Text), at+longestIndent)], " \t")
	return !strings.HasPrefix(next, ".") && !strings.HasPrefix(next, "?.") || strings.HasPrefix(next, "..")
}

func (s *splitter) flush() {
	if len(s.current.tokens) > 0 {
		s.current.key = strings.Join(texts(s.current.tokens), "\x00")
		s.all = append(s.all, s.current)
	}
	s.current, s.dot, s.joins = statement{}, "", false
}

func texts(tokens []token) []string {
	all := make([]string, len(tokens))
	for i, t := range tokens {
		all[i] = t.text
	}
	return all
}

// read takes in what starts at an offset, and returns its end.
func (s *splitter) read(at int) int {
	end := at + 1
	if s.Class(at) != source.Code {
		for end < len(s.Text) && s.Class(end) != source.Code && !s.InComment(end) {
			end++
		}
		words := slices.Collect(handiwork.Words(s.Text[at:end]))
		s.add(token{text: `"` + strings.Join(words, " "), at: at})
		return end
	}
	if wordEnd := source.WordEnd(s.Text, at); wordEnd > at {
		return s.word(at, wordEnd)
	}
	for _, dot := range [...]string{".", "?.", "::", "->"} {
		if end := at + len(dot); strings.HasPrefix(s.Text[at:], dot) && (dot == "." || source.WordEnd(s.Text, end) > end) {
			s.dot = strings.TrimPrefix(dot, "?")
			return end
		}
	}
	c := s.Text[at]
	if strings.IndexByte("([{}]),;", c) >= 0 {
		s.punctuation(c)
		return end
	}
	for strings.IndexByte(operatorBytes, c) >= 0 && end < len(s.Text) && strings.IndexByte("=<>&|", s.Text[end]) >= 0 && s.Class(end) == source.Code {
		end++
	}
	s.add(token{text: s.Text[at:end], at: at})
	return end
}

// maxName keeps a chain of dots from taking quadratic time.
const maxName = 200

func (s *splitter) word(at, end int) int {
	if rest := s.Text[end:]; strings.HasPrefix(rest, "!(") || strings.HasPrefix(rest, "![") { // a macro
		end++
	}
	switch word, n := s.Text[at:end], len(s.current.tokens); {
	case s.dot != "" && s.joins && len(s.current.tokens[n-1].text) < maxName:
		s.current.tokens[n-1].text += s.dot + word
		s.dot = ""
	case s.dot == "" && source.Listed(passedOver, word):
		s.joins = false
	default:
		s.add(token{text: s.dot + word, at: at, isName: word[0] > '9' || word[0] == '$'})
	}
	return end
}

func (s *splitter) punctuation(c byte) {
	switch n := len(s.brackets); c {
	case '(', '[', '{':
		if s.brackets = append(s.brackets, c); c == '(' && s.joins {
			s.current.tokens[len(s.current.tokens)-1].called = true
		}
	case ')', ']', '}':
		s.brackets = s.brackets[:max(0, n-1)]
	}
	s.dot, s.joins = "", false
}

func (s *splitter) add(t token) {
	s.current.tokens, s.dot, s.joins = append(s.current.tokens, t), "", t.isName
}

// head returns the first name of a chain, which is "" for a method of some expression.
func head(chain string) string { return chain[:source.WordEnd(chain, 0)] }

// split returns what comes before a chain's last name, and that name.
func split(chain string) (receiver, name string) {
	start := source.WordStart(chain, len(strings.TrimSuffix(chain, "!")))
	return chain[:start], chain[start:]
}

func lineAt(text string, at int) string {
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:at], '\n')+1:], "\n")
	return line
}
