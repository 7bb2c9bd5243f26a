// Package edits infers a rule when the user keeps changing what agents wrote in the same way.
// docs/reference/learning.md says what counts.
package edits

import (
	"context"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/handiwork"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
)

// maxDrafts is the most that one look at the files teaches. Any others come up again with their next occasion.
const maxDrafts = 5

// Learn compares what an agent left with what is there now, and stores what the differences add up to.
func Learn(ctx context.Context, p project.Project, env project.Env, note handiwork.Note) ([]learn.Outcome, error) {
	commits, onlyCommits := note.Git.CommitsSince(p)
	if !onlyCommits {
		return nil, nil
	}
	r := review{note: note, git: &repository{Project: p, made: commits}, isOwn: ownModules(ctx, p)}
	r.look(ctx)
	teaching := learn.Teaching{Who: note.Harness}
	err := update(ctx, p.Store, note.At, func(h history) history {
		h = r.addTo(h)
		teaching.Drafts = r.drafts(h)
		return h
	})
	if err != nil || len(teaching.Drafts) == 0 {
		return nil, err
	}
	active, _ := learned.Read(p.Store) // if they cannot be read, none is retired
	teaching.Retirements = r.reversed(active, teaching.Drafts)
	return learn.Apply(ctx, p, env, teaching)
}

// review is one look at the files of a note.
type review struct {
	note  handiwork.Note
	git   *repository
	isOwn func(l *language, file, module string) bool

	files []*comparison
	found []finding
}

type finding struct {
	sighting
	before, after string
}

func (r *review) look(ctx context.Context) {
	isTouched := touchedByAgents(r.git.Project, r.note.At)
	var habits history
	for _, left := range r.note.Files {
		now, ok := handiwork.Read(r.git.Root, left.Name, time.Now())
		if !ok || isTouched(left.Name) {
			continue
		}
		if c := compare(Change{left.Name, left.Text, now.Text, left.Wrote}, r.isOwn); c != nil {
			r.files = append(r.files, c)
			for _, s := range r.usersSwaps(ctx, c) {
				seen := sighting{habit: s.habit, To: s.to, File: c.Name, Turn: r.note.At.UTC()}
				r.found, habits = append(r.found, finding{seen, s.before, s.after}), habits.with(seen)
			}
		}
	}
	if len(habits) > 0 {
		for _, change := range r.git.ownWork(ctx, r.note, habits.replaced()) {
			r.files = append(r.files, compare(change, r.isOwn))
		}
	}
	if ctx.Err() != nil { // what speaks against them may have been missed
		r.found = nil
	}
}

func (r *review) usersSwaps(ctx context.Context, c *comparison) []swap {
	swaps := c.swaps()
	if len(swaps) == 0 {
		return nil
	}
	isRestored, err := r.git.isRestored(ctx, c.Change)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(swaps, isRestored)
}

func (r *review) addTo(h history) history {
	var replacedNow []habit
	for _, f := range r.found {
		h, replacedNow = h.with(f.sighting), append(replacedNow, f.habit)
	}
	for _, habit := range h.replaced() {
		for _, c := range r.files {
			// A file that the user has not changed may not have been read, unless they went after the habit in others.
			if (len(c.hunks) > 0 || slices.Contains(replacedNow, habit)) && c.keeps(habit) {
				h = h.with(sighting{habit: habit, Kept: true, File: c.Name, Turn: r.note.At.UTC()})
			}
		}
	}
	return h
}

func (r *review) drafts(h history) (drafts []learn.Draft) {
	var done []habit
	for _, f := range r.found {
		if len(drafts) == maxDrafts || slices.Contains(done, f.habit) {
			continue
		}
		draft, ok := h.draft(f.sighting)
		if !ok {
			continue
		}
		draft.Rule.Bad, draft.Rule.Good = []string{f.before}, []string{f.after}
		draft.Evidence = learned.Evidence{
			Occasion: fingerprint.Of("edits", f.Pattern, f.Turn.String()), Harness: r.note.Harness, Session: r.note.Session,
			File: f.File, Before: f.before, After: f.after,
		}
		drafts, done = append(drafts, draft), append(done, f.habit)
	}
	return drafts
}

// reversed returns the rules from earlier edits that forbid what the user now keeps asking for, in the same place.
func (r *review) reversed(active []rules.Rule, drafts []learn.Draft) (ended []learn.Retirement) {
	for _, rule := range active {
		isReversed := func(f finding) bool {
			return reaches(rule, f.File) &&
				slices.ContainsFunc(slices.Concat(rule.Forbid, rule.ForbidImport), func(pattern string) bool { return strings.TrimSuffix(pattern, "(") == f.To }) &&
				slices.ContainsFunc(drafts, func(d learn.Draft) bool { return d.Doubt == "" && d.Evidence.Before == f.before })
		}
		if rule.Origin == rules.Edits && slices.ContainsFunc(r.found, isReversed) {
			ended = append(ended, learn.Retirement{ID: rule.ID, Why: "the user's edits now go the other way"})
		}
	}
	return ended
}
