package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/overlay"
)

func (r *runner) parameter(p *syntax.ParamExp) []string {
	if p.Param == nil || p.Excl || p.Length || p.Slice != nil || !r.enter() {
		r.substitutionsIn(p)
		return []string{unknown}
	}
	defer r.leave()
	r.steps-- // only its depth counts
	values := r.elements(p)
	if p.Repl == nil && p.Exp == nil {
		return values
	}
	if len(values) != 1 {
		r.substitutionsIn(p)
		return []string{unknown}
	}
	if p.Repl != nil {
		return []string{r.replaced(values[0], p.Repl)}
	}
	return []string{r.operated(p.Param.Value, values[0], p.Exp)}
}

func (r *runner) elements(p *syntax.ParamExp) []string {
	values, index := r.lookup(p.Param.Value), "0"
	if word, ok := p.Index.(*syntax.Word); ok {
		index = r.literal(word)
	} else if p.Index != nil {
		index = unknown
	} else if p.Param.Value == "@" || p.Param.Value == "*" {
		index = p.Param.Value
	}
	switch at, err := strconv.Atoi(index); {
	case index == "@":
		return values
	case index == "*" && r.files.Spend(len(values)*16):
		return []string{r.counted(strings.Join(values, " "))}
	case err == nil && at >= 0 && at < len(values):
		return values[at : at+1]
	case len(values) == 0:
		return []string{""}
	}
	return []string{unknown}
}

func (r *runner) operated(name, value string, exp *syntax.Expansion) string {
	if !overlay.Known(value) {
		r.literal(exp.Word)
		return unknown
	}
	switch exp.Op {
	case syntax.DefaultUnsetOrNull, syntax.AssignUnsetOrNull:
		if value == "" {
			if value = r.literal(exp.Word); exp.Op == syntax.AssignUnsetOrNull {
				r.set(name, value)
			}
		}
		return value
	case syntax.AlternateUnsetOrNull:
		if value == "" {
			return ""
		}
		return r.literal(exp.Word)
	case syntax.DefaultUnset, syntax.AssignUnset, syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if value != "" {
			return value
		}
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		return r.trimmed(value, r.pattern(exp.Word), exp.Op)
	case syntax.UpperAll:
		return strings.ToUpper(value)
	case syntax.LowerAll:
		return strings.ToLower(value)
	}
	return unknown
}

func (r *runner) trimmed(value, pattern string, op syntax.ParExpOperator) string {
	if !overlay.Known(pattern) || len(value) > overlay.MaxPathLength {
		return unknown
	}
	prefix := op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix
	for n := range len(value) + 1 {
		if op == syntax.RemLargePrefix || op == syntax.RemSmallSuffix {
			n = len(value) - n
		}
		if prefix && r.matches(pattern, value[:n]) {
			return value[n:]
		}
		if !prefix && r.matches(pattern, value[n:]) {
			return value[:n]
		}
	}
	return value
}

// replaced handles ${name/old/new} where old is plain text.
func (r *runner) replaced(value string, replace *syntax.Replace) string {
	old, with := r.pattern(replace.Orig), r.literal(replace.With)
	if old == "" || old[0] == '#' || old[0] == '%' || hasWildcard(old) || !overlay.Known(value+old) || strings.Contains(with, "&") {
		return unknown
	}
	old, count := unescapePattern(old), 1
	if replace.All {
		count = strings.Count(value, old)
	}
	if !r.files.Spend(len(value) + count*len(with)) {
		return unknown
	}
	return strings.Replace(value, old, with, count)
}
