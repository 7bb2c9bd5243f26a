package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/backup"
	"worldmodel/internal/project"
	"worldmodel/kv/badgerkv"
)

// LossFile is the Loss as JSON, in the folder of a damaged copy.
const LossFile = "lost.json"

// ErrNoBackup says that a broken database was left as it is.
var ErrNoBackup = errors.New("there is no automatic backup to rebuild the database from")

// Repaired is what became of a damaged or lost database.
type Repaired struct {
	State   backup.State `json:"restored"`
	From    string       `json:"from"`    // the backup, or its folder if a journal had everything
	Skipped []string     `json:"skipped"` // newer backups that did not verify
	Kept    string       `json:"kept"`    // where the damaged database is; "" if nothing was left of it
	Loss    Loss         `json:"lost"`
}

// NewestHolding returns the newest state on a shelf in which something was stored.
func NewestHolding(points []backup.Point) (backup.Point, bool) {
	if i := slices.IndexFunc(points, func(p backup.Point) bool { return p.Operations > 0 }); i >= 0 {
		return points[i], true
	}
	return backup.Point{}, false
}

// Repair rebuilds a database that is damaged or lost, or empty though its backups are not, from the newest of them that
// verifies and the journals since. It returns nil for a store that needs none of that.
func Repair(ctx context.Context, dir project.Store) (repaired *Repaired, err error) {
	points := backup.ShelfOf(dir).Points()
	if len(points) == 0 {
		if IsBroken(Verify(ctx, dir)) {
			return nil, ErrNoBackup
		}
		return nil, nil
	}
	_, holds := NewestHolding(points)
	look, cancel := withDeadline(ctx)
	defer cancel()
	// The first look shares the lock, since most stores are sound.
	if needed, err := needsRepair(read(look, dir, (*Reader).verifyNotEmpty), holds); !needed {
		return nil, err
	}
	err = replace(ctx, dir, func(r *replacement) (err error) {
		found := r.readOld((*Reader).verifyNotEmpty)
		if errors.Is(found, fs.ErrNotExist) {
			found = ErrLost
		}
		if needed, err := needsRepair(found, holds); !needed {
			return err
		}
		repaired, err = r.repair(IsBroken(found))
		return err
	})
	return repaired, err
}

func (r *Reader) verifyNotEmpty(engine *badgerkv.DB) error {
	if err := r.verify(engine); IsBroken(err) { // what else Verify finds, it mends or reports itself
		return err
	}
	tally, err := r.memoryTally()
	if err == nil && tally.Operations == 0 {
		return ErrNothingStored
	}
	return err
}

func needsRepair(found error, backupsHold bool) (bool, error) {
	switch {
	case errors.Is(found, ErrNothingStored):
		return backupsHold, nil
	case IsBroken(found):
		return true, nil
	}
	return false, found
}

func (r *replacement) repair(isBroken bool) (repaired *Repaired, err error) {
	kept := ""
	if !isBroken {
		if _, kept, err = r.keepIfSound(); err != nil {
			return nil, err
		}
	}
	if repaired, err = r.stageNewest(); err != nil {
		return nil, err
	}
	aside, isLoss := "", repaired.Loss.Operations > 0 || len(repaired.Loss.Changes) > 0
	if isBroken || isLoss {
		aside, err = r.makeAside(isLoss)
		kept = aside
	}
	if err == nil && isLoss {
		listed, _ := json.MarshalIndent(repaired.Loss, "", "  ") // it is text, numbers and times that came from JSON
		err = atomicfile.Write(filepath.Join(aside, LossFile), listed, 0o600)
	}
	if repaired.Kept = kept; err == nil {
		err = r.commit(aside, isLoss)
	}
	if !r.isDone {
		return nil, err
	}
	return repaired, err
}

// stageNewest tries each backup with its journals, and then alone, since a journal repeats whatever a writer did wrong.
func (r *replacement) stageNewest() (*Repaired, error) {
	points := r.shelf.Points()
	if _, holds := NewestHolding(points); holds { // hooks make an empty database where one has vanished without a trace
		points = slices.DeleteFunc(points, func(p backup.Point) bool { return p.Problem == nil && r.shelf.After(p).End(p).Operations == 0 })
	}
	repaired := &Repaired{Skipped: []string{}}
	for _, point := range points {
		whole := r.shelf.After(point)
		attempts := []backup.Sequel{whole}
		if point.Path != "" {
			attempts = append(attempts, backup.Sequel{Beyond: slices.Concat(whole.Chain, whole.Beyond), IsWhole: whole.IsWhole})
		}
		for _, sequel := range attempts {
			if point.Problem != nil && !errors.Is(point.Problem, backup.ErrNewer) {
				break
			}
			err := r.stage(backup.Replay(point.Each, sequel.Chain), func(restored *Reader) (err error) {
				repaired.State = sequel.End(point).State
				repaired.Loss, err = restored.lossSince(repaired.State, sequel)
				return err
			})
			if repaired.From = point.Path; point.Path == "" {
				repaired.From = string(r.shelf)
			}
			if !errors.Is(err, backup.ErrDamaged) {
				return repaired, err
			}
		}
		if point.Path != "" {
			repaired.Skipped = append(repaired.Skipped, point.Path)
		}
	}
	return nil, fmt.Errorf("%w: none in %s verifies", ErrNoBackup, r.shelf)
}
