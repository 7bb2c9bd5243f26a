package hooks

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/atomicfile"
	"worldmodel/internal/conversation"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/handiwork"
	"worldmodel/internal/handover"
	"worldmodel/internal/harness"
	"worldmodel/internal/sysfile"
)

const (
	editsWait    = 3 * time.Second
	maxTurnSteps = 2000
)

// handiworkPath is the note of what agents have left in the worktree.
func (r *run) handiworkPath() string {
	return string(conversation.OfWorktree(r.home.Store, "", r.home.Root)) + ".handiwork"
}

func (r *run) readHandiwork() handiwork.Note {
	data, _ := sysfile.Read(r.handiworkPath(), handiwork.MaxSize) // mostly there is none
	return handiwork.Decode(data)
}

// turnFile has the marks about the conversation's work that is not yet in that note.
func (r *run) turnFile() conversation.File {
	return conversation.In(r.home.Store, r.session(), fingerprint.Of("turn", r.home.Root))
}

func (r *run) codeName(path string) string {
	name := sourceName(r.home, path)
	if name == "" || r.placeOf(filepath.Dir(path)) != r.home {
		return ""
	}
	return name
}

// markAuthorship keeps what a call adds where its step will not tell: for a command, a long patch and a write over a file.
func (r *run) markAuthorship() {
	call := r.Event.Call
	isUntold := r.isCommandLine() || call.Tool == action.Patch && len(call.Text) > conversation.MaxStepText
	if r.reply.Decision == harness.Deny || r.home.Store == "" || call.Tool != action.Write && !isUntold {
		return
	}
	var marks []conversation.Mark
	for _, change := range r.foreseen.Changes {
		if change.Deleted || change.From != "" || !change.Existed && !isUntold || len(marks) == handiwork.MaxFiles {
			continue
		}
		if name := r.codeName(change.Path); name != "" {
			mark := conversation.Mark{Kind: conversation.Wrote, At: r.Now, Subject: name}
			if len(change.After) <= handiwork.MaxFileSize {
				mark.Detail = string(handiwork.Added(change.Before, change.After))
			}
			marks = append(marks, mark)
		}
	}
	if len(marks) > 0 && r.workingStore(r.home) == r.home.Store { // which makes it on first use
		_ = r.turnFile().Add(marks...) // the call's end reports a store that cannot be written
	}
}

// noteHandiwork follows a turn. Any failure here costs no more than one chance to learn.
func (r *run) noteHandiwork() {
	if r.home.Store == "" {
		return
	}
	file := r.turnFile()
	turn := handiwork.Turn{Root: r.home.Root, Marks: file.Marks(), Name: r.codeName}
	var noted time.Time
	for mark := range turn.Marks.AsOf(r.Now).Of(conversation.Noted) {
		noted = mark.At
	}
	turn.Steps = slices.DeleteFunc(r.conversation("").Steps(maxTurnSteps), func(step conversation.Step) bool {
		return !step.At.After(noted) || !handiwork.MayWrite(step)
	})
	if len(turn.Steps) == 0 {
		return
	}
	file.DropMarks()
	_ = file.Add(conversation.Mark{Kind: conversation.Noted, At: r.Now})
	note := handiwork.Note{
		At: r.Now, Harness: r.Harness.Name, Session: label(r.Event.Session),
		Git: handiwork.PositionOf(r.home.Project), Files: turn.Leaves(r.readHandiwork().Files, r.Now),
	}
	if len(note.Files) == 0 || atomicfile.WriteCache(r.handiworkPath(), note.Encode()) != nil {
		r.dropHandiwork()
	}
}

func (r *run) dropHandiwork() bool {
	return r.home.Store != "" && os.Remove(r.handiworkPath()) == nil
}

// learnFromEdits uses up the note at a prompt, or at a conversation's start if the user has changed something by then.
func (r *run) learnFromEdits() {
	if r.home.Store == "" || r.Event.Agent != "" {
		return
	}
	note := r.readHandiwork()
	if len(note.Files) == 0 {
		return
	}
	changed := slices.ContainsFunc(note.Files, func(f handiwork.File) bool { return f.IsChanged(r.home.Root, r.Now) })
	if !changed && r.Event.Kind != harness.Prompt {
		return
	}
	// Of two hooks that fire at once, the one that removes the note goes on.
	if !r.dropHandiwork() || !changed {
		return
	}
	output, err := r.feed(note.Encode(), editsWait, r.home.dir, handover.Edits, "--", r.Harness.Command)
	if err != nil && !errors.Is(err, handover.ErrTooSlow) {
		r.storeTrouble(err)
	}
	for line := range strings.Lines(string(output.Stdout)) {
		r.notice(fingerprint.Of(line), strings.TrimSpace(line))
	}
}
