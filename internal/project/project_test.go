package project_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"worldmodel/internal/project"
)

func env(pairs ...string) project.Env {
	return func(name string) string {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i] == name {
				return pairs[i+1]
			}
		}
		return ""
	}
}

func TestFindAgreesWithGit(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	setup := exec.Command("sh", "-ec", `
		git init -q 'my app' && cd 'my app' && git -c user.name=d -c user.email=d@example.com commit -q --allow-empty -m x
		git worktree add -q ../tree
		git init -q --separate-git-dir ../apart.git ../apart
		mkdir -p sandboxed/.git nested/.world-model ../plain/.world-model ../home/.world-model ../orphan
		echo 'gitdir: /nowhere' > ../orphan/.git`)
	setup.Dir, setup.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	if output, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for from, want := range map[string][2]string{
		"my app/not/yet/made": {"my app", "my app/.git/world-model"},
		"my app/sandboxed":    {"my app", "my app/.git/world-model"},
		"my app/nested":       {"my app", "my app/.git/world-model"},
		"tree/src":            {"tree", "my app/.git/world-model"},
		"apart":               {"apart", "apart.git/world-model"},
		"plain/src":           {"plain", "plain/.world-model/store"},
		"home/code":           {},
		"orphan":              {},
	} {
		got, ok := project.Find(filepath.Join(dir, from), env("HOME", filepath.Join(dir, "home")))
		if ok != (want[0] != "") || ok && (got.Root != filepath.Join(dir, want[0]) || string(got.Store) != filepath.Join(dir, want[1])) {
			t.Errorf("from %s: got %+v, want %q", from, got, want)
		}
	}

	got, _ := project.Find(filepath.Join(dir, "tree/src"), env("WORLD_MODEL_DB_PATH", "data"))
	if string(got.Store) != filepath.Join(dir, "tree/data") {
		t.Errorf("a relative override gives %s", got.Store)
	}
}

func TestAStoreIsPrivateAndIgnoredByGit(t *testing.T) {
	store := project.Store(filepath.Join(t.TempDir(), "a/b"))
	if !store.Ready() {
		t.Fatal("not made")
	}
	info, _ := os.Stat(string(store))
	ignore, _ := os.ReadFile(filepath.Join(string(store), ".gitignore"))
	if info.Mode().Perm() != 0o700 || string(ignore) != "*\n" {
		t.Errorf("mode %v, .gitignore %q", info.Mode(), ignore)
	}
}

func TestUserFilesIgnoreARelativeBase(t *testing.T) {
	for base, want := range map[string]string{"/xdg": "/xdg/world-model/rules.toml", "xdg": "/home/dev/.config/world-model/rules.toml"} {
		if got := env("HOME", "/home/dev", "XDG_CONFIG_HOME", base).UserRulesFile(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := env().UserRulesFile(); got != "" {
		t.Errorf("with no home: %s", got)
	}
}
