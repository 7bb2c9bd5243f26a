package outcome

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func tail(text string, lines int) string {
	all := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	return strings.Join(all[max(0, len(all)-lines):], "")
}

func TestTheRunnersOwnOutputIsRead(t *testing.T) {
	type want struct{ failing, errors string }
	inGo := want{"TestRoundsTax/half_up|TestTotal", "tax_test.go:4: open testdata/invoice.json: no such file or directory"}
	inCargo := want{"tests::rounds_tax|tests::total", "DATABASE_URL must be set: NotPresent"}
	inPytest := want{"tests/test_billing.py::TestTotal::test_db[a - b]|tests/test_billing.py::test_rounds_tax", "KeyError: 'DATABASE_URL'"}
	inJest := want{"billing › rounds tax|billing › total", "connect ECONNREFUSED 127.0.0.1:5432"}
	for name, want := range map[string]want{
		"go.failed": inGo, "go.failed-verbose": inGo, "go.failed-json": inGo, "go.passed": {},
		"go.unbuilt":   {"example.com/shop/billing [build failed]", "billing/tax.go:3:9: undefined: missing"},
		"cargo.failed": inCargo, "cargo.failed-quiet": inCargo, "cargo.passed": {}, "cargo.unbuilt": {"", "error[E0432]: unresolved import `serde`"},
		"pytest.failed": inPytest, "pytest.failed-quiet": inPytest, "pytest.failed-colour": inPytest, "pytest.passed": {}, "pytest.passed-quiet": {},
		"pytest.unbuilt": {"tests/test_shop.py", "ModuleNotFoundError: No module named 'shop'"},
		"jest.failed":    inJest, "jest.failed-colour": inJest, "jest.passed": {},
		"jest.unbuilt":  {"src/shop.test.js", "Cannot find module './generated/client' from 'src/shop.test.js'"},
		"vitest.failed": {"src/billing.test.js > billing > rounds tax|src/billing.test.js > billing > total", "Error: connect ECONNREFUSED 127.0.0.1:5432"},
		"vitest.passed": {}, "vitest.unbuilt": {"src/shop.test.js", "Error: Cannot find module './generated/client'"},
	} {
		runner, ending, _ := strings.Cut(name, ".")
		verdict, output := Failed, fixture(t, name)
		if strings.HasPrefix(ending, "passed") {
			verdict = Passed
		}
		for _, text := range []string{output, strings.ReplaceAll(output, "\n", "\r\n")} {
			got := Read(text)
			slices.Sort(got.Failing)
			if got.Runner != runner || got.Tests != verdict || strings.Join(got.Failing, "|") != want.failing || strings.Join(got.Errors, "|") != want.errors ||
				got.Stopped || got.Alarmed != (verdict == Failed) {
				t.Errorf("%s: got %#v", name, got)
			}
		}
		for _, lines := range []int{5, 10, 20} {
			if got := Read(tail(output, lines)); got.Runner != runner || got.Tests != verdict {
				t.Errorf("%s through tail -%d: got %#v", name, lines, got)
			}
		}
	}
}

func TestNamesSurviveTailAndALongRun(t *testing.T) {
	for name, want := range map[string]string{"cargo.failed": "tests::total", "go.failed": "TestTotal", "pytest.failed": "test_rounds_tax", "jest.failed": "billing › total"} {
		output := fixture(t, name)
		for _, text := range []string{tail(output, 20), strings.Repeat("a line of a log\n", 100_000) + output} {
			if got := Read(text); !strings.Contains(strings.Join(got.Failing, "|"), want) {
				t.Errorf("%s: got %#v", name, got)
			}
		}
	}
}

func TestOutputWithNoTestsHasNoVerdict(t *testing.T) {
	for _, output := range []string{fixture(t, "go.none"), "hello", "added 3 packages in 2s", "● nginx.service - A web server", ""} {
		if got := Read(output); got.Tests != "" || got.Alarmed {
			t.Errorf("%q: got %#v", output, got)
		}
	}
}

