package journal

import "encoding/json"

// Limits that keep a batch of events within one transaction.
const (
	maxLine    = 32 << 10
	maxHarness = 64
)

// Parse reads a line of the spool. It reports false for a fragment, or anything else that is no event.
func Parse(line []byte) (Event, bool) {
	var event Event
	if len(line) > maxLine || json.Unmarshal(line, &event) != nil || event.Kind == "" || len(event.Harness) > maxHarness {
		return Event{}, false
	}
	// Go reads some times that it refuses to write.
	if _, err := event.At.MarshalJSON(); err != nil {
		return Event{}, false
	}
	if row := event.Compaction; row != nil {
		if _, err := json.Marshal(row); err != nil {
			return Event{}, false
		}
	}
	return event, true
}
