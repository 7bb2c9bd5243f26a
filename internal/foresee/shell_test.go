package foresee_test

import (
	"errors"
	"strings"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/foresee"
)

func commands(dir string, act action.Action) string {
	var lines []string
	for _, c := range act.Commands {
		lines = append(lines, strings.Join(c.Args, " "))
	}
	return brief(dir, lines)
}

func reads(dir string, act action.Action) string { return brief(dir, act.Reads) }

func lastCommand(dir string, act action.Action) string {
	return commands(dir, action.Action{Commands: act.Commands[len(act.Commands)-1:]})
}

func check(t *testing.T, tool action.Tool, view func(string, action.Action) string, cases map[string]string) {
	t.Helper()
	dir := workspace(t)
	put(t, dir, ".git/HEAD", "ref: refs/heads/main\n")
	for script, want := range cases {
		if got := view(dir, mustForesee(t, action.Call{Tool: tool, Dir: dir, Text: script})); got != want {
			t.Errorf("%s\n got %q\nwant %q", script, got, want)
		}
	}
}

func TestCommandsAreFoundWhereverTheyRun(t *testing.T) {
	check(t, action.Shell, commands, map[string]string{
		"a && b || c; d | e & f":                   "a; b; c; d; e; f",
		"CI=1 npm ci # not yarn":                   "npm ci",
		"echo $(a) `b` <(c) ${X:-$(d)} $(($(e)))":  "a; b; c; d; e; echo ? ? /dev/fd/63 ? ?",
		"cat <<EOF\nyarn $(a)\nEOF":                "a; cat",
		"cat <<'EOF'\nyarn $(a)\nEOF":              "cat",
		"[[ $(a) ]]; X=$(b); export Y=$(c)":        "a; b; c",
		"if [ -f none ]; then a; else b; fi":       "[ -f none ]; a; b",
		"while a; do b; done; until c; do d; done": "a; b; c; d",
		"while true; do a; done":                   "true; a",
		"for ((i=0; i<3; i++)); do a $i; done":     "a ?",
		"case $X in x) a;; *) b;; esac":            "a; b",
		"f() { a $1; }; g() { b; }; f x":           "a x",
		"sudo -u dev env A=1 npm i":                "sudo -u dev env A=1 npm i; env A=1 npm i; npm i",
		"command -v yarn; sudo -l yarn; sh -nc a":  "command -v yarn; sudo -l yarn; sh -nc a",
		"ssh host rm x; docker exec c npm i":       "ssh host rm x; docker exec c npm i",
		"uv pip list; npm run yarn; pnpm add x":    "uv pip list; npm run yarn; pnpm add x",
		"./env npm i":                              "./env npm i",
	})
}

func TestWrappersStartTheirProgram(t *testing.T) {
	cases := map[string]string{
		"bash -lc 'npm i'":                          "npm i",
		"zsh -o pipefail +x -c \"eval 'npm i'\"":    "npm i",
		"watch -n 2 'npm i'":                        "npm i",
		"flock /tmp/l -c 'npm i'":                   "npm i",
		"su dev -c 'npm i'":                         "npm i",
		"env -S 'npm i'":                            "npm i",
		"npx -c 'npm i'":                            "npm i",
		"npx -y npm@10 i":                           "npm i",
		"trap 'npm i' EXIT; true":                   "npm i",
		"PM=npm; $PM i":                             "npm i",
		`\npm "i"`:                                  "npm i",
		"$(which npm) i":                            "?/npm i",
		"python3.12 -um pip install -c x":           "pip install -c x",
		".venv/bin/python -mpip install":            "pip install",
		"ls | xargs -n 1 npm i":                     "npm i ?",
		"find . -mtime 1 -exec rm -rf {} +":         "rm -rf ?",
		"find . -name none -exec rm -rf {} ';'":     "rm -rf ?",
		`python -c "import os; os.system('npm i')"`: "npm i",
		`python -c "subprocess.run(['npm', 'i'])"`:  "npm i",
	}
	for _, wrapper := range []string{
		"sudo -E -u dev --", "doas", "/usr/bin/env -i -u X A=1", "time -p", "/usr/bin/time -f %e", "timeout -s KILL 5s", "nice -5",
		"nohup", "exec", "command", "stdbuf -o L", "setsid -f", "flock -w 1 lock", "npx -p x", "bunx", "pnpm --filter web exec",
		"pnpm dlx", "yarn dlx", "npm exec --", "corepack", "uv run --with x", "uv tool run", "uvx --from x", "poetry run",
		"pipenv run", "pipx run", "bundle exec", "conda run -n base", "mise exec node@22 --", "direnv exec .",
		"watch -x", "taskset 1", "strace -o log", "xvfb-run -a", "caffeinate -t 5", "dotenv -e .env --", "op run --",
	} {
		cases[wrapper+" npm i -D"] = "npm i -D"
	}
	check(t, action.Shell, lastCommand, cases)
}

