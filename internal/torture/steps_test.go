//go:build linux && amd64

package torture

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"worldmodel/internal/journal"
	"worldmodel/internal/memory"
	"worldmodel/internal/store"
)

// command is something that changes a store.
type command struct {
	name    string
	prepare func(world)
	run     func(world) outcome
	// inParts is set where the manual promises only that a second run does the rest.
	inParts bool
	// A short run takes one step in so many.
	stride int
}

func typed(args ...string) func(world) outcome {
	return func(w world) outcome { return w.try(args...) }
}

// The first covers commit, publish, index and drain in one process.
var commands = []command{
	{name: "remember", prepare: withEvents(520), run: typed("remember", "The port is 9090", "--key", "port", "--file", files[1]), stride: 1},
	{name: "first write", prepare: func(world) {}, run: typed("remember", "The port is 9090"), stride: 9},
	{name: "merge", prepare: withManyTables, run: typed("hook-service", "maintain"), stride: 29},
	{name: "mute", prepare: withEvents(0), run: typed("rule", "mute", "no-log"), stride: 13},
	{name: "undo", prepare: withEvents(0), run: typed("undo"), stride: 17},
	{name: "rollback", prepare: withEvents(0), run: typed("rollback", "--to", "1"), stride: 17},
	{name: "purge", prepare: withEvents(3), run: typed("purge", "--text", "walnut", "--yes"), stride: 19},
	{name: "gc", prepare: withEvents(3), run: typed("gc"), stride: 23},
	{name: "import", prepare: withImport, run: typed("import", "more.jsonl"), inParts: true, stride: 17},
	{name: "restore", prepare: withBackup, run: typed("restore", "old.wmbackup", "--yes"), stride: 29},
}

func withEvents(count int) func(world) {
	return func(w world) {
		w.cli("remember", "The port is 8080", "--key", "port", "--file", files[0])
		w.correct("No, never run `wipe --all` in this project.")
		w.cli("remember", "Releases are signed with the walnut key", "--pin")
		w.spool(count)
	}
}

func withBackup(w world) {
	w.cli("remember", "The port is 7070", "--key", "port")
	w.cli("rule", "mute", "no-log")
	w.cli("backup", "old.wmbackup")
	w.cli("undo")
	withEvents(0)(w)
}

func withManyTables(w world) {
	withEvents(0)(w)
	for n, isEnough := 0, false; !isEnough; n++ {
		must(w, store.Write(w.Context(), w.store, func(db *store.Writer) error {
			isEnough = n >= 32 && db.NeedsMaintenance()
			_, err := db.Remember(memory.Memory{Text: fmt.Sprint("note", n)})
			return err
		}))
	}
	w.spool(3)
}

func withImport(w world) {
	withEvents(3)(w)
	var lines strings.Builder
	for n := range 12 { // which take several transactions
		fmt.Fprintf(&lines, "{\"id\": \"long%d\", \"text\": \"note%[1]d\", \"ref\": %q}\n", n, strings.Repeat("x ", 15_000))
	}
	w.write("more.jsonl", lines.String())
}

// spool leaves verdicts without ids, so that one which is drained twice is counted twice.
func (w world) spool(count int) {
	for range count {
		must(w, journal.Append(w.store, journal.Event{At: time.Now(), Kind: journal.KindVerdict, Harness: "codex"}))
	}
}

// mishap says what happens at a step, which is so many after the chosen one.
type mishap func(s step, since int) (failure syscall.Errno, kill bool)

func TestAKillAtAnyStepLosesNothingAndSplitsNothing(t *testing.T) {
	sweep(t, commands, 1, func(step, int) (syscall.Errno, bool) { return 0, true })
}

func TestAnIOErrorAtAnyStepLosesNothingAndSplitsNothing(t *testing.T) {
	sweep(t, someCommands(0), 4, func(_ step, since int) (syscall.Errno, bool) {
		if since > 0 {
			return 0, false
		}
		return syscall.EIO, false
	})
}

func TestADiskThatFillsAtAnyStepLosesNothingAndSplitsNothing(t *testing.T) {
	sweep(t, someCommands(4), 5, func(s step, _ int) (syscall.Errno, bool) {
		if !s.needsRoom {
			return 0, false
		}
		return syscall.ENOSPC, false
	})
}

