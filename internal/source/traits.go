package source

import "strings"

// maxTag is the longest word or run of marks that may tag a raw string.
const maxTag = 64

// beforeSpans lexes the syntax that starts like one of the language's spans but is something else.
func (l *lexer) beforeSpans(at int) int {
	c := l.text[at]
	switch {
	case l.has(symbolQuotes) && oneOf(c, "\"'`#%/") && l.isSymbol(at):
		return at + 1
	case l.has(hashedRaw) && c == '"':
		return l.hashedRaw(at)
	case l.has(delimitedRaw) && c == '"' && l.peek(at-1) == 'R':
		return l.delimitedRaw(at)
	case l.has(longBrackets) && oneOf(c, "-["):
		return l.longBracket(at)
	case l.has(bareURLs) && l.starts(at, "//") && oneOf(l.peek(at-1), ":("), l.has(phpTags) && l.starts(at, "#["):
		return at + 1
	}
	return at
}

// afterSpans lexes the syntax that starts where no span does.
func (l *lexer) afterSpans(at int) int {
	switch c := l.text[at]; {
	case c == '\n':
		return l.heredocBodies(at)
	case c == '\\' && l.has(bareEscapes):
		return min(at+2, len(l.text))
	case c == '/' && l.has(regexLiterals):
		return l.regex(at)
	case c == '<' && l.has(jsx):
		return l.jsx(at)
	case c == '<' && l.has(heredocs):
		return l.heredoc(at)
	case c == '%' && l.has(percentLiterals), c == '~' && l.has(sigils):
		return l.sigil(at)
	case c == '?' && l.has(phpTags) && l.peek(at+1) == '>':
		return l.outsidePHP(at + 2)
	}
	return at
}

// isSymbol tells $' and ?" from the start of a string.
func (l *lexer) isSymbol(at int) bool {
	before := l.peek(at - 1)
	return (before == '$' || before == '?' && !AfterWord(l.text, at-1)) && l.classes[at-1] == Code
}

// wordBefore returns the word that ends at an offset, or its last few bytes.
func (l *lexer) wordBefore(at int) string {
	tail := l.text[max(at-maxTag, 0):at]
	return tail[WordStart(tail, len(tail)):]
}

func (l *lexer) isFormatString(quote int) bool {
	prefix := l.wordBefore(quote)
	return len(prefix) <= 2 && Listed("f fr rf t tr rt", strings.ToLower(prefix))
}

func (l *lexer) hashedRaw(quote int) int {
	start := quote
	for l.peek(start-1) == '#' && l.classes[start-1] == Code && quote-start < maxTag {
		start--
	}
	rust := Listed("r br cr", l.wordBefore(start))
	if start == quote && !rust {
		return quote
	}
	open := `"`
	if !rust && l.starts(quote, `"""`) {
		open = `"""`
	}
	return l.span(quote, span{open: open, close: open + l.text[start:quote], form: multiline | raw})
}

func (l *lexer) delimitedRaw(quote int) int {
	tag, _, ok := strings.Cut(l.text[quote+1:min(quote+maxTag, len(l.text))], "(")
	if !ok || !Listed("R LR uR UR u8R", l.wordBefore(quote)) {
		return quote
	}
	return l.span(quote, span{open: `"` + tag + "(", close: ")" + tag + `"`, form: multiline | raw})
}

func (l *lexer) longBracket(at int) int {
	bracket, kind := at, multiline|raw
	if l.starts(at, "--") {
		bracket, kind = at+2, block
	}
	end := bracket + 1
	for l.peek(end) == '=' && end-bracket < maxTag {
		end++
	}
	if l.peek(bracket) != '[' || l.peek(end) != '[' {
		return at
	}
	return l.span(at, span{open: l.text[at : end+1], close: "]" + l.text[bracket+1:end] + "]", form: kind})
}

// wantsValue reports whether an expression may start at an offset, where / and < are then not operators.
func (l *lexer) wantsValue(at int) bool {
	last := at - 1
	for last >= 0 && (IsSpace(l.text[last]) || l.classes[last] == Comment || l.classes[last] == OpenComment) {
		last--
	}
	if last < 0 {
		return true
	}
	c, before := l.text[last], l.peek(last-1)
	switch {
	case l.classes[last] != Code:
		return c == '{' // of a hole
	case c == ')':
		return last+1 == l.conditionEnd
	case c == '+' || c == '-':
		return before != c
	case c == '!':
		return !AfterWord(l.text, last) && !oneOf(before, ")]") || l.keywordBefore(last)
	case c == '>':
		return before == '=' || IsSpace(before)
	}
	return oneOf(c, "(,=:[&|?{};*%~^") || l.keywordBefore(last+1)
}

func (l *lexer) keywordBefore(at int) bool {
	const keywords = "return typeof case in of yield await default else do void delete throw if unless when and or not split"
	word := l.wordBefore(at)
	return Listed(keywords, word) && l.peek(at-len(word)-1) != '.'
}

func (l *lexer) opensCondition(bracket int) bool {
	before := strings.TrimSuffix(l.text[:bracket], " ")
	return (strings.HasSuffix(before, "if") || strings.HasSuffix(before, "while")) && Listed("if while", l.wordBefore(len(before)))
}

// isBareArgument reports whether a mark starts an argument without brackets, as in Ruby's `s.match /a/`.
func (l *lexer) isBareArgument(at int) bool {
	return l.has(percentLiterals) && l.peek(at-1) == ' ' && AfterWord(l.text, at-1) && !oneOf(l.peek(at+1), " =")
}

func (l *lexer) regex(at int) int {
	if at < l.noRegexBefore || !l.wantsValue(at) && !l.isBareArgument(at) {
		return at
	}
	end := at + 1
	for inSet := false; end < len(l.text) && l.text[end] != '\n'; end++ {
		switch c := l.text[end]; {
		case c == '\\':
			end++
		case c == '[' || c == ']':
			inSet = c == '['
		case c == '/' && !inSet:
			l.mark(l.mark(at, at+1, OpenQuote), end, String)
			return l.mark(end, end+1, CloseQuote)
		}
	}
	l.noRegexBefore = end
	return at
}

// sigil lexes Ruby's %w(a b) and Elixir's ~r/a/.
func (l *lexer) sigil(at int) int {
	open := at + 1
	if isLetter(l.peek(open)) {
		open++
	} else if l.has(sigils) || !l.wantsValue(at) {
		return at
	}
	c := l.peek(open)
	if pair := strings.IndexByte("([{<", c); pair >= 0 {
		body := l.mark(at, open+1, OpenQuote)
		if l.has(sigils) {
			return l.quoted(body, span{close: ")]}>"[pair : pair+1], form: multiline})
		}
		return l.mark(body, l.balanced(body, l.text[open:body], ")]}>"[pair:pair+1]), String)
	}
	if oneOf(c, "/|!") {
		return l.quoted(l.mark(at, open+1, OpenQuote), span{close: l.text[open : open+1]})
	}
	return at
}

func (l *lexer) outsidePHP(at int) int {
	return l.mark(at, find(l.text, at, "<?"), String)
}
