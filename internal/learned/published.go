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
func Read(store project.Store) (Published, error) {
	active, err := snapshot.ReadJSON[Published](store.Learned())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return active, err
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
	return snapshot.WriteJSON(store.Learned(), p)
}
