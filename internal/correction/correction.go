// Package correction reads what a user types, together with what the agent has just done, and finds what should last:
// rules, facts and permissions. It puts chat into sentences that the grammar reads, and stores nothing.
package correction

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"worldmodel/internal/conversation"
	"worldmodel/internal/correction/cue"
	"worldmodel/internal/learn"
)

// Setting is what is known besides the message and the steps before it.
type Setting struct {
	Root     string // of the project; paths are looked up in it
	Rejected bool   // the message is the reason for rejecting the last step
	General  bool   // only a sentence that says it holds everywhere gives a rule, since most remarks in a review do not

	Interrupted bool // the last step may not have run, so a pronoun reaches no further back
}

// Reading is all that a message teaches.
type Reading struct {
	// Drafts have the quote, the file and the examples of their evidence. The caller adds the occasion.
	Drafts  []learn.Draft
	Facts   []string
	Permits []Permit
	// Unread has the sentences that look like a lasting correction, but of which no rule could be made.
	Unread []string
}

// reader reads one message.
type reader struct {
	Setting
	Reading
	deeds   []deed
	remarks []remark
	tone    class    // of the whole message
	taught  []string // the sentences that have become something
}

// Read reads a message. The steps come oldest first.
func Read(text string, recent []conversation.Step, setting Setting) Reading {
	setting.Root = cmp.Or(setting.Root, string(filepath.Separator)+"nowhere")
	r := reader{Setting: setting}
	clauses := splitClauses(cue.Spoken(text))
	if !r.Rejected && !slices.ContainsFunc(clauses, func(c clause) bool { return c.says(cues) }) {
		return Reading{}
	}
	for i := range clauses {
		r.remarks = append(r.remarks, parse(&clauses[i]))
		r.noteTone(r.remarks[i])
	}
	r.deeds = deedsOf(recent, r.Root)
	r.readBans()
	r.readPractices()
	r.readOrders()
	r.readPermits()
	r.readFacts()
	r.readAdvice()
	return r.Reading
}

// cues are the classes without one of which a message says nothing that lasts.
const cues = frames | contrast | arrow | particle | instead | label | only | forever | vexed | once | lasting | objection

// noteTone takes "always" for the whole message only where it is no part of a description, as in "it always fails".
func (r *reader) noteTone(m remark) {
	tone := m.tone
	if isSaid := len(m.words) == 0 || len(m.bad)+len(m.good)+len(m.allowed) > 0 || m.at(0).is(verb|task); !isSaid || !m.meant {
		tone &^= lasting | forever | we
	}
	if m.says(custom) && !m.says(lasting) {
		tone |= m.tone & forever
	}
	r.tone |= tone
}

func (r *reader) exists(path string) (isDir, ok bool) {
	info, err := os.Stat(filepath.Join(r.Root, path))
	return err == nil && info.IsDir(), err == nil
}
