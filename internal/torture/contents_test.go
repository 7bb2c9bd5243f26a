package torture

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"worldmodel/internal/brief"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/standing"
	"worldmodel/internal/store"
)

// note is what the tests know of a memory.
type note struct {
	ID, Text, Key, File string
	Pinned              bool
	SupersededBy        string `json:"superseded_by"`
	EndedAt             string `json:"ended_at"`
}

func (n note) isLive() bool { return n.EndedAt == "" }

type lesson struct {
	State string
	Times int
}

// contents is what a user has stored, without the times.
type contents struct {
	Notes     []note // in order of arrival
	Rules     map[string]lesson
	Standings map[string]string
}

func (c contents) clone() contents {
	return contents{slices.Clone(c.Notes), maps.Clone(c.Rules), maps.Clone(c.Standings)}
}

func (c contents) ids(takes func(note) bool) (ids []string) {
	for _, n := range c.Notes {
		if n.isLive() && takes(n) {
			ids = append(ids, n.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

func anyNote(note) bool { return true }

func (c contents) rulesThatAre(state learned.State) (ids []string) {
	for id, rule := range c.Rules {
		if rule.State == string(state) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// exported reads a store's export. That lacks the standings, which are taken from what hooks see.
func exported(t testing.TB, dir project.Store) contents {
	t.Helper()
	c := contents{Rules: map[string]lesson{}, Standings: map[string]string{}}
	var lines bytes.Buffer
	must(t, store.Export(t.Context(), dir, &lines))
	for text := range bytes.Lines(lines.Bytes()) {
		var line struct {
			note
			Learned *struct {
				lesson
				Rule struct{ ID string }
			} `json:"learned_rule"`
		}
		if must(t, json.Unmarshal(text, &line)); line.Learned != nil {
			c.Rules[line.Learned.Rule.ID] = line.Learned.lesson
			continue
		}
		if !line.isLive() {
			line.EndedAt = "ended"
		}
		c.Notes = append(c.Notes, line.note)
	}
	c.Standings = published(t, dir).Standings
	return c
}

// view is what hooks see of a store.
type view struct {
	Total          int
	Pinned, Others []string
	OfFiles        map[string][]string
	Rules          []string
	Waiting        int
	Standings      map[string]string
}

var files = []string{"src/a.ts", "src/b.ts", "src/c.ts"}

// published opens no database, so it mends nothing.
func published(t testing.TB, dir project.Store) view {
	t.Helper()
	sortedIDs := func(memories []brief.Memory) (ids []string) {
		for _, m := range memories {
			ids = append(ids, m.ID)
		}
		slices.Sort(ids)
		return ids
	}
	digest, _ := brief.ReadDigest(dir) // one that is missing or damaged is empty
	v := view{
		Total: digest.Total, Pinned: sortedIDs(digest.Pinned), Others: sortedIDs(digest.Memories), Waiting: store.Waiting(dir),
		OfFiles: map[string][]string{}, Standings: map[string]string{},
	}
	for _, file := range files {
		v.OfFiles[file] = sortedIDs(brief.OfFile(dir, file, func(string, bool) bool { return true }))
	}
	active, err := learned.Read(dir)
	must(t, err)
	for _, rule := range active {
		v.Rules = append(v.Rules, rule.ID)
	}
	slices.Sort(v.Rules)
	standings, err := standing.Read(dir)
	must(t, err)
	for id, word := range standings {
		v.Standings[id] = string(word)
	}
	return v
}

// checkView allows a list that is too long for its snapshot to be cut anywhere.
func (c contents) checkView(t testing.TB, got view) {
	t.Helper()
	cut := func(want, got []string, limit int) []string {
		if len(want) > limit && len(got) == limit {
			return slices.DeleteFunc(want, func(id string) bool { return !slices.Contains(got, id) })
		}
		return want
	}
	want := view{
		Total:   len(c.ids(anyNote)),
		Pinned:  cut(c.ids(func(n note) bool { return n.Pinned }), got.Pinned, brief.DigestSize),
		Others:  cut(c.ids(func(n note) bool { return !n.Pinned }), got.Others, brief.DigestSize),
		OfFiles: map[string][]string{}, Rules: c.rulesThatAre(learned.Active), Waiting: len(c.rulesThatAre(learned.Proposed)), Standings: c.Standings,
	}
	for _, file := range files {
		want.OfFiles[file] = cut(c.ids(func(n note) bool { return n.File == file }), got.OfFiles[file], brief.PerFile)
	}
	wantSame(t, "the snapshots", got, want)
}

func holding(word string) func(note) bool {
	return func(n note) bool { return slices.Contains(strings.Fields(n.Text), word) }
}

func status(t testing.TB, dir project.Store) (counts store.Status) {
	t.Helper()
	must(t, store.Peek(t.Context(), dir, func(r *store.Reader) (err error) {
		counts, err = r.Status()
		return err
	}))
	return counts
}
