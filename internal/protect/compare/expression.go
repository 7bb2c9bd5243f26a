package compare

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// maxTexts bounds the texts for one expression, or for a part of one.
const maxTexts = 64

// textsMatching returns texts that between them take each branch of an expression, the plainest first.
func textsMatching(expression string) []string {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil
	}
	return texts(tree)
}

func texts(e *syntax.Regexp) (all []string) {
	switch e.Op {
	case syntax.OpLiteral:
		all = []string{string(e.Rune)}
		if e.Flags&syntax.FoldCase != 0 {
			all = []string{strings.ToLower(all[0]), strings.ToUpper(all[0])}
		}
	case syntax.OpCharClass:
		all = members(e.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		all = []string{"a", "-"}
	case syntax.OpCapture, syntax.OpAlternate:
		for _, branch := range e.Sub {
			all = append(all, texts(branch)...)
		}
	case syntax.OpStar, syntax.OpQuest:
		all = append([]string{""}, texts(e.Sub[0])...)
	case syntax.OpPlus:
		all = repeated(texts(e.Sub[0]), 1, 2)
	case syntax.OpRepeat:
		all = repeated(texts(e.Sub[0]), e.Min, max(e.Min, e.Max))
	case syntax.OpConcat:
		all = joined(e.Sub)
	default:
		all = []string{""}
	}
	return all[:min(len(all), maxTexts)]
}

// members returns the ends of each range that a person could type, or else the first character.
func members(ranges []rune) (all []string) {
	if len(ranges) == 0 {
		return []string{""}
	}
	for _, r := range ranges {
		if r < unicode.MaxASCII && (unicode.IsPrint(r) || r == '\t') && !slices.Contains(all, string(r)) {
			all = append(all, string(r))
		}
	}
	if len(all) == 0 {
		return []string{string(ranges[0])}
	}
	return all
}

func repeated(parts []string, least, most int) (all []string) {
	for _, count := range slices.Compact([]int{least, most}) {
		for _, part := range parts {
			all = append(all, strings.Repeat(part, count))
		}
	}
	return all
}

// joined varies one part at a time, since all combinations could be too many.
func joined(parts []*syntax.Regexp) []string {
	choices, first := make([][]string, len(parts)), make([]string, len(parts))
	for i, part := range parts {
		choices[i] = texts(part)
		first[i] = choices[i][0]
	}
	all := []string{strings.Join(first, "")}
	for i := range parts {
		for _, choice := range choices[i][1:] {
			if len(all) < maxTexts {
				all = append(all, strings.Join(first[:i], "")+choice+strings.Join(first[i+1:], ""))
			}
		}
	}
	return all
}
