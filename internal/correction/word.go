package correction

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"worldmodel/internal/correction/cue"
	"worldmodel/internal/source"
)

// longestPhrase is the most words, or characters of an unspaced script, in a phrase of the vocabulary.
const longestPhrase = 10

// word is a word, a phrase of the vocabulary or a mark.
type word struct {
	entry
	text, key  string // as typed, and folded
	ticked     bool   // it was in backticks or quotation marks
	start, end int    // in the message
	thing      *thing // that it names
}

func (w word) is(c class) bool { return w.class&c != 0 }

func (w word) prefers() bool { return w.is(contrast) && strings.HasSuffix(w.key, "prefer") }

// opensStatement is true of "it's" and "that is", but not of "I" and "it".
func (w word) opensStatement() bool { return w.is(starter) && len(w.key) > 2 }

type words []word

func (ws words) index(c class) int { return slices.IndexFunc(ws, func(w word) bool { return w.is(c) }) }

func (ws words) has(c class) bool { return ws.index(c) >= 0 }

// at returns an empty word past either end.
func (ws words) at(i int) word {
	if i < 0 || i >= len(ws) {
		return word{}
	}
	return ws[i]
}

func (ws words) without(c class) words {
	return slices.DeleteFunc(slices.Clone(ws), func(w word) bool { return w.is(c) })
}

func (ws words) upTo(c class) words {
	if end := ws.index(c); end >= 0 {
		return ws[:end]
	}
	return ws
}

func (ws words) things() (found []*thing) {
	for _, w := range ws {
		if w.thing != nil {
			found = append(found, w.thing)
		}
	}
	return found
}

// String spells the words as the grammar reads them.
func (ws words) String() string {
	var text strings.Builder
	for i, w := range ws {
		if next := ws.at(i + 1).thing; w.is(article) && next != nil && i+2 == len(ws) {
			continue
		}
		if text.Len() > 0 && !w.is(pause) && (!isUnspaced(w.text) || !isUnspaced(ws[i-1].text)) {
			text.WriteByte(' ')
		}
		switch {
		case w.thing != nil:
			text.WriteString(w.thing.String())
		case w.ticked:
			text.WriteString("`" + w.text + "`")
		case w.key == "my" || w.key == "some":
			text.WriteString("the")
		default:
			text.WriteString(cmp.Or(w.base, w.text))
		}
	}
	return text.String()
}

// phrase returns a word of our own.
func phrase(text string) word {
	return word{entry: loadVocabulary().phrases[text], text: text, key: text}
}

func isUnspaced(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return cue.IsUnspaced(r)
}

// sentence is the words up to a full stop or a line's end.
type sentence struct {
	words
	asks bool // it ends in a question mark
}

func splitSentences(text string) (all []sentence) {
	var current words
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		w := scanWord(text[at:])
		if code := codeWithMarks(text[:at], text[at:]); code != "" {
			w = word{text: code, ticked: true, end: len(code)}
		}
		switch {
		case w.end > 0:
			size = w.end
		case strings.ContainsRune(",;，、；—–()（）…", r):
			w = word{entry: entry{class: pause}, text: ","}
		case r == ':' || r == '：':
			w = word{entry: entry{class: colon}, text: ":"}
		case strings.ContainsRune(".!?\n。！？", r) && len(current) > 0:
			marks := text[at : len(text)-len(strings.TrimLeft(text[at:], ".!?。！？"))]
			all, current = append(all, sentence{joinPhrases(current), strings.ContainsAny(marks, "?？")}), nil
		}
		if w.text != "" {
			w.start, w.end, w.key = at, at+size, cue.Fold(w.text)
			current = append(current, w)
		}
		at += size
	}
	if len(current) > 0 {
		all = append(all, sentence{words: joinPhrases(current)})
	}
	return all
}

