package shell

import (
	"fmt"
	"strconv"
	"strings"
)

// braces expands a{b,c} and {1..3}.
func (r *runner) braces(pattern string) []string {
	var done []string
	for todo := []string{pattern}; len(todo) > 0; {
		word := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		start, end, choices := r.firstBraces(word)
		if len(done)+len(todo)+len(choices) > maxFields || !r.files.Spend((len(word)+16)*len(choices)) {
			r.exceedFields()
			return []string{unknown}
		}
		if choices == nil {
			done = append(done, word)
		}
		for i := len(choices) - 1; i >= 0; i-- {
			todo = append(todo, word[:start]+choices[i]+word[end:])
		}
	}
	return done
}

func (r *runner) firstBraces(word string) (start, end int, choices []string) {
	for start = 0; start < len(word); start++ {
		if word[start] == '\\' {
			start++
		} else if word[start] == '{' && r.files.Spend(len(word)-start) {
			if end, choices = bracesAt(word, start); choices != nil {
				break
			}
		}
	}
	return start, end, choices
}

func bracesAt(word string, start int) (end int, choices []string) {
	depth, from := 0, start+1
	for i := start; i < len(word); i++ {
		switch c := word[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
		case c == ',' && depth == 1:
			choices, from = append(choices, word[from:i]), i+1
		case c == '}' && depth > 1:
			depth--
		case c == '}' && choices == nil:
			return i + 1, sequence(word[from:i])
		case c == '}':
			return i + 1, append(choices, word[from:i])
		}
	}
	return 0, nil
}

// sequence expands first..last or first..last..step, to at most one more than maxFields.
func sequence(text string) []string {
	parts := append(strings.SplitN(text, "..", 3), "1")
	if len(parts) < 3 {
		return nil
	}
	first, badFirst := strconv.ParseInt(parts[0], 10, 32)
	last, badLast := strconv.ParseInt(parts[1], 10, 32)
	step, badStep := strconv.ParseInt(parts[2], 10, 32)
	format := "%d"
	switch {
	case badStep != nil:
		return nil
	case badFirst != nil && badLast != nil && len(parts[0]) == 1 && len(parts[1]) == 1:
		first, last, format = int64(parts[0][0]), int64(parts[1][0]), "%c"
	case badFirst != nil || badLast != nil:
		return nil
	case len(parts[0]) > 1 && parts[0][0] == '0':
		format = "%0" + strconv.Itoa(min(max(len(parts[0]), len(parts[1])), 32)) + "d"
	}
	if step = max(step, -step, 1); first > last {
		step = -step
	}
	var items []string
	for n := first; n >= min(first, last) && n <= max(first, last) && len(items) <= maxFields; n += step {
		items = append(items, fmt.Sprintf(format, n))
	}
	return items
}
