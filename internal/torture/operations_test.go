package torture

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/backup"
	"worldmodel/internal/journal"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/recall"
	"worldmodel/internal/rules"
	"worldmodel/internal/standing"
	"worldmodel/internal/store"
	"worldmodel/kv/spool"
)

func TestTheStoreAgreesWithAModelAfterAnyOperations(t *testing.T) {
	t.Parallel()
	for n := range uint64(sized(1, 20)) {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			r := &trial{T: t, model: newModel(), dice: rand.New(rand.NewPCG(*seed, n)), dir: project.Store(filepath.Join(t.TempDir(), "store"))}
			must(t, r.dir.Create())
			// Only the second half rewrites the database, so that the first leaves enough tables for a merge.
			for round, rounds := 0, sized(100, 200); round < rounds; round++ {
				r.mayRewrite = round > rounds/2
				r.round()
				r.check()
			}
		})
	}
}

// trial does each operation to a store and to the model.
type trial struct {
	*testing.T
	*model
	dice       *rand.Rand
	dir        project.Store
	mayRewrite bool

	spooled
	given   int
	restore func() // goes back to the last backup
}

type spooled struct{ events, verdicts, fragments uint64 }

var topics = []string{"walnut", "harbor", "violin", "meadow"}

func pick[T any](r *trial, among ...T) T { return among[r.dice.IntN(len(among))] }

// word has no vowel, so it has no stem and means nothing.
func (r *trial) word() string {
	letters := make([]byte, 10)
	for i := range letters {
		letters[i] = pick(r, []byte("bcfhjklmnpqrtvwxz")...)
	}
	return string(letters)
}

// text begins with a word of its own, which edits keep.
func (r *trial) text() string {
	return strings.Join([]string{r.word(), r.word(), pick(r, topics...), r.word()}, " ")
}

func (r *trial) newNote() note {
	return note{Text: r.text(), Key: pick(r, "", "", "", "port", "host", "owner"), File: pick(r, "", "", "", pick(r, files...)), Pinned: r.dice.IntN(8) == 0}
}

func (r *trial) ruleID() string { return fmt.Sprint("rule-", r.dice.IntN(5)) }

func (r *trial) newRule(id string) learned.Rule {
	r.given++
	return learned.Rule{
		Rule:  rules.Rule{ID: id, Message: "Leave " + id + " alone.", ForbidCommand: []string{id}, Origin: rules.Correction},
		State: pick(r, learned.Active, learned.Active, learned.Proposed), Times: r.given, At: time.Now().UTC(),
	}
}

// round opens the store once, for one operation or several.
func (r *trial) round() {
	if r.dice.IntN(3) == 0 {
		r.spoolEvents()
	}
	switch r.dice.IntN(12) {
	case 2, 3:
		pick(r, r.backUp, r.restoreBackup, r.loseAndRepair)()
	case 0:
		r.importSome()
	case 1:
		r.Log("maintain")
		must(r, store.Maintain(r.Context(), r.dir))
	default:
		must(r, store.Write(r.Context(), r.dir, func(w *store.Writer) error {
			for range 1 + r.dice.IntN(4) {
				pick(r, r.rememberNew, r.rememberNew, r.rememberNew, r.rememberNew, r.repeat, r.edit, r.edit, r.forget,
					r.learn, r.stand, r.undoLast, r.undoLast, r.rollBack, r.rewrite)(w)
			}
			return w.Maintain()
		}))
	}
	if r.dice.IntN(3) == 0 { // these are counted while they wait
		r.spoolEvents()
	}
}

func (r *trial) rememberNew(w *store.Writer) {
	n := r.newNote()
	result, err := w.Remember(memory.Memory{Text: n.Text, Key: n.Key, File: n.File, AssertedBy: "cli", Details: memory.Details{Pinned: n.Pinned}})
	n.ID = result.ID
	r.Log("remember", n)
	must(r, err)
	r.remember(n)
}

func (r *trial) liveNote(takes func(note) bool) (note, bool) {
	ids := r.ids(takes)
	if len(ids) == 0 {
		return note{}, false
	}
	return *r.find(pick(r, ids...)), true
}

