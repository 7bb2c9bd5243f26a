//go:build linux

package torture

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"worldmodel/internal/project"
)

func TestAWorktreeThatIsGoneLeavesNoRulesBehind(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	kept := func() []string {
		paths, err := filepath.Glob(filepath.Join(w.store.Rules(), "*"))
		must(t, err)
		return paths
	}
	add := func(name string) world {
		own := w
		own.root = filepath.Join(filepath.Dir(w.root), name)
		w.git("worktree", "add", "--quiet", "--detach", own.root)
		own.wantDecision("deny", shell("git push --force"))
		return own
	}
	w.wantDecision("deny", shell("git push --force"))
	stays := add("stays")
	want := kept()
	w.git("worktree", "remove", add("goes").root)
	for _, path := range kept() {
		must(t, os.Chtimes(path, time.Time{}, time.Now().AddDate(-1, 0, 0)))
	}
	w.cli("hook-service", "maintain")
	wantSame(t, "the files of rules", kept(), want)
	stays.write(project.RulesPath, "[[broken")
	stays.wantDecision("deny", shell("git push --force"))
}
