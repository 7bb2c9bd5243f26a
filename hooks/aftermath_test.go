package hooks_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// script stands for one whose writes cannot be foreseen, and returns what the model is told after it.
func (a *agent) script(text string) string {
	a.t.Helper()
	a.write(files{"../home/script.sh": text})
	return a.ran("sh ../home/script.sh")
}

// withAndWithoutAStart runs a test where the first script has a baseline, and where it has to take one.
func withAndWithoutAStart(t *testing.T, test func(t *testing.T, open func(*world) *agent)) {
	t.Parallel()
	for name, started := range map[string]bool{"started": true, "only the call": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, func(w *world) *agent {
				a := w.agent("claude")
				if started {
					a.start()
				}
				return a
			})
		})
	}
}

func TestAScriptsViolationIsToldOnceAndRecorded(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: noLog, "src/old.ts": "console.log(0)\n"}) // with no commit
		a := w.agent(harness)
		call := a.begin(shell("python3 gen.py"))
		w.write(files{"src/made é.ts": "let a\nconsole.log(a)\n", "src/fine.ts": "// console.log\n", "tools/a.ts": "console.log(1)\n"})
		ending, before := call.ending(1), w.events()
		told := a.run(ending)
		wantText(t, told.context(), "Rule no-log (.world-model/rules.toml:1): Use the logger.", "src/made é.ts:2: this call adds `console.log`", "Undo")
		wantNoText(t, told.context(), "old.ts", "fine.ts", "tools/")
		wantEqual(t, "the second answer", a.run(ending), told)
		wantEqual(t, "events, a call and a verdict", w.events(), before+2)
		wantEqual(t, "after the next script", a.script("echo 'let b' >> 'src/made é.ts'"), "")
	})
}

func TestOnlyWhatTheScriptAddedIsTold(t *testing.T) {
	withAndWithoutAStart(t, func(t *testing.T, open func(*world) *agent) {
		const old = "console.log('a',  0)\n"
		w := newWorld(t, files{rulesFile: noLog, "src/old.ts": old, "src/clean.ts": "", "src/dirty.ts": "", "src/staged.ts": ""})
		w.commit()
		w.write(files{"src/dirty.ts": old, "src/staged.ts": old, "src/new/untracked.ts": old})
		w.git("add", "src/staged.ts")
		const each = "for f in src/old.ts src/dirty.ts src/staged.ts src/new/untracked.ts; do "
		wantEqual(t, "after a formatter", open(w).script(each+`printf 'let x\n\n  console.log(\n"a", 0);\n' > $f; done; git add -A`), "")

		told := open(w).script("echo 'console.log(1)' | tee -a src/dirty.ts src/clean.ts; echo 'let y' >> src/staged.ts")
		wantText(t, told, "src/dirty.ts:5:", "src/clean.ts:1:")
		wantNoText(t, told, "staged.ts", "old.ts", "untracked.ts")
	})
}

func TestWhatAScriptMovesIsNotNew(t *testing.T) {
	withAndWithoutAStart(t, func(t *testing.T, open func(*world) *agent) {
		w := newWorld(t, files{rulesFile: noLog, "src/a.ts": "console.log(0)\n", "src/b.ts": "let b\nconsole.log(1)\n", "src/in/c.ts": "console.log(2)\n"})
		w.commit()
		w.write(files{"src/mine.ts": "console.log(3)\n"})
		for _, script := range []string{
			"mv src/a.ts src/a2.ts; mv src/mine.ts src/mine2.ts", "tail -1 src/b.ts > src/b2.ts; echo 'let b' > src/b.ts",
			"git show HEAD:src/b.ts > src/b.ts",
		} {
			wantEqual(t, script, open(w).script(script), "")
		}
		a := open(w)
		wantEqual(t, "a folder", a.script("mv src/in src/out")+a.script("echo 'let c' >> src/out/c.ts"), "")
	})
}

func TestWhatWasThereBeforeIsNotLaidOnTheNextScript(t *testing.T) {
	t.Parallel()
	const bad = "console.log(1)\n"
	for name, arrive := range map[string]func(a *agent){
		"the user, between turns":   func(a *agent) { a.write(files{"src/a.ts": bad}); a.prompt("Go on.") },
		"the user, in a long turn":  func(a *agent) { a.write(files{"src/a.ts": bad}); a.skew += 10 * time.Minute },
		"the user, in a dirty file": func(a *agent) { a.script("echo 'let a' > src/a.ts"); a.write(files{"src/a.ts": bad}) },
		"an edit that was allowed":  func(a *agent) { a.did(write("src/a.ts", bad)) },
		"another agent's edit":      func(a *agent) { a.agent("codex").did(write("src/a.ts", bad)) },
		"a move":                    func(a *agent) { a.ran("mv src/old.ts src/a.ts") },
		"a checkout":                func(a *agent) { a.ran("git checkout -q bad -- src") },
		"a rule that came later": func(a *agent) {
			a.did(write("src/a.ts", "alert(1)\n"))
			a.write(files{rulesFile: "[[rule]]\nmessage = 'No.'\nforbid = 'alert('\n"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, files{rulesFile: noLog + "enforce = 'warn'\n", "src/a.ts": bad, "src/old.ts": bad})
			w.sh("git add -A; git commit -qm Bad; git branch bad; : > src/a.ts; git commit -qam Good")
			a := w.agent("claude")
			a.start()
			arrive(a)
			wantEqual(t, "told", a.script("echo 'let z' >> src/a.ts"), "")
			wantText(t, a.script("echo 'console.log(9); alert(9)' >> src/a.ts"), "src/a.ts:3:")
		})
	}
}

