package jsonedit_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"worldmodel/internal/jsonedit"
)

// The tests read a text without the libraries that the package uses.
var (
	stringOrComment       = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//[^\r\n]*|(?s:/\*.*?\*/)`)
	stringOrTrailingComma = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|,\s*[}\]]`)
)

func meaning(t *testing.T, text string) (value map[string]any, comments []string) {
	t.Helper()
	plain := stringOrComment.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '"' {
			return found
		}
		comments = append(comments, strings.TrimSpace(found))
		return " "
	})
	plain = stringOrTrailingComma.ReplaceAllStringFunc(plain, func(found string) string { return strings.TrimPrefix(found, ",") })
	if strings.TrimSpace(plain) == "" {
		return map[string]any{}, comments
	}
	decoder := json.NewDecoder(strings.NewReader(plain))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil || !json.Valid([]byte(plain)) {
		t.Fatalf("%q is taken for JSON: %v", text, err)
	}
	return value, comments
}

// editBoth makes one change, which choice picks, to a document and to its value. It reports whether old text was dropped.
func editBoth(doc *jsonedit.Document, object map[string]any, at path, choice uint) (drops bool) {
	keys := append(slices.Sorted(maps.Keys(object)), "new")
	key, kind, rest := keys[choice/4%uint(len(keys))], choice%4, choice/4/uint(len(keys))
	at = at.Key(key)
	old, had := object[key]
	if doc.Get(at).Exists() != had || had && isRepeated(doc, at) {
		return false
	}
	inner, isObject := old.(map[string]any)
	list, isList := old.([]any)
	switch {
	case kind == 0 && isObject:
		return editBoth(doc, inner, at, rest)
	case kind == 0 && len(list) > 0:
		i := int(rest % uint(len(list)))
		doc.Delete(at.Index(i))
		object[key] = slices.Delete(list, i, i+1)
		return true
	case kind == 1:
		doc.Delete(at)
		delete(object, key)
		return had
	case kind == 2 && (isList || !had):
		doc.Append(at, map[string]any{"a": true})
		object[key] = append(list, map[string]any{"a": true})
		return false
	}
	object[key] = map[string]any{"a": []any{"b"}}
	doc.Set(at, object[key])
	return had
}

// Callers refuse a key that is given twice.
func isRepeated(doc *jsonedit.Document, at path) bool {
	err := doc.WantObject(at)
	return err != nil && strings.HasSuffix(err.Error(), "must be merged")
}

func FuzzEditsChangeNothingElse(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		f.Add(randomObject(r), r.Uint(), r.Uint())
	}
	f.Add("// only a comment", uint(2), uint(1))
	f.Fuzz(func(t *testing.T, text string, first, second uint) {
		doc, err := jsonedit.Parse(text)
		if err != nil {
			return
		}
		for _, choice := range []uint{first, second} {
			want, comments := meaning(t, text)
			drops := editBoth(doc, want, nil, choice)
			after, err := doc.Text()
			if err != nil {
				t.Fatalf("%q became %q: %v", text, after, err)
			}
			if got, kept := meaning(t, after); !reflect.DeepEqual(got, want) || !drops && !slices.Equal(kept, comments) {
				t.Fatalf("%q became %q, want %v", text, after, want)
			}
			text = after
		}
	})
}
