package thread

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/source"
)

const (
	testWords = "test tests pytest jest vitest nextest spec rspec e2e tox unittest"
	// checkWords name what judges the code and changes nothing.
	checkWords = testWords + " lint vet check typecheck tsc mypy pyright eslint ruff clippy flake8 pylint staticcheck verify"
	// launchWords start a test runner, and choose no tests.
	launchWords = "npx npm pnpm yarn bun bunx exec run uv poetry python python3 go cargo make test pytest jest vitest . ./..."
	// chores are done once. That one failed is no state of the work, and to name it later could have it done again.
	chores = "git gh glab rm rmdir mv cp mkdir touch ln chmod chown kill pkill ssh scp rsync kubectl terraform aws gcloud az psql mysql sqlite3 export source . " +
		"deploy publish release push drop delete reset migrate"
)

// names reports whether the program or one of its first arguments has one of the words in it, as test:unit has "test".
func (p part) names(words string) bool {
	for _, arg := range p.Args[:min(len(p.Args), 4)] {
		if strings.HasPrefix(arg, "-") {
			continue
		}
		for word := range strings.FieldsFuncSeq(filepath.Base(arg), func(c rune) bool { return strings.ContainsRune(":-_.", c) }) {
			if source.Listed(words, word) {
				return true
			}
		}
	}
	return false
}

func (p part) has(flags string) bool {
	return slices.ContainsFunc(p.Args[1:], func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return source.Listed(flags, name)
	})
}

func (p part) isCheck() bool {
	return p.names(checkWords) && !p.isChore() && !p.has("--fix --write -u -update --update --updateSnapshot --snapshot-update install add")
}

func (p part) isChore() bool {
	return source.Listed(chores, p.program()) || p.names(chores) && !p.names(testWords)
}

// runner returns the test runner that the command names, or "".
func (p part) runner() string {
	for _, name := range [...]string{"pytest", "jest", "vitest"} {
		if p.names(name) && p.isCheck() {
			return name
		}
	}
	if len(p.Args) > 1 && p.Args[1] == "test" && source.Listed("go cargo", p.program()) {
		return p.program()
	}
	return ""
}

// selectors returns the arguments that may choose among the tests.
func (p part) selectors() (chosen []string) {
	for _, arg := range p.Args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		switch {
		case source.Listed("-short --lib --bins --doc --lf --onlyChanged --changed", arg):
			chosen = append(chosen, arg)
		case source.Listed("-run -skip -k -t --testNamePattern --ignore --deselect --project --package", name) && value != "":
			chosen = append(chosen, strings.Trim(value, `"'`))
		case !strings.HasPrefix(arg, "-") && !source.Listed(launchWords, arg):
			chosen = append(chosen, strings.TrimPrefix(strings.TrimSuffix(strings.Trim(arg, `"'`), "/..."), "./"))
		}
	}
	return chosen
}

// includes reports whether a run of tests takes in all that another one with the same runner does.
func (p part) includes(other part) bool {
	theirs := other.selectors()
	return p.Dir == other.Dir && !slices.ContainsFunc(p.selectors(), func(mine string) bool {
		return !slices.ContainsFunc(theirs, func(their string) bool {
			return their == mine || strings.HasPrefix(their, strings.TrimSuffix(mine, "/")+"/") || strings.HasPrefix(their, mine+"::")
		})
	})
}

// selects reports whether a narrow run of tests has surely run the one with this name.
func (p part) selects(name string) bool {
	chosen := p.selectors()
	if at := slices.Index(p.Args, "-run"); at > 0 && at+1 < len(p.Args) { // Go's names leave out the package
		chosen = []string{strings.Trim(p.Args[at+1], `"'^$`)}
	}
	return len(chosen) > 0 && !p.has("-skip --skip --ignore --deselect --exclude") &&
		!slices.ContainsFunc(chosen, func(selector string) bool { return !strings.Contains(name, selector) })
}