func TestWhatGitBringsInIsNotTold(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog, "src/a.ts": "let a\n"})
	w.commit()
	w.sh("git checkout -qb side; echo 'console.log(1)' > src/a.ts; git commit -qam Side; git checkout -q -")
	a := w.agent("claude")
	a.start()
	for _, command := range []string{"git checkout -q side -- . && sh -c true", "git stash -q", "git stash pop -q", "git stash -q"} {
		wantEqual(t, command, a.ran(command), "")
	}
	wantEqual(t, "a script that pops", a.script("git stash pop -q"), "")
	w.sh("echo 'let b' > src/a.ts; git commit -qam Main")
	wantEqual(t, "a script that merges", a.script("git merge side"), "")
	wantEqual(t, "during the merge", a.script("git show side:src/a.ts > src/b.ts"), "")
	a.ran("git merge --abort")
	wantText(t, a.script("echo 'console.log(2)' > src/c.ts"), "src/c.ts:1:")
}

func TestWhatToolsMakeIsNotTold(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{".gitignore": "out/\n", rulesFile: "[[rule]]\nmessage = 'No.'\nforbid = 'console.log'\nin = 'anywhere'\n" +
		"[[rule]]\nmessage = 'Do not edit.'\nforbid_write = ['gen/', 'package-lock.json']\n"})
	a, bad := w.agent("claude"), "console.log(1)\n"
	call := a.begin(shell("make generate"))
	w.write(files{
		"gen/a.ts": bad, "gen/b.ts": "", "package-lock.json": bad, "out/a.js": bad, "web/node_modules/x/a.js": bad, "a.min.js": bad, "run.log": bad,
		"api.ts": "// Code generated by protoc. DO NOT EDIT.\n" + bad, "bundle.js": strings.Repeat("console.log(1);", 100), "a.bin": "\x00" + bad,
		"mine.ts": bad,
	})
	told := call.end()
	wantText(t, told, "mine.ts:1:")
	wantEqual(t, "places in "+told, strings.Count(told, "\n  "), 1)
}

func TestEveryKindOfContentRuleIsCheckedWhereverItIsWritten(t *testing.T) {
	withAndWithoutAStart(t, func(t *testing.T, open func(*world) *agent) {
		w := newWorld(t, files{"web/AGENTS.md": "Do not use `localStorage`.\n"})
		w.commit()
		w.git("worktree", "add", "-q", "../other")
		told := open(w.at(strings.TrimSuffix(w.root, "my app") + "other")).script("mkdir ext; echo 'localStorage.clear()' | tee web/a.ts ext/a.ts")
		wantText(t, told, "web/AGENTS.md:1", "web/a.ts:1:")
		wantNoText(t, told, "ext/a.ts")

		w = newWorld(t, files{"has.py": "# SPDX\nx = 1\n", "lacks.py": "x = 1\n",
			rulesFile: "[[rule]]\nmessage = 'A.'\nrequire = 'SPDX'\npaths = '*.py'\n[[rule]]\nmessage = 'B.'\nforbid_import = 'os'\nforbid_regex = 'v\\d'\n"})
		w.commit()
		told = open(w).script("echo 'x = 2' | tee has.py lacks.py; printf '# SPDX\\nimport os\\nv1 = 1\\n' > new.py")
		wantText(t, told, "has.py: this call leaves it without `SPDX`", "new.py:2: this call imports `os`", "new.py:3: this call adds `v1`")
		wantNoText(t, told, "lacks.py")
	})
}

func TestLiftedAndAlreadyJudgedRulesAreSilent(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog + "enforce = 'warn'\n", "src/a.ts": "", "gen.sh": "echo 'console.log(2)' > src/b.ts"})
	a := w.agent("claude")
	told := a.ran("echo 'console.log(1)' > src/a.ts; sh gen.sh")
	wantText(t, told, "src/b.ts")
	wantNoText(t, told, "src/a.ts")
	a.command("allow no-log")
	wantEqual(t, "allowed", a.script("echo 'console.log(3)' > src/c.ts"), "")
	a.command("mute no-log")
	wantEqual(t, "muted", w.agent("claude").script("echo 'console.log(4)' > src/d.ts"), "")
}