func (r *trial) repeat(w *store.Writer) {
	if n, ok := r.liveNote(func(n note) bool { return n.Key == "" }); ok {
		r.Log("repeat", n.ID)
		result, err := w.Remember(memory.Memory{Text: n.Text, File: n.File, AssertedBy: "cli"})
		must(r, err)
		wantSame(r, "what a repeat comes to", result.ID+" "+result.Action, n.ID+" merged")
	}
}

func (r *trial) edit(w *store.Writer) {
	if n, ok := r.liveNote(anyNote); ok {
		fresh := r.newNote()
		n.Text, n.File, n.Pinned = strings.Fields(n.Text)[0]+" "+fresh.Text, fresh.File, fresh.Pinned
		r.Log("edit", n)
		_, err := w.Revise("edit", "cli", n.ID, func(m *memory.Memory) error {
			m.Text, m.File, m.Pinned = n.Text, n.File, n.Pinned
			return nil
		})
		must(r, err)
		r.operate(entry{}, func() { *r.find(n.ID) = n })
	}
}

func (r *trial) forget(w *store.Writer) {
	if n, ok := r.liveNote(anyNote); ok {
		r.Log("forget", n.ID)
		_, err := w.Forget(n.ID, "cli")
		must(r, err)
		r.operate(entry{}, func() { r.end(n.ID, "") })
	}
}

func (r *trial) learn(w *store.Writer) {
	rule := r.newRule(r.ruleID())
	r.Log("learn", rule.Rule.ID, rule.State)
	must(r, w.PutLearned("learn", "cli", []learned.Rule{rule}))
	r.operate(entry{}, func() { r.Rules[rule.Rule.ID] = lesson{string(rule.State), rule.Times} })
}

func (r *trial) stand(w *store.Writer) {
	id, word := r.ruleID(), pick(r, standing.Muted, standing.Confirmed, standing.AsWritten)
	r.Log("standing", id, word)
	must(r, w.SetStanding(id, word, "rule", "cli"))
	r.operate(entry{}, func() { r.setStanding(id, string(word)) })
}

func (r *trial) undoLast(w *store.Writer) {
	r.Log("undo")
	if _, err := w.Undo("", "cli"); r.undo() {
		must(r, err)
	} else if !errors.Is(err, store.ErrNothingToUndo) {
		r.Fatalf("with nothing to undo, got %v", err)
	}
}

func (r *trial) rollBack(w *store.Writer) {
	to := max(0, len(r.ledger)-r.dice.IntN(pick(r, 4, 4, 30)))
	r.Log("rollback to", to, "of", len(r.ledger))
	_, err := w.Rollback(uint64(to), "cli")
	must(r, err)
	r.rollback(to)
}

// rewrite is a purge or gc.
func (r *trial) rewrite(w *store.Writer) {
	if !r.mayRewrite {
		return
	}
	var id string
	var request store.Purging
	switch kind := r.dice.IntN(4); {
	case kind == 0 && len(r.Rules) > 0:
		id = pick(r, slices.Sorted(maps.Keys(r.Rules))...)
		request.IDs = []string{id}
	case kind == 1 && len(r.Notes) > 0:
		id = pick(r, r.Notes...).ID
		request.IDs = []string{id}
	case kind == 2 && len(r.Notes) > 0:
		n := pick(r, r.Notes...)
		id, request.Text = n.ID, strings.Fields(n.Text)[0]
	default:
		r.Log("gc")
		_, err := w.Collect()
		must(r, err)
		return
	}
	r.Log("purge", id, request.Text)
	_, err := w.Purge(request, "cli")
	must(r, err)
	r.purge(id)
}

