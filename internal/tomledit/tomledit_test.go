package tomledit_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"worldmodel/internal/tomledit"
)

var table = tomledit.Table{Parent: "servers", Name: "ours"}

var samples = []string{
	"",
	"\n",
	"# only a comment",
	"model = \"x\"   # why\n\n[servers.docs]\ncommand = \"docs\"",
	"a = 1\r\n\r\n[servers]\r\ndocs.command = 'x'\r\n\r\n",
	"servers.docs.command = 'x'\nn = nan\nwhen = 2020-01-01T00:00:00+02:00\n",
	"prompt = '''\n[servers.ours]\ncommand = 'x'\n'''\nlists = [\n  [\"servers\"],\n]\n[[other]]\n",
	"servers = { docs = { command = \"}\" } } # inline\n",
	"servers = {}\n",
	"[profile]\nservers = { ours = 1 }\n",
}

func roundTrip(t *testing.T, text string) (back string, refused error) {
	t.Helper()
	added, err := table.Add(text, `command = "c"`, `args = ["}"]`)
	if err != nil {
		return "", err
	}
	if value, err := table.Get(added); err != nil || value.(map[string]any)["command"] != "c" {
		t.Fatalf("%q holds %v: %v", added, value, err)
	}
	return table.Remove(added)
}

func TestAddingThenRemovingIsTheIdentity(t *testing.T) {
	for _, text := range samples {
		if back, err := roundTrip(t, text); err != nil || back != text {
			t.Errorf("%q became %q: %v", text, back, err)
		}
	}
}

func TestRemovingTakesEverySpellingAndKeepsComments(t *testing.T) {
	for before, want := range map[string]string{
		"a = 1\n\n[servers.ours]\nc = 1\n\n# theirs\n[b]\n\n[servers.ours.env]\nk = [\n1]\n": "a = 1\n\n# theirs\n[b]\n",
		"[ \"servers\" . 'ours' ] # ours\nc = 1\n[b]\n":                                      "[b]\n",
		"[servers]\nours = { c = { d = 1 } }\nb.c = 1\n":                                     "[servers]\nb.c = 1\n",
		"servers.ours.c = 1\nservers.ours2.c = 1\n":                                          "servers.ours2.c = 1\n",
	} {
		if got, err := table.Remove(before); err != nil || got != want {
			t.Errorf("%q\n got %q (%v)\nwant %q", before, got, err, want)
		}
	}
}

func TestReplacingKeepsTheTablesOtherKeys(t *testing.T) {
	got, err := table.Replace("[servers.ours]\r\nc = [\r\n1]\r\nenv = 2 # mine\r\n", `c = "new"`)
	if want := "[servers.ours]\r\nc = \"new\"\r\nenv = 2 # mine\r\n"; err != nil || got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestReplacingKeepsTheOtherKeysOfATableThatIsWrittenAnew(t *testing.T) {
	want := map[string]any{"c": "new", "wait": int64(60), "env": map[string]any{"K": "v"}}
	for _, text := range []string{
		"[servers]\nours = { c = 'old', wait = 60, env = { K = 'v' } }\n",
		"[servers.ours]\nwait = 60\n[servers.ours.env]\nK = 'v'\n",
	} {
		after, err := table.Replace(text, `c = "new"`)
		if got, _ := table.Get(after); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q became %q (%v)", text, after, err)
		}
	}
}

func TestWhatCannotBeEditedIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\nb = \n":        "line 2: not valid TOML",
		"a = 1\nservers = 3\n": "line 2: servers must be a table",
		"\n[[servers]]\n":      "line 2: servers must be a table",
		"a = [\n" + strings.Repeat("1,\n", 6000) + "]": "line 1: a value must be shorter",
	} {
		if _, err := table.Add(text, "c = 1"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzAddingThenRemovingIsTheIdentity(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if back, refused := roundTrip(t, text); refused == nil && back != text {
			t.Fatalf("%q became %q", text, back)
		}
	})
}

// without prints what a text means apart from the table.
func without(t *testing.T, text string) string {
	t.Helper()
	var all map[string]any
	if err := tomledit.Decode(text, &all); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	if parent, ok := all[table.Parent].(map[string]any); ok {
		if delete(parent, table.Name); len(parent) == 0 {
			delete(all, table.Parent)
		}
	}
	return fmt.Sprintf("%q", all)
}

func FuzzAnEditIsRefusedOrChangesOnlyTheTable(f *testing.F) {
	for _, text := range samples {
		f.Add(text, "c")
		if added, err := table.Add(text, `command = "c"`, `args = ["}"]`); err == nil {
			f.Add(added, "a \"b\"\n")
		}
	}
	f.Add("[ \"servers\" . 'ours' ] # ours\n'command' = '''\n'''\n[b]\n[servers.ours.env]\nk = [\n1]", "")
	f.Fuzz(func(t *testing.T, text, command string) {
		if old, _ := table.Get(text); old == nil || !utf8.ValidString(command) {
			return
		}
		check := func(after string, want any) {
			if got, _ := table.Get(after); !reflect.DeepEqual(got, want) || without(t, after) != without(t, text) {
				t.Fatalf("%q became %q, want %q", text, after, want)
			}
		}
		values := map[string]any{"command": command, "env": map[string]any{command: []any{"a"}}}
		if after, err := table.Rewrite(text, values); err == nil {
			check(after, values)
		}
		if after, err := table.Remove(text); err == nil {
			check(after, nil)
		}
		if after, err := table.Replace(text, `command = "new"`); err == nil {
			got, _ := table.Get(after)
			if check(after, got); got.(map[string]any)["command"] != "new" {
				t.Fatalf("%q became %q", text, after)
			}
		}
	})
}

func TestReplacingAValueKeepsItsComment(t *testing.T) {
	got, err := tomledit.Table{Parent: "a", Name: "b"}.Replace("[a.b]\r\nc = \"x # y\"  # mine\r\n", `c = "z"`)
	if want := "[a.b]\r\nc = \"z\"  # mine\r\n"; got != want || err != nil {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
