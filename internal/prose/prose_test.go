package prose

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestStatements(t *testing.T) {
	const fence = "```"
	for name, c := range map[string]struct{ markdown, want string }{
		"description is no statement": {"# App\n\nThe parser never returns nil. There is no `main` branch.\n", ""},
		"each sentence has its line": {
			"Intro.\r\n\r\nIt is slow.\r\nNever run\r\n`make all`. Keep\r\nanswers short.\r\n",
			"4 Never run `make all`. => {forbid_command:[make all]}\n5 Keep answers short. => it forbids nothing\n",
		},
		"an item has its heading": {"## Forbidden\n\n- `git stash`\n", "3 Forbidden: `git stash` => {forbid_command:[git stash]}\n"},
		"a pronoun has its noun": {
			"`out/` is built. Never edit it.\n",
			"1 `out/` is built. Never edit it. => {forbid_write:[out/]}\n",
		},
		"a row is one statement": {
			"| Use | Avoid |\n|-|-|\n| `rg` | `grep` |\n",
			"3 Use: `rg`; Avoid: `grep` => {forbid_command:[grep]}\n",
		},
		"a condition":  {"Never run `make e2e` unless asked.", "1 Never run `make e2e` unless asked. => it depends on \"unless asked\"\n"},
		"a preference": {"Prefer `rg` over `grep`.", "1 Prefer `rg` over `grep`. => it is a preference\n"},
		"a place with no path": {
			"No `eval` in production code.",
			"1 No `eval` in production code. => no path is known for \"in production code\"\n",
		},
		"a condition above": {
			"When reviewing:\n\n- Never run `make all`\n",
			"3 When reviewing: Never run `make all` => it depends on \"When reviewing\"\n",
		},
		"an exception below": {
			"- Never run `make all`\n  - Exception: release day\n",
			"1 Never run `make all` => it depends on \"release day\"\n",
		},
		"a command that the file shows": {
			"Never run `pytest`.\n\n" + fence + "sh\nuv run pytest\n" + fence + "\n",
			"1 Never run `pytest`. => {forbid_command:[pytest],unless_via:[uv]}\n",
		},
		"a command that the file shows with more": {
			"Never run `pytest`.\n\n" + fence + "sh\npytest -x\n" + fence + "\n",
			"1 Never run `pytest`. => it would also stop `pytest -x`, which the file recommends\n",
		},
		"code that the file recommends": {
			"- Use `.optional()`\n\n**Output**\n\n- Never use `.optional()`\n",
			"1 Use `.optional()` => it forbids nothing\n5 Never use `.optional()` => the file also says to use `.optional()`\n",
		},
		"a title names the project": {"# Acme Server\n\nNo `eval`.\n", "3 No `eval`. => {forbid:[eval]}\n"},
		"a heading names a part":    {"# Acme\n## Server\n\nNo `eval`.\n", "4 Server: No `eval`. => no path is known for \"Server\"\n"},
		"an example":                {"For example, use `isReady()`, not `check()`.", "1 For example, use `isReady()`, not `check()`. => it is an example\n"},
		"one step before another": {
			"Always run `make test` before committing or pushing.",
			"1 Always run `make test` before committing or pushing. => {before:[git commit,git push],run_first:[make test]}\n",
		},
		"never without": {
			"Never push without running `make lint`.",
			"1 Never push without running `make lint`. => {before:[git push],run_first:[make lint]}\n",
		},
		"steps in a listing": {
			"Before you commit:\n\n" + fence + "\nmake fmt && make vet\nmake e2e  # if you changed the API\n" + fence + "\n",
			"4 Before you commit: `make fmt && make vet` => {before:[git commit],run_first:[make fmt]}{before:[git commit],run_first:[make vet]}\n",
		},
		"a step with a condition": {
			"If you changed the API, run `make docs` before committing.",
			"1 If you changed the API, run `make docs` before committing. => it depends on more than the order of two commands\n",
		},
		"a step in Japanese": {
			"コミット前に `make test` を実行してください。",
			"1 コミット前に `make test` を実行してください。 => {before:[git commit],run_first:[make test]}\n",
		},
		"lines between tags": {"<rules>\nNever run `make all`.\n</rules>\n", "2 Never run `make all`. => {forbid_command:[make all]}\n"},
		"after a line past the limit": {
			strings.Repeat("[a](", maxLine) + "\n\nNever run `make all`.\n",
			"3 Never run `make all`. => {forbid_command:[make all]}\n",
		},
		"at the end of a long paragraph": {
			strings.Repeat("It is so.\n", 2000) + "Never run `make all`.\n",
			"2001 Never run `make all`. => {forbid_command:[make all]}\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describe(read(t, []byte(c.markdown), Facts{})); got != c.want {
				t.Errorf("got\n%swant\n%s", got, c.want)
			}
		})
	}
}

func TestWhatExistsIsAPath(t *testing.T) {
	const markdown = "Never edit `schemas`."
	if got := read(t, []byte(markdown), Facts{}); len(got[0].Rules) > 0 {
		t.Errorf("without the folder: %s", describe(got))
	}
	facts := Facts{Exists: func(path string) (isDir, ok bool) { return true, path == "schemas" }}
	if got := describe(read(t, []byte(markdown), facts)); !strings.Contains(got, "{forbid_write:[/schemas]}") {
		t.Errorf("with the folder: %s", got)
	}
}

func read(t testing.TB, markdown []byte, facts Facts) []Statement {
	t.Helper()
	reading, err := Read(t.Context(), markdown, facts)
	if err != nil {
		t.Fatal(err)
	}
	return reading.Statements
}

func TestWhatIsPastALimitIsNamedIfItMayForbid(t *testing.T) {
	markdown := "![logo](" + strings.Repeat("A", maxLine) + ")\n\n" + strings.Repeat("So. ", maxLine) + "Never run `make`.\n\n" +
		"Never run " + strings.Repeat("`a`, ", 300) + "\n"
	reading, err := Read(t.Context(), []byte(markdown), Facts{})
	if err != nil || !slices.Equal(reading.Skipped, []int{3}) || !strings.HasSuffix(describe(reading.Statements), "1,200 bytes; split it\n") {
		t.Errorf("got %+v, %v", reading, err)
	}
}

func TestAReadingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	lookups := 0
	facts := Facts{Exists: func(string) (isDir, ok bool) {
		lookups++
		cancel()
		return false, false
	}}
	reading, err := Read(ctx, []byte(strings.Repeat("Never edit `schemas`.\n\n", 1000)), facts)
	if !errors.Is(err, context.Canceled) || len(reading.Statements) > 0 || lookups > 10 {
		t.Errorf("got %d statements after %d lookups, and %v", len(reading.Statements), lookups, err)
	}
}
