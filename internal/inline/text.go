package inline

import (
	"strconv"
	"strings"
	"unicode"

	"worldmodel/internal/overlay"
)

func (e *evaluator) textMethod(s, name string, args arguments) value {
	switch {
	case name == "toString" || name == "encode" || name == "decode":
		return text(s)
	case name == "join" && len(args) == 1:
		return e.joinList(args[0], s)
	case len(args) == 0 && listed(name, "strip", "trim"):
		return text(strings.TrimSpace(s))
	case len(args) == 0 && listed(name, "lstrip", "trimStart"):
		return text(strings.TrimLeftFunc(s, unicode.IsSpace))
	case len(args) == 0 && listed(name, "rstrip", "trimEnd"):
		return text(strings.TrimRightFunc(s, unicode.IsSpace))
	case listed(name, "replace", "replaceAll"):
		return e.replace(s, name, args)
	}
	return value{}
}

func (e *evaluator) replace(s, name string, args arguments) value {
	old, with := args.text(0), args.text(1)
	if old == "" || !overlay.Known(old) || !overlay.Known(s) {
		return value{}
	}
	count := strings.Count(s, old)
	if limit, given := args.get(2, "count"); given {
		n, err := strconv.Atoi(limit.name())
		if count = min(count, n); err != nil {
			return value{}
		}
	} else if e.language == JavaScript && name == "replace" {
		count = 1
	}
	if !e.Files.Spend(len(s) + count*len(with)) {
		return value{}
	}
	return text(strings.Replace(s, old, with, count))
}

func (e *evaluator) joinList(list value, separator string) value {
	if list.kind != listValue {
		return value{}
	}
	parts := make([]string, len(list.items))
	for i, item := range list.items {
		if parts[i] = item.String(); !e.Files.Spend(16 + len(parts[i]) + len(separator)) {
			return value{}
		}
	}
	return text(strings.Join(parts, separator))
}

// dedent is Python's textwrap.dedent.
func dedent(s string) string {
	margin := len(s)
	for line := range strings.Lines(s) {
		if strings.TrimSpace(line) != "" {
			margin = min(margin, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	var out strings.Builder
	for line := range strings.Lines(s) {
		if strings.TrimSpace(line) == "" {
			out.WriteString(strings.TrimLeft(line, " \t"))
		} else {
			out.WriteString(line[margin:])
		}
	}
	return out.String()
}
