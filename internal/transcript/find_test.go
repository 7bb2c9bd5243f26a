package transcript_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"worldmodel/internal/gittest"
	"worldmodel/internal/transcript"
	"worldmodel/internal/transcript/transcripttest"
)

func find(t *testing.T, repo gittest.Repo, home transcripttest.Home) *transcript.Library {
	t.Helper()
	library, err := transcript.Find(t.Context(), repo.Project, home.Env)
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func names(library *transcript.Library) string {
	var all []string
	for _, f := range library.Files {
		all = append(all, strings.TrimSuffix(filepath.Base(f.Path), ".jsonl"))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestATranscriptBelongsToTheProjectThatItsRowsName(t *testing.T) {
	repo, home := gittest.New(t), transcripttest.NewHome(t)
	worktree, link := filepath.Join(t.TempDir(), "tree"), filepath.Join(t.TempDir(), "link")
	repo.Git("commit", "--allow-empty", "-m", "First")
	repo.Git("worktree", "add", worktree)
	repo.Git("init", "nested")
	repo.Write(gittest.Files{"src/a": ""})
	if err := os.Symlink(filepath.Join(repo.Root, "src"), link); err != nil {
		t.Fatal(err)
	}
	for name, dir := range map[string]string{
		"root": repo.Root, "gone": repo.Root + "/was/here", "worktree": worktree + "/src", "link": link,
		"alike": repo.Root + "-was", "nested": repo.Root + "/nested", "above": filepath.Dir(repo.Root), "relative": ".",
	} {
		home.Append(".claude/projects/same/"+name+".jsonl", transcripttest.Recorded(t, "claude", dir))
	}
	home.Append(".claude/projects/same/root/subagents/agent-1.jsonl", transcripttest.Recorded(t, "claude", repo.Root))
	home.Append(".claude/projects/same/nowhere.jsonl", `{"type":"user","message":{"content":"hi"}}`)
	home.Append(".claude/projects/same/folder.jsonl/x", "")
	home.Record(repo.Root, "codex", "codex-subagent", "pi")
	home.Record(t.TempDir(), "codex-fork", "pi-fork")
	if got, want := names(find(t, repo, home)), "gone link pi rollout-codex root worktree"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMovedFoldersAreFollowed(t *testing.T) {
	repo, home := gittest.New(t), transcripttest.NewHome(t)
	home.Record(repo.Root, "claude", "codex", "pi")
	home.Variables["CLAUDE_CONFIG_DIR"], home.Variables["CODEX_HOME"] = "~/c [1]", filepath.Join(home.Dir, "x")
	home.Variables["PI_CODING_AGENT_DIR"], home.Variables["PI_CODING_AGENT_SESSION_DIR"] = "~/p", "~/flat"
	home.Append("p/settings.json", `{"sessionDir": "~/set"}`)
	for path, name := range map[string]string{
		"c [1]/projects/x/a": "claude", "x/archived_sessions/rollout-b": "codex", "p/sessions/x/c": "pi", "flat/d": "pi", "set/e": "pi",
	} {
		home.Append(path+".jsonl", transcripttest.Recorded(t, name, repo.Root))
	}
	if got, want := names(find(t, repo, home)), "a c d e rollout-b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACompressedRolloutIsReadFromAnyRow(t *testing.T) {
	repo, home := gittest.New(t), transcripttest.NewHome(t)
	text := transcripttest.Recorded(t, "codex", repo.Root)
	encoder, _ := zstd.NewWriter(nil)
	home.Append(transcripttest.Place("codex")+".zst", string(encoder.EncodeAll([]byte(text), nil)))
	broken := home.Append(transcripttest.Place("codex-broken")+".zst", "not compressed")
	library := find(t, repo, home)
	if len(library.Files) != 1 || len(library.Unreadable) != 1 || !strings.Contains(library.Unreadable[0].Error(), broken) {
		t.Fatalf("found %+v", library)
	}
	lines := 0
	for row, err := range library.Files[0].Rows(transcript.Position{Offset: int64(strings.Index(text, "\n") + 1), Lines: 1}) {
		if lines = row.Line(); err != nil || row.Fault != "" {
			t.Fatal(err, row.Fault)
		}
	}
	if want := strings.Count(text, "\n"); lines != want {
		t.Errorf("read to line %d of %d", lines, want)
	}
}

func TestALongExcerptSaysWhereToGoOn(t *testing.T) {
	repo, home := gittest.New(t), transcripttest.NewHome(t)
	row := `{"type":"user","cwd":"` + filepath.ToSlash(repo.Root) + `","message":{"content":"` + strings.Repeat("long ", 2000) + `"}}` + "\n"
	home.Append(transcripttest.Place("claude"), strings.Repeat(row, 600))
	library := find(t, repo, home)
	excerpt, err := library.Excerpt(library.Files[0], 11, 1000)
	if err != nil || excerpt.Next != 511 || !strings.HasSuffix(excerpt.Passages[0].Text, "(5903 more bytes)") {
		t.Errorf("next is %d, error %v", excerpt.Next, err)
	}
}
