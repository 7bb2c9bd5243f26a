package aftermath

import (
	"time"

	"worldmodel/internal/conversation"
)

const (
	// longestCall is when a call that never reported its end is taken to be over.
	longestCall = 10 * time.Minute
	maxTraffic  = 32 << 10 // bytes
)

// begin notes that a call begins which may leave the worktree with violations that the baseline does not have.
func (w Worktree) begin(call string) error {
	return w.File.Add(conversation.Mark{Kind: conversation.Began, At: w.Now, Subject: call, Detail: w.Context})
}

// Leave notes the end of a call.
func (w Worktree) Leave(call string) {
	_ = w.File.Add(conversation.Mark{Kind: conversation.Ended, At: w.Now, Subject: call}) // if this is lost, others keep silent for a while
}

// visit is one call in the worktree.
type visit struct {
	context      string
	began, ended time.Time
}

// others returns the calls but one.
func others(traffic conversation.Marks, call string) map[string]visit {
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
	delete(visits, call)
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

// overlaps reports whether another call may have run since a time. One of this model's own that never ended was refused.
func (w Worktree) overlaps(visits map[string]visit, since time.Time) bool {
	for _, v := range visits {
		if v.ended.After(since) || v.isOpen(since) && v.context != w.Context {
			return true
		}
	}
	return false
}

func (v visit) isOpen(at time.Time) bool { return v.ended.IsZero() && at.Sub(v.began) < longestCall }

// trimTraffic starts the list again when it is long and no call is under way. A baseline must be taken next.
func (w Worktree) trimTraffic(traffic conversation.Marks) {
	if len(traffic) < maxTraffic {
		return
	}
	for _, v := range others(traffic, "") {
		if v.isOpen(w.Now) {
			return
		}
	}
	w.File.DropMarks()
}
