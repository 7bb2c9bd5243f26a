package hooks

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/git"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
)

const (
	ignoreWait = time.Second
	// The line that has a command's exit code may also have its output.
	shortTail, longTail = 64 << 10, 4 << 20
)

// stepsIn is the file of what the conversation, with its subagents, has edited and run in a worktree.
func (r *run) stepsIn(worktree string) conversation.File {
	return conversation.OfWorktree(r.workingStore(r.home), r.session(), worktree)
}

// nameIn tells a worktree from the others that a place's store hears of, by whichever link it was reached.
func (r *run) nameIn(owner, at *place) string {
	if at.CommonDir != "" && cmp.Or(at.twin, at).CommonDir == cmp.Or(owner.twin, owner).CommonDir && r.Env("WORLD_MODEL_DB_PATH") == "" {
		return at.Worktree
	}
	return at.dir
}

// orderedFolders returns the folders whose own `before` rules the conversation's edits have woken.
// Those hold wherever in the worktree a command then runs.
func (r *run) orderedFolders(s *share) (folders []string) {
	if len(s.Commands) == 0 || s.at.Root == "" {
		return nil
	}
	for mark := range r.steps(s.at).Of(conversation.Ordered) {
		folders = append(folders, filepath.Join(s.at.Root, mark.Subject))
	}
	return folders
}

func (r *run) steps(at *place) conversation.Marks {
	if at.steps == nil {
		at.steps = new(r.stepsIn(r.nameIn(r.home, at)).Marks())
	}
	return *at.steps
}

// history is nil where no rule needs one, and where none can be kept: such a rule could then never be met.
func (r *run) history(s *share, set *rules.Set) *rules.History {
	if !set.JudgesOrder() || len(s.Commands) == 0 || r.workingStore(r.home) == "" {
		return nil
	}
	h := &rules.History{Ran: map[string]time.Time{}, Edited: map[string]time.Time{}}
	steps, created := r.steps(s.at).AsOf(r.Now), map[string]bool{}
	for mark := range steps.Of(conversation.Ran) {
		if mark.At.After(h.Ran[mark.Subject]) {
			h.Ran[mark.Subject] = mark.At
		}
	}
	for mark := range steps.Of(conversation.Edited) {
		if _, known := h.Edited[mark.Subject]; !known && mark.Detail == wasCreated {
			created[mark.Subject] = true
		}
		if h.Edited[mark.Subject] = mark.At; created[mark.Subject] && mark.Detail == wasDeleted {
			h.Edited[mark.Subject] = time.Time{} // a scratch file
		}
	}
	if s.at.CommonDir != "" {
		h.Tracked = func(paths []string) []string { return notIgnored(s.at.Root, paths) }
	}
	return h
}

func notIgnored(root string, paths []string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), ignoreWait)
	defer cancel()
	ignored := map[string]bool{}
	for _, path := range git.Ignored(ctx, root, paths) {
		ignored[path] = true
	}
	return slices.DeleteFunc(paths, func(path string) bool { return ignored[path] })
}

// The details of an edit's mark.
const (
	wasCreated = "created"
	wasDeleted = "deleted"
)

// plannedSteps returns the marks that the call will have earned, each list after the worktree that it is for.
// Their times are the call's start, and a nanosecond for each command before them.
func (r *run) plannedSteps() (note []conversation.Mark) {
	for _, s := range r.shares {
		steps := r.editSteps(s.at, s.Changes, r.Now)
		for _, set := range s.sets {
			if !set.JudgesOrder() {
				continue
			}
			for _, run := range set.Runs(s.Action, rules.Scope{Root: s.at.dir, Home: r.Env.Home()}) {
				steps = append(steps, conversation.Mark{Kind: conversation.Ran, At: r.Now.Add(time.Duration(run.Step)), Subject: run.Entry})
			}
		}
		if len(steps) > 0 {
			note = append(note, conversation.Mark{Kind: conversation.Planned, At: r.Now, Subject: r.nameIn(r.home, s.at), Detail: string(conversation.Join(steps...))})
		}
	}
	return note
}

func (r *run) editSteps(at *place, changes []action.Change, began time.Time) (steps []conversation.Mark) {
	woken := map[string]bool{}
	for _, change := range changes {
		wanted := r.rules(at).Rules.JudgesOrder()
		for folder, book := range at.books {
			if folder == "" || !book.Rules.JudgesOrder() || !strings.HasPrefix(change.Path, filepath.Join(at.Root, folder)+string(filepath.Separator)) {
				continue
			}
			if wanted = true; !woken[folder] && !r.steps(at).Has(conversation.Ordered, folder) {
				woken[folder], steps = true, append(steps, conversation.Mark{Kind: conversation.Ordered, At: began, Subject: folder})
			}
		}
		if !wanted {
			continue
		}
		edit := conversation.Mark{Kind: conversation.Edited, At: began.Add(time.Duration(change.LastStep)), Subject: rules.EditedPath(change, at.dir)}
		switch {
		case edit.Subject == "":
			continue
		case change.Deleted:
			edit.Detail = wasDeleted
		case !change.Existed:
			edit.Detail = wasCreated
		}
		steps = append(steps, edit)
	}
	return steps
}

// keepSteps adds what a call has done to the history. A command line that failed may have edited files on its way.
func (r *run) keepSteps(note conversation.Marks) {
	for plan := range note.Of(conversation.Planned) {
		planned := conversation.Marks(plan.Detail)
		var steps []conversation.Mark
		if !r.Event.Failed || r.isCommandLine() {
			steps = slices.AppendSeq(slices.Collect(planned.Of(conversation.Ordered)), planned.Of(conversation.Edited))
		}
		if runs := slices.Collect(planned.Of(conversation.Ran)); len(runs) > 0 && !r.failed() {
			steps = append(steps, runs...)
		}
		r.addSteps(plan.Subject, steps)
	}
}

func (r *run) addSteps(worktree string, steps []conversation.Mark) {
	if len(steps) == 0 {
		return
	}
	if err := r.stepsIn(worktree).Add(steps...); err != nil {
		r.storeTrouble(err)
	}
}

func (r *run) isCommandLine() bool { return r.Event.Call.IsCommandLine() }

// failed takes a call whose end cannot be learnt for a success.
func (r *run) failed() bool {
	if r.Event.Failed || r.Harness.FailedIn == nil {
		return r.Event.Failed
	}
	for _, size := range [...]int64{shortTail, longTail} {
		tail := sysfile.Tail(r.Event.Transcript, size)
		if failed, known := r.Harness.FailedIn(string(tail), r.Event.CallID); known || int64(len(tail)) < size {
			return failed
		}
	}
	return false
}
