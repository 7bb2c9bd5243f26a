package team

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/pgtest"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/store"
	"worldmodel/internal/team/shared"
)

var (
	started    *pgtest.Server
	startError error
	starting   sync.Once
)

func TestMain(m *testing.M) {
	status := m.Run()
	if started != nil {
		started.Remove()
	}
	os.Exit(status)
}

// newDatabase returns the address of an empty one, on a server that the tests share.
func newDatabase(t *testing.T) string {
	starting.Do(func() { started, startError = pgtest.Start("fsync=off") })
	pgtest.Require(t, startError)
	return started.Database(t)
}

func sql(t *testing.T, address, statements string) string {
	t.Helper()
	rows, err := started.SQL(address, statements)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(rows)
}

// contents is all that a database holds, as text.
func contents(t *testing.T, address string) string {
	return sql(t, address, "SELECT space, convert_from(key, 'UTF8'), convert_from(value, 'UTF8') FROM world_model_kv ORDER BY 1, 2")
}

// clone is one user's copy of a project, with a home folder of its own.
type clone struct {
	*testing.T
	project.Project
	env project.Env
}

func newClone(t *testing.T) clone {
	root := t.TempDir()
	return cloneAt(t, project.Project{Root: root, Store: project.Store(root + "/store")})
}

func cloneAt(t *testing.T, p project.Project) clone {
	home := t.TempDir()
	return clone{t, p, func(name string) string { return map[string]string{"HOME": home, "USERPROFILE": home}[name] }}
}

func newTeam(t *testing.T) (a, b clone, address string) {
	t.Parallel()
	a, b, address = newClone(t), newClone(t), newDatabase(t)
	a.join(address)
	b.join(address)
	return a, b, address
}

func (c clone) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c clone) join(address string) Exchanged {
	c.Helper()
	joined, err := Join(c.Context(), c.Project, c.env, Joining{URL: address, ID: "shop"})
	c.must(err)
	return joined.Exchanged
}

func (c clone) sync() Exchanged {
	c.Helper()
	done, err := Sync(c.Context(), c.Project, c.env)
	c.must(err)
	return done
}

func (c clone) status() Status {
	c.Helper()
	status, err := Examine(c.Context(), c.Project, c.env)
	c.must(err)
	return status
}

// settle lets clones exchange in turn until none has news, and checks that they then agree.
func settle(clones ...clone) {
	first := clones[0]
	first.Helper()
	for round, news := 0, 1; news > 0; round++ {
		if news = 0; round > 5 {
			first.Fatal("the clones go on sending")
		}
		for _, c := range clones {
			done := c.sync()
			news += done.Sent + done.Received
		}
	}
	want := first.sharedRecords()
	for _, c := range clones {
		if got := c.sharedRecords(); got != want || c.status().Unsent != 0 {
			c.Fatalf("one clone has\n%s\nand another, with %d unsent,\n%s", want, c.status().Unsent, got)
		}
	}
}

func (c clone) write(use func(*store.Writer) error) {
	c.Helper()
	c.must(store.Write(c.Context(), c.Store, use))
}

func (c clone) store(m memory.Memory) (id string) {
	c.Helper()
	m.AssertedBy = memory.ByCommand
	c.write(func(w *store.Writer) error {
		result, err := w.Remember(m)
		id = result.ID
		return err
	})
	return id
}

func (c clone) remember(text string) string { return c.store(memory.Memory{Text: text}) }

func (c clone) edit(id string, change func(*memory.Memory)) {
	c.Helper()
	c.write(func(w *store.Writer) error {
		_, err := w.Revise("edit", memory.ByCommand, id, func(m *memory.Memory) error {
			change(m)
			return nil
		})
		return err
	})
}

func second[T any](_ T, err error) error { return err }

func (c clone) forget(id string) {
	c.write(func(w *store.Writer) error { return second(w.Forget(id, memory.ByCommand)) })
}

func (c clone) undo(id string) {
	c.write(func(w *store.Writer) error { return second(w.Undo(id, memory.ByCommand)) })
}

func (c clone) purge(ids ...string) {
	c.write(func(w *store.Writer) error { return second(w.Purge(store.Purging{IDs: ids}, memory.ByCommand)) })
}

func (c clone) importLines(lines ...string) {
	c.Helper()
	c.must(second(store.Import(c.Context(), c.Store, strings.NewReader(strings.Join(lines, "\n")), memory.ByCommand)))
}

func forbidding(id, command string) learned.Rule {
	return learned.Rule{
		Rule:  rules.Rule{ID: id, Message: "Never use " + command + ".", ForbidCommand: []string{command}, Origin: rules.Correction},
		State: learned.Active, Times: 1, At: time.Now().UTC(),
	}
}

func (c clone) learn(all ...learned.Rule) {
	c.write(func(w *store.Writer) error { return w.PutLearned("learn", "claude", all) })
}

func (c clone) holdings() (memories []memory.Memory, all []learned.Rule) {
	c.Helper()
	c.must(store.Peek(c.Context(), c.Store, func(r *store.Reader) (err error) {
		all, err = r.Learned()
		return errors.Join(err, r.EachRow(func(row memory.Row) error {
			memories = append(memories, row.Memory)
			return nil
		}))
	}))
	return memories, all
}

func (c clone) memory(id string) memory.Memory {
	memories, _ := c.holdings()
	return memories[slices.IndexFunc(memories, func(m memory.Memory) bool { return m.ID == id })]
}

func (c clone) sharedRecords() string {
	var records []string
	memories, all := c.holdings()
	for _, m := range memories {
		if item := (shared.Item{Memory: &m}); !item.Stays(true) {
			records = append(records, string(item.Record()))
		}
	}
	for _, r := range all {
		if item := (shared.Item{Rule: &r}); !item.Stays(false) {
			records = append(records, string(item.Record()))
		}
	}
	return strings.Join(slices.Sorted(slices.Values(records)), "\n")
}

// expect takes the texts of the live memories, and the messages of the rules that hooks enforce.
func (c clone) expect(want ...string) {
	c.Helper()
	var got []string
	memories, _ := c.holdings()
	for _, m := range memories {
		if m.IsLive() {
			got = append(got, m.Text)
		}
	}
	acting, err := learned.Read(c.Store)
	for _, r := range acting {
		got = append(got, r.Message)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		c.Fatalf("got %q, want %q", got, want)
	}
	c.must(errors.Join(err, store.Verify(c.Context(), c.Store)))
}

func numbered(n int, format string) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf(format, i))
	}
	return lines
}
