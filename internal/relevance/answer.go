// Package relevance decides which few memories bear on a prompt, and answers the hook's other questions about memories.
// docs/reference/briefs.md gives the test that a memory must pass.
package relevance

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"worldmodel/internal/brief"
	"worldmodel/internal/claim"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/recall"
	"worldmodel/internal/stack"
	"worldmodel/internal/store"
)

const (
	lockWait = 100 * time.Millisecond
	// Of the best-ranked memories, so many are put to the test for each passage, and so many in all.
	perPassage, maxCandidates = 10, 30
	// maxSuccessors bounds the walk from a memory to the one that holds now.
	maxSuccessors = 50
)

// Answer reads the snapshot in place of a store that is locked or broken, or has not answered when ctx ends.
func Answer(ctx context.Context, dir project.Store, q brief.Question) brief.Answer {
	type outcome struct {
		brief.Answer
		err error
	}
	p, done := sync.OnceValue(func() prompt { return readPrompt(q.Prompt) }), make(chan outcome, 1)
	go func() {
		stack.Grow()
		var o outcome
		ctx, cancel := context.WithTimeout(ctx, lockWait)
		defer cancel()
		o.err = store.Peek(ctx, dir, func(r *store.Reader) (err error) {
			if len(p()) > 0 {
				go claim.Prepare() // not sooner, when the hook and git have the other core
			}
			o.Answer, err = fromStore(r, p(), q)
			return err
		})
		done <- o
	}()
	p() // while the store opens
	o := outcome{err: context.DeadlineExceeded}
	select {
	case o = <-done:
	case <-ctx.Done():
	}
	if o.err != nil {
		o.Answer = brief.Answer{Relevant: fromSnapshot(dir, p(), q.Now)}
	}
	o.OnTopic = p().topicsAmong(q.Topics)
	return o.Answer
}

func fromStore(r *store.Reader, p prompt, q brief.Question) (answer brief.Answer, err error) {
	answer.Fates = map[string]brief.Fate{}
	for _, id := range q.IDs {
		if answer.Fates[id], err = fateOf(r, id, q.Now); err != nil {
			return answer, err
		}
	}
	answer.Relevant, err = search(r, p, q.Now)
	return answer, err
}

// search finds a prompt's memories in the store, by their words alone.
func search(r *store.Reader, p prompt, now time.Time) ([]brief.Item, error) {
	query := recall.Query{Text: p.query(), Now: now, Limit: min(perPassage*len(p), maxCandidates), Alone: true, Unasked: true}
	if query.Text == "" {
		return nil, nil
	}
	result, err := recall.Search(r, query)
	if err != nil {
		return nil, err
	}
	all := corpus{size: result.Memories, holders: map[string]int{}}
	for _, term := range result.Terms {
		all.holders[term.Term] = term.Holders
	}
	hits := slices.DeleteFunc(result.Hits, func(hit recall.Hit) bool { return hit.IsCure() || hit.Kind == memory.Reminder })
	found := make([]candidate, len(hits))
	for i, hit := range hits {
		m := store.Briefed(hit.Memory, memory.Use{}, now)
		m.Strength = float32(hit.Strength)
		found[i] = newCandidate(m, hit.Searchable())
	}
	items := withUpdates(all.choose(p, found), hits, found)
	markDisputes(items, hits)
	return items, nil
}

// markDisputes leaves alone an item that is already said to be replaced.
func markDisputes(items []brief.Item, hits []recall.Hit) {
	if len(items) == 0 {
		return
	}
	disputes := claim.Disputes(hits, func(hit recall.Hit) memory.Memory { return hit.Memory })
	for i, item := range items {
		if item.Lead == "" {
			items[i].Dispute = disputes[item.ID]
		}
	}
}

// withUpdates puts before a memory the later one that seems to update it, so that the old is not told alone.
func withUpdates(chosen []brief.Item, hits []recall.Hit, found []candidate) (items []brief.Item) {
	add := func(item brief.Item) {
		if len(items) < most && !slices.ContainsFunc(items, func(other brief.Item) bool { return other.ID == item.ID }) {
			items = append(items, item)
		}
	}
	for _, item := range chosen {
		older := &hits[slices.IndexFunc(hits, func(hit recall.Hit) bool { return hit.ID == item.ID })]
		if i := slices.IndexFunc(hits, func(hit recall.Hit) bool { return hit.Updates(older) }); i >= 0 {
			var shared []string
			for _, match := range hits[i].Matches {
				shared = append(shared, match.Term.Term)
			}
			add(brief.Item{Memory: found[i].Memory, Why: item.Why, Words: hashes(hits[i].ID, shared)})
			item.Lead = "(older than " + hits[i].ID + ", which may replace it) "
		}
		add(item)
	}
	return items
}

func fromSnapshot(dir project.Store, p prompt, now time.Time) []brief.Item {
	digest, _ := brief.ReadDigest(dir) // without it nothing is found
	all := corpus{holders: map[string]int{}}
	var found []candidate
	for _, m := range digest.ByID() {
		if m.Agenda != brief.Reminder && !m.HasFaded(now) {
			c := newCandidate(*m, m.Text)
			for term := range c.terms {
				all.holders[term]++
			}
			all.size, found = all.size+1, append(found, c)
		}
	}
	return all.choose(p, found)
}

func fateOf(r *store.Reader, id string, now time.Time) (fate brief.Fate, err error) {
	const withdrawn = "withdrawn"
	for range maxSuccessors {
		m, err := r.Memory(id)
		switch {
		case errors.Is(err, store.ErrNoMemory) || m.IsHeld():
			return brief.Fate{Ending: withdrawn}, nil
		case err != nil:
			return fate, err
		case m.IsLive():
			use, err := r.Use(m.ID)
			fate.Live = new(store.Briefed(m, use, now))
			return fate, err
		case m.EndedAs == memory.Done:
			return brief.Fate{Ending: brief.Done}, nil
		case m.SupersededBy == "":
			return brief.Fate{Ending: withdrawn}, nil
		case m.EndedAs == memory.Merged && fate.Ending != withdrawn:
			fate.Ending = brief.Merged
		default:
			fate.Ending = withdrawn
		}
		id = m.SupersededBy
	}
	return brief.Fate{Ending: withdrawn}, nil
}
