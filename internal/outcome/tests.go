package outcome

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/source"
)

// readTestLine reports whether the line is a test runner's own. Each line stands alone, since tail may have cut the rest.
func (r *reader) readTestLine(line, text string) bool {
	return r.readCargo(line, text) || r.readGo(text) || r.readPytest(text) || r.readJavaScript(text)
}

func (r *reader) saw(runner string, failed bool) {
	if failed {
		r.Runner, r.Tests, r.Alarmed = runner, Failed, true
	} else if r.Tests == "" {
		r.Runner, r.Tests = runner, Passed
	}
}

func (r *reader) sawTest(runner, name string) {
	r.saw(runner, true)
	r.Failing = add(r.Failing, name, maxNames)
}

func (r *reader) sawSuite(runner, name string) {
	r.saw(runner, true)
	r.suites = add(r.suites, name, maxNames)
}

func before(text, end string) string {
	text, _, _ = strings.Cut(text, end)
	return text
}

func fromGoJSON(line string) string {
	if strings.HasPrefix(line, `{"Time":`) || strings.HasPrefix(line, `{"ImportPath":`) {
		return gjson.Get(line, "Output").Str
	}
	return line
}

func (r *reader) readGo(text string) bool {
	switch {
	case strings.HasPrefix(text, "--- FAIL: "):
		r.sawTest("go", before(text[len("--- FAIL: "):], " ("))
	case strings.HasPrefix(text, "FAIL\t"):
		r.sawSuite("go", before(text[len("FAIL\t"):], "\t"))
	case text == "FAIL":
		r.saw("go", true)
	case strings.HasPrefix(text, "ok  \t"):
		if !strings.HasSuffix(text, "[no tests to run]") {
			r.saw("go", false)
		}
	default:
		return strings.HasPrefix(text, "=== RUN") || strings.HasPrefix(text, "--- PASS") || strings.HasPrefix(text, "?   \t")
	}
	return true
}

// withoutParents drops a Go test that fails only because its subtest does.
func withoutParents(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return strings.HasPrefix(other, name+"/") })
	})
}

func (r *reader) readCargo(line, text string) bool {
	wasInNames := r.inNames
	r.inNames = false
	switch {
	case text == "failures:":
		r.inNames = true
	case strings.HasPrefix(text, "test result: "):
		if !strings.HasPrefix(text, "test result: ok. 0 passed") {
			r.saw("cargo", strings.HasPrefix(text, "test result: FAILED"))
		}
	case strings.HasPrefix(text, "test ") && strings.Contains(text, " ... "):
		if strings.HasSuffix(text, " FAILED") {
			r.sawTest("cargo", before(text[len("test "):], " ... "))
		}
	case strings.HasSuffix(text, " --- FAILED"):
		r.sawTest("cargo", before(text, " --- "))
	case wasInNames && strings.HasPrefix(line, "    "):
		r.sawTest("cargo", text)
		r.inNames = true
	case strings.HasPrefix(text, "error: test failed, to rerun"), strings.HasPrefix(text, "error: could not compile") && strings.Contains(text, " test"):
		r.saw("cargo", true)
	case strings.HasPrefix(text, "thread '") && strings.Contains(text, " panicked at "):
		r.afterTitle = true
	default:
		return false
	}
	return true
}

func (r *reader) readPytest(text string) bool {
	if word, rest, _ := strings.Cut(text, " "); (word == "FAILED" || word == "ERROR") && strings.Contains(before(rest, " "), ".py") {
		name, message := rest, ""
		// A parameter may hold the separator too.
		if open, dash := strings.IndexByte(rest, '['), strings.Index(rest, " - "); open >= 0 && open < dash && strings.Contains(rest, "] - ") {
			name, message, _ = strings.Cut(rest, "] - ")
			name += "]"
		} else if dash >= 0 && (open < 0 || dash < open) {
			name, message = rest[:dash], rest[dash+len(" - "):]
		}
		if r.sawTest("pytest", name); message != "" && !strings.HasSuffix(message, "...") {
			r.readErrorLine(message)
		}
		return true
	}
	if strings.Contains(text, ".py::") && holdsAny(text, " PASSED| FAILED| SKIPPED") {
		return true
	}
	counts, took, found := strings.Cut(strings.Trim(text, "= "), " in ")
	if !found || !startsWithDigit(counts) || !startsWithDigit(took) || !strings.HasSuffix(before(took, " "), "s") || !holdsAny(counts, " passed| failed| error") {
		return false
	}
	r.saw("pytest", holdsAny(counts, " failed| error"))
	return true
}

func (r *reader) readJavaScript(text string) bool {
	word, rest, _ := strings.Cut(text, " ")
	rest = strings.TrimSpace(rest)
	switch {
	case word == "FAIL" && strings.Contains(rest, " > "):
		r.sawTest("vitest", rest)
	case word == "FAIL" && strings.HasSuffix(rest, " ]"):
		r.sawSuite("vitest", before(rest, " [ "))
	case word == "FAIL" && holdsAny(rest, ".js|.ts|.mjs|.cjs"):
		r.sawSuite("jest", before(rest, " ("))
	case word == "●" && r.Runner != "vitest" && !holdsAny(rest, "Console|Warning|Validation Error|.service"):
		if r.afterTitle = true; rest != "Test suite failed to run" && (r.Tests == Failed || strings.Contains(rest, " › ")) {
			r.sawTest("jest", rest)
		}
	case word == "Tests:", strings.HasPrefix(text, "Test Suites:"):
		r.sawCounts("jest", rest)
	case word == "Tests" && startsWithDigit(rest), strings.HasPrefix(text, "Test Files "):
		r.sawCounts("vitest", rest)
	case word == "Errors" && r.Runner == "vitest" && startsWithDigit(rest):
		r.saw("vitest", true)
	default:
		return source.Listed("✓ ✕ × ❯ ○ PASS", word)
	}
	return true
}

func (r *reader) sawCounts(runner, counts string) {
	if holdsAny(counts, " failed| passed") {
		r.saw(runner, strings.Contains(counts, " failed"))
	}
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }
