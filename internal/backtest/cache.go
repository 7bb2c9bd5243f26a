package backtest

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"worldmodel/internal/changeset"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleview"
	"worldmodel/kv/snapshot"
)

const (
	// quickWait is how long a tool call may wait for the habits of rules that are new.
	quickWait = time.Second
	// keptFor lets a result outlast its rule, which another branch or worktree may still have.
	keptFor = 30 * 24 * time.Hour
)

// cache is the store's file of results.
type cache struct {
	Head    string           `json:"head"` // at the last refresh; "" if one is due
	Results map[string]entry `json:"results"`
}

type entry struct {
	Habit
	At time.Time `json:"at"`
}

// Habits returns, by id, the habit of each rule that is in doubt. It replays history only for those that have no
// result yet, and keeps whatever that came to in its short time, so that the time is spent once.
func Habits(ctx context.Context, p project.Project, all []rules.Rule) map[string]Habit {
	doubted := inDoubt(all)
	if len(doubted) == 0 || p.CommonDir == "" {
		return nil
	}
	kept := readCache(p.Store)
	missing := slices.DeleteFunc(slices.Clone(doubted), func(parts []rules.Rule) bool {
		_, known := kept.Results[key(p, parts)]
		return known
	})
	if len(missing) > 0 && p.Store.Ready() {
		ctx, cancel := context.WithTimeout(ctx, quickWait)
		defer cancel()
		report, err := Run(ctx, p, slices.Concat(missing...), changeset.Head(ctx, p.Root), Recent)
		kept = readCache(p.Store) // another process may have added to it meanwhile
		if cmp.Or(err, ctx.Err()) != nil {
			kept.Head = ""
		}
		kept.add(p, report, false)
		_ = kept.write(p.Store) // a result that cannot be kept costs time and nothing else
	}
	habits := map[string]Habit{}
	for _, parts := range doubted {
		habits[parts[0].ID] = kept.Results[key(p, parts)].Habit
	}
	return habits
}

// IsStale reports whether there are results, and the history has moved on since, or was not read to the end.
func IsStale(ctx context.Context, p project.Project) bool {
	kept := readCache(p.Store)
	return len(kept.Results) > 0 && kept.Head != changeset.Head(ctx, p.Root)
}

// Refresh replaces the results of the rules that are in doubt. If it is cut short, it keeps those that rest on more commits.
func Refresh(ctx context.Context, p project.Project, all []rules.Rule) error {
	doubted := inDoubt(all)
	if len(doubted)+len(readCache(p.Store).Results) == 0 || !p.Store.Ready() {
		return nil
	}
	head := changeset.Head(ctx, p.Root)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	report, err := Run(ctx, p, slices.Concat(doubted...), head, Recent)
	kept := readCache(p.Store)
	kept.Head = head
	kept.add(p, report, err == nil)
	maps.DeleteFunc(kept.Results, func(_ string, e entry) bool { return time.Since(e.At) > keptFor })
	return cmp.Or(err, kept.write(p.Store))
}

// inDoubt returns the parts of each rule that history could drop to a warning.
func inDoubt(all []rules.Rule) [][]rules.Rule {
	return slices.DeleteFunc(ruleview.Whole(all), func(parts []rules.Rule) bool { return !slices.ContainsFunc(parts, InDoubt) })
}

// key stays the same while a rule's words and patterns do. It tells apart the projects that share a store.
func key(p project.Project, parts []rules.Rule) string {
	owner, _ := filepath.Rel(string(p.Store), p.CommonDir)
	texts := []string{owner}
	for _, r := range parts {
		r.Source, r.Note, r.Enforce = rules.Source{}, "", ""
		text, _ := json.Marshal(r) // a rule holds only strings and numbers
		texts = append(texts, string(text))
	}
	return fingerprint.Of(texts...)
}

func readCache(store project.Store) cache {
	kept, _ := snapshot.ReadJSON[cache](store.Backtests()) // without it the commits are replayed
	if kept.Results == nil {
		return cache{Results: map[string]entry{}}
	}
	return kept
}

func (c cache) add(p project.Project, report Report, isComplete bool) {
	for _, result := range report.Results {
		id := key(p, result.Parts)
		best := c.Results[id].Habit
		if isComplete || result.Habit.Of >= best.Of {
			best = result.Habit
		}
		c.Results[id] = entry{best, time.Now().UTC()}
	}
}

func (c cache) write(store project.Store) error {
	return snapshot.WriteJSON(store.Backtests(), c)
}
