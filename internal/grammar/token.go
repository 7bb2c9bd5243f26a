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

// key looks a key up by the text, since a word with keys and no class is a plain token.
func (t token) key(name string) string { return word(strings.ToLower(t.text)).keys[name] }

func has(tokens []token, c class) bool { return index(tokens, c) >= 0 }

// without returns a copy that has none of a class.
func without(tokens []token, c class) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.is(c) })
}

// upTo returns the tokens before the first of a class.
func upTo(tokens []token, c class) []token {
	if end := index(tokens, c); end >= 0 {
		return tokens[:end]
	}
	return tokens
}

func (t token) isVerb() bool { return t.is(verb|imperative) && !t.is(name) }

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

// tokenize reads one sentence.
func tokenize(sentence string) []token {
	tokens := joinPhrases(scan(strings.ReplaceAll(sentence, "’", "'")))
	return foldAsides(joinCommands(settle(tokens)))
}

// settle decides the words whose class depends on their neighbours, and drops the commas in "never, ever, do".
func settle(words []token) []token {
	tokens := words[:0]
	prior := token{}
	for i := 0; i < len(words); i++ {
		t, rest := words[i], words[i+1:]
		switch {
		case isOrdinaryHere(t, prior, rest):
			t.class = 0
		case t.text == "calls to" && prior.is(name):
			t = word("to")
		case t.text == "as" && !t.ticked && prior.is(comma):
			t.class = reason
		case t.is(comma) && prior.is(never) && len(rest) > 1 && rest[0].is(filler):
			if rest[1].is(comma) {
				i += 2
			}
			continue
		}
		tokens, prior = append(tokens, t), t
	}
	return tokens
}

// isOrdinaryHere tells "exception handling" and "a bad idea" from the labels "Exception:" and "Bad:".
func isOrdinaryHere(t, prior token, rest []token) bool {
	next := opening(rest)
	isLabel := len(rest) == 0 || next.is(colon|pause) || next.text == ")"
	if t.is(except) && t.is(escape) {
		return !isLabel && !next.is(copula)
	}
	return t.is(faulted) && t.is(nounal) && (!isLabel || prior.text != "" && !isMark(prior))
}

// joinPhrases looks up the longest phrase at each word.
func joinPhrases(words []token) []token {
	v := loadVocabulary()
	tokens := make([]token, 0, len(words))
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
		tokens = appendWord(tokens, t)
	}
	return tokens
}

// appendWord settles what a word outside backticks is. It splits npm/yarn in two.
func appendWord(tokens []token, t token) []token {
	const grammatical = ^(subcommand | launcher | extension | sources)
	isOther := func(part string) bool { return knownName(part).class&name == 0 && !wordIs(part, verb) }
	switch {
	case t.text == "-" || t.text == "--" || t.text == "->" || t.text == "=>":
		t.class = pause
	case t.known.class&(name|english) == name:
		t.class |= name
	case t.class&grammatical != 0:
	case strings.Contains(t.text, "/") && !slices.ContainsFunc(strings.Split(t.text, "/"), isOther):
		for part := range strings.SplitSeq(t.text, "/") {
			tokens = append(append(tokens, joinPhrases([]token{{text: part}})...), token{entry: entry{class: or}, text: "/"})
		}
		return tokens[:len(tokens)-1]
	case looksLikeCode(t.text):
		t.class |= name
	}
	return append(tokens, t)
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
	tokens := words[:0]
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
	tokens := flat[:0]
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
