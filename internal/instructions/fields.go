package instructions

import (
	"slices"
	"strings"
	"unicode"
)

// field is one `key: value` line, with the items listed under it. It is not YAML, which would refuse `files: *.py`.
type field struct {
	key    string // in lower case
	line   int
	value  string   // as written
	listed []string // the lines "- item" below it
}

// cutField splits a line at its first colon.
func cutField(line string, number int) (field, bool) {
	key, value, found := strings.Cut(line, ":")
	key = strings.TrimSpace(key)
	isName := key != "" && key[0] != '-' && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
	return field{key: strings.ToLower(key), line: number, value: strings.TrimSpace(value)}, found && isName
}

// readFields returns the fields of some lines, of which the first has the number first, and the number of the first
// line that is no part of one, or 0.
func readFields(lines []string, first int) (fields []field, stray int) {
	keyIndent := 0
	for i, line := range lines {
		text := strings.TrimSpace(line)
		item, isItem := strings.CutPrefix(text, "- ")
		next, isField := cutField(text, first+i)
		last := len(fields) - 1
		switch {
		case text == "" || text[0] == '#':
		case last >= 0 && isItem && fields[last].value == "":
			fields[last].listed = append(fields[last].listed, strings.TrimSpace(item))
		case last >= 0 && indent(line) > keyIndent && (!isField || fields[last].isFolded()):
			fields[last].listed = append(fields[last].listed, text)
		case isField:
			fields, keyIndent = append(fields, next), indent(line)
		case stray == 0:
			stray = first + i
		}
	}
	return fields, stray
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (f field) isFolded() bool { return slices.Contains([]string{">", ">-", "|", "|-"}, f.value) }

// text returns the value as one string, with the lines that continue it.
func (f field) text() string {
	if f.isFolded() {
		f.value = ""
	}
	return unquote(strings.TrimSpace(f.value + " " + strings.Join(f.listed, " ")))
}

// values returns each item of a list, or the one value. Without quotes, [a-z] is no list if bare is false.
func (f field) values(bare bool) []string {
	inner, opens := strings.CutPrefix(f.value, "[")
	inner, closes := strings.CutSuffix(strings.TrimSpace(inner), "]")
	items := slices.Clone(f.listed)
	switch {
	case opens && closes && (bare || strings.IndexAny(inner, `"'`) == 0):
		items = splitAtCommas(inner)
	case f.value != "" && f.value != "[":
		return []string{f.text()}
	case f.value == "[":
		items = splitAtCommas(strings.TrimSuffix(f.text()[1:], "]"))
	}
	for i, item := range items {
		items[i] = unquote(item)
	}
	return items
}

// splitAtCommas leaves the commas in quotes and braces alone.
func splitAtCommas(text string) (items []string) {
	var quote byte
	depth, start := 0, 0
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || text[i] == ',' && quote == 0 && depth == 0:
			if item := strings.TrimSpace(text[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		case quote != 0:
			if text[i] == quote {
				quote = 0
			}
		case text[i] == '"' || text[i] == '\'':
			quote = text[i]
		case text[i] == '{':
			depth++
		case text[i] == '}' && depth > 0:
			depth--
		}
	}
	return items
}

func unquote(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}
