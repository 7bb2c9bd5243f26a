// Package brief writes the text that tells a model a project's rules and memories.
package brief

import (
	"cmp"
	"slices"
	"time"

	"worldmodel/internal/anchor"
	"worldmodel/internal/journal"
	"worldmodel/internal/project"
	"worldmodel/kv/snapshot"
)

const (
	// DigestFormat rises when a digest says more. An older one can still be briefed from, until it is published again.
	DigestFormat = 2
	// DigestSize is the most memories that each list of a digest holds.
	DigestSize = 200

	// An opening brief tells a store whole up to smallStore memories, and of a larger one only the strongest.
	smallStore = 20
	strongest  = 5
	openTasks  = 10
)

// Digest is the part of the memory that a hook can brief without opening the store.
type Digest struct {
	Format int `json:"format,omitempty"`
	// These say how far the store had got when the digest was made.
	Generation uint64 `json:"generation"`
	Operations uint64 `json:"operations,omitempty"`
	Changes    uint64 `json:"changes,omitempty"`
	Briefings  uint64 `json:"briefings,omitempty"`

	Total    int  `json:"total"`             // current memories, in the digest or not
	Lessons  int  `json:"lessons,omitempty"` // those of them that wait for their error, and are in no brief
	HasFixes bool `json:"has_fixes,omitempty"`
	HasFiles bool `json:"has_files,omitempty"` // some are published by their files too

	// Each list is newest first. Only a pinned task or reminder is in two.
	Pinned   []Memory `json:"pinned,omitempty"`
	Agenda   []Memory `json:"agenda,omitempty"`
	Memories []Memory `json:"memories"`
}

// Line is one rule or memory in a brief.
type Line struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Publish makes the digest the one that hooks read.
func (d Digest) Publish(store project.Store) error {
	return snapshot.WriteJSON(store.MemorySnapshot(), d)
}

// ReadDigest returns the digest last published. The error matches fs.ErrNotExist if there is none.
func ReadDigest(store project.Store) (Digest, error) {
	return snapshot.ReadJSON[Digest](store.MemorySnapshot())
}

// ByID returns every memory that the digest has.
func (d Digest) ByID() map[string]*Memory {
	all := make(map[string]*Memory, len(d.Memories))
	for _, list := range [...][]Memory{d.Pinned, d.Agenda, d.Memories} {
		for i := range list {
			all[list[i].ID] = &list[i]
		}
	}
	return all
}

// Opening returns what a new context is told, the pinned memories first, and how many others it could ask for.
func (d Digest) Opening(now time.Time, tree *anchor.Tree) (items []Item, more int) {
	items = Items(journal.AsPinned, d.Pinned...)
	var tasks []Memory
	more = d.Total - d.Lessons
	for _, m := range d.Agenda {
		switch {
		case slices.ContainsFunc(d.Pinned, func(pinned Memory) bool { return pinned.ID == m.ID }):
		case m.Agenda == Task:
			tasks = append(tasks, m)
		default:
			more--
		}
	}
	never := now.AddDate(1000, 0, 0)
	slices.SortStableFunc(tasks, func(a, b Memory) int { return cmp.Or(a.Due, never).Compare(cmp.Or(b.Due, never)) })
	items = append(items, Items(journal.AsOpen, tasks[:min(len(tasks), openTasks)]...)...)

	others := slices.DeleteFunc(slices.Clone(d.Memories), func(m Memory) bool { return m.HasFaded(now) })
	more -= len(d.Memories) - len(others)
	if len(others) > smallStore {
		others = strongestOf(others, tree)
	}
	items = append(items, Items(journal.AsOpening, others...)...)
	return items, max(0, more-len(items))
}

func strongestOf(memories []Memory, tree *anchor.Tree) (best []Memory) {
	slices.SortStableFunc(memories, func(a, b Memory) int { return cmp.Compare(b.Strength, a.Strength) })
	for _, m := range memories[:smallStore] { // each may have files to be read
		if len(best) < strongest && tree.Stale(m.Anchors) == "" {
			best = append(best, m)
		}
	}
	return best
}