// importSome has new memories, one that the store has already, and a rule that it may have.
func (r *trial) importSome() {
	var lines bytes.Buffer
	var fresh []note
	write := func(n note) {
		must(r, json.NewEncoder(&lines).Encode(map[string]any{"id": n.ID, "text": n.Text, "key": n.Key, "file": n.File, "pinned": n.Pinned, "asserted_by": "cli"}))
	}
	for range r.dice.IntN(6) {
		n := r.newNote()
		n.ID = r.word()
		write(n)
		fresh = append(fresh, n)
	}
	if len(r.Notes) > 0 {
		write(pick(r, r.Notes...))
	}
	rule := r.newRule(r.ruleID())
	must(r, json.NewEncoder(&lines).Encode(learned.Exported{Learned: rule}))
	r.Log("import", fresh, rule.Rule.ID)
	_, err := store.Import(r.Context(), r.dir, &lines, "cli")
	must(r, err)
	r.operate(entry{}, func() {
		for _, n := range fresh {
			r.add(n)
		}
		if _, known := r.Rules[rule.Rule.ID]; !known {
			r.Rules[rule.Rule.ID] = lesson{string(rule.State), rule.Times}
		}
	})
}

func (r *trial) backUp() {
	if len(r.ledger) == 0 {
		return
	}
	r.Log("backup")
	var file bytes.Buffer
	_, err := store.BackUpTo(r.Context(), r.dir, &file, backup.Plain{})
	must(r, err)
	saved, counts := r.copy(), r.spooled
	r.restore = func() {
		r.Log("restore")
		must(r, store.Sync(r.Context(), r.dir)) // or what waits in the spool would be added afterwards
		_, err := store.Restore(r.Context(), r.dir, store.Source{Open: func() (io.Reader, error) { return bytes.NewReader(file.Bytes()), nil }})
		must(r, err)
		r.model, r.spooled = saved.copy(), counts
	}
}

func (r *trial) restoreBackup() {
	if r.mayRewrite && r.restore != nil {
		r.restore()
	}
}

// loseAndRepair changes nothing in the model, since the automatic backups and their journals have every write.
func (r *trial) loseAndRepair() {
	if r.mayRewrite && len(r.ids(anyNote)) > 0 {
		r.Log("lose the database")
		must(r, os.RemoveAll(r.dir.Database()))
		_, err := store.Repair(r.Context(), r.dir)
		must(r, err)
	}
}

// spoolEvents leaves twins and a fragment among them, and now and then more than one batch.
func (r *trial) spoolEvents() {
	count := pick(r, 1, 2, 5, 5, 20, 20, 20, 600)
	r.Log("events", count)
	for range count {
		event := journal.Event{ID: fmt.Sprint(r.events), At: time.Now(), Kind: journal.KindCall, Harness: "claude", Session: "s"}
		if r.events++; r.dice.IntN(4) == 0 {
			event.Kind, event.Decision = journal.KindVerdict, "deny"
			r.verdicts++
		}
		for range pick(r, 1, 1, 1, 2) {
			must(r, journal.Append(r.dir, event))
		}
	}
	r.fragments++
	must(r, spool.Append(r.dir.Spool(), []byte(`{"id":"cut`)))
}

// check looks at the snapshots first, since a reader would mend them.
func (r *trial) check() {
	r.checkView(r, published(r, r.dir))
	wantSame(r, "the export", exported(r, r.dir), r.asExported())
	words := []string{pick(r, topics...)}
	if len(r.ledger) > 0 { // a word that a memory has, or once had
		if past := pick(r, r.ledger...).after.Notes; len(past) > 0 {
			words = append(words, strings.Fields(pick(r, past...).Text)[1])
		}
	}
	must(r, store.Peek(r.Context(), r.dir, func(db *store.Reader) error {
		counts, err := db.Status()
		must(r, err)
		operations, err := db.OperationsAfter(0)
		wantSame(r, "memories, operations, events, verdicts and fragments", []any{counts.Memories, operations, counts.Events, counts.Verdicts, counts.Skipped},
			[]any{len(r.ids(anyNote)), len(r.ledger), r.events, r.verdicts, r.fragments})
		for _, word := range words {
			wantSame(r, "a search for "+word, search(r, db, word), r.ids(holding(word)))
		}
		return err
	}))
	must(r, store.Verify(r.Context(), r.dir))
}

func search(t testing.TB, db *store.Reader, word string) (ids []string) {
	t.Helper()
	found, err := recall.Search(db, recall.Query{Text: word, Limit: 1000, Alone: true})
	must(t, err)
	for _, hit := range found.Hits {
		ids = append(ids, hit.ID)
	}
	slices.Sort(ids)
	return ids
}
