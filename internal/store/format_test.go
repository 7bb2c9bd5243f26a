package store

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"worldmodel/internal/journal"
	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/standing"
)

func TestANewerFormatIsRefused(t *testing.T) {
	w := newWorld(t)
	w.setRaw(keys.Format, strconv.Itoa(len(migrations)+1))
	w.expectRefusal(ErrNewerFormat, "upgrade world-model")
}

func TestEveryFormatHasAFixture(t *testing.T) {
	for format := range migrations {
		if _, err := os.Stat("../../testdata/stores/format-" + strconv.Itoa(format+1)); err != nil {
			t.Error(err)
		}
	}
}

// openFixture checks that a copy of a released store exports what its release did, also after a write and an import.
func openFixture(t *testing.T, name string) world {
	fixture := "../../testdata/stores/" + name
	w := newWorld(t)
	w.must(os.CopyFS(string(w.dir), os.DirFS(fixture+"/store")))
	want, err := os.ReadFile(fixture + "/export.jsonl")
	w.must(errors.Join(err, Verify(t.Context(), w.dir)))
	if got := w.export(); got != string(want) {
		t.Errorf("got %s", got)
	}
	w.must(Sync(t.Context(), w.dir))
	other := newWorld(t)
	if other.importText(string(want)); w.export() != string(want) || other.export() != string(want) {
		t.Errorf("after a write it has %s, and a store made from its export %s", w.export(), other.export())
	}
	return w
}

func TestAStoreOfFormat1OpensWhole(t *testing.T) {
	w := openFixture(t, "format-1")
	w.expectDigest("dev.port: The dev server listens on port 8080", "Orders ship from Leeds (src/ship.go)")
	if standings, err := standing.Read(w.dir); err != nil || standings["no-npm"] != standing.Muted {
		t.Errorf("standings are %v, %v", standings, err)
	}
	status, verdicts := w.status(), ask(w, func(r *Reader) ([]journal.Event, error) { return r.Verdicts(9) })
	operations := ask(w, func(r *Reader) ([]Operation, error) { return r.Operations(math.MaxInt) })
	changes := ask(w, func(r *Reader) ([]Change, error) { return r.Changes(3, 9) })
	got := fmt.Sprintln(status.Events, status.Skipped, len(status.LastCalls), verdicts[0].Rules, w.audit(""), len(operations), len(changes))
	if want := "4 0 2 [no-npm] [m1re45sq759t delivered] 9 2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !w.remember("", "orders ship from leeds").Known || len(w.remember("dev.port", "9090").Superseded) != 1 || w.forget("leeds").Already {
		t.Error("an index is not found")
	}
}

func TestAStoreOfFormat2OpensWhole(t *testing.T) {
	w := openFixture(t, "format-2")
	var lists []string
	for _, list := range []memory.List{memory.Pinned, memory.Held, memory.Tagged("shipping"), memory.OfFile("src/tax.py"), memory.OfKind(memory.Task), memory.LeadingTo("leeds")} {
		lists = append(lists, ask(w, func(r *Reader) ([]memory.Memory, error) { return r.Listed(list, 1) })[0].Text[:7])
	}
	use := ask(w, func(r *Reader) (memory.Use, error) { return r.Use("leeds") })
	revisions := ask(w, func(r *Reader) ([]Revision, error) { return r.Revisions("leeds") })
	if got := fmt.Sprintf("%q %d %d", lists, use.Count, len(revisions)); got != `["The tax" "Ignore " "Orders " "The tax" "Drop th" "The tax"] 1 3` {
		t.Errorf("got %s", got)
	}
	rules := ask(w, func(r *Reader) ([]learned.Rule, error) { return r.Learned() })
	var intake Intake
	if w.must(intake.Begin(t.Context(), w.dir)); len(rules) != 7 || len(intake.taken) != 56 {
		t.Errorf("%d learned rules, and %d marks of imported rows", len(rules), len(intake.taken))
	}
	if len(w.remember("queue server", "Kafka").Superseded) != 1 {
		t.Error("a subject and predicate are no key")
	}
}

func TestAStoreOfFormat3OpensWhole(t *testing.T) {
	w := openFixture(t, "format-3")
	clone, err := os.ReadFile(w.dir.Membership())
	w.must(err)
	out := ask(w, func(r *Reader) (Outgoing, error) { return r.Outgoing(strings.TrimSpace(string(clone))) })
	if len(out.Entries) != 1 || !strings.Contains(string(out.Entries[0].Record), "Not yet sent") || !strings.HasPrefix(string(out.Cursor), "000000000000002a-") {
		t.Errorf("got %+v", out)
	}
}
