package aftermath

import (
	"maps"
	"time"

	"worldmodel/internal/conversation"
)

const (
	// longestCall is when a call that never reported its end is taken to be over.
	longestCall = 10 * time.Minute
	maxTraffic  = 4 << 10 // bytes
)

// begin notes that a call begins which may leave the worktree with violations that the baseline does not have.
func (w Worktree) begin(call string) error {
	return w.File.Add(conversation.Mark{Kind: conversation.Began, At: w.Now, Subject: call, Detail: w.Context})
}

// Leave notes the end of a call.
func (w Worktree) Leave(call string) {
	_ = w.File.Add(conversation.Mark{Kind: conversation.Ended, At: w.Now, Subject: call}) // if this is lost, others keep silent for a while
}

// Rest ends the calls that this model left open, such as one that the user refused, so that they silence nobody.
func (w Worktree) Rest() {
	for call, v := range visitsIn(w.File.Marks()) {
		if v.context == w.Context && v.ended.IsZero() {
			w.Leave(call)
		}
	}
}

// visit is one call in the worktree.
type visit struct {
	context      string
	began, ended time.Time
}

func visitsIn(traffic conversation.Marks) map[string]visit {
	visits := map[string]visit{}
	for mark := range traffic.Of(conversation.Began) {
		visits[mark.Subject] = visit{context: mark.Detail, began: mark.At}
	}
	for mark := range traffic.Of(conversation.Ended) {
		if v := visits[mark.Subject]; !mark.At.Before(v.began) { // an id may be used again
			v.ended = mark.At
			visits[mark.Subject] = v
		}
	}
	return visits
}

// others returns the calls but one. A call of this model's own that never ended was refused, and is left out too.
func (w Worktree) others(traffic conversation.Marks, call string) map[string]visit {
	visits := visitsIn(traffic.AsOf(w.Now))
	maps.DeleteFunc(visits, func(id string, v visit) bool { return id == call || v.ended.IsZero() && v.context == w.Context })
	return visits
}

func stirredSince(visits map[string]visit, at time.Time) bool {
	for _, v := range visits {
		if v.began.After(at) || v.ended.After(at) {
			return true
		}
	}
	return false
}

// overlaps reports whether another call may have run since a time.
func overlaps(visits map[string]visit, since time.Time) bool {
	for _, v := range visits {
		if v.ended.After(since) || v.isOpen(since) {
			return true
		}
	}
	return false
}

func (v visit) isOpen(at time.Time) bool { return v.ended.IsZero() && at.Sub(v.began) < longestCall }

// trimTraffic starts the list again when it is long and no call is under way. The baseline must be newer than it all.
func (w Worktree) trimTraffic(traffic conversation.Marks) {
	if len(traffic) < maxTraffic {
		return
	}
	for _, v := range w.others(traffic, "") {
		if v.isOpen(w.Now) {
			return
		}
	}
	w.File.DropMarks()
}
