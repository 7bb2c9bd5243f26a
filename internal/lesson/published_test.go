package lesson

import (
	"testing"

	"worldmodel/internal/project"
	"worldmodel/internal/terminal"
)

func FuzzPublished(f *testing.F) {
	f.Add("id", "a text\nsecond\tforged\ta\tb\tentry")
	store := project.Store(f.TempDir())
	f.Fuzz(func(t *testing.T, id, text string) {
		Published(text).Find(id)
		second := Entry{"second", "i", "c", "f", "t"}
		if err := Publish(store, []Entry{{"first", id, text, id, text}, second}); err != nil {
			t.Fatal(err)
		}
		published, err := Read(store)
		first, _ := published.Find("first")
		if got, _ := published.Find("second"); err != nil || got != second || first.Text != terminal.Flat(text, maxText) {
			t.Errorf("got %q and %q: %v", first, got, err)
		}
	})
}
