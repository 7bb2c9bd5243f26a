package views

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/backtest"
	"worldmodel/internal/changeset"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/report"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/store"
)

const (
	shownEvidence   = 3
	replayedCommits = 200
	replayWait      = 10 * time.Second
)

// Queue is all that waits for review in one project. It holds the store only while it reads or decides.
type Queue struct {
	review learn.Review
	items  []item
}

type decision string

const (
	undecided decision = ""
	accepted  decision = "accepted"
	rejected  decision = "rejected"
	elsewhere decision = "gone" // it was decided by someone else meanwhile
)

// item is a proposed rule or a held memory.
type item struct {
	id, title, detail string
	rule              *rules.Rule // nil for a memory

	decision  decision
	operation uint64 // in the ledger, of that decision
	replay    string // what history says of the rule, once that is known
}

// ReadQueue lists the rules, and then the memories.
func ReadQueue(ctx context.Context, review learn.Review) (*Queue, error) {
	q := &Queue{review: review}
	return q, store.Read(ctx, review.Project.Store, func(r *store.Reader) (err error) {
		q.items, err = waiting(r)
		return err
	})
}

// IsEmpty reports whether nothing waits.
func (q *Queue) IsEmpty() bool { return len(q.items) == 0 }

// String says what was decided, for when the screen is gone.
func (q *Queue) String() string {
	ids := map[decision][]string{}
	for _, it := range q.items {
		ids[it.decision] = append(ids[it.decision], it.id)
	}
	var text strings.Builder
	if len(ids[accepted]) > 0 {
		text.WriteString("Accepted: " + strings.Join(ids[accepted], ", ") + "\n")
	}
	if len(ids[rejected]) > 0 {
		text.WriteString("Rejected: " + strings.Join(ids[rejected], ", ") + "\n")
	}
	fmt.Fprintf(&text, "Still waiting: %d.", len(ids[undecided]))
	if len(ids[accepted])+len(ids[rejected]) > 0 {
		text.WriteString(" `world-model undo ID` takes a decision back.")
	}
	return text.String()
}

func waiting(r *store.Reader) (items []item, err error) {
	all, err := r.Learned()
	if err != nil {
		return nil, err
	}
	for _, rule := range all {
		if inForce := rule.InForce(); rule.State == learned.Proposed {
			items = append(items, item{id: rule.Rule.ID, title: rule.Rule.Message, detail: ruleview.Proposal(rule, shownEvidence), rule: &inForce})
		}
	}
	held, err := r.Held()
	for _, m := range held {
		items = append(items, item{id: m.ID, title: m.Line(200), detail: report.Held(store.Decided{Memory: m})})
	}
	return items, err
}

// decide decides on the item only as the user saw it, since an agent may be at work meanwhile.
func (q *Queue) decide(ctx context.Context, it *item, to decision) (err error) {
	dir, ids := q.review.Project.Store, []string{it.id}
	switch it.rule {
	case nil:
		err = store.Write(ctx, dir, func(w *store.Writer) error {
			decide := w.Reject
			if to == accepted {
				decide = w.Accept
			}
			err := it.refresh(&w.Reader)
			if err == nil {
				_, err = decide(q.review.Who, ids)
			}
			return err
		})
	default:
		review := q.review
		if review.AsShown = it.refresh; to == accepted {
			_, err = review.Accept(ctx, ids)
		} else {
			_, err = review.Reject(ctx, ids)
		}
	}
	if err != nil {
		return err
	}
	it.decision = to
	return store.Read(ctx, dir, func(r *store.Reader) (err error) {
		it.operation, err = lastOperation(r, it.id)
		return err
	})
}

// refresh fails unless the item still waits as it was shown.
func (it *item) refresh(r *store.Reader) error {
	now, err := waiting(r)
	i := slices.IndexFunc(now, func(other item) bool { return other.id == it.id && (other.rule == nil) == (it.rule == nil) })
	switch {
	case err != nil:
		return err
	case i < 0:
		it.decision = elsewhere
		return fmt.Errorf("%s no longer waits; `world-model log %[1]s` says why", it.id)
	case now[i].detail != it.detail:
		*it = now[i]
		return learn.ErrChanged
	}
	return nil
}

// undo takes back the decision, and never a later change by someone else.
func (q *Queue) undo(ctx context.Context, it *item) error {
	return store.Write(ctx, q.review.Project.Store, func(w *store.Writer) error {
		if last, err := lastOperation(&w.Reader, it.id); err != nil {
			return err
		} else if last != it.operation {
			return fmt.Errorf("%s has changed since, and stays as it is; `world-model log %[1]s` shows how", it.id)
		}
		_, err := w.Undo(it.id, q.review.Who)
		if err == nil {
			it.decision = undecided
		}
		return err
	})
}

func lastOperation(r *store.Reader, id string) (uint64, error) {
	entries, err := r.Log(id, 1, 1)
	if len(entries) == 0 {
		return 0, err
	}
	return entries[0].Number, err
}

// replay says what a rule would have stopped.
func (q *Queue) replay(ctx context.Context, rule rules.Rule) string {
	p := q.review.Project
	if p.CommonDir == "" {
		return "none, since the project is not in git"
	}
	ctx, cancel := context.WithTimeout(ctx, replayWait)
	defer cancel()
	replayed, err := backtest.Run(ctx, p, []rules.Rule{rule}, changeset.Head(ctx, p.Root), replayedCommits)
	if err != nil && replayed.Commits == 0 {
		return "failed: " + err.Error()
	}
	return replayed.Brief()
}
