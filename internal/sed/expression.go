package sed

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"worldmodel/internal/overlay"
)

// maxPattern bounds a regular expression, in bytes and in compiled instructions.
const maxPattern = 2000

// Expression is a regular expression whose use is paid for from a budget.
type Expression struct {
	re   *regexp.Regexp
	size int
}

// Syntax is how an expression is written and matched. The zero value is POSIX's basic syntax with GNU's extensions.
type Syntax struct {
	Extended, Perl, Fixed bool
	FoldCase              bool
	Words                 bool // a match has no letter, digit or _ next to it
}

// Compile fails on back-references and look-around, which Go lacks, and when the budget is spent.
func Compile(pattern string, how Syntax, spend func(int) bool) (*Expression, bool) {
	ok := true
	if how.Fixed {
		pattern = regexp.QuoteMeta(pattern)
	} else if !how.Perl {
		pattern, ok = translate(pattern, how.Extended)
	}
	if !ok {
		return nil, false
	}
	if how.Words {
		pattern = `(?:^|\W)(?:` + pattern + `)(?:\W|$)`
	}
	if how.FoldCase {
		pattern = "(?i)" + pattern
	}
	e, ok := compileGo("(?s)"+pattern, spend)
	if ok {
		e.re.Longest()
	}
	return e, ok
}

func compileGo(pattern string, spend func(int) bool) (*Expression, bool) {
	if len(pattern) > maxPattern || !overlay.Known(pattern) || !spend(4096) {
		return nil, false
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || size(tree) > maxPattern || !spend(256*size(tree)) {
		return nil, false
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, false
	}
	return &Expression{re, size(tree)}, true
}

// size is about the number of instructions that an expression compiles to.
func size(tree *syntax.Regexp) int {
	total := 1
	if tree.Op == syntax.OpLiteral {
		total = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		total += size(sub)
	}
	if tree.Op == syntax.OpRepeat {
		total *= max(tree.Min, tree.Max, 1)
	}
	return min(total, maxPattern+1)
}

// find returns up to limit matches, or all of them if limit is negative. It fails when the budget is spent.
func (e *Expression) find(text string, limit int, spend func(int) bool) ([][]int, bool) {
	if prefix, _ := e.re.LiteralPrefix(); !strings.Contains(text, prefix) {
		return nil, spend(1 + len(text)/16)
	}
	cost := 1 + len(text)*(2+e.size)/4
	if !spend(cost) {
		return nil, false
	}
	// Each match may scan all the text again.
	affordable := max(2, overlay.MaxTotalBytes/cost)
	if limit < 0 || limit > affordable {
		matches := e.re.FindAllStringSubmatchIndex(text, affordable)
		return matches, spend(len(matches)*(32+cost/16)) && len(matches) < affordable
	}
	return e.re.FindAllStringSubmatchIndex(text, limit), spend(min(limit, len(text)) * (cost / 16))
}

// MatchesLine reports whether any line of text holds a match.
func (e *Expression) MatchesLine(text string, spend func(int) bool) bool {
	for line := range strings.Lines(text) {
		if matches, ok := e.find(strings.TrimSuffix(line, "\n"), 1, spend); !ok || len(matches) > 0 {
			return ok
		}
	}
	return false
}

func translate(pattern string, extended bool) (string, bool) {
	if len(pattern) > maxPattern {
		return "", false
	}
	var out strings.Builder
	for atStart := true; pattern != ""; {
		piece, length := translatePiece(pattern, extended, atStart)
		if length == 0 || strings.HasPrefix(pattern, `\<`) && !startsWord(pattern[2:]) ||
			strings.HasPrefix(pattern, `\>`) && !endsWord(out.String()) {
			return "", false
		}
		// To POSIX, the ? of .*? is one more repetition, where Go would make the first one lazy.
		if written := out.String(); piece != "?" || !strings.HasSuffix(written, "*") || strings.HasSuffix(written, `\*`) {
			out.WriteString(piece)
		}
		pattern, atStart = pattern[length:], piece == "(" || piece == "|" || piece == "^"
	}
	return out.String(), true
}

// Go's \b is either edge of a word, so it stands for \< or \> only next to a letter that must be there.
func startsWord(pattern string) bool {
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, `\(`), "(")
	return pattern != "" && isWordByte(pattern[0]) && strings.IndexAny(strings.TrimPrefix(pattern[1:], `\`), "*?{") != 0
}

func endsWord(translated string) bool {
	translated = strings.TrimSuffix(translated, ")")
	last := len(translated) - 1
	return last >= 0 && isWordByte(translated[last]) && !strings.HasSuffix(translated[:last], `\`)
}

func isWordByte(c byte) bool { return isAlphanumeric(c) || c == '_' }

// translatePiece returns Go's form of what pattern starts with, and how long that is, or 0 if there is none.
func translatePiece(pattern string, extended, atStart bool) (string, int) {
	c, rest := pattern[0], pattern[1:]
	switch {
	case c == '[':
		return translateBracket(pattern)
	case c == '\\' && rest != "":
		return translateEscape(rest, extended)
	case c == '*' && atStart:
		return `\*`, 1
	case c == '?' && extended && atStart:
		return "", 0
	case extended:
	case strings.IndexByte("(){}|+?", c) >= 0, c == '^' && !atStart,
		c == '$' && rest != "" && !strings.HasPrefix(rest, `\)`) && !strings.HasPrefix(rest, `\|`):
		return `\` + pattern[:1], 1
	}
	return pattern[:1], 1
}

func translateEscape(text string, extended bool) (string, int) {
	switch c := text[:1]; {
	case !extended && strings.ContainsAny(c, "(){}|+?"):
		return c, 2
	case c == "<" || c == ">":
		return `\b`, 2
	case strings.ContainsAny(c, "ntrwWsSbB"):
		return `\` + c, 2
	case c == "x" && len(text) > 2:
		return `\` + text[:3], 4
	case c == "`" || c == "'" || isAlphanumeric(text[0]):
		return "", 0
	default:
		return regexp.QuoteMeta(c), 2
	}
}

func translateBracket(pattern string) (string, int) {
	length := bracketLength(pattern)
	if length == 0 {
		return "", 0
	}
	var out strings.Builder
	for i := 0; i < length; i++ {
		if pattern[i] == '\\' && strings.IndexByte("ntr", pattern[i+1]) < 0 {
			out.WriteByte('\\') // a backslash is plain in here
		}
		out.WriteByte(pattern[i])
	}
	return out.String(), length
}

// bracketLength is that of the [...] with which text starts, or 0.
func bracketLength(text string) int {
	text = text[:min(len(text), maxPattern)]
	i := 1
	if strings.HasPrefix(text[i:], "^") {
		i++
	}
	for first := i; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "[:") {
			i += max(strings.Index(text[i:min(i+12, len(text))], ":]")+1, 0)
		} else if text[i] == ']' && i > first {
			return i + 1
		}
	}
	return 0
}

func isAlphanumeric(c byte) bool { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