func TestCommandsCarryTheirFolderAndInput(t *testing.T) {
	check(t, action.Shell, func(dir string, act action.Action) string {
		c := act.Commands[len(act.Commands)-1]
		return brief(dir, []string{c.Dir, c.Args[len(c.Args)-1], c.Input})
	}, map[string]string{
		"cd src && git commit -F - <<EOF\nhi $X\nEOF":         "src; -; hi ?\n",
		"git commit -m \"$(cat <<'EOF'\na\n\nb\nEOF\n)\"":     ".; a\n\nb; ",
		"echo hi | sudo git commit -F -":                      ".; -; hi\n",
		"git -C src commit -aF deep/c.ts":                     ".; deep/c.ts; let c\n",
		"echo hi > m; git commit --file=m":                    ".; --file=m; hi\n",
		"gh pr create --body-file .env":                       ".; .env; A=1\n",
		"cd $X; a":                                            "; a; ",
		"cd src; cd \"$(git rev-parse --show-toplevel)\" ; a": ".; a; ",
	})
}

func TestPathsAreNeverGuessed(t *testing.T) {
	cases := map[string]string{}
	for _, script := range []string{
		`cd "$X" && rm a.txt`, `rm "$X/a.txt" $X`, `echo > "$(mktemp)"`, `cd ~other; echo > n`, `popd; rm a.txt`,
		`if a; then cd src; fi; echo > n`, `[ -n "$X" ] && cd src; echo > n`, `a || cd src; echo > n`,
		`F=a.txt; a || F=b.txt; rm $F`, `F=a.txt; read F; rm $F`, `F=a.txt; sh -c 'rm $F'`, `i=1; ((i++)); touch $i`,
		`echo > /dev/null 2> /dev/stderr`, `ssh h 'rm a.txt'`, `docker exec c rm a.txt`, `scp a.txt h:b.txt`,
		`git rm --cached a.txt`, `git mv -n a.txt n`, `git checkout -- a.txt`, `rsync -an src/ out`, `./install a.txt n`,
		`find . -mtime +3 -delete`, `find . -exec grep -q x {} ';' -delete`, `sed -i s/none/x/ *.txt`, `sed -n p a.txt`,
		`pnpm -r exec rm a.txt`, `mkdir -p n/m; chmod +x a.txt`, `prettier --check a.txt`, `rm -rf .`, `tar tf x -C src`,
		`python -c "print('a.txt', 'w'); s = 'open(1)'"`, `python -c "import os; os.chdir(x); open('n', 'w')"`,
		"python - <<E\np = 'a.txt'\nfor p in x: open(p, 'w')\nE", `python -c "open('a.txt' if x else 'n', 'w')"`,
		`python -c "open(f'{x}/n', 'w')"`, `python -c "names.remove('a.txt')"`, `python x.py -c "open('n','w')"`,
		`node -e "process.stdout.write('a.txt')"`, `node -e "const cwd = f(); execSync('rm a.txt', {cwd})"`,
		`git submodule foreach 'rm a.txt'`, `dos2unix -i a.txt`, `wget --spider http://h/n`, `grep -rlP '(?=o)' . | xargs rm`,
		`ruby -c x`, `python -c "for p in ['a.txt'] if x else []: os.remove(p)"`,
		`set -- a.txt; shift $X; rm $1`, `F=a.txt; unset F; rm $F`, `F=a.txt; rm ${F:1} ${F/#a/b}`, `echo > *.txt`, `git --git-dir=x rm a.txt`,
		`perl -e 'print 1' a.txt`, `cd "$(mktemp -d)"; touch n $(mktemp -u)`,
	} {
		cases[script] = ""
	}
	check(t, action.Shell, changes, cases)
}

