package conversation_test

import (
	"os"
	"testing"
	"time"

	"worldmodel/internal/conversation"
	"worldmodel/internal/project"
)

func TestOnlyQuietConversationsArePruned(t *testing.T) {
	store := project.Store(t.TempDir())
	old, live := conversation.In(store, "../../old", ""), conversation.In(store, "live", "")
	for _, file := range []conversation.File{old, live} {
		if err := file.Update(func(state *conversation.State) { state.Briefed = true }); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chtimes(string(old), time.Time{}, time.Now().AddDate(0, -2, 0)); err != nil {
		t.Fatal(err)
	}
	conversation.Prune(store, time.Now())
	if old.Read().Briefed || !live.Read().Briefed {
		t.Errorf("old %+v, live %+v", old.Read(), live.Read())
	}
}

func TestTheSamePayloadLaterIsANewOccasion(t *testing.T) {
	var state conversation.State
	start := time.Now()
	for i, step := range []struct {
		payload, entry string
		after          time.Duration
		want           conversation.Arrival
	}{
		{"a", "", 0, conversation.First},
		{"a", "--project", 0, conversation.OtherEntry},
		{"a", "", time.Second, conversation.Again},
		{"a", "--project", time.Minute, conversation.First},
		{"b", "", time.Minute, conversation.First},
	} {
		if got := state.Arrive(step.payload, step.entry, start.Add(step.after)); got != step.want {
			t.Errorf("step %d: got %v, want %v", i, got, step.want)
		}
	}
}
