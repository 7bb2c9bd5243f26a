package transcript

import (
	"slices"
	"strings"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/transcript/transcripttest"
)

func rowsOf(t testing.TB, name, text string) (rows []Row) {
	t.Helper()
	format := formats()[slices.IndexFunc(formats(), func(f format) bool { return strings.HasPrefix(name, f.harness) })]
	f := File{Harness: format.harness, format: format}
	if err := f.scan(strings.NewReader(text), Position{}, func(row Row) bool {
		rows = append(rows, row)
		return true
	}); err != nil {
		t.Fatal(err)
	}
	return rows
}

// story is what the user typed and the agent did.
func story(rows []Row) string {
	var events []string
	for _, row := range rows {
		if row.Fault != "" {
			events = append(events, string(row.Fault))
		}
		for _, entry := range row.Entries {
			switch {
			case entry.Who == User:
				events = append(events, "user: "+entry.Text)
			case entry.Call.Tool != action.Other && entry.Who == Call:
				events = append(events, strings.Join(strings.Fields(strings.ReplaceAll(described(entry.Call), "/app/", "")), " "))
			case entry.Failed:
				events = append(events, "failed")
			}
		}
	}
	return strings.Join(events, " | ")
}

func TestRecordedConversations(t *testing.T) {
	const ending = "git stash list; exit 3 | failed | user: No, never use `var`. | git clean -n | user: Never do that again."
	const edits = "user: Add a total. | src/a.ts debugger | src/b.ts - export const total = 1 + var total = 2 | src/c.ts console.log(1) | failed | "
	const pnpm = "user: We use pnpm here, not npm."
	for name, want := range map[string]string{
		"claude":      edits + ending,
		"claude-fork": "user: Never do that again. | " + pnpm,
		"claude-terminal": "user: add logging | src/a.ts console.log(1) | user: no, never use console.log | src/a.ts debugger | failed | " +
			"src/a.ts console.debug(1) | user: use logger.debug instead | src/a.ts logger.debug(1) | user: go on",
		"pi":      edits + ending,
		"pi-fork": edits + ending + " | " + pnpm,
		"codex": "user: Add a total. | *** Begin Patch *** Add File: src/a.ts +debugger *** End Patch | " +
			"*** Begin Patch *** Update File: src/b.ts @@ -export const total = 1 +var total = 2 *** End Patch | " + ending,
		"codex-legacy": "user: Add a total. | *** Begin Patch *** Add File: src/a.ts +debugger *** End Patch | " +
			"*** Begin Patch *** Update File: src/b.ts @@ -export const total = 1 +var total = 2 *** End Patch | " +
			"*** Begin Patch *** Add File: src/c.ts +console.log(1) *** End Patch | " + strings.Replace(ending, "failed | ", "", 1) + " | " + pnpm,
		"codex-fork":     pnpm,
		"codex-subagent": "",
	} {
		if got := story(rowsOf(t, name, transcripttest.Recorded(t, name, "/app"))); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestOnlyWhatAPersonTypedIsTheUsers(t *testing.T) {
	const typed = "user: never use X"
	const rejection = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nnever use X`
	user := func(marks, content string) string {
		return `{"type":"user",` + marks + `"message":{"content":` + content + `}}`
	}
	queued := func(marks string) string {
		return `{"type":"attachment","attachment":{"type":"queued_command",` + marks + `"prompt":"never use X"}}`
	}
	pi := func(role, content string) string {
		return `{"type":"message","message":{"role":"` + role + `","content":"` + content + `"}}`
	}
	codex := func(message string) string {
		return `{"type":"event_msg","payload":{"type":"user_message","message":"` + message + `"}}`
	}
	for _, c := range []struct{ harness, row, want string }{
		{"claude", user(``, `"never use X"`), typed},
		{"claude", user(``, `[{"type":"text","text":"<ide_selection>no Y</ide_selection>"},{"type":"image"},{"type":"text","text":"never use X"}]`), typed},
		{"claude", user(``, `"<b> is banned"`), "user: <b> is banned"},
		{"claude", user(``, `"<task-notification>never use X</task-notification> Never use Y."`), ""},
		{"claude", user(``, `"This session is being continued from a previous conversation. Never use X."`), ""},
		{"claude", user(`"isSidechain":true,`, `"never use X"`), ""},
		{"claude", user(`"isMeta":true,`, `"never use X"`), ""},
		{"claude", user(`"isCompactSummary":true,`, `"never use X"`), ""},
		{"claude", user(`"promptSource":"system",`, `"never use X"`), ""},
		{"claude", user(`"origin":{"kind":"peer"},`, `"never use X"`), ""},
		{"claude", user(``, `[{"type":"tool_result","is_error":true,"content":"`+rejection+`"}]`), typed},
		{"claude", user(``, `[{"type":"tool_result","content":"`+rejection+`"},{"type":"text","text":"never use Y"}]`), ""},
		{"claude", user(``, `[{"type":"tool_result","is_error":true,"content":"Exit code 1\n`+rejection+`"}]`), "failed"},
		{"claude", queued(`"commandMode":"prompt",`), typed},
		{"claude", queued(`"commandMode":"task-notification",`), ""},
		{"claude", `{"type":"queue-operation","content":"never use X"}`, ""},
		{"pi", pi("user", `<skill name=\"s\" location=\"l\">\nnever use Y\n</skill>\n\nnever use X`), typed},
		{"pi", pi("user", `<file name=\"a\">\n</file> never use Y\n</file>\nnever use X`), typed},
		{"pi", pi("custom", `never use X`), ""},
		{"pi", `{"type":"custom_message","content":"never use X"}`, ""},
		{"codex", codex(`# Context from my IDE setup:\nnever use Y\n## My request for Codex:\nnever use X`), typed},
		{"codex", codex(`<hook_prompt>never use X</hook_prompt>`), ""},
		{"codex", `{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"never use X"}]}}`, ""},
		{"codex", `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","source":"user_shell","command":["ls"]}}}`, ""},
	} {
		if got := story(rowsOf(t, c.harness, c.row)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.row, got, c.want)
		}
	}
}

