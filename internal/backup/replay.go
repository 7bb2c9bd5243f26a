package backup

import (
	"maps"
	"slices"
)

// Replay returns the records of a backup as they are after the entries of a chain. Only those are held in memory.
func Replay(base Records, chain []Entry) Records {
	return func(visit func(Record) error) error {
		changes := map[string]Record{}
		for _, entry := range chain {
			if err := entry.Each(func(r Record) error {
				r.Value = slices.Clone(r.Value)
				changes[r.Name] = r
				return nil
			}); err != nil {
				return err
			}
		}
		changed := slices.Sorted(maps.Keys(changes))
		visitChangedWhile := func(isDue func(key string) bool) (err error) {
			for ; err == nil && len(changed) > 0 && isDue(changed[0]); changed = changed[1:] {
				if r := changes[changed[0]]; r.Kind == Key {
					err = visit(r)
				}
			}
			return err
		}
		if err := base(func(r Record) error {
			if r.Kind != Key {
				return visit(r)
			}
			err := visitChangedWhile(func(key string) bool { return key <= r.Name })
			if _, isChanged := changes[r.Name]; err != nil || isChanged {
				return err
			}
			return visit(r)
		}); err != nil {
			return err
		}
		return visitChangedWhile(func(string) bool { return true })
	}
}
