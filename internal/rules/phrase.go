package rules

import (
	"slices"
	"strings"
	"unicode/utf8"

	"worldmodel/internal/source"
)

const (
	// operators are the pairs of marks that belong to one token, so that == is not found in ===.
	operators = "== != <= >= => -> && || ?? ++ -- :: .. := += -= **"

	// builtins are names that mean something else as a member: model.eval() is not eval().
	builtins = "print println eval exec open input compile exit panic recover alert confirm prompt fetch require assert puts any " + keywords

	// keywords also mean something else as a key: { enum: [] } declares none.
	keywords = "var enum const let delete with new debugger"

	// globals are the objects whose members are the builtins themselves.
	globals = "window globalThis global builtins child_process Kernel"
)

// phrase is a sequence of whole tokens, with any white space between them.
type phrase struct {
	tokens   []token
	longest  string // of the tokens that every match holds as they are
	anyQuote bool   // it holds whole strings, which may be quoted in any way
}

type token struct {
	text   string
	spaced bool // white space comes before it
	isWord bool
}

func newPhrase(text string) phrase {
	p := phrase{anyQuote: strings.Count(text, `"`)%2 == 0 && strings.Count(text, "'")%2 == 0}
	for at := source.SkipSpace(text, 0); at < len(text); at = source.SkipSpace(text, at) {
		end := source.WordEnd(text, at)
		t := token{spaced: at > 0 && source.IsSpace(text[at-1]), isWord: end > at}
		if !t.isWord {
			_, size := utf8.DecodeRuneInString(text[at:])
			for end = at + size; joinsOperator(text, end); {
				end++
			}
		}
		t.text, at = text[at:end], end
		p.tokens = append(p.tokens, t)
		if len(t.text) > len(p.longest) && !isQuote(t.text[0]) && !isCommentMark(t.text) {
			p.longest = t.text
		}
	}
	return p
}

