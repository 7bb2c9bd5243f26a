// Package grammar finds what sentences forbid, and turns that into rules. It knows no Markdown but code spans.
//
// A ban becomes a rule only if every word of its clause is understood, since any other word may narrow it.
package grammar

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

// Instruction is a sentence that tells its reader what to do.
type Instruction struct {
	Line  int
	Text  string
	Rules []rules.Rule // without an ID, a message or a level
	Why   string       // why it has no rules
}

// Context is what a heading or a lead-in says about the text below it. The zero value says nothing.
type Context struct {
	scope  scope
	open   *ban // a ban whose objects are the items below
	topic  []item
	before []string // the commands that the items below have to precede
	title  string   // the words that a sentence below needs in order to make sense alone
}

// WithoutBan returns the context for what comes after a list: a ban above it is spent.
func (c Context) WithoutBan() Context {
	if c.open != nil {
		c.open, c.title = nil, ""
	}
	return c
}

// Role is the part that a text plays in its document.
type Role int

// The roles.
const (
	Paragraph Role = iota
	Item           // of a list: it completes the heading or lead-in above it
	Heading
	Title // the heading of the whole document: it names the project, and no part of it
)

// Reader reads the texts of one document in their order.
type Reader struct {
	exists    Exists
	wanted    wanted
	sentences []*statement
	recent    []*ban // those that an exception would be to
	section   []*ban // since the last heading, for an exception in a paragraph of its own
}

// statement is a sentence as far as it has been read.
type statement struct {
	Instruction
	bans      []*ban
	instructs bool
	hangs     bool // it starts with a condition
	prefers   bool // it starts as a preference, so only a firm ban counts after that
}

// paragraph is what the sentences of one text share.
type paragraph struct {
	names      []token // those that it does not forbid
	instead    []token // those that it says to use
	scene      string  // a part of the program that it has spoken of
	recommends bool    // it says what to use
	hangs      bool    // a sentence of it starts with a condition
	redirects  bool    // it says what to edit
}

// NewReader returns a reader for one document. exists may be nil.
func NewReader(exists Exists) *Reader {
	return &Reader{exists: exists, wanted: newWanted()}
}

// Read reads a text that starts on a line, and returns the context for what it stands over.
func (r *Reader) Read(text string, line int, role Role, c Context) Context {
	w := walk{Reader: r, Context: c, role: role, paragraph: &paragraph{}}
	if role == Title {
		role, w.role, c.scope.isTitle = Heading, Heading, true
	}
	below := c
	sentences := splitSentences(text)
	for i, s := range sentences {
		w.statement = &statement{Instruction: Instruction{Line: line + s.line}}
		w.first, w.final = i == 0, i == len(sentences)-1
		below = w.readSentence(s.text, c)
		if w.instructs || len(w.bans) > 0 {
			r.sentences = append(r.sentences, w.statement)
		}
	}
	if len(w.made) > 0 || role != Item || !strings.HasSuffix(text, ":") && len(sentences) > 0 {
		r.recent = w.made
	}
	if role == Heading {
		r.section, below.scope.isTitle = nil, false
	}
	if c.scope.isTitle {
		below.topic = nil
	}
	r.section = append(r.section, w.made...)
	r.section = r.section[max(len(r.section)-maxWanted, 0):]
	return below
}

// Instructions returns the sentences that instruct. A later text can change how an earlier one is enforced.
func (r *Reader) Instructions() []Instruction { return slices.Collect(r.All()) }

// All is Instructions for a caller that may stop early.
func (r *Reader) All() iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for _, s := range r.sentences {
			if result, instructs := r.conclude(s); instructs && !yield(result) {
				return
			}
		}
	}
}

func (r *Reader) conclude(s *statement) (Instruction, bool) {
	result, instructs := s.Instruction, s.instructs
	for _, b := range s.bans {
		own := *b
		m := maker{ban: &own, exists: r.exists, wanted: &r.wanted, made: result.Rules}
		m.makeRules()
		result.Rules, result.Why = m.made, cmp.Or(result.Why, m.why)
		instructs = instructs || !b.described && !b.marker.is(retired)
	}
	switch {
	case len(result.Rules) > 0:
		result.Why = ""
	case len(s.bans) > 0:
		result.Why = cmp.Or(result.Why, nothingToMatch)
	default:
		result.Why = cmp.Or(result.Why, "it forbids nothing")
	}
	return result, instructs || len(result.Rules) > 0
}

// MayForbid reports whether a text of any length has a word that forbids.
func MayForbid(text string) bool {
	for ; text != ""; text = text[min(len(text), maxSentence):] {
		if has(joinPhrases(scan(text[:min(len(text), maxSentence+maxTitle)])), banWord) {
			return true
		}
	}
	return false
}
