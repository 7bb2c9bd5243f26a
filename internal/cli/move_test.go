package cli_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"worldmodel/internal/keys"
	"worldmodel/internal/project"
	"worldmodel/kv"
	"worldmodel/kv/badgerkv"
)

// newOldDesk has a project outside git as World Model MCP left it.
func newOldDesk(t *testing.T, store string) desk {
	d := desk{t, t.TempDir(), t.TempDir()}
	entry := `{"mcpServers": {"world-model": {"command": "python", "args": ["-m", "world_model_server.server"], "env": {"WORLD_MODEL_DB_PATH": "${CLAUDE_PROJECT_DIR}/` + store + `"}}}}`
	err := errors.Join(os.CopyFS(filepath.Join(d.root, store), os.DirFS("../oldstore/testdata/v0.9.1")), os.WriteFile(filepath.Join(d.root, ".mcp.json"), []byte(entry), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// files leaves out our own store and state unless all are wanted.
func (d desk) files(all bool) map[string]string {
	files := map[string]string{}
	for _, top := range []string{d.root, d.home} {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error { // a file that is missed shows as a difference
			if !all && (entry.Name() == ".world-model" || entry.Name() == ".local") {
				return fs.SkipDir
			}
			data, _ := os.ReadFile(path)
			files[path] = string(data)
			return nil
		})
	}
	return files
}

func TestSetupMovesAProjectOverAndUninstallGivesItsFilesBack(t *testing.T) {
	d := newOldDesk(t, ".claude/world-model")
	everything, before := d.files(true), d.files(false)
	shown := d.run("setup", "--dry-run")
	if !strings.Contains(shown, "Would import") || !strings.Contains(shown, "Would replace") || !maps.Equal(d.files(true), everything) {
		t.Errorf("the dry run changed something, or showed only:\n%s", shown)
	}
	d.run("setup", "--no-prompt")
	once, exported := d.files(false), d.run("export")
	entry := gjson.Get(once[filepath.Join(d.root, ".mcp.json")], "mcpServers.world-model")
	if !strings.Contains(d.run("rule", "list"), "no-console") || exported == "" || entry.Get("args|@ugly").Raw != `["mcp","--tools","all"]` {
		t.Errorf("not imported, or the entry is %s", entry)
	}
	if again := d.run("setup"); !strings.Contains(again, "Nothing to change") || strings.Contains(again, "World Model MCP") || d.run("export") != exported {
		t.Errorf("a second setup:\n%s", again)
	}
	if d.run("uninstall"); !maps.Equal(d.files(false), before) {
		t.Error("uninstalling left a difference")
	}
}

func TestAnOldProjectMayBeASubfolderOfItsRepository(t *testing.T) {
	d := newOldDesk(t, ".claude/world-model")
	repository := desk{t, d.home, t.TempDir()}
	inner := filepath.Join(repository.root, "api")
	const hooks = `{"hooks": {"SessionEnd": [{"hooks": [{"command": "node .claude/hooks/world-model-session.js end"}]}]}}`
	err := errors.Join(os.WriteFile(filepath.Join(d.root, ".claude/settings.json"), []byte(hooks), 0o644), os.CopyFS(inner, os.DirFS(d.root)),
		exec.Command("git", "init", "-q", repository.root).Run())
	if err != nil {
		t.Fatal(err)
	}
	before := repository.files(false)
	repository.run("-C", "api", "setup")
	if entry := repository.files(false)[filepath.Join(inner, ".mcp.json")]; strings.Contains(entry, "python") || !strings.Contains(repository.run("rule", "list"), "api/") {
		t.Errorf("not imported for the subfolder, or its entry is %s", entry)
	}
	repository.run("-C", "api", "uninstall")
	store := filepath.Join(repository.root, ".git/world-model")
	if err := errors.Join(os.RemoveAll(store), os.RemoveAll(store+"-backups")); err != nil || !maps.Equal(repository.files(false), before) {
		t.Errorf("uninstalling left a difference: %v", err)
	}
}

func TestAnInstallerImportsTheStoreThatAnOldEntryNames(t *testing.T) {
	d := newOldDesk(t, "data/memory")
	if err := os.Mkdir(filepath.Join(d.root, ".world-model"), 0o755); err != nil {
		t.Fatal(err)
	}
	if d.run("install-claude"); !strings.Contains(d.run("rule", "list"), "no-console") {
		t.Error("not imported")
	}
}

func TestAStoreThatCannotBeReadKeepsTheOldEntries(t *testing.T) {
	d := newOldDesk(t, ".claude/world-model")
	databases, _ := filepath.Glob(filepath.Join(d.root, ".claude/world-model/*.db"))
	for _, path := range databases {
		if err := os.WriteFile(path, []byte(strings.Repeat("not a database ", 99)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	before := d.files(false)
	if printed, err := d.try("setup"); err == nil || !strings.Contains(printed, "no configuration was changed") || !maps.Equal(d.files(false), before) {
		t.Errorf("%v:\n%s", err, printed)
	}
}

func TestDoctorReportsOldEntriesButLeavesThemToSetup(t *testing.T) {
	d := newOldDesk(t, ".claude/world-model")
	path := filepath.Join(d.root, ".mcp.json")
	old := d.files(false)[path]
	d.run("setup")
	if err := errors.Join(os.WriteFile(path, []byte(old), 0o644), os.Mkdir(filepath.Join(d.home, ".claude"), 0o755)); err != nil {
		t.Fatal(err)
	}
	if printed, err := d.try("doctor", "--fix"); err == nil || !strings.Contains(printed, "still starts World Model MCP beside us") || d.files(false)[path] != old {
		t.Errorf("%v:\n%s", err, printed)
	}
}

func TestAClonesFilesCannotBringInAnotherProjectsStore(t *testing.T) {
	other := newOldDesk(t, ".claude/world-model")
	theirs := filepath.Join(other.root, ".claude/world-model")
	d := desk{t, t.TempDir(), t.TempDir()}
	entry := `{"mcpServers": {"w": {"command": "python", "args": ["-m", "world_model_server.server"], "env": {"WORLD_MODEL_DB_PATH": "` + theirs + `"}}}}`
	own := filepath.Join(d.root, ".claude/world-model")
	err := errors.Join(exec.Command("git", "init", "-q", other.root).Run(), exec.Command("git", "init", "-q", d.root).Run(), os.MkdirAll(own, 0o755),
		os.Symlink(filepath.Join(theirs, "facts.db"), filepath.Join(own, "facts.db")), os.WriteFile(filepath.Join(d.root, ".mcp.json"), []byte(entry), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	if printed := d.run("setup"); strings.Count(printed, "records of another project") != 2 || d.run("export") != "" {
		t.Errorf("imported, or printed only:\n%s", printed)
	}
	if d.run("install-vscode", "--db-path", theirs); d.run("export") == "" {
		t.Error("the user's own choice was not imported")
	}
}

func TestDoctorBuildsAWrongSearchIndexAgain(t *testing.T) {
	d := newOldDesk(t, ".claude/world-model")
	d.run("setup")
	dir := project.Store(filepath.Join(d.root, ".world-model", "store"))
	db, err := badgerkv.Open(t.Context(), dir.Database(), dir.Lock())
	if err == nil {
		err = errors.Join(db.Update(t.Context(), func(tx kv.Writer) error { return tx.Delete(keys.IndexTable + keys.Number(0)) }), db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{true, false} {
		if printed, _ := d.try("doctor", "--fix"); strings.Contains(printed, "built the search index again") != want {
			t.Errorf("should mend: %v\n%s", want, printed)
		}
	}
	if !strings.Contains(d.run("recall", "port"), "9090") {
		t.Error("the fact is not found")
	}
}
