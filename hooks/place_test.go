package hooks_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/sjson"
)

const (
	noNpm     = "[[rule]]\nid = 'pnpm'\nmessage = 'Use pnpm.'\nforbid_command = 'npm'\n"
	generated = "[[rule]]\nid = 'generated'\nmessage = 'Run make.'\nforbid_write = 'gen/'\n"
	userRules = "../home/.config/world-model/rules.toml"
)

func TestTheVerdictIsTheSameWhereverTheShellStands(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog + noNpm, "src/deep/x": ""})
	a := w.with("CLAUDE_PROJECT_DIR=" + w.root).agent("claude")
	for _, dir := range []string{w.root, w.path("src/deep"), w.home} {
		for s, want := range map[step]string{badWrite: "deny", goodWrite: "", shell("npm i"): "deny"} {
			payload, err := sjson.Set(a.before(s), "cwd", dir)
			w.must(err)
			wantEqual(t, s.String()+" from "+dir, a.run(payload).decision(), want)
		}
	}
	wantText(t, w.at(w.path("src/deep")).cli("status"), rulesFile)
}

func TestAFileAnswersToItsOwnProject(t *testing.T) {
	t.Parallel()
	guarded, free := newWorld(t, files{rulesFile: noLog + noNpm}), newWorld(t, nil)
	free.agent("claude").wantDenied(write(guarded.path("src/a.ts"), "console.log(1)"), shell("cd '"+guarded.root+"' && npm i"))
	guarded.agent("claude").wantPassed(write(free.path("src/a.ts"), "console.log(1)"), shell("cd '"+free.root+"' && npm i"))

	guarded.write(files{"src/clone/x": ""})
	guarded.at(guarded.path("src/clone")).git("init", "-q")
	guarded.agent("claude").wantPassed(write("src/clone/a.ts", "console.log(1)"))
}

func TestASubmoduleAnswersToTheProjectAroundIt(t *testing.T) {
	t.Parallel()
	w, library := newWorld(t, files{rulesFile: generated}), newWorld(t, files{rulesFile: noLog})
	library.commit()
	for _, path := range []string{"gen/lib", "lib"} {
		w.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, path)
	}
	w.agent("claude").wantDenied(write("gen/lib/a.txt", "x"), write("lib/src/a.ts", "console.log(1)"))
	w.agent("claude").wantPassed(write("lib/a.txt", "x"))
}

func TestALinkIsNoWayRound(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: generated, "gen/a.go": ""})
	w.must(os.Symlink("gen", w.path("out")))
	w.must(os.Symlink("gen/a.go", w.path("a.go")))
	w.agent("claude").wantDenied(write("out/new/b.go", "x"), write("a.go", "x"))
	w.agent("claude").wantPassed(shell("rm a.go"))

	linked := filepath.Join(w.home, "work")
	w.must(os.Symlink(w.root, linked))
	got := w.at(linked).agent("claude").try(write("gen/a.go", "x"))
	wantText(t, got.reason(), "gen/a.go")
	wantNoText(t, got.reason(), "more")
}

func TestAProjectThatIsReachedThroughALinkIsCompiledOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	linked := w.at(filepath.Join(w.home, "work"))
	w.must(os.Symlink(w.root, linked.root))
	a := linked.agent("claude")
	a.wantDenied(badWrite)
	a.core = w.path("missing")
	wantEqual(t, "reply", a.try(goodWrite), "")
}

func TestALinkIntoAProjectLeadsToItsRules(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noNpm, "src/x": ""})
	linked := w.at(filepath.Join(w.home, "work"))
	w.must(os.Symlink(w.path("src"), linked.root))
	wantText(t, linked.cli("rule", "list"), "Use pnpm.")
	wantText(t, linked.agent("codex").start(), "Use pnpm.")
	linked.agent("codex").wantDenied(shell("npm i"))
}

func TestAPersonalRuleHoldsEverywhereAndNamesItsFile(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{
			userRules:             noNpm + "[[rule]]\nid = 'keys'\nmessage = 'Private.'\nforbid_read = '~/.ssh/'\n",
			"../home/.ssh/id_rsa": "x", "../plain/x": "",
		})
		for _, root := range []string{w.root, filepath.Join(w.root, "../plain")} {
			a := w.at(root).agent(harness)
			wantText(t, a.start(), "Use pnpm.")
			wantText(t, a.try(shell("npm i")).reason(), "~/.config/world-model/rules.toml:1")
			a.wantDenied(read(w.home+"/.ssh/id_rsa"), shell("cat ~/.ssh/id_rsa"))
		}
	})
}

func TestOutsideAProjectNothingIsLeftBehind(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{"../home/.world-model/projects.json": "{}"})
		before, _ := filepath.Glob(w.home + "/.*/*")
		a := w.at(w.home).agent(harness)
		wantEqual(t, "told", a.start()+a.compact()+a.run(a.after()).context(), "")
		a.wantPassed(badWrite)
		after, _ := filepath.Glob(w.home + "/.*/*")
		wantEqual(t, "files in the home folder", len(after), len(before))
	})
}

func TestAFolderOutsideGitIsAProjectIfItHasOurFolder(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	w.must(os.RemoveAll(w.path(".git")))
	w.agent("claude").wantDenied(badWrite)
	wantText(t, w.cli("status", "--json"), ".world-model/store")
}

func TestWorktreesShareMemoriesAndHaveTheirOwnRules(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: generated})
	w.commit()
	tree := w.at(w.path(".claude/worktrees/x"))
	w.git("worktree", "add", "-q", tree.root)
	tree.write(files{rulesFile: generated + noNpm})

	inTree := tree.with("CLAUDE_PROJECT_DIR=" + w.root).agent("claude")
	inTree.wantDenied(write("gen/a.go", "x"), shell("npm i"))
	wantText(t, inTree.try(write("gen/a.go", "x")).reason(), "`gen/a.go`")
	w.agent("claude").wantPassed(shell("npm i"))

	inTree.command("remember The depot is in Ghent")
	w.git("worktree", "remove", "--force", tree.root)
	wantText(t, w.agent("codex").start(), "The depot is in Ghent")
	wantEqual(t, "git status", w.git("status", "--porcelain"), "")
}

func TestProjectsThatShareAStoreKeepTheirOwnRules(t *testing.T) {
	t.Parallel()
	store := "WORLD_MODEL_DB_PATH=" + t.TempDir()
	first, second := newWorld(t, files{rulesFile: noLog}).with(store), newWorld(t, files{rulesFile: noNpm}).with(store)
	for range 2 {
		first.agent("claude").wantDenied(badWrite)
		second.agent("claude").wantPassed(badWrite)
	}
}

func TestAChangedRuleAppliesToTheVeryNextCall(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.skew = 0
	a := w.agent("claude")
	for _, name := range []string{"aaa", "bbb", "ccc", "aaa"} {
		w.write(files{rulesFile: "[[rule]]\nid = 'x'\nmessage = 'No.'\nforbid_command = '" + name + "'\n"})
		a.wantDenied(shell(name))
	}
	w.must(os.Remove(w.path(rulesFile)))
	a.wantPassed(shell("aaa"))
}

func TestAToolEventStartsNoOtherProgram(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: noLog})
		w.cli("remember", "The depot is in Ghent")
		w.agent(harness).start()
		w.core = w.path("missing")
		a := w.agent(harness)
		wantNoText(t, string(a.try(badWrite)+a.try(goodWrite)+a.run(a.after())), "doctor")
		a.wantDenied(badWrite)
		wantText(t, a.compact(), "Use the logger.", "Ghent")
	})
}
