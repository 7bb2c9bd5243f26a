package command

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"worldmodel/internal/action"
)

// commandIn reads a command whose words hold no spaces.
func commandIn(dir, text string) action.Command {
	return action.Command{Dir: dir, Args: strings.Fields(text)}
}

func mustParse(t *testing.T, text string) Pattern {
	t.Helper()
	p, err := Parse(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return p
}

// The calls are separated by semicolons.
var matching = []struct{ pattern, runs, other string }{
	{"git push --force", "git push a -f; /bin/git -C a push -uf; GIT.EXE push --force; git push a +b", "git push --force-with-lease; git push -o -f; git fetch -f; git push -f -h"},
	{"git commit -n", "git commit --no-verify; git commit -anm a", "git commit -m -n; git commit -mn; git commit -uno; git commit -- -n"},
	{"git branch -D", "git branch -df a; git branch --force --delete a", "git branch -d a"},
	{"git push origin main", "git push -u origin HEAD:refs/heads/main", "git push origin main:a; git push a main"},
	{"git -c core.hooksPath", "git -c core.hooksPath=a commit", "git -c a=b commit; git switch -c core.hooksPath"},
	{"git stash", "git stash; git stash pop", "git stash list; git add stash"},
	{"npm install -g", "npm i --global a; npm -g add a; npm i --location=global a", "npm i a; npm ls -g; npm run install -g"},
	{"npm test", "npm t; npm run test", "npm run test:unit"},
	{"pnpm run build", "pnpm build; pnpm -F a run build", "pnpm add build"},
	{"yarn install", "yarn; yarn --frozen-lockfile", "yarn -v; yarn test"},
	{"pip install requests", "pip3.12 install -U Requests>=2", "pip install requests-mock; pip show requests"},
	{"python2", "python2.7 a.py", "python a.py; python3 a.py"},
	{"rm -rf ~", "rm -R --force /home/me/; rm /home/me -fr", "rm -rf /home/me/a; rm -r /home/me"},
	{"rm *.db", "rm a/b.db", "rm a.dbx"},
	{"docker compose down -v", "docker-compose -f a down --volumes", "docker compose down"},
	{"docker run --privileged", "docker container run -e a --privileged b", "docker run a b --privileged; docker run --privileged=false a"},
	{"kubectl delete namespace", "kubectl -n a delete ns/b", "kubectl delete pod a --namespace b"},
	{"terraform apply -auto-approve", "terraform -chdir=a apply --auto-approve", "terraform plan -auto-approve"},
	{"kill -9", "kill -KILL 1; kill -s kill 1", "kill 9; kill -s TERM 1"},
	{"unknown deploy --env prod", "unknown --config a deploy --env=prod; unknown deploy --env prod", "unknown plan deploy --env prod; unknown deploy --env dev"},
	{"scripts/a.sh", "./scripts/a.sh; /app/scripts/a.sh; bash -x scripts/a.sh -n; . scripts/a.sh", "other/a.sh; bash -n scripts/a.sh; cat scripts/a.sh"},
	{"manage.py flush", "python3 -u manage.py flush", "python -m a manage.py flush; python a.py manage.py flush"},
	{"jest -u", "pnpm -C a jest -u; yarn run jest --updateSnapshot", "pnpm add jest -u; yarn run"},
}

func TestMatches(t *testing.T) {
	for _, c := range matching {
		p := mustParse(t, c.pattern)
		runs := func(c action.Command) bool { return Key(c.Args[0]) == p.Key() && p.Matches(NewCall(c, "/home/me")) }
		for want, calls := range map[bool]string{true: c.runs, false: c.other} {
			for text := range strings.SplitSeq(calls, ";") {
				if got := slices.ContainsFunc(WithLaunched([]action.Command{commandIn("/app", text)}), runs); got != want {
					t.Errorf("%q matches %q: %t, want %t", c.pattern, text, got, want)
				}
			}
		}
	}
}

func TestStarMatchesWhatTheShellMadeOfIt(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a", "b", ".hidden"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for text, want := range map[string]bool{"rm a b": true, "rm a": false} {
		if got := mustParse(t, "rm *").Matches(NewCall(commandIn(dir, text), "")); got != want {
			t.Errorf("%q: %t, want %t", text, got, want)
		}
	}
}

func TestPipeNeedsAShellThatRunsItsInput(t *testing.T) {
	for text, want := range map[string]bool{"bash": true, "sh -s -- a": true, "bash a.sh": false, "jq .": false} {
		if got := mustParse(t, "curl | sudo sh").FitsAmong([]action.Command{commandIn("/", "curl a"), commandIn("/", text)}); got != want {
			t.Errorf("%q: %t, want %t", text, got, want)
		}
	}
}

func TestFolderFollowsTheProgramsOwnOption(t *testing.T) {
	for text, want := range map[string]string{"git -C a -C b status": "/app/a/b", "npm --prefix /c i": "/c", "git commit -C a": "/app"} {
		if got := NewCall(commandIn("/app", text), "").Folder(); got != want {
			t.Errorf("%q works in %s, want %s", text, got, want)
		}
	}
}

func TestHoldsIgnoresCaseAndSpacing(t *testing.T) {
	call := NewCall(action.Command{Args: []string{"psql", "-c", "Drop\n table"}, Input: "truncate a"}, "")
	for text, want := range map[string]bool{"DROP TABLE": true, "TRUNCATE": true, "psql": false} {
		if got := call.Holds(text); got != want {
			t.Errorf("holds %q: %t, want %t", text, got, want)
		}
	}
}

func TestParseSaysWhyAPatternCouldNeverMatch(t *testing.T) {
	for text, want := range map[string]string{
		" ": "names no program", "--force": "starts with an option", "A=1 make": "variables", "git*": "no wildcard",
		"a && b": "matched by itself", "a | b": "only a pipe into a shell", "a > b": "never an argument", "a 'b": "not closed",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

// FuzzPattern checks the promise that the index of rules rests on: a pattern matches only programs with its key.
func FuzzPattern(f *testing.F) {
	for _, c := range matching {
		for text := range strings.SplitSeq(c.runs, "; ") {
			f.Add(c.pattern, text)
		}
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, pattern, text string) {
		p, err := Parse(pattern)
		if err != nil {
			return
		}
		for _, c := range WithLaunched([]action.Command{{Dir: dir, Args: strings.Split(text, " ")}}) {
			if p.Matches(NewCall(c, "/home/me")) && Key(c.Args[0]) != p.Key() {
				t.Fatalf("%q matches %q, whose key differs", pattern, c.Args)
			}
		}
	})
}
