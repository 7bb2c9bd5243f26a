package consult

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// setModel names an endpoint that no test here calls.
func (w world) setModel() {
	file := project.Env(w.env).UserConfigFile()
	if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, []byte("[[model]]\napi = 'openai'\nurl = 'http://127.0.0.1:0'\nname = 'm'\n"), 0o600) != nil {
		w.Fatal("cannot write", file)
	}
}

func (w world) enqueue(words string, calls ...action.Call) error {
	return Enqueue(w.Project, w.env, words, w.steps(calls...), learned.Evidence{Occasion: "once"})
}

func TestNothingIsKeptUnlessTheUsersOwnFileSetsAModel(t *testing.T) {
	w := newWorld(t)
	if err := w.enqueue("no yarn"); err != nil || sysfile.Exists(string(w.Store)) {
		t.Errorf("with no model: %v", err)
	}
	w.home = filepath.Join(w.Root, "home")
	w.setModel()
	linked := w
	linked.home = filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(w.home, linked.home); err != nil {
		t.Fatal(err)
	}
	for _, w := range []world{w, linked} {
		if err := w.enqueue("no yarn"); err != nil || sysfile.Exists(string(w.Store)) || Examine(w.Project, w.env).Barred == nil {
			t.Errorf("with a file of the project's, by way of %s: %v", w.home, err)
		}
	}
}

func TestTheQueueIsRedactedAndBounded(t *testing.T) {
	w := newWorld(t)
	w.setModel()
	token := "ghp_" + strings.Repeat("a1B2", 9)
	for range 2 { // as by a hook that fires twice
		_ = w.enqueue("stop with "+token, ran("curl "+token), wrote(filepath.Join(w.home, "a.ts"), token+strings.Repeat("\né", 2000)))
	}
	_ = w.enqueue(strings.Repeat("long ", maxWords))
	queue := readQueue(w.Store)
	if len(queue) != 1 {
		t.Fatalf("got %+v", queue)
	}
	stored, _ := os.ReadFile(queue[0].path)
	if sent := queue[0].question(); strings.Contains(string(stored)+sent, token) || !strings.Contains(sent, `"~/a.ts"`) || len(sent) > 2*maxSent {
		t.Errorf("stored %s\nand would send %s", stored, sent)
	}

	for i := 1; i < maxQueued; i++ {
		if err := os.WriteFile(filepath.Join(w.Store.ModelQueue(), strconv.Itoa(i)+".json"), stored[:len(stored)*(i%2+1)/2], 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err, health := w.enqueue("one more"), Examine(w.Project, w.env); err == nil || !health.IsFull || health.Waiting != maxQueued/2+1 {
		t.Errorf("a full queue, half of it damaged: %v, %+v", err, health)
	}
}

func TestAProjectHasOneSessionAtATime(t *testing.T) {
	w := newWorld(t)
	w.setModel()
	first, err := Open(w.Project, w.env)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(w.Project, w.env); err == nil {
		t.Error("a second session began")
	}
	first.Close()
	next, err := Open(w.Project, w.env)
	if err != nil {
		t.Fatal(err)
	}
	next.Close()
}

func TestWordsThatTheUserMayHaveTakenBackWaitForReview(t *testing.T) {
	w := newWorld(t)
	w.setModel()
	_ = w.enqueue("no more yarn")
	NoteChangeOfMind(w.Store)
	_ = w.enqueue("really, no more yarn")
	var doubted []bool
	for _, it := range readQueue(w.Store) {
		draft, _ := it.draft(ban("forbid_command", "yarn", "yarn", "pnpm i"), w.Project, w.env)
		doubted = append(doubted, draft.Doubt != "")
	}
	if !slices.Equal(doubted, []bool{true, false}) {
		t.Errorf("doubted: %v", doubted)
	}
}
