//go:build linux

package torture

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"worldmodel/internal/store"
)

func TestAgentsInParallelWorktreesAreAllGuardedAndCountedOnce(t *testing.T) {
	const agents, correctedOneIn = 32, 8
	rounds := sized(1, 5)
	w := newWorld(t)
	var working sync.WaitGroup
	var worktrees []world
	for n := range agents {
		own := w.as(fmt.Sprint("agent", n))
		own.root = filepath.Join(filepath.Dir(w.root), own.session)
		w.git("worktree", "add", "--quiet", "--detach", own.root)
		worktrees = append(worktrees, own)
	}
	var texts []string
	for n, own := range worktrees {
		for round := range rounds {
			texts = append(texts, fmt.Sprintf("agent%dround%d", n, round))
		}
		// Parallel subtests would run only as many at once as there are CPUs.
		working.Go(func() {
			t.Run(own.session, func(t *testing.T) {
				own := own.in(t)
				if n%correctedOneIn == 0 {
					own.correct(fmt.Sprintf("No, never run `wipe%d --all` in this project.", n))
				}
				for round := range rounds {
					own.wantGuarded()
					call := shell("ls")
					own.hook("PostToolUse", call)
					own.hook("PostToolUse", call) // a hook that fires twice
					own.cli("remember", fmt.Sprintf("agent%dround%d", n, round))
				}
				own.hook("SessionEnd", object{"reason": "other"})
			})
		})
	}
	working.Wait()

	w.cli("hook-service", "maintain")
	got := exported(t, w.store)
	got.checkView(t, published(t, w.store))
	var stored []string
	for _, n := range got.Notes {
		stored = append(stored, n.Text)
	}
	wantSame(t, "memories", slices.Sorted(slices.Values(stored)), slices.Sorted(slices.Values(texts)))
	wantSame(t, "learned rules", len(got.Rules), agents/correctedOneIn)
	for id, rule := range got.Rules {
		wantSame(t, id, rule, lesson{"active", 1})
	}
	stats := w.cli("stats", "--json")
	for _, rule := range []string{"no-force", "no-log", "generated"} {
		wantSame(t, "denials by "+rule, gjson.Get(stats, `rules.#(id=="`+rule+`").calls.denied`).Int(), agents*rounds)
	}
	counts := status(t, w.store)
	wantSame(t, "calls", counts.Events-counts.Verdicts-gjson.Get(stats, "briefed.briefs").Uint(), agents*rounds)
	wantSame(t, "verdicts and fragments", []uint64{counts.Verdicts, counts.Skipped}, []int{3 * agents * rounds, 0})
	must(t, store.Verify(t.Context(), w.store))
	for n := 0; n < agents; n += correctedOneIn {
		worktrees[n+1].wantDecision("deny", shell(fmt.Sprintf("wipe%d --all", n)))
	}
}
