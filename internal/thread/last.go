package thread

import (
	"os"
	"time"

	"worldmodel/internal/conversation"
)

const (
	// recent spans a weekend.
	recent = 72 * time.Hour
	// quiet is how long a conversation may send nothing and yet be running, where its process does not tell.
	quiet = 30 * time.Minute
)

// Last returns the other conversation that worked in mine's worktree last, if it is recent and has stopped. Otherwise it returns nil.
func (f File) Last(mine *Work) (last *Work) {
	entries, _ := os.ReadDir(f.store.Threads()) // a missing folder is empty
	for _, entry := range entries {
		// A file is saved at each turn, and no turn lasts for days.
		if info, err := entry.Info(); err != nil || entry.Name() == f.name || mine.At.Sub(info.ModTime()) > 2*recent {
			continue
		}
		other := File{f.store, entry.Name()}
		w := other.read()
		if w.Root != mine.Root {
			continue
		}
		if w.Phase != Ended {
			if other.catchUp(w, func(conversation.Step) bool { return false }); w.Host.isGone() {
				other.end(w)
			}
		}
		if w.Worked && mine.At.Sub(w.At) < recent && !w.isRunning(mine) && (last == nil || w.At.After(last.At)) {
			last = w
		}
	}
	return last
}

// end does for a conversation that was killed what its last hook would have. If that fails, its files go with their age.
func (f File) end(w *Work) {
	if w.End(); f.Save(w) == nil {
		f.conversation().DropSteps()
	}
}

func (w *Work) isRunning(mine *Work) bool {
	isFresh := mine.At.Sub(w.At) < quiet
	switch {
	case w.Phase == Ended, w.Host.isGone():
		return false
	case !w.Host.isVisible():
		return isFresh
	case w.Host == mine.Host: // the user has left it for this one, unless it is at work in another tab
		return w.Phase == Busy && isFresh
	}
	return true
}
