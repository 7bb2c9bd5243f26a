// Package transcript finds the conversations that Claude Code, Codex and pi have left on disk for a project,
// and reads them row by row in the same terms for all three. It never writes.
package transcript

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
)

// Speaker says whose words an entry holds.
type Speaker string

// The speakers. Only User is what a person typed.
const (
	User     Speaker = "user"
	Agent    Speaker = "agent"
	Call     Speaker = "call"    // the agent used a tool
	Result   Speaker = "result"  // the tool answered
	Harness  Speaker = "harness" // summaries, notifications, and what hooks and extensions add
	Subagent Speaker = "subagent"
)

// Entry is one thing that was said or done. Nothing in it is redacted.
type Entry struct {
	Who  Speaker
	Text string

	CallID string // of a Call, of its Result, and of the call that the User rejected with these words
	Tool   string // the harness's name for the tool
	Call   action.Call
	Failed bool
}

// Fault says why a row was skipped.
type Fault string

// The faults.
const (
	Huge    Fault = "huge"    // longer than MaxRow
	Cut     Fault = "cut"     // not a whole JSON object
	Unknown Fault = "unknown" // of a type that we do not know
)

// Position is the start of a row, with what reading needs to go on from there. The zero value is a file's start.
type Position struct {
	Offset int64  `json:"offset"` // in the uncompressed text
	Lines  int    `json:"lines"`  // before it
	Dir    string `json:"dir"`    // the last working directory that was named before it
}

// Row is one line of a transcript. Most are the harness's bookkeeping, and have no entries.
type Row struct {
	Start   Position
	Size    int64  // with its line break
	Open    bool   // it has no line break yet, so it may still grow
	Sum     uint32 // of its text, unless it is huge
	Fault   Fault
	ID      string // the same in a fork's copy of the row; old Codex rows have none
	At      time.Time
	Dir     string // the agent's working directory
	Entries []Entry
}

// Line is the row's number, from 1.
func (r Row) Line() int { return r.Start.Lines + 1 }

func (r *Row) say(who Speaker, text string) {
	if strings.TrimSpace(text) != "" {
		r.Entries = append(r.Entries, Entry{Who: who, Text: text})
	}
}

// prompt takes text that was sent in the user's name. Harnesses wrap their own in an element such as <task-notification>,
// whose name, unlike one of HTML, has a dash or an underscore.
func (r *Row) prompt(text string) {
	tag, isTag := strings.CutPrefix(strings.TrimSpace(text), "<")
	if end := strings.IndexAny(tag, "> \n"); isTag && end > 0 && strings.ContainsAny(tag[:end], "-_") {
		r.say(Harness, text)
	} else {
		r.say(User, text)
	}
}

// texts returns the texts of a message's content, which is a string or a list of blocks.
func texts(content gjson.Result) (all []string) {
	if content.Type == gjson.String {
		return []string{content.Str}
	}
	for _, block := range content.Array() {
		if text := block.Get("text").Str; text != "" {
			all = append(all, text)
		}
	}
	return all
}

func joined(content gjson.Result) string { return strings.Join(texts(content), "\n") }
