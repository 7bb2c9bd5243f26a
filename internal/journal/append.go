package journal

import (
	"encoding/json"
	"time"

	"worldmodel/internal/jsonout"
	"worldmodel/internal/project"
	"worldmodel/kv/spool"
)

// Append leaves an event for the store to take in.
func Append(store project.Store, event Event) error {
	record, err := encode(event)
	if err != nil {
		return err
	}
	return spool.Append(store.Spool(), record)
}

// encode gives what json.Marshal would, and spares a tool event the cost of reflection.
func encode(e Event) ([]byte, error) {
	if e.Compaction != nil {
		return json.Marshal(e)
	}
	record := jsonout.Object(nil).Text("id", e.ID).Text("at", e.At.Format(time.RFC3339Nano)).Text("kind", string(e.Kind)).
		Text("harness", e.Harness).Text("session", e.Session).Text("agent", e.Agent).Text("tool", e.Tool).Text("subject", e.Subject)
	if e.Failed {
		record = record.Raw("failed", []byte("true"))
	}
	return record.Text("decision", e.Decision).Texts("rules", e.Rules), nil
}
