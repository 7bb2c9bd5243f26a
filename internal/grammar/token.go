package grammar

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a word, a phrase of the vocabulary, a name or a mark.
type token struct {
	entry
	text   string
	known  entry   // what the text is as a name
	ticked bool    // it was a code span
	quoted bool    // it was in quotation marks, where words are mentioned and not meant
	aside  []token // the brackets that follow it
}

func (t token) is(c class) bool { return t.class&c != 0 }

func has(tokens []token, c class) bool { return index(tokens, c) >= 0 }

func index(tokens []token, c class) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.is(c) })
}

// opening returns the first token that is more than a filler, or an empty one.
func opening(tokens []token) token {
	for _, t := range tokens {
		if !t.is(filler|and) || t.is(banWord) {
			return t
		}
	}
	return token{}
}

func spell(tokens []token) string {
	words := make([]string, 0, len(tokens))
	for _, t := range tokens[:min(len(tokens), 6)] {
		words = append(words, t.text)
	}
	return `"` + strings.Join(words, " ") + `"`
}

// isUnspaced reports whether a letter is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x3040 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

// codeSpan returns the content and the length of the code span that starts the text; the length is 0 if none does.
func codeSpan(text string) (content string, size int) {
	fence := text[:len(text)-len(strings.TrimLeft(text, "`"))]
	if fence == "" || len(fence) > 3 {
		return "", 0
	}
	end := strings.Index(text[len(fence):min(len(text), maxSentence)], fence)
	if end <= 0 {
		return "", 0
	}
	return strings.Join(strings.Fields(text[len(fence):len(fence)+end]), " "), end + 2*len(fence)
}

// quotation is codeSpan for quotation marks.
func quotation(text string) (content string, size int) {
	for _, pair := range [...][2]string{{`"`, `"`}, {"“", "”"}, {"「", "」"}, {"„", "“"}, {"«", "»"}, {"'", "'"}} {
		rest, ok := strings.CutPrefix(text[:min(len(text), maxSentence)], pair[0])
		if end := strings.Index(rest, pair[1]); ok && end > 0 && (pair[0] != "'" || !startsWithLetter(rest[end+1:]) && !strings.HasPrefix(rest, "s ")) {
			return rest[:end], len(pair[0]) + end + len(pair[1])
		}
	}
	return "", 0
}

func startsWithLetter(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r)
}

// tokenize reads one sentence.
func tokenize(sentence string) []token {
	tokens := joinPhrases(scan(strings.ReplaceAll(sentence, "’", "'")))
	return foldAsides(joinCommands(settle(tokens)))
}

