package team

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"worldmodel/internal/gittest"
	"worldmodel/internal/pgtest"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/store"
)

func TestClonesFindEachOther(t *testing.T) {
	address, repo, other := newDatabase(t), gittest.New(t), gittest.New(t)
	idOf := func(r gittest.Repo) string {
		t.Helper()
		joined, err := Join(t.Context(), r.Project, cloneAt(t, r.Project).env, Joining{URL: address})
		if err != nil {
			return err.Error()
		}
		return joined.Project
	}
	if got := idOf(repo); !strings.Contains(got, "--id NAME") {
		t.Errorf("without a commit: %s", got)
	}
	repo.Git("commit", "--allow-empty", "-m", "first")
	want := repo.Git("rev-parse", "HEAD")[:idLength]
	repo.Git("commit", "--allow-empty", "-m", "second")
	other.Git("commit", "--allow-empty", "-m", "another project")
	hosted, shallow, orphan := repo.Clone(), repo.Clone("--depth=1"), repo.Clone()
	hosted.Git("remote", "set-url", "origin", "git@example.com:Acme/Shop.git")
	shallow.Git("remote", "set-url", "origin", "https://ci:token@example.com/acme/shop/")
	orphan.Git("checkout", "--orphan", "pages")
	orphan.Git("commit", "--allow-empty", "-m", "a history of its own")
	for i, r := range []gittest.Repo{repo, hosted, shallow, orphan, repo.Clone("--depth=1")} {
		if got := idOf(r); got != want {
			t.Errorf("clone %d: got %s, want %s", i, got, want)
		}
	}
	fork, first := repo.Clone(), repo.Clone("--depth=1")
	first.Git("remote", "set-url", "origin", "git@example.com:acme/shop")
	fork.Git("remote", "set-url", "origin", "git@example.com:ana/shop")
	address = newDatabase(t)
	if ids := []string{idOf(first), idOf(hosted), idOf(fork)}; !isName(ids[0]) || ids[1] != ids[0] || ids[2] != ids[0] {
		t.Errorf("after a shallow clone: %q", ids)
	}
	if got := idOf(other); got == want || !isName(got) || strings.Contains(contents(t, address), "example.com") {
		t.Errorf("another project got %s, and the database holds %s", got, contents(t, address))
	}
}

func TestAJoinThatFailsChangesNothingAndRepeatsNoPassword(t *testing.T) {
	t.Parallel()
	c, address := newClone(t), newDatabase(t)
	for given, want := range map[string]string{
		"": "needs the database's address", "mysql://me:hunter2@127.0.0.1/app": "no PostgreSQL address", "postgres://me:hunter2/x@127.0.0.1/app": "%2F",
		strings.Replace(address, pgtest.Password, "hunter2", 1): "password authentication failed", address + "x": "does not exist", address + "?sslmode=maybe": "sslmode",
	} {
		_, err := Join(t.Context(), c.Project, c.env, Joining{URL: given, ID: "shop"})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), pgtest.Password) {
			t.Errorf("%s: got %v", given, err)
		}
	}
	joined, err := Join(t.Context(), c.Project, c.env, Joining{URL: address, ID: "shop", DryRun: true})
	made, _ := filepath.Glob(c.Root + "/*")
	settings, _ := filepath.Glob(c.env.Home() + "/*")
	if tables := sql(t, address, "SELECT to_regclass('world_model_kv')"); err != nil || !joined.DryRun || len(made)+len(settings) > 0 || tables != "" {
		t.Errorf("got %v, and there are %q, %q and %q", err, made, settings, tables)
	}
}

func TestLeavingGivesTheConfigItsBytesBack(t *testing.T) {
	t.Parallel()
	address, wide := newDatabase(t), "\xff\xfe"
	for _, unit := range utf16.Encode([]rune("brief_tokens = 500 # é\r\n")) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for _, had := range []string{"\ufeff# mine\r\nbrief_tokens = 500\r\n", "brief_tokens = 500\n[[linters]]\nprojects = ['~/a']", wide} {
		c := newClone(t)
		file := c.env.UserConfigFile()
		c.must(os.MkdirAll(filepath.Dir(file), 0o700))
		c.must(os.WriteFile(file, []byte(had), 0o644))
		c.join(address)
		settings, problems := rulefile.LoadConfig(c.env)
		if info, _ := os.Stat(file); len(problems) > 0 || settings.BriefTokens != 500 || settings.Teams[cloneOf(c.Store)].URL != address || info.Mode().Perm() != 0o600 {
			t.Errorf("got %+v, %v and %v", settings, problems, info.Mode())
		}
		c.must(second(Leave(t.Context(), c.Project, c.env, false)))
		if has, _ := os.ReadFile(file); string(has) != had {
			t.Errorf("got %q, want %q", has, had)
		}
	}
}

func TestLeavingBringsAllBackAndJoiningAgainRemovesNothing(t *testing.T) {
	a, b, address := newTeam(t)
	b.remember("Said before the leaving")
	b.sync()
	a.must(second(Leave(t.Context(), a.Project, a.env, false)))
	a.expect("Said before the leaving")
	a.write(func(w *store.Writer) error { return second(w.Rollback(0, "cli")) })
	a.remember("Said alone")
	if b.sync().Received != 0 || a.status().Joined {
		t.Error("it is still in the team")
	}
	a.join(address)
	settle(a, b)
	b.expect("Said before the leaving", "Said alone")
}

func TestAStoreReachesNoHostThatItsUserHasNotNamed(t *testing.T) {
	a, _, _ := newTeam(t)
	stranger := cloneAt(t, a.Project)
	if _, err := Sync(t.Context(), stranger.Project, stranger.env); err == nil || !stranger.status().NeedsUser {
		t.Errorf("got %v", err)
	}
	if _, err := Leave(t.Context(), stranger.Project, stranger.env, false); err == nil || !a.Store.IsInTeam() {
		t.Errorf("got %v", err)
	}
	if left, err := Leave(t.Context(), stranger.Project, stranger.env, true); err != nil || left.Error == "" || a.Store.IsInTeam() {
		t.Errorf("got %v, %v", left, err)
	}
}

func FuzzRemoteName(f *testing.F) {
	for _, seed := range []string{"git@example.com:acme/shop.git", "https://me:pw@example.com:8443/a", "C:/code", "/srv/a:b", "file:///a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if name := remoteName(address); name != "" && (!strings.Contains(name, "/") || name != strings.ToLower(name)) {
			t.Errorf("got %q", name)
		}
	})
}
