package learn_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/store"
)

type world struct {
	*testing.T
	project.Project
}

func newWorld(t *testing.T) world {
	root := t.TempDir()
	return world{t, project.Project{Root: root, Store: project.Store(filepath.Join(root, ".world-model/store"))}}
}

func noEnv(string) string { return "" }

func ban(origin rules.Origin, command string) learn.Draft {
	return learn.Draft{
		Rule:     rules.Rule{Message: "Not " + command + ".", Origin: origin, ForbidCommand: []string{command}, Bad: []string{command + " x"}},
		Evidence: learned.Evidence{Occasion: rand.Text(), Quote: "no"},
	}
}

func said(command string) learn.Draft { return ban(rules.Correction, command) }

func mined(command string) learn.Draft {
	draft := said(command)
	draft.Doubt = "it was mined"
	return draft
}

// teach applies one draft, and checks what became of it and which rules are then in force.
func (w world) teach(draft learn.Draft, kind learn.Kind, inForce string) learn.Outcome {
	w.Helper()
	outcomes, err := learn.Apply(w.Context(), w.Project, noEnv, learn.Teaching{Who: "claude", Drafts: []learn.Draft{draft}})
	if err != nil || len(outcomes) != 1 || outcomes[0].Kind != kind {
		w.Fatalf("got %+v, %v; want %s", outcomes, err, kind)
	}
	w.want(inForce)
	return outcomes[0]
}

func (w world) want(inForce string) {
	w.Helper()
	var lines []string
	for _, r := range ruleset.Load(w.Context(), w.Project, noEnv).Rules() {
		lines = append(lines, fmt.Sprint(ruleview.Level(r), r.ForbidCommand, r.Paths))
	}
	if got := strings.ReplaceAll(strings.Join(lines, "; "), " []", ""); got != inForce {
		w.Errorf("in force: %q, want %q", got, inForce)
	}
}

func (w world) review() learn.Review { return learn.Review{Project: w.Project, Env: noEnv, Who: "cli"} }

func TestRepeatsStrengthenOneRuleAndTwinsCountOnce(t *testing.T) {
	w := newWorld(t)
	first := said("npm install")
	first.Rule.Paths = []string{"web/"}
	outcome := w.teach(first, learn.Learned, "pushback[npm install] [web/]")
	if got := outcome.Announcement("/wm"); strings.Contains(got, "\n") || !strings.Contains(got, "`npm install`") || !strings.HasSuffix(got, "/wm undo "+outcome.ID) {
		t.Errorf("announced %q", got)
	}
	w.teach(first, learn.Known, "pushback[npm install] [web/]")
	w.teach(mined("npm install"), learn.Known, "pushback[npm install] [web/]")
	w.teach(said("npm"), learn.Strengthened, "pushback[npm]")
	if last := w.teach(said("npm run"), learn.Strengthened, "block[npm]"); last.ID != outcome.ID {
		t.Errorf("the id went from %s to %s", outcome.ID, last.ID)
	}
	w.teach(said("npmx"), learn.Learned, "block[npm]; pushback[npmx]")
}

func TestAWideBanDoesNotSpreadToWhereOnlyANarrowOneWasGiven(t *testing.T) {
	inWeb := func(command string) learn.Draft {
		draft := said(command)
		draft.Rule.Paths = []string{"web/"}
		return draft
	}
	w := newWorld(t)
	w.teach(inWeb("npm"), learn.Learned, "pushback[npm] [web/]")
	w.teach(said("npm publish"), learn.Learned, "pushback[npm] [web/]; pushback[npm publish]")

	w = newWorld(t)
	w.teach(said("npm publish"), learn.Learned, "pushback[npm publish]")
	w.teach(inWeb("npm"), learn.Learned, "pushback[npm publish]; pushback[npm] [web/]")

	w = newWorld(t) // here the rule keeps the id of the narrow ban
	w.teach(inWeb("npm publish"), learn.Learned, "pushback[npm publish] [web/]")
	w.teach(inWeb("npm"), learn.Strengthened, "pushback[npm] [web/]")
	w.teach(said("npm publish"), learn.Strengthened, "block[npm] [web/]")
}