// Badger's own merge would delete the old tables all the same, so even a short run takes each of these steps.
func TestAMergeThatCannotWriteATableLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSweeper(newWorld(t), commands[slices.IndexFunc(commands, func(c command) bool { return c.name == "merge" })])
	for chosen, seen := 0, 1; seen >= chosen; chosen++ {
		seen = 0
		s.interrupt(s.world, 0, func(at step, _ int) (syscall.Errno, bool) {
			if at.needsRoom && at.name != "msync" && strings.HasSuffix(at.path, ".sst") {
				if seen++; seen == chosen+1 {
					return syscall.ENOSPC, false
				}
			}
			return 0, false
		}, new(bool))
		if seen == 0 {
			t.Fatal("no table was written")
		}
	}
}

// someCommands is the first and one other in a short run.
func someCommands(offset uint64) []command {
	if *long {
		return commands
	}
	return []command{commands[0], commands[1+(*seed+offset)%uint64(len(commands)-1)]}
}

// sweep runs each command again and again from one state, with the mishap at each step in turn.
func sweep(t *testing.T, commands []command, thinning int, happen mishap) {
	t.Parallel()
	for _, c := range commands {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newSweeper(newWorld(t), c)
			stride, taken := sized(max(c.stride, thinning), 1), 0
			for chosen, reached := int(*seed*7%uint64(stride)), true; reached; chosen += stride {
				reached = false
				t.Run(fmt.Sprint(chosen), func(t *testing.T) { s.interrupt(s.in(t), chosen, happen, &reached) })
				taken++
			}
			t.Logf("%d steps", taken-1)
		})
	}
}

type sweeper struct {
	world
	command
	saved         string
	before, after contents
	events        uint64
}

func newSweeper(w world, c command) *sweeper {
	s := &sweeper{world: w, command: c, saved: filepath.Join(w.TempDir(), "saved")}
	c.prepare(w)
	copyStore(w, string(w.store), s.saved)
	s.before, s.events = exported(w, w.store), status(w, w.store).Verdicts
	w.succeeded(c.run(w))
	s.after = exported(w, w.store)
	return s
}

// copyStore takes the automatic backups along. Their folder's name begins with the store's, so their steps are counted too.
func copyStore(t testing.TB, from, to string) {
	for _, suffix := range []string{"", "-backups"} {
		must(t, os.RemoveAll(to+suffix))
		if _, err := os.Stat(from + suffix); err == nil {
			must(t, os.CopyFS(to+suffix, os.DirFS(from+suffix)))
		}
	}
}

func (s *sweeper) interrupt(w world, chosen int, happen mishap, reached *bool) {
	copyStore(w, s.saved, string(w.store))
	w.store.Seal() // as its last writer left it
	count := 0
	result := s.command.run(w.under(tracer{before: func(call systemCall) (syscall.Errno, bool) {
		step, ok := call.stepIn(string(w.store))
		if !ok {
			return 0, false
		}
		if count++; count <= chosen {
			return 0, false
		}
		if !*reached {
			w.Logf("at %s %s", step.name, step.path)
		}
		*reached = true
		return happen(step, count-1-chosen)
	}}.launcher(w)))
	w.Logf("%.600v", fmt.Sprintf("%+v", result))
	if chosen == 0 && !*reached {
		w.Fatal("the tracer saw no step")
	}
	if strings.Contains(result.stderr, "damaged") || strings.Contains(result.stderr, "goroutine ") {
		w.Error("a fault of the machine is reported as damage, or by a crash")
	}
	s.checkAftermath(w, result.status == 0 || result.stdout != "")
}

func (s *sweeper) checkAftermath(w world, acknowledged bool) {
	// Nothing else opens the store before a conversation starts, which alone must mend the snapshots.
	w.as(newID()).start()
	seen := published(w, w.store)
	wantSame(w, "events before a drain", status(w, w.store).Verdicts, s.events)
	must(w, store.Sync(w.Context(), w.store))
	got := exported(w, w.store)
	got.checkView(w, seen)
	if !reflect.DeepEqual(got, s.after) {
		if acknowledged {
			wantSame(w, "after the write was acknowledged", got, s.after)
		} else if !s.inParts {
			wantSame(w, "after the write was cut short", got, s.before)
		}
		w.succeeded(s.command.run(w))
		wantSame(w, "after a second run", exported(w, w.store), s.after)
	}
	s.after.checkView(w, published(w, w.store))
	must(w, store.Verify(w.Context(), w.store))
	must(w, store.Peek(w.Context(), w.store, func(db *store.Reader) error {
		counts, err := db.Status()
		wantSame(w, "events", counts.Verdicts, s.events)
		wantSame(w, "a search", search(w, db, "port"), s.after.ids(holding("port")))
		return err
	}))
}
