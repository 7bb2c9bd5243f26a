package shared

import (
	"bytes"
	"testing"
)

// FuzzParse holds that a record, once read, stays as it is on its way through any number of clones.
func FuzzParse(f *testing.F) {
	f.Add("m/a", []byte(`{"id":"a","text":"<b>","recorded_at":"2026-01-01T00:00:00+01:00","tags":["x"],"evidence":[{"session":"s"},{"file":"a.go"}],"extra":{"fades_at":"2027"}}`))
	f.Add("r/a", []byte(`{"rule":{"id":"a","message":"No.","forbid":["x"],"origin":"correction"},"state":"ended","times":2,"at":"2026-01-01T00:00:00Z"}`))
	f.Fuzz(func(t *testing.T, subject string, record []byte) {
		first, err := Parse(subject, record)
		if err != nil {
			return
		}
		again, err := Parse(subject, first.Record())
		if err != nil || !bytes.Equal(again.Record(), first.Record()) {
			t.Fatalf("%s is read again with %v", first.Record(), err)
		}
		if merged := Merge(first.Prints(), first, again); merged != first {
			t.Errorf("%s merged with itself is %s", first.Record(), merged.Record())
		}
	})
}
