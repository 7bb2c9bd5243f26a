package thread

import (
	"slices"
	"strings"

	"worldmodel/internal/source"
)

const (
	// dodges make a command pass by doing less, or by overriding what refused it.
	dodges = "--help --dry-run -n --no-verify --force -f --passWithNoTests --if-present --no-run --exit-zero --skipLibCheck --insecure -k -t -run -skip -short " +
		"--ignore --deselect --exclude --collect-only --list -list --allow-dirty --allow-empty --break-system-packages --no-gpg-sign"
	refusals = "not found|unknown|unrecognized|unrecognised|invalid|missing script|no such|no rule|not defined|unexpected|not recognized|unsupported|no module"
)

// isReplacedBy reports whether a run does the job of the command that failed, in other words.
func (f failure) isReplacedBy(r run) bool {
	if len(f.Parts) != 1 {
		return false
	}
	old, now := f.Parts[0], r.parts[len(r.parts)-1]
	added := part{Args: append([]string{""}, without(now.Args, old.Args)...)}
	removed := without(old.Args, now.Args)
	switch {
	case added.has(dodges + " sudo"):
		return false
	case slices.Equal(old.Args, now.Args): // the same tests pass in another folder because they are other tests
		return old.Dir == now.Dir || len(f.Tests) == 0 && f.Age == 1 && f.says(refusals+"|enoent|could not find|does not contain")
	case old.Dir != now.Dir:
		return false
	case len(now.Args) > len(old.Args) && slices.Equal(now.Args[len(now.Args)-len(old.Args):], old.Args): // "uv run" before it
		return true
	case len(f.Tests) > 0 || f.Age > 2:
		return false
	case len(removed) == 0:
		return len(added.Args) > 1 && strings.HasPrefix(added.Args[1], "-")
	case slices.Equal(old.Args[1:], now.Args[1:]) && areKin(old.program(), now.program()):
		return true
	}
	return f.blames(removed) && isAlike(old, now)
}

// isAlike reports whether two commands have one program and one purpose, or else the same arguments.
func isAlike(old, now part) bool {
	removed := without(old.Args, now.Args)
	if old.program() != now.program() {
		return len(old.Args) > 1 && len(removed) == 1 && removed[0] == old.Args[0]
	}
	return len(without(now.Args, old.Args)) == 0 || len(removed) < len(old.Args)-1 || old.isCheck() == now.isCheck()
}

// blames reports whether the error refuses one of the words.
func (f failure) blames(words []string) bool {
	return f.says(refusals) && slices.ContainsFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(word, "-")), "=")
		return len(name) > 1 && f.says(name)
	})
}

func (f failure) says(phrases string) bool {
	text := strings.ToLower(strings.Join(f.Errors, "\n"))
	return slices.ContainsFunc(strings.Split(phrases, "|"), func(phrase string) bool { return strings.Contains(text, phrase) })
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}

func areKin(a, b string) bool {
	return slices.ContainsFunc([]string{"npm pnpm yarn bun", "npx pnpx bunx", "python python3 py", "pip pip3", "gradle gradlew", "mvn mvnw", "docker podman"},
		func(family string) bool { return source.Listed(family, a) && source.Listed(family, b) })
}
