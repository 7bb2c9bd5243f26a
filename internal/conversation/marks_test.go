package conversation_test

import (
	"slices"
	"testing"
	"time"

	"worldmodel/internal/conversation"
	"worldmodel/internal/project"
)

func FuzzAMarkSurvivesWhateverCameBeforeIt(f *testing.F) {
	for _, seed := range []string{"", "\nallowed\tcut", "\nallowed\t\t\t\n", "\x00\xff"} {
		f.Add(seed)
	}
	file := conversation.In(project.Store(f.TempDir()), "session", "")
	want := conversation.Mark{Kind: conversation.Allowed, At: time.Unix(1e9, 7), Subject: "no-log", Detail: "x"}
	if err := file.Add(want); err != nil {
		f.Fatal(err)
	}
	if file.Marks().Has(conversation.Allowed, "no") {
		f.Error("a part of a subject was taken for it")
	}
	f.Fuzz(func(t *testing.T, junk string) {
		marks := (conversation.Marks(junk) + file.Marks()).AsOf(want.At)
		got := slices.Collect(marks.Of(conversation.Allowed))
		if len(got) == 0 || got[len(got)-1] != want || !marks.Has(conversation.Allowed, "no-log") {
			t.Errorf("got %v", got)
		}
	})
}

func TestAMarkFromAClockThatWasAheadKeepsItsPlace(t *testing.T) {
	now := time.Unix(1e9, 0)
	ran := func(subject string, ahead time.Duration) conversation.Mark {
		return conversation.Mark{Kind: conversation.Ran, At: now.Add(ahead), Subject: subject}
	}
	marks := conversation.Join(ran("a", time.Hour), ran("b", -time.Hour), ran("c", 9*time.Hour), ran("d", 2*time.Hour), ran("e", -time.Minute), ran("f", time.Second))
	got := slices.Collect(marks.AsOf(now).Of(conversation.Ran))
	for i := 1; i < len(got); i++ {
		if !got[i].At.After(got[i-1].At) {
			t.Errorf("%v is not after %v", got[i], got[i-1])
		}
	}
	if len(got) != 6 || got[1] != ran("b", -time.Hour) || got[5] != ran("f", time.Second) {
		t.Errorf("got %v", got)
	}
}