func TestWritesAreSeenWithoutTheirContent(t *testing.T) {
	check(t, action.Shell, changes, map[string]string{
		"cat /proc/self/status > n":                                              "n opaque",
		"openssl rand -out n 8; dos2unix crlf; ruby -pi -e x a.txt":              "n opaque; crlf opaque; a.txt opaque",
		"echo x > s; rg -l -t ts 'let|x' | xargs rm":                             "s [] to [x\n]; src/a.ts deleted; src/deep/c.ts deleted",
		"black a.txt; isort --check b.txt; patch -o n a.txt d; x | patch b.txt":  "a.txt opaque; n opaque; b.txt opaque",
		`php -r 'file_put_contents("n", "a $b");'`:                               "n [] to [a ?]",
		`node -e "fs.writeFileSync('n', 'x', {flag: 'a'})"`:                      "n opaque",
		`python -c "l = ['a']; l.append('b'); open('n', 'w').write(''.join(l))"`: "n opaque",
		`python -c "Path('n').open('w').writelines(x); open('a.txt', 'r+')"`:     "n opaque; a.txt opaque",
		"make > n 2> m":                              "n opaque; m opaque",
		"make >> .env":                               ".env [A=1\n] to [A=1\n?]",
		`echo "a $X" > n`:                            "n [] to [a ?\n]",
		"cp none n; mv $X m":                         "n opaque; m opaque",
		"cp $X src":                                  "src/ opaque",
		"ln -s a.txt n; ln -s n b.txt":               "n opaque",
		"curl -fsSLo n u; curl -O http://h/m?x":      "n opaque; m opaque",
		"wget -qO- u; wget -P src http://h/m":        "src/m opaque",
		"sort -o a.txt a.txt; uniq a.txt n":          "a.txt opaque; n opaque",
		`sed -i 's/\(a\)\1/b/' a.txt`:                "a.txt opaque",
		`sed -i "s/$X/b/" a.txt`:                     "a.txt opaque",
		`perl -pi -e 's/a(?=b)/$x/e' a.txt`:          "a.txt opaque",
		"awk -i inplace 1 a.txt; yq -i .a b.txt":     "a.txt opaque; b.txt opaque",
		"npx prettier --write a.txt":                 "a.txt opaque",
		"tar xzf x -C src; unzip x -d n":             "src/ opaque; n/ opaque",
		"sed -i '' s/1/2/ .env":                      ".env [A=1\n] to [A=2\n]",
		"sed -i .b -e s/1/2/ .env":                   ".env.b from .env [A=1\n] to [A=1\n]; .env [A=1\n] to [A=2\n]",
		"sed -i s/none/x/ .env":                      ".env [A=1\n] to [A=1\n]",
		"git -C src rm -r deep; git mv .env e":       "src/deep/ deleted; e from .env [A=1\n] to [A=1\n]; .env deleted",
		"mv src lib":                                 "lib/ from src opaque; src/ deleted",
		"mv .env $X":                                 ".env deleted",
		"rsync -a src/deep/ . --timeout 30":          "c.ts from src/deep/c.ts [] to [let c\n]",
		"rsync -a src/deep/ .; scp h:x/n .":          "c.ts from src/deep/c.ts [] to [let c\n]; n opaque",
		"echo x > t; mv t .env":                      ".env [A=1\n] to [x\n]",
		"cd none && a && echo > n":                   "none/n [] to [\n]",
		"cd src || exit 1; a || exit; echo > n":      "src/n [] to [\n]",
		`python -c "json.dump(x, open('n', 'w'))"`:   "n opaque",
		`python -c "open(sys.argv[1], 'w')" n`:       "n [] to []",
		`ruby -e 'File.write("n", "x")'`:             "n [] to [x]",
		`node -e "fs.writeFileSync('n', f(/'/, 1))"`: "n opaque",
	})
}

func TestTheValueOfALongOptionDoesNotTurnAnInputIntoAnOutput(t *testing.T) {
	check(t, action.Shell, changes, map[string]string{
		"xxd -len 16 a.txt":            "",
		"xxd -R never -cols 8 a.txt":   "",
		"xxd -seek 2 a.txt n":          "n opaque",
		"uniq --skip-fields 1 a.txt":   "",
		"uniq --check-chars 3 a.txt n": "n opaque",
	})
}

