package journal

import (
	"encoding/json"

	"worldmodel/internal/project"
	"worldmodel/kv/spool"
)

// Append leaves an event for the store to take in.
func Append(store project.Store, event Event) error {
	record, err := json.Marshal(event)
	if err != nil {
		return err
	}
	return spool.Append(store.Spool(), record)
}
