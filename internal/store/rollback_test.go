package store

import (
	"errors"
	"fmt"
	"math/rand"
	"strings"
	"testing"

	"worldmodel/internal/index"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/rules"
	"worldmodel/internal/standing"
)

// state is what an export prints, and the standings.
func (w world) state(s *Writer) string {
	var out strings.Builder
	standings, err := s.standings()
	w.must(errors.Join(err, s.verifyMemories(), s.Each(func(m memory.Memory) error {
		line, err := m.Export()
		out.WriteString(string(line) + "\n")
		return err
	}), s.exportLearned(&out)))
	return out.String() + fmt.Sprint(standings)
}

func (w world) write(use func(*Writer) error) {
	w.Helper()
	w.must(Write(w.Context(), w.dir, use))
}

func (w world) undo(id string) (result Undone, err error) {
	err = Write(w.Context(), w.dir, func(s *Writer) (err error) {
		result, err = s.Undo(id, "cli")
		return err
	})
	return result, err
}

func learnedRule(id, message string, times int) []learned.Rule {
	return []learned.Rule{{Rule: rules.Rule{ID: id, Message: message, Origin: rules.Correction}, State: learned.Active, Times: times}}
}

// actAtRandom may be refused, as when it names a memory that is gone.
func actAtRandom(s *Writer, dice *rand.Rand, ids *[]string) {
	id := (*ids)[dice.Intn(len(*ids))]
	switch dice.Intn(10) {
	case 0:
		_, _ = s.Forget(id, "cli")
	case 1:
		_ = s.SetStanding(fmt.Sprint("r", dice.Intn(2)), []standing.Standing{"", standing.Muted, standing.Confirmed}[dice.Intn(3)], "mute", "cli")
	case 2:
		_ = s.PutLearned("learn", "cli", learnedRule(fmt.Sprint("r", dice.Intn(2)), "Use <b> & not <i>.", dice.Intn(3)))
	case 3:
		_, _ = s.Undo("", "cli")
	case 4:
		_, _ = s.Undo(id, "cli")
	case 5:
		_, _ = s.Rate(id, "cli", 1)
	default:
		m := memory.Memory{Text: fmt.Sprint("fact ", dice.Intn(12)), Key: []string{"", "a", "b"}[dice.Intn(3)], AssertedBy: "cli"}
		if result, err := s.Remember(m); err == nil {
			*ids = append(*ids, result.ID)
		}
	}
}

func TestARollbackGivesTheExportOfThatMomentAndNoKeyEverHasTwoValues(t *testing.T) {
	for seed := range int64(3) {
		w, dice := newWorld(t), rand.New(rand.NewSource(seed))
		w.importText(`{"id": "foreign", "text": "kept as it is", "html": "<b> & \u00e9"}`)
		w.write(func(s *Writer) error {
			states, ids := []string{"map[]", w.state(s)}, []string{"foreign"}
			note := func() {
				if later, _ := s.OperationsAfter(0); int(later) == len(states) {
					states = append(states, w.state(s))
				}
				values := map[string]int{}
				w.must(s.Each(func(m memory.Memory) error {
					if values[m.Key]++; !m.IsLive() {
						values[m.Key]--
					}
					return nil
				}))
				if values["a"] > 1 || values["b"] > 1 {
					t.Fatalf("seed %d: a key has two values:\n%s", seed, w.state(s))
				}
			}
			for range 150 {
				actAtRandom(s, dice, &ids)
				if note(); dice.Intn(6) > 0 {
					continue
				}
				to, before := dice.Intn(len(states)), w.state(s)
				number, err := s.Rollback(uint64(to), "cli")
				if w.must(err); w.state(s) != states[to] {
					t.Fatalf("seed %d: back at %d the store has\n%s\nand had\n%s", seed, to, w.state(s), states[to])
				}
				if note(); number != 0 && dice.Intn(2) == 0 {
					if _, err := s.Undo("", "cli"); err != nil || w.state(s) != before {
						t.Fatalf("seed %d: with the rollback undone (%v) the store has\n%s\nand had\n%s", seed, err, w.state(s), before)
					}
					note()
				}
			}
			return s.Search((*index.View).Verify)
		})
	}
}

func TestARollbackThatWasCutShortGoesOnAsOneOperation(t *testing.T) {
	w := newWorld(t)
	w.remember("", "stays")
	before := w.export()
	w.importText(numberedLines(1500, `{"text": "fact %d"}`))
	whole := w.export()
	w.write(func(s *Writer) error {
		to, cut, done := uint64(1), errors.New("killed"), 0
		operation := s.begin(rollbackAction, "cli")
		operation.To = &to
		if err := s.revertAll(operation, firstChangesIn(2, 2, func(Change) bool { return true }), func(e *edit, c Change) error {
			if done++; done == 1000 {
				return cut
			}
			return e.restore(c)
		}, nil); !errors.Is(err, cut) {
			return err
		}
		if left, _ := s.Current(); left <= 1 || left > 1500 {
			t.Fatalf("%d memories are left, so it was not cut part of the way", left)
		}
		_, err := s.Rollback(to, "cli")
		return err
	})
	if w.export() != before {
		t.Error("the second run did not finish it")
	}
	if _, err := w.undo(""); err != nil || w.export() != whole {
		t.Errorf("one undo does not take it back: %v", err)
	}
	w.must(Verify(t.Context(), w.dir))
}

func TestUndoByIDOverrulesNothingLater(t *testing.T) {
	w := newWorld(t)
	old, current := w.remember("port", "3000").ID, w.remember("port", "8080").ID
	before := w.export()
	if _, err := w.undo(old); err == nil || !strings.Contains(err.Error(), "undo "+current) || w.export() != before {
		t.Errorf("with another value current: %v", err)
	}
	w.write(func(s *Writer) error {
		m, _ := s.Memory(old)
		m.Ref = "a later edit"
		_, err := s.Apply("edit", "cli", m)
		return err
	})
	if _, err := w.undo(current); err == nil || !strings.Contains(err.Error(), "undo "+old) {
		t.Errorf("with the old value edited since: %v", err)
	}
	for _, id := range []string{old, current} {
		_, err := w.undo(id)
		w.must(err)
	}
	if got := ask(w, func(r *Reader) ([]memory.Memory, error) { return r.Recent(9) }); len(got) != 1 || got[0].ID != old {
		t.Errorf("after the advice was followed: %v", got)
	}
}

func TestUndoBringsBackValuesThatAnImportLeftSideBySide(t *testing.T) {
	w := newWorld(t)
	w.importText(`{"id": "one", "text": "3000", "key": "port"}` + "\n" + `{"id": "two", "text": "8080", "key": "port"}`)
	before := w.export()
	w.forget("one")
	w.must(func() error { _, err := w.undo("one"); return err }())
	if w.export() != before {
		t.Errorf("got %s", w.export())
	}
}

func TestAPlainUndoSaysWhichValueGivesWay(t *testing.T) {
	w := newWorld(t)
	old, current := w.remember("port", "3000").ID, w.remember("port", "8080").ID
	w.forget(current)
	w.must(func() error { _, err := w.undo(old); return err }())
	if result, err := w.undo(""); err != nil || !strings.Contains(result.String(), old+" gives its key back to "+current) || w.status().Memories != 1 {
		t.Errorf("got %v, %v", result, err)
	}
}
