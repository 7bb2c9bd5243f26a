package grammar

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:embed data/*.txt
var data embed.FS

// class is a set of the parts that a word can play.
type class uint64

const (
	never    class = 1 << iota // forbids the verb that follows
	no                         // forbids the noun that follows
	banned                     // says of a thing that it is forbidden
	retired                    // forbids a thing only if something else is to be used
	faulted                    // of a ban word: it labels examples, so only what is known by name counts
	contrast                   // forbids what follows in favour of what came before
	nounal                     // of a ban word: it needs no verb
	last                       // of a ban word: its object may come first
	closes                     // the clause ends after it
	must
	permit
	verb       // of a deed that a rule can see
	imperative // any other verb that starts an instruction
	filler     // changes nothing about what is forbidden
	bare       // of a filler: the thing is allowed when something else starts it
	existing
	fresh
	generated
	generic // a noun that narrows nothing
	noun    // tells the kind of the name beside it
	nobody  // a subject that turns "may" into a ban
	pronoun
	plural
	there
	addressee
	copula
	and
	or
	in
	to
	from
	with
	purpose
	example
	except
	condition
	escape  // of a condition or exception: it reaches back to a ban in an earlier clause
	before  // of a condition: it puts one step before another
	follows // of a preposition: it follows its noun
	only
	reason
	joint
	evasion // a purpose that is never a good one
	place
	tests
	message // a commit's message, as a place
	language
	step     // what something has to be run before
	succeeds // what a check does
	holds    // what a file does with text that it must have
	name
	english // of a name: without backticks it may be an ordinary word
	broad   // of a program: a ban may well mean only one of its uses; of a place or noun: it is only some of the files
	tool    // of a package: it is also run
	subcommand
	launcher
	extension
	sources
	comma
	colon
	pause // a semicolon, dash or arrow

	banWord     = never | no | banned
	preposition = in | to | from | with | purpose | example | except | condition
	conjunction = and | or | comma
)

// classNames has the names that the data files use, in the order of the constants.
const classNames = "never no banned retired faulted contrast nounal last closes must permit verb imperative filler bare existing fresh " +
	"generated generic noun nobody pronoun plural there addressee copula and or in to from with purpose example except condition " +
	"escape before follows only reason joint evasion place tests message language step succeeds holds name english broad tool " +
	"subcommand launcher extension sources"

// entry is what the vocabulary says of a phrase.
type entry struct {
	class class
	keys  map[string]string // deed, kind, globs, for, market, and the match that a name stands for
}

type vocabulary struct {
	words, names map[string]entry
	prefixes     map[string]bool // the beginnings of phrases, so that a search for a longer one can stop
}

var loadVocabulary = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{words: map[string]entry{}, names: map[string]entry{}, prefixes: map[string]bool{}}
	files, _ := fs.Glob(data, "data/*.txt")
	for _, file := range files {
		text, _ := data.ReadFile(file)
		v.add(string(text))
	}
	return v
})

func (v *vocabulary) add(text string) {
	var section entry
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = parseSection(line[1 : len(line)-1])
		default:
			for phrase := range strings.SplitSeq(line, ", ") {
				v.define(phrase, section)
			}
		}
	}
}

func parseSection(header string) entry {
	parts := strings.Split(header, " | ")
	e := entry{keys: map[string]string{}}
	for word := range strings.FieldsSeq(parts[0]) {
		e.class |= classNamed(word)
	}
	for _, part := range parts[1:] {
		key, value, _ := strings.Cut(part, ": ")
		e.keys[key] = value
	}
	return e
}

func classNamed(word string) class {
	for i, known := range strings.Fields(classNames) {
		if known == word {
			return 1 << i
		}
	}
	panic("grammar: the embedded vocabulary has an unknown class " + word)
}

func (v *vocabulary) define(phrase string, e entry) {
	table := v.words
	if e.class&name != 0 {
		table = v.names
	}
	if old, ok := table[phrase]; ok {
		merged := entry{class: old.class | e.class, keys: map[string]string{}}
		for _, keys := range []map[string]string{old.keys, e.keys} {
			for key, value := range keys {
				merged.keys[key] = value
			}
		}
		e = merged
	}
	table[phrase] = e
	for i, r := range phrase {
		if r == ' ' {
			v.prefixes[phrase[:i]] = true
		} else if isUnspaced(r) {
			v.prefixes[phrase[:i+utf8.RuneLen(r)]] = true
		}
	}
}

func word(text string) token { return token{entry: loadVocabulary().words[text], text: text} }

// wordIs reports whether the vocabulary has the word in one of the classes.
func wordIs(word string, c class) bool {
	return loadVocabulary().words[strings.ToLower(word)].class&c != 0
}

// knownName returns what is known of a name, which is nothing for most.
func knownName(text string) entry {
	lower := strings.ToLower(text)
	stem, isCall := strings.CutSuffix(lower, "()")
	known := loadVocabulary().names[stem]
	isKeyword := known.kind() == someCode && known.keys["globs"] != "" // Python's Any is not TypeScript's any
	if isCall && known.kind() != someCode || isKeyword && text != lower {
		return entry{}
	}
	return known
}
