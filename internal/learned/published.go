package learned

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"

	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/kv/snapshot"
)

// Published is the active rules as they are enforced. Hooks have them compiled from a file, so a busy store stops none.
type Published []rules.Rule

// Publishable returns the part of all that acts.
func Publishable(all []Rule) (active Published) {
	for _, r := range all {
		if r.State == Active {
			active = append(active, r.InForce())
		}
	}
	return active
}

// Read returns what the store last published, which is nothing if it never has.
func Read(store project.Store) (active Published, err error) {
	data, err := snapshot.Read(store.Learned())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return active, json.Unmarshal(data, &active)
}

// IsPublished reports whether these are the rules that hooks see.
func (p Published) IsPublished(store project.Store) bool {
	had, err := snapshot.Read(store.Learned())
	data, _ := json.Marshal(p) // rules are only text
	return err == nil && bytes.Equal(had, data) || errors.Is(err, fs.ErrNotExist) && len(p) == 0
}

// Publish leaves the file alone if it is up to date, since hooks compile their rules anew when it changes.
func (p Published) Publish(store project.Store) error {
	if p.IsPublished(store) {
		return nil
	}
	data, _ := json.Marshal(p)
	return snapshot.Write(store.Learned(), data)
}
