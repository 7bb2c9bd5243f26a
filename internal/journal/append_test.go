package journal

import (
	"encoding/json"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
	"time"
)

// The fields are filled by reflection, so one that encode forgets fails here.
func TestAnEventReadsBackAsIfTheStandardEncoderWroteIt(t *testing.T) {
	dice := rand.New(rand.NewSource(1))
	for range 200 {
		event := Event{At: time.Unix(dice.Int63n(1<<32), dice.Int63n(1e9)).UTC()}
		for field, value := range reflect.ValueOf(&event).Elem().Fields() {
			if field.Name != "At" && field.Name != "Compaction" {
				random, _ := quick.Value(field.Type, dice)
				value.Set(random)
			}
		}
		event.Subject += "\"\\\n\x00\xff<\u2028"
		ours, _ := encode(event)
		standard, _ := json.Marshal(event)
		var got, want Event
		if err := json.Unmarshal(ours, &got); err != nil || json.Unmarshal(standard, &want) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %s (%v), want %s", ours, err, standard)
		}
	}
}