// joinsOperator reports whether the bytes on either side of an offset belong to one operator.
func joinsOperator(text string, at int) bool {
	return at > 0 && at < len(text) && source.Listed(operators, text[at-1:at+1])
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isCommentMark(text string) bool { return strings.Trim(text, "/*#-") == "" }

func (p phrase) find(d *document, s sight) []match {
	onlyInComment := false
	if !s.everything {
		p, onlyInComment = p.withoutCommentMark()
	}
	return p.matches(d, func(start, end int) bool {
		switch {
		case s.everything:
			return true
		case onlyInComment && d.Class(start) != source.Prose:
			return isDirective(d, start, end)
		case d.Class(start) == source.CloseQuote:
			return !p.anyQuote
		}
		return s.sees(d, start, end) && !p.isMember(d, start) && !p.isKey(d, end) && p.keepsSpaceInStrings(d, start)
	})
}

// isIn looks at comments and strings too.
func (p phrase) isIn(d *document) bool {
	return len(p.matches(d, func(int, int) bool { return true })) > 0
}

func (p phrase) matches(d *document, counts func(start, end int) bool) []match {
	text := d.Text
	if d.Language.AnyCase() {
		text, p = d.folded(), p.folded()
	}
	if len(p.tokens) == 0 || !strings.Contains(text, p.longest) {
		return nil
	}
	var found []match
	for at := 0; at < len(text); {
		skipped := p.next(text[at:])
		if skipped < 0 {
			break
		}
		start := at + skipped
		if at = p.end(text, start); at > start && p.isWhole(d, start, at) && counts(start, at) {
			found = append(found, match{text: d.Text, start: start, end: at})
		} else {
			at = max(start+1, source.WordEnd(text, start))
		}
	}
	return found
}

func (p phrase) folded() phrase {
	p.tokens, p.longest = slices.Clone(p.tokens), lowerASCII(p.longest)
	for i := range p.tokens {
		p.tokens[i].text = lowerASCII(p.tokens[i].text)
	}
	return p
}

// next returns the offset of the first place where the phrase may start, or -1.
func (p phrase) next(text string) int {
	first := p.tokens[0].text
	if p.anyQuote && isQuote(first[0]) && first != "`" {
		return strings.IndexAny(text, "\"'`")
	}
	return strings.Index(text, first)
}

// end returns the offset past the phrase if it starts at an offset, or else 0.
func (p phrase) end(text string, at int) int {
	for i, t := range p.tokens {
		if i > 0 {
			at = source.SkipSpace(text, at)
			if t.text == "." && (strings.HasPrefix(text[at:], "?.") || strings.HasPrefix(text[at:], "!.")) {
				at++
			}
		}
		requoted := p.anyQuote && (t.text == `"` || t.text == "'") && at < len(text) && isQuote(text[at])
		if !requoted && !strings.HasPrefix(text[at:], t.text) || t.isWord && source.AfterWord(text, at) {
			return 0
		}
		at += len(t.text)
	}
	return at
}

// isWhole reports whether no token of the text goes on beyond either end of a match.
func (p phrase) isWhole(d *document, start, end int) bool {
	text, first, last := d.Text, p.tokens[0], p.tokens[len(p.tokens)-1]
	if last.isWord && source.WordEnd(text, end) > end || joinsOperator(text, start) || joinsOperator(text, end) {
		return false
	}
	if !d.Language.DashedWords() {
		return true
	}
	dashBefore := first.isWord && start > 0 && text[start-1] == '-' && source.AfterWord(text, start-1)
	dashAfter := last.isWord && end < len(text) && text[end] == '-' && source.WordEnd(text, end+1) > end+1
	return !dashBefore && !dashAfter || d.InComment(start)
}

// isMember reports whether a builtin's name stands for something else at an offset: a.eval, $a->eval or --eval.
func (p phrase) isMember(d *document, start int) bool {
	before := d.Text[:start]
	if !source.Listed(builtins, p.tokens[0].text) {
		return false
	}
	if strings.HasSuffix(before, "->") || strings.HasSuffix(before, "-") && d.Language.DashedWords() {
		return true
	}
	owner, dotted := strings.CutSuffix(strings.TrimRight(before, " \t\n\\"), ".")
	if !dotted || d.Class(len(owner)) != source.Code || joinsOperator(before, len(owner)) {
		return false
	}
	name := owner[source.WordStart(owner, len(owner)):]
	isNumber := name != "" && strings.Trim(name, "0123456789") == ""
	return !isNumber && !source.Listed(globals, name)
}

// isKey reports whether a keyword that ends at an offset is the name of a property.
func (p phrase) isKey(d *document, end int) bool {
	return len(p.tokens) == 1 && strings.HasPrefix(d.Text[end:], ":") && d.Language.IsProgram() && source.Listed(keywords, p.tokens[0].text)
}

// keepsSpaceInStrings tells split(" ") from split(""), in a match that starts at an offset.
func (p phrase) keepsSpaceInStrings(d *document, at int) bool {
	for i, t := range p.tokens {
		next := source.SkipSpace(d.Text, at)
		if i > 0 && t.spaced != (next > at) && (d.Class(at) == source.String || d.Class(at) == source.CloseQuote) {
			return false
		}
		if at = next + len(t.text); t.text == "." && d.Text[next] != '.' {
			at++
		}
	}
	return true
}

// withoutCommentMark turns `// @ts-ignore` into `@ts-ignore`, which any kind of comment may hold.
func (p phrase) withoutCommentMark() (phrase, bool) {
	marks := 0
	for marks < len(p.tokens) && isCommentMark(p.tokens[marks].text) {
		marks++
	}
	if marks == 0 || marks == len(p.tokens) || !startsWithDirective(p.rest(marks)) {
		return p, false
	}
	p.tokens = p.tokens[marks:]
	return p, true
}

func (p phrase) rest(from int) string {
	var text strings.Builder
	for i, t := range p.tokens[from:] {
		if t.spaced && i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}
