package store

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/backup"
	"worldmodel/internal/keys"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/terminal"
	"worldmodel/kv"
	"worldmodel/kv/badgerkv"
)

// namedRemovals is how many memories and rules a plan names, of each.
const namedRemovals = 20

// RestorePlan is what a restore changes.
type RestorePlan struct {
	Backup   backup.State  `json:"backup"`
	Replaces *backup.State `json:"replaces"` // nil if there is no sound database
	Broken   bool          `json:"broken"`   // the database is damaged or lost
	Memories Difference    `json:"memories"` // ended ones too
	Rules    Difference    `json:"learned_rules"`

	IsOfOther bool   `json:"of_another_store"`      // than the one that it replaces
	IsShared  bool   `json:"shared_with_team"`      // what it brings goes to the team
	LeftOut   uint64 `json:"operations_in_journal"` // that followed it, and are not replayed
}

// Difference is how a backup differs from the store.
type Difference struct {
	Added   int      `json:"added"`
	Changed int      `json:"changed"`
	Removed int      `json:"removed"`
	Going   []Erased `json:"first_removed"`
}

// ReplacesData reports whether the user has anything to lose.
func (p RestorePlan) ReplacesData() bool {
	return p.Broken || p.Replaces != nil && p.Replaces.Operations > 0
}

// PlanRestore verifies a backup and compares it with the store. It changes nothing.
func PlanRestore(ctx context.Context, dir project.Store, source Source) (plan RestorePlan, err error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	var own backup.Header
	compare := func(db kv.DB) error {
		header, records, err := source.read()
		if plan.Backup = header.State; err != nil {
			return err
		}
		plan.IsOfOther, plan.IsShared = own.Operations > 0 && own.Store != "" && header.Store != "" && own.Store != header.Store, dir.IsInTeam()
		for _, entry := range backup.Follow(source.Path, header) {
			plan.LeftOut = max(entry.Operations, header.Operations) - header.Operations
		}
		return db.View(context.Background(), func(tx kv.Reader) error { return plan.compare(tx, records) })
	}
	err = read(ctx, dir, func(r *Reader, engine *badgerkv.DB) error {
		if engine != nil {
			engine.ExpectScan()
			if err := engine.Verify(); err != nil {
				return err
			}
			header, err := describe(engine, time.Now())
			if own, plan.Replaces = header, &header.State; err != nil {
				return err
			}
		}
		return compare(r.db)
	})
	if IsBroken(err) {
		plan = RestorePlan{Broken: true}
		err = compare(&overlay{})
	}
	return plan, err
}

func (p *RestorePlan) compare(tx kv.Reader, records backup.Records) error {
	p.Memories.Going, p.Rules.Going = []Erased{}, []Erased{}
	stayingMemories, stayingRules := map[uint64]bool{}, map[string]bool{}
	err := records(func(r backup.Record) error {
		switch {
		case r.Kind == backup.Key && strings.HasPrefix(r.Name, keys.Learned):
			stayingRules[r.Name] = true
			return p.Rules.take(tx, r.Name, r.Value)
		case r.Kind == backup.Key && strings.HasPrefix(r.Name, keys.Memory):
			number, err := tx.Get(keys.MemoryByID + gjson.GetBytes(r.Value, "id").Str)
			if errors.Is(err, kv.ErrNotFound) {
				p.Memories.Added++
				return nil
			}
			stayingMemories[keys.LastNumber(string(number))] = true
			return errors.Join(err, p.Memories.take(tx, keys.Memory+string(number), r.Value))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return errors.Join(
		tx.Scan(kv.Range{Prefix: keys.Memory, Reverse: true}, func(key string, _ []byte) (more bool, err error) {
			if number := keys.LastNumber(key); !stayingMemories[number] {
				p.Memories.remove(func() Erased {
					var row memory.Row
					row, err = memory.Numbered(tx, number)
					return Erased{row.ID, shownLine(row.Memory)}
				})
			}
			return true, err
		}),
		tx.Scan(kv.Range{Prefix: keys.Learned}, func(key string, rule []byte) (bool, error) {
			if !stayingRules[key] {
				p.Rules.remove(func() Erased {
					return Erased{key[len(keys.Learned):], shownRule(gjson.GetBytes(rule, "rule.message").Str)}
				})
			}
			return true, nil
		}))
}

func shownRule(message string) string {
	const shown = 120
	return terminal.Flat(message, shown)
}

func (d *Difference) take(tx kv.Reader, key string, theirs []byte) error {
	switch ours, err := tx.Get(key); {
	case errors.Is(err, kv.ErrNotFound):
		d.Added++
	case err != nil:
		return err
	case !bytes.Equal(ours, theirs):
		d.Changed++
	}
	return nil
}

func (d *Difference) remove(name func() Erased) {
	if d.Removed++; len(d.Going) < namedRemovals {
		d.Going = append(d.Going, name())
	}
}
