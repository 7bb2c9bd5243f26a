package history

import (
	"fmt"
	"strings"

	"worldmodel/internal/plural"
	"worldmodel/internal/store"
)

// Rollback is a return to how things stood after an operation.
type Rollback struct {
	To       uint64 `json:"to"`
	DryRun   bool   `json:"dry_run"`
	Reverted int    `json:"reverted"`            // operations
	Number   uint64 `json:"operation,omitempty"` // its own; none if it changed nothing
	Log             // the newest of those reverted

	isInTeam bool
}

// PlanRollback says what a rollback would revert.
func PlanRollback(r *store.Reader, to uint64) (Rollback, error) {
	const named = 10
	later, err := r.OperationsAfter(to)
	if err != nil {
		return Rollback{}, err
	}
	log, err := ReadLog(r, "", int(min(later, named)))
	log.More = later > named
	return Rollback{To: to, DryRun: true, Reverted: int(later), Log: log, isInTeam: r.IsInTeam()}, err
}

// RollBack carries that out.
func RollBack(w *store.Writer, to uint64, who string) (Rollback, error) {
	result, err := PlanRollback(&w.Reader, to)
	if result.DryRun = false; err == nil {
		result.Number, err = w.Rollback(to, who)
	}
	return result, err
}

// String has no line end after the last line.
func (r Rollback) String() string {
	moment := fmt.Sprint("after operation ", r.To)
	if r.To == 0 {
		moment = "before the first operation"
	}
	if r.Reverted == 0 || !r.DryRun && r.Number == 0 {
		if r.isInTeam && r.Reverted > 0 {
			moment += ", but for what teammates did, which stays"
		}
		return "The store is already as it was " + moment + "."
	}
	verb, last := "Reverted ", "The store is as it was "+moment+". `world-model undo` takes this back."
	if r.DryRun {
		verb, last = "Would revert ", "The store would be as it was "+moment+". Nothing was changed."
	}
	lines := append([]string{verb + plural.Count(r.Reverted, "operation") + ":"}, r.lines()...)
	if r.More {
		lines = append(lines, fmt.Sprintf("and %d earlier", r.Reverted-len(r.Operations)))
	}
	if r.isInTeam {
		last += "\nIn a team, that is but for what teammates did, which stays. Your own changes are reverted for everyone."
	}
	return strings.Join(append(lines, last), "\n")
}