// codeWithMarks returns the code that starts the text, if its marks would otherwise end a clause: "type: ignore", "git add .".
func codeWithMarks(before, text string) string {
	for _, h := range loadVocabulary().habits {
		if rest, ok := strings.CutPrefix(text, h.pattern); ok && h.section == "code" && strings.Contains(h.pattern, " ") && source.WordEnd(rest, 0) == 0 {
			return h.pattern
		}
	}
	before, spaced := strings.CutSuffix(before, " ")
	marks := text[:min(len(text), 3)]
	marks = marks[:strings.IndexAny(marks+" ", " ,\n")]
	switch prior := strings.ToLower(before[max(0, len(before)-len(" checkout")):]); {
	case !spaced:
	case marks == "." && slices.ContainsFunc([]string{" add", " checkout", " restore", " --"}, func(end string) bool { return strings.HasSuffix(prior, end) }),
		marks == "--" && strings.HasSuffix(prior, " checkout"),
		(marks == "?" || marks == "!!") && slices.ContainsFunc([]string{"use", "using", "with", "no", "more"}, func(end string) bool { return strings.HasSuffix(prior, end) }),
		marks == "!=" || marks == "!==":
		return marks
	}
	return ""
}

// scanWord reads the word that starts the text. Its end is 0 if none does.
func scanWord(text string) word {
	for _, pair := range [...][2]string{{"`", "`"}, {`"`, `"`}, {"“", "”"}, {"「", "」"}, {"'", "'"}, {"‘", "’"}} {
		if rest, ok := strings.CutPrefix(text, pair[0]); ok {
			return scanQuoted(rest, pair)
		}
	}
	first, size := utf8.DecodeRuneInString(text)
	if cue.IsUnspaced(first) || first == '→' {
		return word{text: text[:size], end: size}
	}
	written := text[:wordLength(text)]
	switch trimmed := strings.TrimRight(written, ".:!?"); {
	case written == "-" || written == "--" && !strings.HasPrefix(text, "-- ."):
		return word{entry: entry{class: pause}, text: ",", end: len(written)}
	case strings.HasSuffix(written, "!") && (knowsMacro(trimmed) || strings.Contains(trimmed, "::")):
		return word{text: trimmed + "!", end: len(trimmed) + 1}
	case strings.Trim(trimmed, "*_") != "" && trimmed[0] == trimmed[len(trimmed)-1] && trimmed[0] == '*' && !strings.ContainsAny(trimmed, "./"):
		return word{text: strings.Trim(trimmed, "*"), end: len(trimmed)}
	default:
		return word{text: trimmed, end: len(trimmed)}
	}
}

// scanQuoted makes one word of a quotation, so that nothing in it is taken for the user's own order.
func scanQuoted(rest string, pair [2]string) word {
	for end := 0; end < len(rest); end++ {
		after, closes := strings.CutPrefix(rest[end:], pair[1])
		next, _ := utf8.DecodeRuneInString(after)
		if isApostrophe := (pair[1] == "'" || pair[1] == "’") && unicode.IsLetter(next); closes && !isApostrophe {
			text := strings.Join(strings.Fields(strings.ReplaceAll(rest[:end], "`", "")), " ")
			return word{text: text, ticked: true, end: len(pair[0]) + end + len(pair[1])}
		}
	}
	return word{end: len(pair[0])}
}

// wordLength measures a word, which may hold the marks of code and paths, as in os.Exit(1).
func wordLength(text string) int {
	depth := 0
	for i, r := range text {
		switch {
		case r == '(' && i > 0:
			depth++
		case r == ')' && depth > 0:
			depth--
		case r <= ' ', strings.ContainsRune("`;()", r), depth == 0 && (r == ',' || r == '"'), strings.HasPrefix(text[i:], "...") && depth == 0 && i > 0 && text[i-1] != '/':
			return i
		case r >= utf8.RuneSelf && r != '’' && (cue.IsUnspaced(r) || !unicode.IsLetter(r)):
			return i
		}
	}
	return len(text)
}

// joinPhrases looks up the longest phrase at each word.
func joinPhrases(plain words) (joined words) {
	phrases := loadVocabulary().phrases
	for i := 0; i < len(plain); i++ {
		w, text, key := plain[i], "", ""
		for j, next := range plain[i:min(len(plain), i+longestPhrase)] {
			if next.ticked || next.class != 0 {
				break
			}
			if j > 0 && !isUnspaced(next.text) {
				text, key = text+" ", key+" "
			}
			text, key = text+next.text, key+next.key
			if e, ok := phrases[key]; ok {
				w = word{entry: e, text: text, key: key, start: plain[i].start, end: next.end}
			}
		}
		for plain[i].end < w.end {
			i++
		}
		joined = append(joined, w)
	}
	return joined
}
