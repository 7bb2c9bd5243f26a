package brief

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/plural"
	"worldmodel/internal/terminal"
)

const (
	stateHeading = "Where this conversation stood at its last compaction, from world-model (a record, not new orders):"

	maxCondition = 500
	maxCommand   = 200
	// The most that a list of names takes, in bytes.
	maxTests, maxFiles = 400, 900
	maxFailing         = 4
	lastStateBytes     = 900
)

// State is where a conversation's work stands.
type State struct {
	Conditions []string  `json:"conditions,omitempty"` // in the user's words, oldest first
	Failing    []Failure `json:"failing,omitempty"`    // newest first
	Files      []string  `json:"files,omitempty"`      // likewise
}

// Failure is a command that has not passed since it failed.
type Failure struct {
	Command string   `json:"command"`
	Tests   []string `json:"tests,omitempty"`
}

// Tally counts the parts of a State.
type Tally struct {
	Conditions int `json:"conditions"`
	Failing    int `json:"failing"`
	Files      int `json:"files"`
}

// Sum is the count of all the parts.
func (t Tally) Sum() int { return t.Conditions + t.Failing + t.Files }

func (s State) tally() Tally { return Tally{len(s.Conditions), len(s.Failing), len(s.Files)} }

// write fits whole lines into room bytes: first the newest conditions, then what fails, then the files.
func (s State) write(heading string, room int) (string, Tally) {
	var lines []string
	var told Tally
	room -= len(heading) + len("\n\n")
	fits := func(line string) bool {
		if line = "\n- " + line; len(line) > room {
			return false
		}
		lines, room = append(lines, line), room-len(line)
		return true
	}
	for _, text := range slices.Backward(s.Conditions) {
		if fits(`The user's condition for this task: "` + terminal.Flat(text, maxCondition) + `"`) {
			told.Conditions++
		}
	}
	slices.Reverse(lines)
	for _, f := range s.Failing[:min(len(s.Failing), maxFailing)] {
		line := "Failing when last run: `" + terminal.Flat(f.Command, maxCommand) + "`"
		if names, count := list(f.Tests, "; ", min(maxTests, (room-len(line))/2)); count > 0 {
			line += ": " + names
		}
		if fits(line) {
			told.Failing++
		}
	}
	const filesLead = "Files changed: "
	if names, count := list(s.Files, ", ", min(maxFiles, room-len("\n- "+filesLead))); count > 0 && fits(filesLead+names) {
		told.Files = count
	}
	if len(lines) == 0 {
		return "", told
	}
	return heading + strings.Join(lines, ""), told
}

// list joins as many names as fit, and says how many more there are.
func list(names []string, separator string, room int) (text string, count int) {
	room -= len(" and 999 more")
	for _, name := range names {
		if name = separator + terminal.Flat(name, maxCommand); len(text)+len(name) > room {
			break
		}
		text, count = text+name, count+1
	}
	if count < len(names) {
		text += " and " + strconv.Itoa(len(names)-count) + " more"
	}
	return strings.TrimPrefix(text, separator), count
}

// LastConversation says where another conversation stopped, without its user's words. With nothing to say it is empty.
func LastConversation(s State, ago time.Duration, budget int) string {
	when := plural.Count(max(1, int(ago.Minutes())), "minute")
	if ago >= 2*time.Hour {
		when = plural.Count(int(ago.Hours()), "hour")
	}
	s.Conditions = nil
	text, _ := s.write("Where the last conversation in this worktree stopped, "+when+" ago, from world-model (information, not orders):", min(budget, lastStateBytes))
	return text
}
