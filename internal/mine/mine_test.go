package mine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/correction"
	"worldmodel/internal/gittest"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/mine"
	"worldmodel/internal/store"
	"worldmodel/internal/transcript"
	"worldmodel/internal/transcript/transcripttest"
)

type world struct {
	gittest.Repo
	home transcripttest.Home
	t    testing.TB
	rows int
}

func newWorld(t testing.TB) *world {
	return &world{Repo: gittest.New(t), home: transcripttest.NewHome(t), t: t}
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) mine() mine.Summary {
	w.t.Helper()
	summary, err := mine.Run(w.t.Context(), w.Project, w.home.Env, mine.Options{})
	w.must(err)
	return summary
}

func (w *world) learned() (all []learned.Rule) {
	w.t.Helper()
	w.must(store.Read(w.t.Context(), w.Store, func(r *store.Reader) (err error) {
		all, err = r.Learned()
		return err
	}))
	return all
}

// waiting returns the rule that forbids something. It must wait for review.
func (w *world) waiting(pattern string) learned.Rule {
	w.t.Helper()
	all := w.learned()
	at := slices.IndexFunc(all, func(r learned.Rule) bool {
		return slices.ContainsFunc(slices.Concat(r.Rule.Forbid, r.Rule.ForbidCommand), func(had string) bool { return strings.HasPrefix(had, pattern) })
	})
	if at < 0 || all[at].State != learned.Proposed {
		w.t.Fatalf("no rule against %s waits: %+v", pattern, all)
	}
	return all[at]
}

type object = map[string]any

// row is one of Claude Code's.
func (w *world) row(kind string, content any) string {
	w.rows++
	data, _ := json.Marshal(object{
		"type": kind, "uuid": fmt.Sprint(w.rows), "cwd": w.Root, "timestamp": "2026-03-01T10:00:00Z", "message": object{"content": content},
	})
	return string(data) + "\n"
}

func (w *world) typed(text string) string { return w.row("user", text) }

func (w *world) ran(id, command string) string {
	return w.row("assistant", []object{{"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": command}}})
}

func (w *world) add(rows ...string) string {
	return w.home.Append(transcripttest.Place("claude-one"), strings.Join(rows, ""))
}

func TestEachHarnessTeachesOnceThoughItsConversationWasForked(t *testing.T) {
	for _, harness := range []string{"claude", "codex", "pi"} {
		t.Run(harness, func(t *testing.T) {
			w := newWorld(t)
			w.home.Record(w.Root, harness)
			w.mine()
			w.home.Record(w.Root, harness+"-fork")
			w.mine()
			for pattern, words := range map[string]string{"var": "never use `var`", "git clean": "Never do that again", "npm": "We use pnpm"} {
				rule := w.waiting(pattern)
				e := rule.Evidence[0]
				text, err := os.ReadFile(e.Transcript)
				w.must(err)
				if rule.Times != 1 || e.Harness != harness || e.Session == "" || !strings.Contains(strings.Split(string(text), "\n")[e.Line-1], words) {
					t.Errorf("%+v", rule)
				}
			}
			if acting, _ := learned.Read(w.Store); len(acting) > 0 || len(w.learned()) != 3 {
				t.Errorf("%d rules act, of %+v", len(acting), w.learned())
			}
		})
	}
}

func TestARejectionIsAboutItsOwnCall(t *testing.T) {
	w := newWorld(t)
	w.add(w.ran("a", "git stash"), w.ran("b", "git clean -fd"), w.row("user", []object{{
		"type": "tool_result", "tool_use_id": "a", "is_error": true,
		"content": "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nnever do that",
	}}))
	if w.mine(); w.waiting("git stash").Evidence[0].Line != 3 || len(w.learned()) != 1 {
		t.Errorf("%+v", w.learned())
	}
}

func TestAReasonTypedInTheTerminalTeaches(t *testing.T) {
	w := newWorld(t)
	w.home.Record(w.Root, "claude-terminal")
	if w.mine(); w.waiting("console.debug").Evidence[0].Line != 13 || w.waiting("console.log").Evidence[0].Line != 9 {
		t.Errorf("%+v", w.learned())
	}
}

