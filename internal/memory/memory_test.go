package memory

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const fullLine = `{"id":"mine","text":"a <b> & é","kind":"decision","key":"k","file":"a/b.go","ref":"r",` +
	`"at":"1969-01-02T03:04:05.5+02:00","until":"2020-01-01T00:00:00Z","recorded_at":"2019-01-01T00:00:00Z",` +
	`"ended_at":"2021-01-01T00:00:00Z","superseded_by":"next","asserted_by":"codex","confirmer":"ana","confidence":0,` +
	`"evidence_type":"test","evidence":[{"session":"s","event":"e","file":"f","line":3}],"source_count":0,` +
	`"source_tools":["pi"],"extra":null,"tags":{"z":[12345678901234567890.0],"a":"<"}}`

var now = time.Date(2025, 3, 14, 0, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func importAndExport(input string) (lines []string, err error) {
	err = ReadLines(iotest.HalfReader(strings.NewReader(input)), now, func([]byte) (bool, error) { return false, nil }, func(in Incoming) error {
		line, err := in.Memory.Export()
		lines = append(lines, string(line))
		return err
	})
	return lines, err
}

func roundTrip(t *testing.T, input string) []string {
	t.Helper()
	lines, err := importAndExport(input)
	must(t, err)
	return lines
}

func TestEveryFieldComesBackAsItWasGiven(t *testing.T) {
	if got := roundTrip(t, fullLine); got[0] != fullLine {
		t.Errorf("got  %s\nwant %s", got[0], fullLine)
	}
}

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	const plain = `{"text":"café","at":"2024-05-06T00:00:00Z","confidence":0.5,"ref":"7","key":"k","source_tools":["pi"]}` + "\n" + `{"text":"two"}` + "\n"
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, mark).NewEncoder().String(plain)
		must(t, err)
		return text
	}
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	for name, input := range map[string]string{
		"marks":              swap("{", "\uFEFF{"),
		"CRLF":               swap("\n", "\r\n"),
		"CR":                 swap("\n", "\r"),
		"blank lines":        swap("\n", " \n\n\t\n"),
		"comments, a fence":  "```jsonl\n# exported today\n  // by hand\n" + plain + "```\n",
		"spaces in names":    swap(`"k"`, `" k "`),
		"no last line end":   strings.TrimSpace(plain),
		"UTF-16LE":           utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":           utf16(unicode.BigEndian, unicode.UseBOM),
		"unmarked UTF-16LE":  utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"unmarked UTF-16BE":  utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"capitals and nulls": swap(`"text"`, `"file":null,"until":"","Text"`),
		"looser types":       swap("0.5", `"0.5"`, `"7"`, "7", `["pi"]`, `"pi"`),
		"a date":             swap("T00:00:00Z", ""),
		"no zone":            swap("T00:00:00Z", " 00:00"),
	} {
		if got, want := roundTrip(t, input), roundTrip(t, plain); !slices.Equal(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestABadLineIsNamedWithItsCause(t *testing.T) {
	for line, cause := range map[string]string{
		`{"text":"cut`:                                              "unexpected end",
		`[{"text":"a"}]`:                                            "jq -c",
		`text,ref`:                                                  "JSON object",
		`{"fact":"a"}`:                                              `no "text"`,
		`{"text":" "}`:                                              "needs some text",
		`{"text":["a"]}`:                                            "must be a string",
		`{"text":"a","TEXT":"b"}`:                                   "twice",
		"{\"text\":\"caf\xe9\"}":                                    "not UTF-8",
		`{"text":"a","at":"01/02/2024"}`:                            "must be a time",
		`{"text":"a","confidence":80}`:                              "between 0 and 1",
		`{"text":"a","confidence":"NaN"}`:                           "between 0 and 1",
		`{"text":"a","source_count":1.5}`:                           "whole number",
		`{"text":"a","kind":"note"}`:                                "none of",
		`{"text":"a","id":"two words"}`:                             "one word",
		`{"text":"a","id":"first"}`:                                 "line 1 has the id",
		`{"text":"a","id":"password=hunter2"}`:                      "looks like a secret",
		`{"text":"a","until":"2999-01-01"}`:                         "future",
		`{"text":"a","evidence":[{"url":"x"}]}`:                     "only session",
		`{"text":"` + strings.Repeat("a", MaxText+1) + `"}`:         "the limit is",
		`{"text":"a","x":"` + strings.Repeat("a", MaxRecord) + `"}`: "together",
		strings.Repeat("[", maxLine+1):                              "longer than",
	} {
		_, err := importAndExport("{\"id\":\"first\",\"text\":\"good\"}\r\n\r\n" + line)
		if bad, ok := errors.AsType[*LineError](err); !ok || bad.Line != 3 || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40s: got %.200v, want line 3 and %q", line, err, cause)
		}
	}
}

func TestEqualLinesGetIdsOfTheirOwn(t *testing.T) {
	if lines := roundTrip(t, strings.Repeat(`{"text":"same"}`+"\n", 2)); lines[0] == lines[1] {
		t.Errorf("both are %s", lines[0])
	}
}

func TestNoFieldKeepsASecret(t *testing.T) {
	line := strings.ReplaceAll(`{"text":"§","key":"§","file":"§","ref":"§","superseded_by":"§","asserted_by":"§","confirmer":"§",`+
		`"evidence_type":"§","evidence":[{"session":"§","event":"§","file":"§"}],"source_tools":["§"],"§":1,"password":"hunter2 too",`+
		`"deep":{"kept" : [1,"§"],"§":true, "db_password": "hunter2"}}`+"\n"+`{"key":"db.password","text":"hunter2"}`+"\n"+`{"key":"api.key","text":"hunter2abc"}`, "§", "password=hunter2")
	got := strings.Join(roundTrip(t, line), "\n")
	if strings.Contains(got, "hunter2") || !strings.Contains(got, `{"kept" : [1,"password=[redacted]"],"password=[redacted]":true, "db_password": "[redacted]"}`) {
		t.Errorf("got %s", got)
	}
}

func TestTextsAreTheSameAcrossCaseSpacingAndFinalPunctuation(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"Deploys need the `releaseGate` flag.", " deploys  need the\nreleasegate flag"}: true,
		{"ÉTÉ !", "été"}: true, {"完了。", "完了"}: true,
		{"never git add .", "never git add"}: false, {"use C++", "use C"}: false, {"port 80.80", "port 8080"}: false, {"?", "!"}: false,
	} {
		if SameText(pair[0], pair[1]) != same {
			t.Errorf("%q: want %v", pair, same)
		}
	}
}

func TestAFileIsNamedFromTheRoot(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "src")
	must(t, errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(root, "top.go"), nil, 0o600)))
	paths := map[string]string{"new.go": "src/new.go", "../top.go": "top.go", "top.go": "top.go", filepath.Join(dir, "a"): "src/a", "../../out": ""}
	if link := filepath.Join(t.TempDir(), "link"); os.Symlink(root, link) == nil {
		paths[filepath.Join(link, "src", "b")] = "src/b"
	}
	for path, want := range paths {
		if got, err := FileIn(root, dir, path); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q and %v, want %q", path, got, err, want)
		}
	}
}

func FuzzWhatImportsExportsAndImportsTheSame(f *testing.F) {
	f.Add(fullLine)
	f.Add("\uFEFF{\"text\":\"token=abc123def\",\"x\":{\"password\":12345},\"until\":\"2020-01-01\"}\r\n")
	f.Fuzz(func(t *testing.T, input string) {
		if once, err := importAndExport(input); err == nil {
			if twice := roundTrip(t, strings.Join(once, "\n")); !slices.Equal(once, twice) {
				t.Errorf("%s became %s", once, twice)
			}
		}
	})
}
