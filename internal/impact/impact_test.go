package impact

import (
	"slices"
	"testing"
	"time"

	"worldmodel/internal/commits"
	"worldmodel/internal/gittest"
	"worldmodel/internal/lesson"
	"worldmodel/internal/memory"
	"worldmodel/internal/store"
)

func TestPartnersAreRankedByRecentSmallChanges(t *testing.T) {
	changes := func(times int, files ...string) []commits.Commit {
		return slices.Repeat([]commits.Commit{{Files: files}}, times)
	}
	history := slices.Concat(changes(1, "a", "once"), changes(2, "a", "new"), changes(9, "b", "new"), changes(40, "a"), changes(3, "a", "old"))
	found, own, _ := Partners("a", history, changes(1, "a", "once"))
	if len(found) != 2 || found[0].Path != "new" || found[1].Commits != 3 || own != 46 {
		t.Errorf("got %+v of %d", found, own)
	}
}

func TestTheTestsThatAreNamedAfterAFile(t *testing.T) {
	files := []string{
		"a/x.go", "a/x_test.go", "b/x_test.go", "web/x.ts", "web/x.test.tsx", "web/__tests__/x.js", "cli/x.ts", "cli/x.spec.ts",
		"src/main/java/p/X.java", "src/test/java/p/XTest.java", "x.py", "tests/test_x.py",
	}
	for name, want := range map[string][]string{
		"a/x.go": {"a/x_test.go"}, "web/x.ts": {"web/x.test.tsx", "web/__tests__/x.js"}, "x.py": {"tests/test_x.py"},
		"src/main/java/p/X.java": {"src/test/java/p/XTest.java"},
	} {
		if got := (&sources{name: name, files: files}).namesakes(); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestPastBugsFollowARenameAndTakeInCures(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Commit{Message: "Start", Files: gittest.Files{"old.py": "x = 1\n"}})
	repo.Git("mv", "old.py", "new.py")
	repo.Git("commit", "-qm", "Rename")
	cure := func(key string, files ...string) memory.Memory {
		text := lesson.Lesson{Command: "pytest", Sign: key + "Error", Commands: []string{"make " + key}, Files: files}.Text()
		return memory.Memory{Text: text, Kind: memory.Lesson, Key: memory.ErrorKey + key, EvidenceType: memory.FromFailure}
	}
	err := store.Write(t.Context(), repo.Store, func(w *store.Writer) error {
		for _, m := range []memory.Memory{
			{Text: "Totals were off by one", File: "old.py", EvidenceType: memory.BugFix, At: time.Now().AddDate(-2, 0, 0)},
			{Text: "It holds the settings", File: "new.py"}, cure("Import", "b.py", "new.py"), cure("Syntax", "lib/new.py"),
		} {
			if _, err := w.Remember(m); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	r, err := Of(t.Context(), repo.Project, "new.py")
	if err != nil || len(r.Bugs) != 2 || r.Bugs[0].Source != FromLesson || r.Bugs[1].Source != FromMemory || r.Risk.Score != 0.2 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestATestInAMergeConflictCountsOnce(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Commit{Message: "Start", Files: gittest.Files{"x.py": "x = 1\n", "test_x.py": "a = 1\n"}})
	repo.Commit(gittest.Commit{Message: "Second", Files: gittest.Files{"test_x.py": "a = 2\n"}})
	repo.Commit(gittest.Commit{Message: "Third", Files: gittest.Files{"test_x.py": "a = 3\n"}})
	repo.Git("read-tree", "-m", "HEAD~2", "HEAD", "HEAD~1") // leaves the file unmerged
	r, err := Of(t.Context(), repo.Project, "x.py")
	if err != nil || len(r.Tests) != 1 || !slices.Equal(r.Tests[0].Reasons, []string{"is named after it"}) {
		t.Errorf("got %+v, %v", r.Tests, err)
	}
}