func TestAnotherAgentsWorkIsNotTold(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog + "enforce = 'warn'\n"})
	a, other := w.agent("claude"), w.agent("codex")
	mine := a.begin(shell("make check"))
	other.did(badWrite)
	wantEqual(t, "an edit meanwhile", mine.end(), "")

	mine, theirs := a.begin(shell("make check")), a.begin(shell("make generate"), fields{"agent_id": "helper"})
	w.write(files{"src/b.ts": "console.log(2)\n"})
	wantEqual(t, "scripts side by side", mine.end()+theirs.end(), "")

	other.begin(shell("make refused"))
	other.prompt("Not that.")
	a.begin(shell("make refused"))
	mine = a.begin(shell("make generate"))
	other.did(shell("git status"), write("src/fine.ts", "let a\n"))
	w.write(files{"src/c.ts": "console.log(3)\n"})
	wantText(t, mine.end(), "src/c.ts")
}

func TestAnEditWhileTheCallWaitedForTheUserIsNotTold(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	call := w.agent("claude").begin(shell("make check"))
	w.write(files{"src/a.ts": "console.log(1)\n"})
	w.skew += time.Minute
	wantEqual(t, "told", call.end(), "")
}

func TestOutsideGitNothingIsChecked(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog, "src/a.ts": ""})
	w.must(os.RemoveAll(w.path(".git")))
	wantEqual(t, "told", w.agent("claude").script("echo 'console.log(1)' > src/a.ts"), "")
}

// spyOnGit has the hook's git do something first, and returns a function that takes the commands run so far.
func spyOnGit(t *testing.T, w *world, first string) func() string {
	t.Helper()
	git, err := exec.LookPath("git")
	w.must(err)
	w.write(files{"../home/bin/git": "#!/bin/sh\necho \"$1\" >> '" + w.home + "/git.log'\n" + first + "\nexec '" + git + "' \"$@\"\n"})
	w.must(os.Chmod(w.home+"/bin/git", 0o755))
	t.Setenv("PATH", w.home+"/bin:"+os.Getenv("PATH"))
	return func() string {
		defer w.write(files{"../home/git.log": ""})
		return strings.Join(strings.Fields(w.read("../home/git.log")), " ")
	}
}

func TestACallCostsAtMostOneGitStatus(t *testing.T) {
	w := newWorld(t, files{rulesFile: noLog, "src/a.ts": "let a\n"})
	w.commit()
	ranGit, a := spyOnGit(t, w, ""), w.agent("claude")
	a.did(shell("make"))
	wantEqual(t, "with no baseline", strings.Count(ranGit(), "status"), 1)
	for _, command := range []string{"npm test", "./status", "git ls-files | xargs sed -i s/a/b/", "prettier -w .", `echo x > "$F"`, "cat $F > src/a.ts"} {
		a.did(shell(command))
		wantEqual(t, command, ranGit(), "status")
	}
	for _, command := range []string{
		"cd src && rg -n a . | head -5", "git -C src --no-pager log -3; git stash list; git add -A && git commit -m x", "find . -name '*.ts' -exec wc -l {} +",
		"bash -lc 'ls; ps aux | grep node'", "gh pr view 3 > /dev/null", "node --version; npm ls", "sed -i s/a/b/ src/a.ts", "cat > src/b.ts <<EOF\nlet b\nEOF",
		"git diff > changes.patch", "git checkout main",
	} {
		a.did(shell(command))
		wantEqual(t, command, ranGit(), "")
	}

	w.write(files{rulesFile: noNpm + testsFirst})
	a = w.agent("claude")
	a.start()
	a.did(shell("make"), shell("make"))
	wantEqual(t, "with no rule about content", ranGit(), "ls-files")
}

func TestASlowGitIsGivenUpAndLeftAlone(t *testing.T) {
	w := newWorld(t, files{rulesFile: noLog})
	ranGit, a := spyOnGit(t, w, "exec sleep 30"), w.agent("claude")
	a.prompt("One.")
	a.prompt("Two.")
	wantEqual(t, "at two prompts", ranGit(), "status")
	call := a.begin(shell("make"))
	wantEqual(t, "the decision", call.reply.decision(), "")
	wantText(t, string(call.reply), "could not check all of a call")
	call.end()
	a.did(shell("make"))
	wantEqual(t, "at two calls", ranGit(), "status")
}

func TestALongConversationKeepsItsFilesSmall(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	a := w.agent("claude")
	for range 60 {
		a.did(shell("make"))
	}
	wantText(t, a.script("mkdir src; echo 'console.log(1)' > src/a.ts"), "src/a.ts:1:")
	notes, err := os.ReadDir(w.store().Calls())
	w.must(err)
	wantEqual(t, "notes, of which one was told", len(notes), 1)
	kept, err := os.ReadDir(w.store().Conversations())
	w.must(err)
	for _, entry := range kept {
		if !strings.HasSuffix(entry.Name(), ".marks") && !strings.HasSuffix(entry.Name(), ".baseline") {
			continue
		}
		text := w.read(w.store().Conversations() + "/" + entry.Name())
		wantEqual(t, entry.Name()+" is small", len(text) < 5000, true)
		wantNoText(t, text, "console.log")
	}
}