func TestADraftInDoubtWaits(t *testing.T) {
	w := newWorld(t)
	wrong := said("npm")
	wrong.Rule.Good = []string{"npm test"}
	id := w.teach(wrong, learn.Queued, "").ID
	if _, err := w.review().Accept(t.Context(), []string{id}); err == nil || !strings.Contains(err.Error(), "`npm test` fails") {
		t.Errorf("accepting gave %v", err)
	}
	w.teach(mined("yarn"), learn.Queued, "")
	w.teach(mined("pip"), learn.Queued, "")
	w.teach(mined("pip"), learn.Known, "")
	w.teach(said("pip"), learn.Learned, "pushback[pip]")
	if _, err := w.review().Accept(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	w.want("pushback[yarn]; pushback[pip]")
}

func TestOnlyTheUsersWordBringsBackAnEndedRule(t *testing.T) {
	w := newWorld(t)
	first := said("npm")
	id := w.teach(first, learn.Learned, "pushback[npm]").ID
	outcomes, err := learn.Apply(t.Context(), w.Project, noEnv, learn.Teaching{Retirements: []learn.Retirement{{ID: id, Why: "npm is fine"}, {ID: "other"}}})
	if err != nil || len(outcomes) != 1 || outcomes[0].Kind != learn.Retired {
		t.Fatalf("got %+v, %v", outcomes, err)
	}
	w.teach(first, learn.Known, "")
	w.teach(mined("npm"), learn.Known, "")
	w.teach(ban(rules.Edits, "npm"), learn.Known, "")
	w.teach(said("npm"), learn.Learned, "pushback[npm]")
}

func TestWhatIsWrittenOrInvalidIsNotLearned(t *testing.T) {
	w := newWorld(t)
	if err := w.Store.Create(); err != nil || os.WriteFile(w.RulesFile(), []byte("[[rule]]\nmessage = 'No.'\nforbid_command = 'npm'\n"), 0o600) != nil {
		t.Fatal(err)
	}
	w.teach(said("npm install"), learn.Known, "block[npm]")
	w.teach(said(""), learn.Refused, "block[npm]")
	w.teach(ban(rules.Prose, "yarn"), learn.Refused, "block[npm]")
}

func TestABusyStoreLosesNothingAndNoFileHoldsASecret(t *testing.T) {
	w := newWorld(t)
	token := "ghp_" + strings.Repeat("a1B2", 9)
	w.teach(said("curl "+token), learn.Refused, "")
	w.teach(said("pip"), learn.Learned, "pushback[pip]")
	lock := flock.New(w.Store.Lock())
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	draft := said("npm")
	draft.Rule.Message, draft.Evidence.Quote, draft.Rule.Good = "Use "+token, token, []string{"pnpm " + token}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	outcomes, err := learn.Apply(ctx, w.Project, noEnv, learn.Teaching{Drafts: []learn.Draft{draft}, Facts: []memory.Memory{{Text: "It is " + token}}})
	if err != nil || len(outcomes) != 1 || outcomes[0].Kind != learn.Postponed {
		t.Fatalf("got %+v, %v", outcomes, err)
	}
	w.wantNowhere(token)

	_ = lock.Close()
	if err := learn.CatchUp(t.Context(), w.Project, noEnv); err != nil {
		t.Fatal(err)
	}
	w.want("pushback[pip]; pushback[npm]")
	w.wantNowhere(token)
	if _, err := os.Stat(w.Store.Pending()); err == nil {
		t.Error("something is still pending")
	}
}

func TestATeachingThatCannotBeReadWaitsForALaterWriter(t *testing.T) {
	w := newWorld(t)
	w.teach(said("pip"), learn.Learned, "pushback[pip]")
	waiting, elsewhere := filepath.Join(w.Store.Pending(), "1-1.json"), filepath.Join(t.TempDir(), "unmounted")
	if err := errors.Join(os.Mkdir(w.Store.Pending(), 0o700), os.Symlink(elsewhere, waiting)); err != nil {
		t.Skip(err)
	}
	w.teach(said("yarn"), learn.Learned, "pushback[pip]; pushback[yarn]")

	data, err := json.Marshal(learn.Teaching{Drafts: []learn.Draft{said("npm")}})
	if err := errors.Join(err, os.WriteFile(elsewhere, data, 0o600), learn.CatchUp(t.Context(), w.Project, noEnv)); err != nil {
		t.Fatal(err)
	}
	w.want("pushback[npm]; pushback[pip]; pushback[yarn]")
}

func (w world) wantNowhere(text string) {
	w.Helper()
	_ = filepath.WalkDir(w.Root, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			w.Errorf("%s holds %s", path, text)
		}
		return nil
	})
}

func TestARuleThatChangesBeforeTheWriteIsNotAccepted(t *testing.T) {
	w := newWorld(t)
	id := w.teach(mined("npm"), learn.Queued, "").ID
	review, looks := w.review(), 0
	review.AsShown = func(*store.Reader) error {
		if looks++; looks > 1 {
			return learn.ErrChanged
		}
		return nil
	}
	if _, err := review.Accept(w.Context(), []string{id}); !errors.Is(err, learn.ErrChanged) {
		t.Errorf("got %v", err)
	}
	w.want("")
}
