package upkeep

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"worldmodel/internal/anchor"
	"worldmodel/internal/backup"
	"worldmodel/internal/index"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
	"worldmodel/internal/truth"
	"worldmodel/kv"
)

const (
	namedIDs           = 10
	mostContradictions = 1000
)

// Health is what a store holds, and what in it needs attention.
type Health struct {
	GeneratedAt time.Time               `json:"generated_at"`
	Kinds       map[memory.Kind]*States `json:"kinds"`
	Operations  uint64                  `json:"operations"`

	Stale          Finding `json:"stale"`
	Faded          Finding `json:"faded"`
	Held           Finding `json:"held"`
	Overdue        Finding `json:"overdue"`
	Dangling       Finding `json:"dangling_links"`
	Duplicates     Finding `json:"duplicates"`
	Contradictions Finding `json:"contradictions"`

	Sizes map[string]int64 `json:"db_sizes"` // bytes on disk: "database", "vectors", "backups" and "files"
}

// States counts the memories of one kind.
type States struct {
	Current int `json:"current"`
	Held    int `json:"held"`
	Ended   int `json:"ended"`
}

// Finding is the memories that have one thing wrong.
type Finding struct {
	Count int      `json:"count"`
	IDs   []string `json:"ids"` // the first few
	Mend  string   `json:"mend"`
}

func mendedBy(command string) Finding { return Finding{IDs: []string{}, Mend: command} }

func (f *Finding) add(isSo bool, ids ...string) {
	if !isSo {
		return
	}
	if f.Count++; len(f.IDs) < namedIDs {
		f.IDs = append(f.IDs, ids...)
	}
}

// Examine reads every memory, and changes nothing.
func Examine(r *store.Reader, p project.Project, now time.Time) (Health, error) {
	h := Health{
		GeneratedAt: now.UTC(), Kinds: map[memory.Kind]*States{}, Sizes: sizes(p.Store),
		Stale:          mendedBy("`world-model remember` it again if it still holds, or `world-model forget ID`"),
		Faded:          mendedBy("`world-model promote ID` keeps it, and `world-model forget ID` ends it"),
		Held:           mendedBy("`world-model review`"),
		Overdue:        mendedBy("`world-model done ID`, or `world-model edit ID --due TIME`"),
		Dangling:       mendedBy("`world-model edit ID --unlink OTHER`"),
		Duplicates:     mendedBy("`world-model consolidate`"),
		Contradictions: mendedBy("`world-model contradictions`, then `world-model resolve ID ID`"),
	}
	tree := anchor.In(p.Root)
	err := r.Search(func(view *index.View) error {
		return memory.All(view, func(row memory.Row) error { return h.take(view, row.Memory, tree, now) })
	})
	if err != nil {
		return h, err
	}
	// Each of these two reads every memory's claim, which is most of the time.
	var beside sync.WaitGroup
	var duplicatesErr error
	beside.Go(func() { duplicatesErr = h.countDuplicates(r, now) })
	contradictions, contradictionsErr := truth.Find(r, "", mostContradictions, now)
	beside.Wait()
	for _, pair := range contradictions.Pairs {
		h.Contradictions.add(true, pair.A.ID, pair.B.ID)
	}
	_, h.Operations, err = r.Extent()
	return h, errors.Join(duplicatesErr, contradictionsErr, err)
}

func (h *Health) countDuplicates(r *store.Reader, now time.Time) error {
	consolidation, err := truth.Consolidate(r, now)
	for _, group := range consolidation.Merged {
		for _, id := range group.From {
			h.Duplicates.add(true, id)
		}
	}
	return err
}

func (h *Health) take(tx kv.Reader, m memory.Memory, tree *anchor.Tree, now time.Time) (err error) {
	if h.Kinds[m.Kind] == nil {
		h.Kinds[m.Kind] = &States{}
	}
	if !m.IsCurrent() {
		h.Kinds[m.Kind].Ended++
		return nil
	} else if m.IsHeld() {
		h.Kinds[m.Kind].Held++
		h.Held.add(true, m.ID)
		return nil
	}
	h.Kinds[m.Kind].Current++
	h.Stale.add(tree.Stale(m.Anchors) != "", m.ID)
	h.Overdue.add(m.IsAgenda() && !m.Due.IsZero() && m.Due.Before(now), m.ID)
	h.Dangling.add(slices.ContainsFunc(m.Links, func(link memory.Link) bool {
		_, err := memory.Get(tx, link.To)
		return errors.Is(err, kv.ErrNotFound)
	}), m.ID)
	if m.HasFaded(now, memory.Use{}) { // only then can a use matter
		var use memory.Use
		use, err = memory.UseOf(tx, m.ID)
		h.Faded.add(m.HasFaded(now, use), m.ID)
	}
	return err
}

func sizes(dir project.Store) map[string]int64 {
	all := map[string]int64{"database": 0, "vectors": 0, "files": 0}
	parts := map[string]string{dir.Database(): "database", dir.Vectors(): "vectors"}
	shelf := string(backup.ShelfOf(dir))
	all["backups"] = sysfile.FolderSize(shelf)
	_ = filepath.WalkDir(string(dir)+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if path == shelf {
			return filepath.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() { // a store that has not been made takes no room
			return nil
		}
		if info, err := entry.Info(); err == nil {
			all[cmp.Or(parts[filepath.Dir(path)], "files")] += info.Size()
		}
		return nil
	})
	return all
}

// String has no line end after the last line.
func (h Health) String() string {
	lines := []string{fmt.Sprintf("%-16s%9s%9s%9s", "KIND", "CURRENT", "HELD", "ENDED")}
	for _, kind := range slices.Sorted(maps.Keys(h.Kinds)) {
		lines = append(lines, fmt.Sprintf("%-16s%9d%9d%9d", kind, h.Kinds[kind].Current, h.Kinds[kind].Held, h.Kinds[kind].Ended))
	}
	if lines = append(lines, ""); len(h.Kinds) == 0 {
		lines = []string{"Nothing is remembered yet.", ""}
	}
	names := []string{"Stale", "Faded", "Held", "Overdue", "Dangling links", "Duplicates", "Contradictions"}
	for i, f := range []Finding{h.Stale, h.Faded, h.Held, h.Overdue, h.Dangling, h.Duplicates, h.Contradictions} {
		line := fmt.Sprintf("%-16s%9d", names[i], f.Count)
		if f.Count > 0 {
			line += "  " + terminal.Clip(strings.Join(f.IDs, " "), 90) + "\n" + strings.Repeat(" ", len(line)+2) + f.Mend
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, "", fmt.Sprintf("On disk: %s of database, %s of vectors, %s of backups, %s of other files. Operations in the ledger: %d.",
		size(h.Sizes["database"]), size(h.Sizes["vectors"]), size(h.Sizes["backups"]), size(h.Sizes["files"]), h.Operations), "`world-model gc` gives back what it can."), "\n")
}
