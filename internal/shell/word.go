package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/overlay"
)

// piece is a part of a field, with the characters that are still special in it.
type piece struct {
	text   string
	active string
}

const (
	globCharacters = "*?[]!^-"
	allCharacters  = globCharacters + "{},"
)

// expansion gathers the fields of one word.
type expansion struct {
	r      *runner
	splits bool
	pieces []piece
	fields []string
}

func (r *runner) arguments(words []*syntax.Word) []string {
	return r.expand(words, len(words) > 0 && touchesFiles(words[0].Lit()))
}

func (r *runner) expand(words []*syntax.Word, eager bool) []string {
	outer := r.eager
	r.eager = eager
	e := expansion{r: r, splits: true, fields: make([]string, 0, len(words))}
	for _, word := range words {
		e.word(word)
		e.endField()
	}
	r.eager = outer
	return e.fields
}

func (r *runner) fields(word *syntax.Word) []string {
	return r.expand([]*syntax.Word{word}, false)
}

// literal expands a word without splitting it or matching files, as in an assignment.
func (r *runner) literal(word *syntax.Word) string {
	e := expansion{r: r}
	e.word(word)
	return e.text()
}

// pattern is like literal, but what was quoted is escaped with backslashes.
func (r *runner) pattern(word *syntax.Word) string {
	e := expansion{r: r}
	e.word(word)
	return e.pattern()
}

func (e *expansion) word(word *syntax.Word) {
	if word == nil {
		return
	}
	for i, part := range word.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text := p.Value
			if i == 0 {
				text = e.tilde(text, len(word.Parts) == 1)
			}
			e.unquoted(text)
		case *syntax.SglQuoted:
			text := p.Value
			if p.Dollar {
				text = unescape(text, quoteEscapes)
			}
			e.add(text, "")
		case *syntax.DblQuoted:
			e.doubleQuoted(p)
		default:
			for n, value := range e.r.substitute(part) {
				if n > 0 {
					e.separate()
				}
				e.split(value)
			}
		}
	}
}

func (e *expansion) add(text, active string) {
	if !e.r.files.Spend(len(text) + 32) {
		text = unknown
	}
	e.pieces = append(e.pieces, piece{text, active})
}

// tilde expands a ~ at the start of a word, or of the value in one such as of=~/file, and returns the rest.
func (e *expansion) tilde(text string, whole bool) string {
	if name, _, ok := strings.Cut(text, "=~/"); ok && syntax.ValidName(name) {
		e.add(name+"=", "")
		text = text[len(name)+1:]
	}
	prefix, _, slash := strings.Cut(text, "/")
	switch {
	case !strings.HasPrefix(prefix, "~") || !slash && !whole:
		return text
	case prefix == "~":
		e.add(e.r.value("HOME"), "")
	case prefix == "~+":
		e.add(e.r.value("PWD"), "")
	default:
		e.add(unknown, "")
	}
	return text[len(prefix):]
}

func (e *expansion) unquoted(text string) {
	for {
		plain, rest, escaped := strings.Cut(text, `\`)
		if plain != "" {
			e.add(plain, allCharacters)
		}
		if !escaped || rest == "" {
			return
		}
		e.add(rest[:1], "")
		text = rest[1:]
	}
}

func (e *expansion) doubleQuoted(quoted *syntax.DblQuoted) {
	if len(quoted.Parts) == 0 {
		e.add("", "")
	}
	for _, part := range quoted.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			e.add(unquote(lit.Value, "$`\\\""), "")
			continue
		}
		for n, value := range e.r.substitute(part) {
			if n > 0 {
				e.separate()
			}
			e.add(value, "")
		}
	}
}

func (e *expansion) separate() {
	if e.splits {
		e.endField()
	} else {
		e.add(" ", "")
	}
}

func (e *expansion) split(value string) {
	for separators, count := e.r.separators(), 0; value != ""; count++ {
		at := strings.IndexAny(value, separators)
		if count == maxFields {
			e.r.exceedFields()
			value, at = unknown, -1
		}
		if at < 0 || !e.splits {
			e.add(value, globCharacters)
			return
		}
		if at > 0 {
			e.add(value[:at], globCharacters)
		}
		e.endField()
		value = strings.TrimLeft(value[at+1:], separators)
	}
}

func (r *runner) separators() string {
	if _, set := r.vars["IFS"]; set && len(r.value("IFS")) < 16 && overlay.Known(r.value("IFS")) {
		return r.value("IFS")
	}
	return " \t\n"
}

func (r *runner) exceedFields() { r.files.Exceed(maxFields, "words from one shell word") }

func (e *expansion) endField() {
	if len(e.pieces) == 0 {
		return
	}
	special := false
	for _, p := range e.pieces {
		special = special || p.active != "" && strings.ContainsAny(p.text, "*?[{")
	}
	if special {
		for _, pattern := range e.r.braces(e.pattern()) {
			e.fields = append(e.fields, e.r.glob(pattern)...)
		}
	} else {
		e.fields = append(e.fields, e.text())
	}
	e.pieces = e.pieces[:0]
}

func (e *expansion) text() string {
	if len(e.pieces) == 1 {
		return e.pieces[0].text
	}
	var text strings.Builder
	for _, p := range e.pieces {
		text.WriteString(p.text)
	}
	return text.String()
}

func (e *expansion) pattern() string {
	var pattern strings.Builder
	for _, p := range e.pieces {
		for _, c := range []byte(p.text) {
			if strings.IndexByte(allCharacters+`\`, c) >= 0 && strings.IndexByte(p.active, c) < 0 {
				pattern.WriteByte('\\')
			}
			pattern.WriteByte(c)
		}
	}
	return pattern.String()
}

// substitute gives the value of an expansion: one string, or for "$@" and its like one for each element.
func (r *runner) substitute(part syntax.WordPart) []string {
	var values []string
	switch p := part.(type) {
	case *syntax.ParamExp:
		values = r.parameter(p)
	case *syntax.CmdSubst:
		values = []string{strings.TrimRight(r.peek(r.capture(p.Stmts)), "\n")}
	case *syntax.ProcSubst:
		values = []string{r.processSubstitution(p)}
	default:
		r.substitutionsIn(part)
		return []string{unknown}
	}
	for _, value := range values {
		if !r.files.Spend(len(value) + 16) {
			return []string{unknown}
		}
	}
	return values
}

// unquote drops the backslash before each of the special characters.
func unquote(text, special string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(special, text[i+1]) >= 0 {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