// settle decides the words whose class depends on their neighbours, and drops the commas in "never, ever, do".
func settle(words []token) []token {
	var tokens []token
	for i := 0; i < len(words); i++ {
		t, rest := words[i], words[i+1:]
		isLabel, prior := len(rest) == 0 || opening(rest).is(colon|pause), token{}
		if i > 0 {
			prior = words[i-1]
		}
		switch {
		case t.is(except) && t.is(escape) && !isLabel && !opening(rest).is(copula): // "exception handling"
			t.class = 0
		case t.is(faulted) && t.is(nounal) && (!isLabel || i > 0 && !isMark(prior)): // "a bad idea"
			t.class = 0
		case t.text == "as" && !t.ticked && prior.is(comma):
			t.class = reason
		case t.is(comma) && prior.is(never) && len(rest) > 1 && rest[0].is(filler) && !rest[0].is(name):
			if rest[1].is(comma) {
				i += 2
			}
			continue
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func scan(text string) []token {
	var tokens []token
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if content, n := codeSpan(text); n > 0 {
			if size = n + suffixLength(text[n:]); content != "" {
				tokens = append(tokens, token{entry: entry{class: name}, text: content, known: knownName(content), ticked: true})
			}
		} else if content, n := quotation(text); n > 0 {
			size = n
			tokens = append(tokens, quotedToken(strings.Trim(content, "`")))
		} else if n := wordLength(text); n > 0 {
			size = n
			tokens = append(tokens, token{text: text[:n]})
		} else if mark, ok := markToken(r); ok {
			tokens = append(tokens, mark)
		}
		text = text[size:]
	}
	return tokens
}

// suffixLength measures what is stuck to a code span and means nothing: the s of a plural, or a hyphen.
func suffixLength(text string) int {
	if strings.HasPrefix(text, "s") && !startsWithLetter(text[1:]) || strings.HasPrefix(text, "-") && startsWithLetter(text[1:]) {
		return 1
	}
	return 0
}

func quotedToken(text string) token {
	t := token{text: text, known: knownName(text), quoted: true}
	if program, _, _ := strings.Cut(text, " "); knownName(program).class&(name|english) == name || program == text && looksLikeCode(text) {
		t.class = name
	}
	return t
}

func markToken(r rune) (token, bool) {
	t := token{text: string(r)}
	switch {
	case strings.ContainsRune(",，、", r):
		t.class = comma
	case strings.ContainsRune(":：", r):
		t.class = colon
	case strings.ContainsRune(";；—–→⇒|", r):
		t.class = pause
	case strings.ContainsRune("(（", r):
		t.text = "("
	case strings.ContainsRune(")）", r):
		t.text = ")"
	default:
		return t, isUnspaced(r) || wordIs(t.text, never|must)
	}
	return t, true
}

// wordLength measures the word that starts the text. It may hold the marks of code and paths, as in os.Exit(1).
func wordLength(text string) int {
	depth, end := 0, 0
	for i, r := range text {
		switch {
		case r == '(' && i > 0 && !strings.HasPrefix(text[i:], "(s)"):
			depth++
		case r == ')' && depth > 0:
			depth--
		case r < utf8.RuneSelf && (r <= ' ' || strings.ContainsRune("`\",;()|", r)):
			return trimWord(text[:end])
		case r >= utf8.RuneSelf && (isUnspaced(r) || !unicode.IsLetter(r)):
			return trimWord(text[:end])
		}
		if depth == 0 {
			end = i + utf8.RuneLen(r)
		}
	}
	return trimWord(text[:end])
}

func trimWord(word string) int {
	if strings.HasPrefix(word, ":") {
		return 0
	}
	return len(strings.TrimRight(word, ".:!?"))
}

// joinPhrases looks up the longest phrase at each word.
func joinPhrases(words []token) []token {
	v := loadVocabulary()
	var tokens []token
	for i := 0; i < len(words); i++ {
		t := words[i]
		if t.class != 0 || t.quoted {
			tokens = append(tokens, t)
			continue
		}
		for j, text := i, t.text; ; j++ {
			key := strings.ToLower(text)
			if word, known := v.words[key], v.names[key]; word.class|known.class != 0 {
				t, i = token{entry: word, known: known, text: text}, j
			}
			if !v.prefixes[key] || j+1 == len(words) || words[j+1].class != 0 || words[j+1].quoted {
				break
			}
			if r, _ := utf8.DecodeRuneInString(text); !isUnspaced(r) {
				text += " "
			}
			text += words[j+1].text
		}
		if n := len(tokens); n > 0 && tokens[n-1].known.class != 0 && strings.Trim(t.text, "v0123456789.x+") == "" {
			continue // a version
		}
		tokens = append(tokens, classifyWord(t)...)
	}
	return tokens
}

// classifyWord settles what a word outside backticks is. It splits npm/yarn in two.
func classifyWord(t token) []token {
	const grammatical = ^(subcommand | launcher | extension | sources)
	parts := strings.Split(t.text, "/")
	switch {
	case t.text == "-" || t.text == "--" || t.text == "->" || t.text == "=>":
		t.class = pause
	case t.known.class&(name|english) == name:
		t.class |= name
	case t.class&grammatical != 0:
	case len(parts) > 1 && !slices.ContainsFunc(parts, func(p string) bool { return knownName(p).class&name == 0 && !wordIs(p, verb) }):
		var tokens []token
		for _, part := range parts {
			tokens = append(tokens, token{entry: entry{class: or}, text: "/"})
			tokens = append(tokens, joinPhrases([]token{{text: part}})...)
		}
		return tokens[1:]
	case looksLikeCode(t.text):
		t.class |= name
	}
	return []token{t}
}

func looksLikeCode(word string) bool {
	if len(word) < 2 || strings.Contains(word, "://") || strings.Contains(word, "'") || !strings.ContainsFunc(word, unicode.IsLetter) {
		return false
	}
	first, _, isPath := strings.Cut(word, "/")
	return strings.ContainsAny(word, "._(*") || strings.ContainsAny(word[:1], "-@") || strings.Contains(word, "::") ||
		isPath && (strings.HasSuffix(word, "/") || wordIs(first, sources))
}

// joinCommands makes one name of a command that is written without backticks.
func joinCommands(words []token) []token {
	var tokens []token
	for i := 0; i < len(words); i++ {
		t := words[i]
		for isProgram := !t.ticked && t.known.runs(); isProgram && i+1 < len(words); i++ {
			next := words[i+1]
			isArgument := wordIs(next.text, subcommand) || next.is(name) && (next.text[0] == '-' || strings.Contains(t.text, " ") && next.known.class == 0)
			if next.ticked || !isArgument || t.known.class&english != 0 && t.text != strings.ToLower(t.text) {
				break
			}
			t = token{entry: entry{class: name}, text: strings.ToLower(t.text[:1]) + t.text[1:] + " " + next.text}
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// foldAsides moves what is in brackets to the token before it.
func foldAsides(flat []token) []token {
	var tokens []token
	depth := 0
	for _, t := range flat {
		switch isMark := !t.ticked && !t.quoted; {
		case isMark && t.text == "(":
			if len(tokens) > 0 {
				depth++
			}
		case isMark && t.text == ")":
			depth = max(depth-1, 0)
		case depth > 0:
			tokens[len(tokens)-1].aside = append(tokens[len(tokens)-1].aside, t)
		default:
			tokens = append(tokens, t)
		}
	}
	return tokens
}
