package doctor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"worldmodel/internal/faults"
	"worldmodel/internal/project"
)

const (
	listedFor = 7 * 24 * time.Hour
	// A fault that has not come back within this time is only noted.
	currentFor = 24 * time.Hour
	maxListed  = 10
)

// faultStores are the places where a hook may have left its list.
func faultStores(found project.Project, env project.Env) []project.Store {
	return slices.DeleteFunc([]project.Store{found.Store, found.SpareStore(env)}, func(s project.Store) bool { return s == "" })
}

// ClearFaults forgets the faults that hooks have recorded.
func ClearFaults(found project.Project, env project.Env) (err error) {
	for _, store := range faultStores(found, env) {
		err = errors.Join(err, faults.Clear(store))
	}
	return err
}

func checkHookFaults(found project.Project, env project.Env, now time.Time) []Check {
	const area = "hooks"
	var all []faults.Fault
	for _, store := range faultStores(found, env) {
		all = append(all, faults.Since(store, now.Add(-listedFor))...)
	}
	if len(all) == 0 {
		return []Check{{area, OK, "no faults in the last week", ""}}
	}
	slices.SortStableFunc(all, func(a, b faults.Fault) int { return b.At.Compare(a.At) })

	var checks []Check
	for len(all) > 0 && len(checks) < maxListed {
		last, before := all[0], len(all)
		all = slices.DeleteFunc(all, func(f faults.Fault) bool { return f.Harness == last.Harness && f.Text == last.Text })
		check := Check{area, Note, fmt.Sprintf("%s: %s (%s)", last.Harness, last.Text, occurrences(before-len(all), now.Sub(last.At))), ""}
		if last.Limit {
			check.Fix = "None is needed: what is past a limit runs unchecked. Smaller calls are checked."
		} else {
			check.Fix = "Bring world-model and the harness up to date, then run `world-model doctor --clear-faults`. If it comes back, report it."
			if now.Sub(last.At) < currentFor {
				check.Status = Fault
			}
		}
		checks = append(checks, check)
	}
	return checks
}

func occurrences(count int, since time.Duration) string {
	if count == 1 {
		return ago(since)
	}
	return fmt.Sprintf("%d times, last %s", count, ago(since))
}

func ago(since time.Duration) string {
	switch {
	case since < 2*time.Minute:
		return "just now"
	case since < 2*time.Hour:
		return fmt.Sprintf("%d minutes ago", since/time.Minute)
	case since < 48*time.Hour:
		return fmt.Sprintf("%d hours ago", since/time.Hour)
	}
	return fmt.Sprintf("%d days ago", since/(24*time.Hour))
}
