package tomledit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"worldmodel/internal/textfile"

	"github.com/BurntSushi/toml"
)

// Rewrite makes the table, which must exist, hold exactly these values. A key whose value stays keeps its text.
func (t Table) Rewrite(text string, values map[string]any) (string, error) {
	statements, err := split(text)
	if err != nil {
		return "", err
	}
	isOwnHeader := func(s Statement) bool { return s.IsHeader && len(s.Key) == 2 && s.IsBelow(t.Parent, t.Name) }
	if !slices.ContainsFunc(statements, isOwnHeader) { // an inline table is written anew
		if text, err = t.Remove(text); err != nil {
			return "", err
		}
		return t.Add(text, pairs(values)...)
	}
	entry, _ := t.Get(text)
	current, _ := entry.(map[string]any)
	changed := maps.Clone(values)
	maps.DeleteFunc(changed, func(key string, value any) bool { return current[key] != nil && inline(current[key]) == inline(value) })

	var kept []Statement
	for _, s := range statements {
		if len(s.Key) > 2 && s.IsBelow(t.Parent, t.Name) && (values[s.Key[2]] == nil || changed[s.Key[2]] != nil) {
			continue
		}
		if isOwnHeader(s) {
			end := textfile.LineEnd(text)
			header := strings.TrimRight(s.Text, "\r\n")
			s.Text = strings.Join(append([]string{header}, pairs(changed)...), end) + s.Text[len(header):]
		}
		kept = append(kept, s)
	}
	return t.verified(text, Join(kept), true)
}

// pairs puts plain values before lists and tables.
func pairs(values map[string]any) (plain []string) {
	var nested []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := inline(values[key])
		if pair := (toml.Key{key}).String() + " = " + value; strings.HasPrefix(value, "[") || strings.HasPrefix(value, "{") {
			nested = append(nested, pair)
		} else {
			plain = append(plain, pair)
		}
	}
	return append(plain, nested...)
}

// inline writes a value on one line, which the library does not do for a table.
func inline(value any) string {
	switch value := value.(type) {
	case map[string]any:
		return "{ " + strings.Join(pairs(value), ", ") + " }"
	case []map[string]any:
		return inlineList(value)
	case []any:
		return inlineList(value)
	}
	line, err := toml.Marshal(map[string]any{"x": value})
	if err != nil {
		return fmt.Sprint(value) // the check of the result refuses it
	}
	return strings.TrimSpace(strings.TrimPrefix(string(line), "x = "))
}

func inlineList[T any](values []T) string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = inline(value)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
