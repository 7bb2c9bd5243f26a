package store

import (
	"errors"
	"fmt"
	"math/rand"
	"strings"
	"testing"

	"worldmodel/internal/memory"
	"worldmodel/internal/standing"
)

func TestUndoWalksBackThroughEveryEarlierState(t *testing.T) {
	w, dice := newWorld(t), rand.New(rand.NewSource(1))
	w.must(Write(t.Context(), w.dir, func(s *Writer) error {
		state := func() string {
			memories, err := s.Recent(1000)
			standings, standingsErr := s.standings()
			w.must(errors.Join(err, standingsErr, s.verifyMemories()))
			return fmt.Sprint(memories, standings)
		}
		history, ids := []string{state()}, []string{"none"}
		for range 120 {
			switch dice.Intn(5) {
			case 0:
				_, _ = s.Forget(ids[dice.Intn(len(ids))], "cli") // it may be gone
			case 1:
				w.must(s.SetStanding(fmt.Sprint("r", dice.Intn(2)), []standing.Standing{"", standing.Muted, standing.Confirmed}[dice.Intn(3)], "mute", "cli"))
			case 2:
				_, err := s.Undo("", "cli")
				if errors.Is(err, ErrNothingToUndo) != (len(history) == 1) {
					t.Fatalf("with %d states: %v", len(history), err)
				}
				if history = history[:max(1, len(history)-1)]; state() != history[len(history)-1] {
					t.Fatalf("got %s, want %s", state(), history[len(history)-1])
				}
			default:
				result, err := s.Remember(memory.Memory{Text: fmt.Sprint("fact ", dice.Intn(12)), Key: []string{"", "a", "b"}[dice.Intn(3)], AssertedBy: "cli"})
				w.must(err)
				ids = append(ids, result.ID)
			}
			if now := state(); now != history[len(history)-1] {
				history = append(history, now)
			}
		}
		return nil
	}))
}

func TestAnImportOfManyTransactionsIsUndoneWhole(t *testing.T) {
	w := newWorld(t)
	w.remember("", "stays")
	before := w.export()
	var lines strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&lines, "{\"text\": \"fact %d\"}\n", i)
	}
	w.importText(lines.String())
	w.must(Write(t.Context(), w.dir, func(s *Writer) error { _, err := s.Undo("", "cli"); return err }))
	if w.must(Verify(t.Context(), w.dir)); w.export() != before {
		t.Errorf("the export has %d bytes, and had %d", len(w.export()), len(before))
	}
	if w.importText(lines.String()); w.status().Memories != 2001 {
		t.Errorf("a second import leaves %d memories", w.status().Memories)
	}
}