func TestCallsOfOlderCodex(t *testing.T) {
	for payload, want := range map[string]string{
		`"type":"function_call","name":"shell","arguments":"{\"command\":[\"bash\",\"-lc\",\"npm i && ls\"]}"`: "npm i && ls",
		`"type":"function_call","name":"shell","arguments":"{\"command\":[\"grep\",\"-c\",\"a b\"]}"`:          "grep -c 'a b'",
		`"type":"function_call","name":"shell_command","arguments":"{\"command\":\"npm i\"}"`:                  "npm i",
		`"type":"function_call","name":"exec_command","arguments":"{\"cmd\":\"npm i\"}"`:                       "npm i",
		`"type":"custom_tool_call","name":"apply_patch","input":"*** Begin Patch"`:                             "*** Begin Patch",
	} {
		if got := story(rowsOf(t, "codex", `{"type":"response_item","payload":{`+payload+`}}`)); got != want {
			t.Errorf("%s: got %q, want %q", payload, got, want)
		}
	}
}

func TestABadRowCostsOnlyItself(t *testing.T) {
	const good = `{"type":"user","message":{"content":"hi"}}`
	rows := rowsOf(t, "claude", strings.Join([]string{
		"\ufeff" + good + "\r", `{"type":"user","message":{"content":"` + strings.Repeat("x", MaxRow) + `"}}`, good[:30], `{"type":"novel"}`, "",
		`{"a":` + strings.Repeat("[", MaxRow-10), "[1]", "\xff\xfe", "\x00\x00" + good, good[:30],
	}, "\n"))
	if got, want := story(rows), "user: hi | huge | cut | unknown | cut | cut | cut | user: hi | cut"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if last := rows[len(rows)-1]; last.Line() != 10 || !last.Open {
		t.Errorf("the last row is %+v", last)
	}
}

func FuzzRowsCoverTheFile(f *testing.F) {
	for _, name := range []string{"claude-terminal", "codex", "pi"} {
		for line := range strings.Lines(transcripttest.Recorded(f, name, "/app")) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range formats() {
			end, rows := int64(0), rowsOf(t, format.harness, text)
			for i, row := range rows {
				if row.Start.Offset != end || row.Line() != i+1 {
					t.Fatalf("row %d starts at %+v, after %d", i+1, row.Start, end)
				}
				end += row.Size
			}
			if end != int64(len(text)) {
				t.Fatalf("%d of %d bytes", end, len(text))
			}
		}
	})
}