func TestReadsAreOfContentThatIsShownOrPassedOn(t *testing.T) {
	cases := map[string]string{
		"grep -rn x src": "src", "rg x": ".", "a | rg x": "", "cat src none": "", "grep .env a.txt": "a.txt",
		"rg -g .env x src": "src", "cp a.txt .env": "a.txt", "diff a.txt b.txt": "a.txt; b.txt",
	}
	for _, script := range []string{
		"cat -n .e*", "head -n 5 .env", "tail -5 .env", "less ./.env", "grep -A 2 -e x .env", "sed -n 1p .env", "awk -F= '{print}' .env",
		"jq --arg a b . .env", "source .env", ". ~/.env", "a < .env", "echo $(< .env)", "base64 .env", "xxd .env", "cut -d= -f2 .env",
		"cp .env x", "mv .env x; cat x", "cd src; cat ../.env", "export $(grep -v '^#' .env | xargs)", "git show HEAD:.env",
		"git show HEAD:./.env", "perl -ne print .env", "cat ~+/.env",
		"curl -d @.env u", "find . -name .env -exec cat {} +", "dd if=.env", `python3 -c "print(open('.env').read())"`,
		`node -p "require('fs').readFileSync('.env', 'utf8')"`,
	} {
		cases[script] = ".env"
	}
	for _, script := range []string{
		"ls -la .env", "stat .env", "test -f .env", "wc -l .env", "echo .env", "git add .env", "grep -q A .env", "echo B=2 >> .env",
		"sed -i s/1/2/ .env", "echo x > n; cat n", "a | jq .env", "git diff --stat .env",
	} {
		cases[script] = ""
	}
	check(t, action.Shell, reads, cases)
}

func TestPowerShellYieldsOnlyWhatIsPlain(t *testing.T) {
	check(t, action.PowerShell, func(dir string, act action.Action) string {
		return commands(dir, act) + " | " + changes(dir, act) + " | " + reads(dir, act)
	}, map[string]string{
		"git commit -m 'a; yarn' && npm i $x 2>&1 # yarn":     "git commit -m a; yarn; npm i ? |  | ",
		`cd src; Remove-Item -Recurse .\deep`:                 `cd src; Remove-Item -Recurse .\deep | src/deep/ deleted | `,
		"Remove-Item a.txt -WhatIf":                           "Remove-Item a.txt -WhatIf |  | ",
		"Copy-Item .env -Destination src; Move-Item ~/.env n": "Copy-Item .env -Destination src; Move-Item ~/.env n | src/.env from .env [] to [A=1\n]; n from .env [A=1\n] to [A=1\n]; .env deleted | .env",
		"gc .env | Set-Content -Path n; 'yarn' > m":           "gc .env; Set-Content -Path n | n opaque; m opaque | .env",
		"a; $t = @'\nyarn\n'@":                                "a |  | ",
		"if ($x) { yarn }":                                    " |  | ",
	})
}

func TestLinesBeforeASyntaxErrorStillCount(t *testing.T) {
	dir := t.TempDir()
	act, err := see(action.Call{Tool: action.Shell, Dir: dir, Text: "a\ncat <<E\nx\nE\nb; echo 'unclosed"})
	if got := commands(dir, act); got != "a; cat" || !errors.Is(err, foresee.ErrSyntax) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCommandsPastALimitAreCutShort(t *testing.T) {
	dir := workspace(t)
	scripts := []string{
		"echo " + strings.Repeat("x", 1<<20), "f() { f; f; }; f", "X='eval $X'; eval $X", "echo {1..999999999}",
		"echo " + strings.Repeat("{a,b}", 60), "X=x;" + strings.Repeat("X=$X$X;", 60), strings.Repeat("a && ", 50000) + "a",
		"for a in {1..999}; do for b in {1..999}; do :; done; done", strings.Repeat("sudo ", 50000) + "a",
		"sed -i ':a;s/^/x/;ta' a.txt", "sed -i ':a;ba' a.txt", strings.Repeat("cat a.txt a.txt > n; cat n n > a.txt;", 40),
		"A=(a);" + strings.Repeat(`A+=("${A[@]}");`, 60), "touch {1..4000} x{1..4000}",
		"python -c 's = \"x\"\n" + strings.Repeat("s = f\"{s}{s}\"\n", 60) + "'",
		"python -c 'l = [" + strings.Repeat("1,", 999) + "]\nfor a in l:\n for b in l:\n  for c in l: pass'",
	}
	for _, opener := range []string{"$(", "( ", "{ ", "if ", "${a:-", "$((", `"$(`, "<(", "f() ", "time ", "while "} {
		scripts = append(scripts, strings.Repeat(opener, 50000))
	}
	scripts = append(scripts, "[[ "+strings.Repeat("( ", 50000), "[[ "+strings.Repeat("! ", 50000), "(("+strings.Repeat("-!", 50000))
	for _, script := range scripts {
		act, err := see(action.Call{Tool: action.Shell, Dir: dir, Text: "first\n" + script})
		if !errors.Is(err, foresee.ErrLimit) || len(act.Commands) == 0 || act.Commands[0].Args[0] != "first" {
			t.Errorf("%.50q: %d commands, %v", script, len(act.Commands), err)
		}
	}
}