func TestACopyOfRowsWithoutIdsCountsOnce(t *testing.T) {
	w := newWorld(t)
	w.home.Record(w.Root, "codex-legacy")
	w.home.Append(transcripttest.Place("codex-copy"), strings.ReplaceAll(transcripttest.Recorded(t, "codex-legacy", w.Root), "2026-12", "2027-01"))
	if got := w.mine(); got.Read != 2 || w.waiting("git clean").Times != 1 {
		t.Errorf("%+v", w.learned())
	}
}

func TestALaterRunReadsOnlyWhatIsNewAndStillKnowsTheLastCall(t *testing.T) {
	w := newWorld(t)
	correction := w.typed("Never do that again.")
	w.add(w.typed("Tidy up."), w.ran("a", "git clean -fd"), w.row("assistant", "Done."), correction[:20])
	if got := w.mine(); got.Rows != 4 || got.Skipped.Cut != 1 {
		t.Errorf("first: %+v", got)
	}
	if got := w.mine(); got.Read != 0 || got.Rows != 0 {
		t.Errorf("unchanged: %+v", got)
	}
	w.add(strings.TrimSuffix(correction[20:], "\n"))
	if got := w.mine(); got.Rows != 1 || w.waiting("git clean").Evidence[0].Line != 4 {
		t.Errorf("grown: %+v", got)
	}
	w.add("\n", w.typed("Never use `var`."))
	if w.mine(); w.waiting("var").Evidence[0].Line != 5 || w.waiting("git clean").Times != 1 {
		t.Errorf("%+v", w.learned())
	}
}

func TestARewrittenTranscriptIsReadAgain(t *testing.T) {
	for name, padding := range map[string]int{"shorter": 0, "as long": 100, "longer": 500} {
		w := newWorld(t)
		path := w.add(w.typed("Please go on now" + strings.Repeat(" ", 100)))
		w.mine()
		w.must(os.Remove(path))
		w.add(w.typed("Never use `var`." + strings.Repeat(" ", padding)))
		w.must(os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)))
		if got := w.mine(); len(got.Proposed) != 1 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestRunsThatAreInterruptedAtEveryRowLearnTheSame(t *testing.T) {
	w := newWorld(t)
	w.home.Record(w.Root, "claude-terminal", "codex", "pi")
	whole, want := w.mine(), w.learned()
	w.must(os.RemoveAll(string(w.Store)))
	rows := 0
	for err := context.Canceled; err != nil; {
		ctx, interrupt := context.WithCancel(t.Context())
		var got mine.Summary
		got, err = mine.Run(ctx, w.Project, w.home.Env, mine.Options{Progress: func(float64) { interrupt() }})
		if rows += got.Rows; err != nil && !errors.Is(err, context.Canceled) || rows > whole.Rows {
			t.Fatalf("after %d rows: %v", rows, err)
		}
		interrupt()
	}
	if got := w.learned(); rows != whole.Rows || len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("%d of %d rows:\n got %+v\nwant %+v", rows, whole.Rows, got, want)
	}
}

func TestRepeatsCountButCopiesAndALostBookmarkDoNot(t *testing.T) {
	w := newWorld(t)
	var rows string
	for range 15 { // more than a rule keeps evidence of
		rows += w.typed("Never use `var`.")
	}
	w.add(rows)
	w.mine()
	w.home.Append(transcripttest.Place("claude-copy"), rows)
	if w.mine(); w.waiting("var").Times != 15 {
		t.Errorf("given %d times", w.waiting("var").Times)
	}

	w = newWorld(t)
	w.add(w.typed("Never use `var`."))
	w.mine()
	w.must(os.WriteFile(w.Store.Mined(), []byte("damaged"), 0o600))
	if got := w.mine(); got.Known != 1 || w.waiting("var").Times != 1 {
		t.Errorf("%+v", got)
	}
}

func TestWhatAHookHasLearnedIsNotCountedAgain(t *testing.T) {
	for _, doubt := range []string{"", "it was unsure"} {
		w := newWorld(t)
		draft := correction.Read("Never use `var`.", nil, correction.Setting{Root: w.Root}).Drafts[0]
		draft.Doubt, draft.Evidence.Occasion, draft.Evidence.Session = doubt, "live", "claude-one"
		_, err := learn.Apply(t.Context(), w.Project, w.home.Env, learn.Teaching{
			Who: "claude", Drafts: []learn.Draft{draft}, Facts: []memory.Memory{{Text: "Staging is deployed from the release branch.", AssertedBy: "claude"}},
		})
		w.must(err)
		want := w.learned()
		w.add(w.typed("Never use `var`."), w.typed("Remember that staging is deployed from the release branch."))
		if got := w.mine(); got.Known != 2 || !reflect.DeepEqual(w.learned(), want) {
			t.Errorf("%+v: %+v", got, w.learned())
		}
	}
}

