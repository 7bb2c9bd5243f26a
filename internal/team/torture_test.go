package team

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/pgtest"
	"worldmodel/internal/store"
	"worldmodel/kv"
)

var seeds = flag.Int("seeds", 2, "how many random histories the clones live through")

var errCut = errors.New("the connection broke")

// unheard commits an update and then fails, as when the connection breaks before the server's answer.
type unheard struct{ kv.DB }

func (db unheard) Update(ctx context.Context, write func(kv.Writer) error) error {
	return errors.Join(db.DB.Update(ctx, write), errCut)
}

func (c clone) sendUnheard() {
	c.Helper()
	m, err := findMember(c.Project, c.env)
	c.must(err)
	db, err := m.open()
	c.must(err)
	defer db.Close()
	if _, err := m.exchange(c.Context(), unheard{db}); !errors.Is(err, errCut) {
		c.must(err)
	}
}

func TestAWriteWhoseCommitWasNotHeardArrivesOnce(t *testing.T) {
	a, b, address := newTeam(t)
	id := a.remember("It is sent once")
	a.sendUnheard()
	if unsent, again := a.status().Unsent, a.sync().Sent; unsent != 1 || again != 0 || sql(t, address, "SELECT count(*) FROM world_model_kv") != "1" {
		t.Errorf("%d unsent, %d sent again, and the database holds %s", unsent, again, contents(t, address))
	}
	a.forget(id)
	a.sendUnheard()
	a.undo("")
	undone, purged := a.remember("This is undone"), a.remember("This is purged")
	a.sendUnheard()
	a.sendUnheard()
	a.undo(undone)
	a.purge(purged)
	settle(a, b)
	b.expect("It is sent once")
}

// history is what must come out, however the clones' writes and exchanges have interleaved.
type history struct {
	*rand.Rand
	kept map[string]bool // texts that nobody changes
	keys map[string]bool
}

func (h history) step(c clone, n int, address string) {
	memories, all := c.holdings()
	shaken := slices.DeleteFunc(memories, func(m memory.Memory) bool { return !m.IsCurrent() || !strings.HasPrefix(m.Text, "shaken") })
	switch roll := h.IntN(14); {
	case roll < 1:
		text := fmt.Sprintf("kept%d", n)
		h.kept[text] = true
		c.remember(text)
	case roll < 3:
		key := fmt.Sprint("key", h.IntN(2))
		h.keys[key] = true
		c.store(memory.Memory{Key: key, Text: fmt.Sprint("value", h.IntN(4))})
	case roll < 4:
		rule := forbidding(fmt.Sprint("rule", h.IntN(2)), fmt.Sprint("tool", h.IntN(2)))
		if i := slices.IndexFunc(all, func(r learned.Rule) bool { return r.Rule.ID == rule.Rule.ID }); i >= 0 {
			rule = all[i]
			rule.Times, rule.State = rule.Times+1, []learned.State{learned.Active, learned.Ended}[h.IntN(2)]
		}
		c.learn(rule)
	case roll < 7:
		c.sync()
	case roll < 9:
		c.sendUnheard()
	case roll < 10:
		c.must(second(Leave(c.Context(), c.Project, c.env, false)))
		c.join(address)
	case roll < 11 || len(shaken) == 0:
		c.remember(fmt.Sprint("shaken", h.IntN(3)))
	default:
		h.shake(c, shaken[h.IntN(len(shaken))].ID, n)
	}
}

func (h history) shake(c clone, id string, n int) {
	switch h.IntN(5) {
	case 0:
		c.forget(id)
	case 1:
		_ = store.Write(c.Context(), c.Store, func(w *store.Writer) error { return second(w.Undo(id, "cli")) }) // it may refuse
	case 2:
		c.edit(id, func(m *memory.Memory) { m.Text = fmt.Sprint("shaken anew", n) })
	default:
		c.edit(id, func(m *memory.Memory) { m.Pinned, m.Tags = !m.Pinned, []string{fmt.Sprint("tag", n)} })
	}
}

func TestClonesAgreeAfterAnyHistory(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			a, b, address := newTeam(t)
			clones := []clone{a, b, newClone(t)}
			clones[2].join(address)
			h := history{rand.New(rand.NewPCG(uint64(seed), 9)), map[string]bool{}, map[string]bool{}}
			for n := range 70 {
				h.step(clones[h.IntN(len(clones))], n, address)
			}
			newcomer := newClone(t)
			settle(clones...)
			newcomer.join(address)
			settle(a, newcomer)
			live := map[string]int{}
			memories, _ := newcomer.holdings()
			for _, m := range memories {
				if m.IsLive() {
					live[m.Text]++
					live[m.Key]++
				}
			}
			for _, once := range []map[string]bool{h.kept, h.keys} {
				for name := range once {
					if live[name] != 1 {
						t.Errorf("%s is there %d times:\n%s", name, live[name], newcomer.sharedRecords())
					}
				}
			}
			a.must(store.Verify(t.Context(), a.Store))
		})
	}
}

func TestNoWriteIsLostOrDoubledWhenTheServerCrashesUnderLoad(t *testing.T) {
	t.Parallel()
	const writers, each = 4, 8
	server := pgtest.New(t)
	address := server.Database(t)
	var clones []clone
	var want []string
	var group sync.WaitGroup
	halfway := make(chan struct{}, writers)
	for i := range writers {
		c, texts := newClone(t), numbered(each, fmt.Sprint("clone", i, "note%d"))
		c.join(address)
		clones, want = append(clones, c), append(want, texts...)
		group.Go(func() {
			for n, text := range texts {
				if c.remember(text); n == each/2 {
					halfway <- struct{}{}
				}
				_, _ = Sync(t.Context(), c.Project, c.env) // some meet the crash
			}
		})
	}
	<-halfway
	server.Crash()
	clones[0].remember("while it is down")
	if _, err := Sync(t.Context(), clones[0].Project, clones[0].env); err == nil || strings.Contains(err.Error(), pgtest.Password) {
		t.Errorf("got %v", err)
	}
	err := server.Resume()
	group.Wait()
	clones[0].must(err)
	settle(clones...)
	clones[1].expect(append(want, "while it is down")...)
	if rows, err := server.SQL(address, "SELECT count(*) FROM world_model_kv"); strings.TrimSpace(rows) != fmt.Sprint(writers*each+1) {
		t.Errorf("the database has %s entries, %v", rows, err)
	}
}
