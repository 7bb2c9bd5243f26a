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
		marks := conversation.Marks(junk) + file.Marks()
		got := slices.Collect(marks.Of(conversation.Allowed))
		if len(got) == 0 || got[len(got)-1] != want || !marks.Has(conversation.Allowed, "no-log") {
			t.Errorf("got %v", got)
		}
	})
}
