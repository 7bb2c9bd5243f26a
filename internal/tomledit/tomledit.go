// Package tomledit adds, changes and removes one table in TOML that people wrote. It edits the text, so every other byte stays,
// and parses the result to prove that nothing else changed its meaning.
package tomledit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"worldmodel/internal/textfile"

	"github.com/BurntSushi/toml"
)

// Table names a table by its parent and its own name, both bare keys.
type Table struct{ Parent, Name string }

func (t Table) String() string { return t.Parent + "." + t.Name }

// Decode parses text, with an error that names the line.
func Decode(text string, into any) error {
	_, err := toml.Decode(text, into)
	if syntax := (toml.ParseError{}); errors.As(err, &syntax) {
		return fmt.Errorf("line %d: not valid TOML: %s", syntax.Position.Line, syntax.Message)
	}
	return err
}

// Get returns the table's value, or nil.
func (t Table) Get(text string) (any, error) {
	var all map[string]any
	err := Decode(text, &all)
	parent, _ := all[t.Parent].(map[string]any)
	return parent[t.Name], err
}

// Add adds the table, which must not exist, with the given `key = value` pairs.
func (t Table) Add(text string, pairs ...string) (string, error) {
	statements, err := split(text)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(statements, t.closesParent); i >= 0 {
		return t.addInline(text, statements, i, pairs)
	}
	end := textfile.LineEnd(text)
	table := "[" + t.String() + "]" + end + strings.Join(pairs, end)
	switch {
	case text == "":
		table += end
	case strings.HasSuffix(text, "\n"):
		table = end + table + end
	default: // a file without a last line end stays so, which lets Remove give it back
		table = end + end + table
	}
	return t.verified(text, text+table, true)
}

// closesParent reports whether a statement gives the parent a form that no later header may extend.
func (t Table) closesParent(s Statement) bool {
	return slices.Equal(s.Key, []string{t.Parent}) && (!s.IsHeader || strings.HasPrefix(strings.TrimSpace(s.Text), "[["))
}

func (t Table) addInline(text string, statements []Statement, i int, pairs []string) (string, error) {
	head, value, _ := strings.Cut(statements[i].Text, "=")
	gap, inside, found := strings.Cut(value, "{")
	if !found || strings.TrimSpace(gap) != "" {
		return "", fmt.Errorf("line %d: %s must be a table", 1+strings.Count(Join(statements[:i]), "\n"), t.Parent)
	}
	added := t.inlineStart() + strings.Join(pairs, ", ") + " }"
	if !strings.HasPrefix(strings.TrimSpace(inside), "}") {
		added += ","
	}
	statements[i].Text = head + "=" + gap + "{" + added + inside
	return t.verified(text, Join(statements), true)
}

func (t Table) inlineStart() string { return " " + t.Name + " = { " }

// Replace gives keys of the table new values, from `key = value` pairs. The table's other keys stay.
func (t Table) Replace(text string, pairs ...string) (string, error) {
	statements, err := split(text)
	if err != nil {
		return "", err
	}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, " =")
		i := slices.IndexFunc(statements, func(s Statement) bool { return slices.Equal(s.Key, []string{t.Parent, t.Name, key}) })
		if i < 0 {
			return t.writeAnew(text, pairs)
		}
		head, old, _ := strings.Cut(statements[i].Text, "=")
		statements[i].Text = head + "=" + value + afterValue(old)
	}
	return t.verified(text, Join(statements), true)
}

// afterValue returns the comment and the line end that follow a value. Only the parser can tell a # in a string.
func afterValue(text string) string {
	for i := range len(text) {
		if text[i] == '#' && Decode("x ="+text[:i], new(any)) == nil {
			return text[len(strings.TrimRight(text[:i], " \t")):]
		}
	}
	return text[len(strings.TrimRight(text, "\r\n")):]
}

// writeAnew is Replace for a table in which a key has no line of its own, such as an inline one.
func (t Table) writeAnew(text string, changed []string) (string, error) {
	entry, _ := t.Get(text) // Remove reports a text that does not parse
	others, _ := entry.(map[string]any)
	for _, pair := range changed {
		key, _, _ := strings.Cut(pair, " =")
		delete(others, key)
	}
	text, err := t.Remove(text)
	if err != nil {
		return "", err
	}
	return t.Add(text, slices.Concat(changed, pairs(others))...)
}

// Remove removes the table and those below it. Lines that hold only a comment stay.
func (t Table) Remove(text string) (string, error) {
	statements, err := split(text)
	if err != nil {
		return "", err
	}
	var kept []Statement
	for _, s := range statements {
		switch {
		case t.closesParent(s):
			s.Text = t.withoutInline(s.Text)
			kept = append(kept, s)
		case !s.IsBelow(t.Parent, t.Name):
			kept = append(kept, s)
		case s.IsHeader && len(kept) > 0 && strings.TrimSpace(kept[len(kept)-1].Text) == "":
			kept = kept[:len(kept)-1]
		}
	}
	rest := Join(kept)
	if !strings.HasSuffix(text, "\n") && strings.HasSuffix(rest, "\n") {
		rest = strings.TrimSuffix(strings.TrimSuffix(rest, "\n"), "\r")
	}
	return t.verified(text, rest, false)
}

// withoutInline undoes addInline.
func (t Table) withoutInline(statement string) string {
	head, rest, found := strings.Cut(statement, "{"+t.inlineStart())
	for i := range len(rest) {
		if found && rest[i] == '}' && Decode("x = {"+rest[:i+1], new(any)) == nil {
			return head + "{" + strings.TrimPrefix(rest[i+1:], ",")
		}
	}
	return statement
}

// verified returns after if it has the table or not, as wanted, and otherwise means what before means.
func (t Table) verified(before, after string, wanted bool) (string, error) {
	old, _, _ := t.rest(before)
	rest, has, err := t.rest(after)
	if err != nil || has != wanted || rest != old {
		return "", fmt.Errorf("%s is in a form that cannot be edited safely and must be written as [%s.NAME] tables", t.Parent, t.Parent)
	}
	return after, nil
}

// rest prints what text holds apart from the table. Printed, a NaN equals itself.
func (t Table) rest(text string) (rest string, has bool, err error) {
	all := map[string]any{}
	err = Decode(text, &all)
	if parent, ok := all[t.Parent].(map[string]any); ok {
		_, has = parent[t.Name]
		if delete(parent, t.Name); len(parent) == 0 {
			delete(all, t.Parent)
		}
	}
	return fmt.Sprintf("%#v", all), has, err
}