func TestAMessageThatAnyFailureSharesIsNoError(t *testing.T) {
	for _, output := range []string{
		"Exit code 1", "exit status 2", "1 test failed", "Command failed with exit code 1", "make: *** [Makefile:3: test] Error 1", "Error: Build failed.",
		"npm error A complete log of this run can be found in: /home/dev/a.log", "AssertionError: expected 1 to be 2", "Found 3 errors in 2 files.",
		"Traceback (most recent call last):", "error: something went wrong", " ELIFECYCLE  Test failed. See above for more details.", "npm error code 1",
		"npm error syscall open", "npm error errno -2", "npm error To see a list of scripts, run:", "ERROR: usage: pytest [options] [file_or_dir]",
	} {
		if got := Read(output); len(got.Errors) > 0 {
			t.Errorf("%q: got %q", output, got.Errors)
		}
	}
}

func TestNoAlarmIsMissedByTheQuickLook(t *testing.T) {
	for alarm := range strings.SplitSeq(alarms, "|") {
		if !mayAlarm(strings.ToUpper(alarm)) {
			t.Error(alarm)
		}
	}
}

func TestASignatureTellsErrorsApartButNotOccasions(t *testing.T) {
	groups := [][]string{
		{"bash: line 1: python: command not found", "sh: 1: python: not found", "zsh:1: command not found: python"},
		{"bash: python3: command not found"},
		{"bash: make: command not found"},
		{"Error: connect ECONNREFUSED 127.0.0.1:5432", "connect ECONNREFUSED 10.0.0.7:6543", "2026-01-02T10:00:01Z Error: connect ECONNREFUSED localhost:1"},
		{"a_test.go:4: open /home/ann/app/config.json: no such file", `b/c_test.go:91:2: open C:\work\config.json: no such file`},
		{"a_test.go:4: open /home/ann/app/schema.sql: no such file"},
		{"panic: bad pointer 0xc000123abc after 1.5s in /tmp/tmpabcd", "panic: bad pointer 0xdeadbeef after 20ms in /tmp/tmpwxyz"},
		{"src/a.ts(3,9): error TS2307: Cannot find module '@prisma/client'", "lib/b.ts(1,1): error TS2307: Cannot find module '@prisma/client'"},
		{"src/a.ts(3,9): error TS2307: Cannot find module '@apollo/client'"},
		{"E   ModuleNotFoundError: No module named 'psycopg2'", "ModuleNotFoundError: No module named 'psycopg2'"},
		{"ModuleNotFoundError: No module named 'yaml'"},
	}
	owner := map[string]int{}
	for i, group := range groups {
		for _, line := range group {
			if errors := Read(line).Errors; len(errors) != 1 || Signature(errors[0]) != Signature(group[0]) {
				t.Errorf("%q is read as %q, not as %q", line, normal(line), normal(group[0]))
			}
		}
		if other, taken := owner[Signature(group[0])]; taken {
			t.Errorf("%q is taken for %q", group[0], groups[other][0])
		}
		owner[Signature(group[0])] = i
	}
}

func FuzzRead(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.failed.txt")
	for _, name := range names {
		f.Add(tail(fixture(f, strings.TrimSuffix(filepath.Base(name), ".txt")), 12))
	}
	f.Fuzz(func(t *testing.T, output string) {
		got := Read(output)
		if len(got.Failing) > maxNames || len(got.Errors) > maxErrors || len(got.Failing) > 0 && got.Tests != Failed {
			t.Errorf("got %#v", got)
		}
		for _, text := range slices.Concat(got.Failing, got.Errors) {
			if len(text) > maxText+8 || strings.ContainsAny(text, "\n\t\x1b") || Signature(text) == "" {
				t.Errorf("got %q", text)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	output := fixture(b, "cargo.failed")
	output = strings.Repeat("   Compiling another-crate v1.2.3 (/home/dev/app/crates/another-crate)\n", 400) + output
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		Read(output)
	}
}
