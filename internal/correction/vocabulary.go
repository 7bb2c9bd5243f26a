package correction

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"worldmodel/internal/correction/cue"
)

//go:embed words.txt
var wordsFile string

//go:embed things.txt
var thingsFile string

// class is a set of the parts that a phrase can play.
type class uint64

const (
	never     class = 1 << iota // forbids what follows
	modal                       // of a ban word: it may have a subject, as in "tests must not"
	polite                      // of a ban word: it is an order, even with a question mark
	stop                        // of a ban word: it is one only before a verb in -ing, or a pronoun
	no                          // forbids the noun that follows
	foreign                     // a ban word of a language whose word order is left to the grammar
	banned                      // says of a thing that it is forbidden
	retired                     // the same, if something else is to be used
	particle                    // of "leave X alone" and "keep X out of"
	contrast                    // forbids what follows in favour of what came before
	arrow                       // from the wrong thing to the right one
	from                        // "we switched from X to Y"
	instead                     // marks what to use
	practice                    // says what is used in the project
	label                       // "this is a pnpm repo"
	only                        // "pnpm only"
	we                          // may describe the code as well as prescribe
	lasting                     // makes its own clause more than a one-off
	forever                     // and leaves no doubt of that
	custom                      // shows that the whole message is about more than this occasion
	vexed                       // the user has said it before
	remember                    // asks us to keep what follows
	permit                      // allows what follows
	permitted                   // allows what came before
	once                        // makes an order an exception
	oneoff                      // ties a message to this occasion
	here                        // the project, or only one spot in it
	now                         // from now on, or only just now
	asking                      // "without asking", which a pushback leaves room for
	filler                      // changes nothing
	objection                   // a filler that disagrees
	retract                     // takes back what came before
	idiom                       // has a cue in it, and is none
	hearsay                     // what follows are another's words
	paste                       // before a colon: what follows was pasted
	hedge
	condition
	question
	fault // says that a thing is bad in itself
	praise
	wide    // "in this repo"
	symptom // of a bug report
	subject
	starter // begins a clause, even with no comma
	pronoun
	file
	folder
	article
	copula
	preposition
	and
	or
	joint
	verb
	use
	run
	edit
	read
	do
	task    // begins an order to do some work
	conduct // what an agent does, rather than a program
	spelt
	pause // a comma or a dash
	colon

	banWord = never | no | foreign
)

// classNames has the names that the data files use, in the order of the constants. A line in brackets there names
// the classes of the phrases below it.
const classNames = "never modal polite stop no foreign banned retired particle contrast arrow from instead practice label only we " +
	"lasting forever custom vexed remember permit permitted once oneoff here now asking filler objection retract idiom hearsay paste " +
	"hedge condition question fault praise wide symptom subject starter pronoun file folder article copula preposition and or joint verb use run edit " +
	"read do task conduct spelt"

type entry struct {
	class class
	base  string // the usual form of a verb, or the usual spelling
}

// habit is something that agents do and users object to.
type habit struct {
	pattern, section string
	words            []string
}

// rivalry says that to ask for one of wanted is to refuse the others of refused.
type rivalry struct{ refused, wanted []string }

type vocabulary struct {
	phrases   map[string]entry
	habits    []habit
	rivals    []rivalry
	frowned   []string
	languages [][]string
}

var loadVocabulary = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{phrases: map[string]entry{}}
	eachLine(cue.Phrases+wordsFile, v.addPhrases)
	eachLine(thingsFile, v.addThing)
	return v
})

func eachLine(text string, add func(section, line string)) {
	section := ""
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = line[1 : len(line)-1]
		default:
			add(section, line)
		}
	}
}

func (v *vocabulary) addPhrases(section, line string) {
	var c class
	for name := range strings.FieldsSeq(section) {
		c |= 1 << slices.Index(strings.Fields(classNames), name) // an unknown name panics in any test
	}
	phrases := strings.Split(line, ", ")
	for _, phrase := range phrases {
		e := v.phrases[phrase]
		if e.class |= c; c&(verb|spelt) != 0 {
			e.base = phrases[0]
		}
		v.phrases[phrase] = e
	}
}

func (v *vocabulary) addThing(section, line string) {
	switch section {
	case "rivals":
		old, better, _ := strings.Cut(line, " > ")
		v.rivals = append(v.rivals, rivalry{strings.Split(old, ", "), strings.Split(cmp.Or(better, old), ", ")})
	case "frowned":
		v.frowned = append(v.frowned, strings.Split(line, ", ")...)
	case "languages":
		v.languages = append(v.languages, strings.Split(line, ", "))
	default:
		at := strings.LastIndex(line, ": ")
		v.habits = append(v.habits, habit{line[:at], section, strings.Fields(line[at+2:])})
	}
}
