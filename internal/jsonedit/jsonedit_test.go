package jsonedit_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"worldmodel/internal/jsonedit"
)

type path = jsonedit.Path

func edited(t *testing.T, text string, edit func(*jsonedit.Document)) string {
	t.Helper()
	doc, err := jsonedit.Parse(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	edit(doc)
	result, err := doc.Text()
	if err != nil {
		t.Fatalf("%q became %q: %v", text, result, err)
	}
	return result
}

func TestWhatIsAddedFollowsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		"":                              "{\n  \"n\": {\n    \"k\": [\"<a>\", 1]\n  }\n}\n",
		`{"a":1}`:                       `{"a":1,"n":{"k":["<a>",1]}}`,
		`{ "a": 1 }`:                    `{ "a": 1, "n": {"k": ["<a>", 1]} }`,
		"{\r\n\t\"a\" : 1\r\n}":         "{\r\n\t\"a\" : 1,\r\n\t\"n\" : {\r\n\t\t\"k\" : [\"<a>\", 1]\r\n\t}\r\n}",
		"{\n    \"n\": {}\n}":           "{\n    \"n\": {\n        \"k\": [\"<a>\", 1]\n    }\n}",
		"{\n \"n\": {\"z\": 0}\n}":      "{\n \"n\": {\"z\": 0, \"k\": [\"<a>\", 1]}\n}",
		"{\n \"n\": {\"k\": 0}\n}":      "{\n \"n\": {\"k\": [\"<a>\", 1]}\n}",
		"{\n \"a\": 1 // why, \n}":      "{\n \"a\": 1, // why, \n \"n\": {\n  \"k\": [\"<a>\", 1]\n }\n}",
		"{\"n\": {\"z\": 0, /* c */ }}": "{\"n\": {\"z\": 0, /* c */ \"k\": [\"<a>\", 1], }}",
	} {
		got := edited(t, before, func(d *jsonedit.Document) { d.Set(path{"n", "k"}, []any{"<a>", 1}) })
		if got != want {
			t.Errorf("%q\n got %q\nwant %q", before, got, want)
		}
	}
}

func TestDeletingKeepsNeighboursAndComments(t *testing.T) {
	for before, want := range map[string]string{
		`{"x": 1, "a": 2}`:                            `{"a": 2}`,
		`{"a": 1, "x": 2, "b": 3}`:                    `{"a": 1, "b": 3}`,
		`{"a": 1, "x": 2}`:                            `{"a": 1}`,
		"{\n  \"x\": 1\n}\n":                          "{}\n",
		"{\r\n  \"x\": 1,\r\n  \"a\": 2\r\n}":         "{\r\n  \"a\": 2\r\n}",
		"{\n  // above\n  \"x\": 1 // beside\n}":      "{\n  // above\n  // beside\n}",
		"{\n  \"a\": 1, // one, two\n  \"x\": 2}":     "{\n  \"a\": 1 // one, two\n  }",
		`{"a": "\"x\": 1", "b": 1e400, "\u0078": []}`: `{"a": "\"x\": 1", "b": 1e400}`,
	} {
		if got := edited(t, before, func(d *jsonedit.Document) { d.Delete(path{"x"}) }); got != want {
			t.Errorf("%q\n got %q\nwant %q", before, got, want)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":        "line 3: not valid JSON",
		"{}\n{}":                        "line 2: not valid JSON",
		"{\"a\": [\n,]}":                "line 2: not valid JSON",
		"// c\r{\"a\": 1}\r":            "line 1: a comment must end with a line feed",
		"\n[]":                          "line 2: the file must hold one object",
		"{\n\n// c\n}":                  "line 3: a comment",
		"{\n\"b\": 1,\n}":               "line 2: a trailing comma",
		"{\n\"a\": null}":               `line 2: "a" must be an object`,
		"{\"a\": {},\n\"a\": {}}":       `line 2: "a" is given twice`,
		strings.Repeat(`{"a":`, 50_000): "line 1: not valid JSON",
	} {
		doc, err := jsonedit.Parse(text)
		if err == nil {
			err = doc.Fits(jsonedit.Plain)
		}
		if err == nil {
			err = doc.WantObject(path{"a"})
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestACommaInACommentIsNoTrailingComma(t *testing.T) {
	for text, fits := range map[string]bool{
		"{\"a\": 1 // one,\n}": true, "{/* a, // b,\n, */}": true, "{} // end,": true,
		"{\"a\": 1, // one\n}": false, "{\"a\": [1/**/,]}": false,
	} {
		doc, err := jsonedit.Parse(text)
		if err != nil || doc.Fits(jsonedit.WithTrailingCommas) != nil || (doc.Fits(jsonedit.WithComments) == nil) != fits {
			t.Errorf("%q is misjudged: %v", text, err)
		}
	}
}

// randomObject has no empty container, whose inner blanks cannot be told after an edit.
func randomObject(r *rand.Rand) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	end, unit, colon := pick("\n", "\r\n"), pick("  ", "    ", "\t"), pick(":", ": ", " : ")
	var container func(indent string, object, spread bool) string
	container = func(indent string, object, spread bool) string {
		text, count, trailing := "", 1+r.IntN(3), r.IntN(6) == 0
		for i := range count {
			if spread {
				text += pick("", "", "", end+indent+unit+"// a, b ]") + end + indent + unit
			} else if i > 0 {
				text += " "
			}
			if object {
				text += fmt.Sprintf(`"k%d"%s`, i, colon)
			}
			if len(indent) < 2*len(unit) && r.IntN(2) == 0 {
				text += container(indent+unit, r.IntN(2) == 0, spread && r.IntN(4) > 0)
			} else {
				text += pick(`12345678901234567890`, `1.0e+2`, `"é\\"`, `"// ,}"`, `null`)
			}
			if i < count-1 || trailing {
				text += ","
			}
			if spread {
				text += pick("", "", "", " // c ", " /* , */")
			}
		}
		if spread {
			text += end + indent
		}
		if object {
			return "{" + text + "}"
		}
		return "[" + text + "]"
	}
	return pick("", end) + container("", true, r.IntN(4) > 0) + pick("", end)
}

func TestAddingThenDeletingIsTheIdentity(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := randomObject(r)
		var at path
		added := edited(t, text, func(d *jsonedit.Document) {
			value := map[string]any{"a": []any{map[string]any{"b": 1}}}
			switch first := d.Get(path{"k0"}); {
			case first.IsArray():
				at = path{"k0"}.Index(len(first.Array()))
				d.Append(path{"k0"}, value)
			case first.IsObject():
				at = path{"k0", "new"}
				d.Set(at, value)
			default:
				at = path{"new"}
				d.Set(at, value)
			}
		})
		if back := edited(t, added, func(d *jsonedit.Document) { d.Delete(at) }); back != text || added == text {
			t.Fatalf("%q\nbecame %q\nthen %q", text, added, back)
		}
	}
}