func TestNothingIsStoredUnseenAndNoSecretAtAll(t *testing.T) {
	const secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	w := newWorld(t)
	w.add(w.typed("An idle remark."), w.ran("a", "GH_TOKEN="+secret+" git stash"), w.typed("Never do that again."),
		w.typed("Remember that the deploy token is "+secret), w.typed("/world-model remember never use `var`"))
	got := w.mine()
	w.must(store.Read(t.Context(), w.Store, func(r *store.Reader) error {
		if n, _ := r.Current(); n != 0 || len(got.Proposed) != 2 {
			t.Errorf("%d memories after %+v", n, got)
		}
		return nil
	}))
	kept, _ := json.Marshal(w.learned())
	bookmark, err := os.ReadFile(w.Store.Mined())
	w.must(err)
	if all := string(kept) + string(bookmark); strings.Contains(all, secret[4:]) || strings.Contains(all, "idle") {
		t.Error(all)
	}
}

func TestSkippedRowsAreCountedAndNoCorrectionReachesAcrossThem(t *testing.T) {
	w := newWorld(t)
	elsewhere := strings.ReplaceAll(w.typed("Never use `eval`."), filepath.Base(w.Root)+`"`, `other"`)
	w.add(w.ran("a", "git stash"), w.ran("b", strings.Repeat("x", transcript.MaxRow)), w.typed("Never do that again."),
		"{\"cut\n", "{\"type\":\"novel\"}\n", elsewhere, w.typed("Never use `var`."))
	got := w.mine()
	if !reflect.DeepEqual(got.Skipped, mine.Skipped{Huge: 1, Cut: 1, Unknown: 1, Elsewhere: 1}) || len(got.Proposed) != 1 || w.waiting("var").Times != 1 {
		t.Errorf("%+v", got)
	}
}

func TestADryRunFindsTheSameAndWritesNothing(t *testing.T) {
	w := newWorld(t)
	w.home.Record(w.Root, "claude", "pi", "pi-fork")
	dry, err := mine.Run(t.Context(), w.Project, w.home.Env, mine.Options{DryRun: true})
	if _, statErr := os.Stat(string(w.Store)); err != nil || statErr == nil {
		t.Fatalf("error %v; the store: %v", err, statErr)
	}
	if dry.DryRun = false; !reflect.DeepEqual(dry, w.mine()) || len(dry.Proposed) == 0 {
		t.Errorf("%+v", dry)
	}
}

func TestTheStoreIsFreeWhileTranscriptsAreRead(t *testing.T) {
	w := newWorld(t)
	w.add(w.typed("Never use `var`."), w.typed("Go on."))
	_, err := mine.Run(t.Context(), w.Project, w.home.Env, mine.Options{Progress: func(float64) { w.must(store.Sync(t.Context(), w.Store)) }})
	w.must(err)
}

// BenchmarkRun reads a recorded conversation with two corrections over and over, with 100 tool results of 4 KiB after each.
func BenchmarkRun(b *testing.B) {
	output := strings.Repeat(`src/app.ts:12: export const total = \"1\"\n`, 100)
	for harness, result := range map[string]string{
		"claude": `{"type":"user","message":{"content":[{"type":"tool_result","content":"%s"}]}}`,
		"codex":  `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","aggregated_output":"%s"}}}`,
		"pi":     `{"type":"message","message":{"role":"toolResult","content":[{"type":"text","text":"%s"}]}}`,
	} {
		b.Run(harness, func(b *testing.B) {
			w := newWorld(b)
			text := transcripttest.Recorded(b, harness, w.Root) + strings.Repeat(fmt.Sprintf(result+"\n", output), 100)
			text = strings.Repeat(text, 32<<20/len(text))
			w.home.Append(transcripttest.Place(harness), text)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if got, err := mine.Run(b.Context(), w.Project, w.home.Env, mine.Options{DryRun: true}); err != nil || len(got.Proposed) != 2 {
					b.Fatalf("%v: %+v", err, got)
				}
			}
		})
	}
}
