package rules

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"worldmodel/internal/action"
	"worldmodel/internal/source"
)

const (
	maxLiterals = 64        // of which a match must hold one; with more, none is looked for
	maxRetries  = 2         // of a search whose matches may hide others
	subject     = "subject" // names the group that follows an expression's leading context
)

// expression is a regular expression that is compiled only for a text which holds one of its literals.
type expression struct {
	tree     *syntax.Regexp
	literals []string // in lower case; none if a match need hold none
	compiled *regexp.Regexp
}

func parseExpression(text string) (*expression, error) {
	tree, err := syntax.Parse(text, syntax.Perl&^syntax.OneLine)
	if err != nil {
		return nil, err
	}
	return &expression{tree: tree, literals: requiredLiterals(tree)}, nil
}

func (e *expression) find(d *document, s sight) []match {
	inText := func(literal string) bool { return strings.Contains(d.folded(), literal) }
	if len(e.literals) > 0 && !slices.ContainsFunc(e.literals, inText) {
		return nil
	}
	if e.compiled == nil {
		var err error
		if e.compiled, err = regexp.Compile(withSubject(e.tree).String()); err != nil {
			return nil
		}
	}
	if hasLiteral(e.tree, "\r") {
		d = &document{File: &source.File{Text: d.original, Language: d.Language}}
	}
	found, masked := e.search(d, d.Text, s)
	for retries := maxRetries; masked != nil && retries > 0; retries-- {
		found, masked = e.search(d, string(masked), s)
	}
	return found
}

// search matches in text, which is the document's but for masked bytes. A match that starts in a comment or
// string and runs on into code may hide a true one: then it also returns the text with those starts masked.
func (e *expression) search(d *document, text string, s sight) (found []match, masked []byte) {
	group := max(e.compiled.SubexpIndex(subject), 0)
	for _, at := range e.compiled.FindAllStringSubmatchIndex(text, -1) {
		m := match{text: d.Text, start: max(at[2*group], at[0]), end: at[1]}
		switch {
		case m.start == m.end || strings.HasPrefix(d.Text[m.start:], action.Unknown):
		case s.everything:
			found = append(found, m)
		case e.sees(d, m, s):
			if !e.leansOnComment(d, at[0], m) {
				found = append(found, m)
			}
		default:
			masked = maskUpToCode(masked, text, d, m)
		}
	}
	return found, masked
}

// sees leaves directives to the expressions that spell something out: [A-Z]{4} is not about TODO.
func (e *expression) sees(d *document, m match, s sight) bool {
	return s.sees(d, m.start, m.end) && (len(e.literals) > 0 || d.Class(m.start) != source.Comment)
}

// maskUpToCode copies text to masked when it first has something to mask.
func maskUpToCode(masked []byte, text string, d *document, m match) []byte {
	for at := m.start; at < m.end; at++ {
		if d.Class(at) == source.Code {
			if masked == nil {
				masked = []byte(text)
			}
			clear(masked[m.start:at])
			break
		}
	}
	return masked
}

// leansOnComment reports whether a match runs from code into a comment and needs what that says, as `catch.*any`
// does in `catch (e) { // any`. An expression that spells a comment's mark means to.
func (e *expression) leansOnComment(d *document, from int, m match) bool {
	if d.InComment(m.start) || hasLiteral(e.tree, "/") || hasLiteral(e.tree, "#") || hasLiteral(e.tree, "--") {
		return false
	}
	var blanked []byte
	for at := m.start; at < m.end; at++ {
		if d.Class(at) == source.Comment && d.Text[at] != '\n' {
			if blanked == nil {
				blanked = []byte(d.Text[from:m.end])
			}
			blanked[at-from] = 0
		}
	}
	return blanked != nil && !e.compiled.Match(blanked)
}

// withSubject puts a group around what follows leading context such as `^.*` or `(^|\W)`, so that
// a match is judged by where its subject starts.
func withSubject(tree *syntax.Regexp) *syntax.Regexp {
	if tree.Op != syntax.OpConcat {
		return tree
	}
	first := slices.IndexFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !isContext(sub) })
	if first <= 0 || !slices.ContainsFunc(tree.Sub[:first], takesText) {
		return tree
	}
	rest := &syntax.Regexp{Op: syntax.OpConcat, Sub: tree.Sub[first:]}
	if matchesEmpty(rest) {
		return tree
	}
	var parts []*syntax.Regexp
	for _, context := range tree.Sub[:first] {
		lazy := *context
		lazy.Flags |= syntax.NonGreedy
		parts = append(parts, &lazy)
	}
	group := &syntax.Regexp{Op: syntax.OpCapture, Name: subject, Sub: []*syntax.Regexp{rest}}
	return &syntax.Regexp{Op: syntax.OpConcat, Sub: append(parts, group)}
}

// isContext reports whether a part names nothing in particular: a position, white space, or all but some characters.
func isContext(part *syntax.Regexp) bool {
	switch part.Op {
	case syntax.OpLiteral:
		return isBlank(string(part.Rune))
	case syntax.OpCharClass:
		n := len(part.Rune)
		return n > 0 && (part.Rune[n-1] <= ' ' || part.Rune[0] == 0 && part.Rune[n-1] == utf8.MaxRune)
	}
	return !slices.ContainsFunc(part.Sub, func(sub *syntax.Regexp) bool { return !isContext(sub) })
}

func takesText(part *syntax.Regexp) bool { return len(part.Sub) > 0 || !matchesEmpty(part) }

func hasLiteral(tree *syntax.Regexp, text string) bool {
	return tree.Op == syntax.OpLiteral && strings.Contains(string(tree.Rune), text) ||
		slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return hasLiteral(sub, text) })
}

func matchesEmpty(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, matchesEmpty)
	case syntax.OpStar, syntax.OpQuest:
		return true
	case syntax.OpRepeat:
		return tree.Min == 0 || matchesEmpty(tree.Sub[0])
	}
	return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !matchesEmpty(sub) })
}

// requiredLiterals returns texts, with ASCII in lower case, of which every match holds one. None holds a line end.
func requiredLiterals(tree *syntax.Regexp) []string {
	var literals []string
	switch tree.Op {
	case syntax.OpLiteral:
		unsure := func(r rune) bool {
			return r == '\r' || r == '\n' || r == utf8.RuneError || r >= utf8.RuneSelf && tree.Flags&syntax.FoldCase != 0
		}
		for part := range strings.FieldsFuncSeq(string(tree.Rune), unsure) {
			literals = rarer(literals, []string{lowerASCII(part)})
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if tree.Op == syntax.OpRepeat && tree.Min == 0 {
			return nil
		}
		for _, sub := range tree.Sub {
			literals = rarer(literals, requiredLiterals(sub))
		}
	case syntax.OpAlternate:
		for _, sub := range tree.Sub {
			some := requiredLiterals(sub)
			if literals = append(literals, some...); len(some) == 0 || len(literals) > maxLiterals {
				return nil
			}
		}
	}
	return literals
}

// rarer returns the list whose shortest literal is longer.
func rarer(a, b []string) []string {
	shortest := func(list []string) int {
		if len(list) == 0 {
			return 0
		}
		return len(slices.MinFunc(list, func(x, y string) int { return len(x) - len(y) }))
	}
	if shortest(b) > shortest(a) {
		return b
	}
	return a
}
