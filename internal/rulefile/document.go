package rulefile

import (
	"fmt"
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

// document is what one text says.
type document struct {
	entries []*entry
	strays  []Problem // sound TOML that is no rule
	syntax  []Problem // what does not parse
}

func parseData(data []byte, shown string) document {
	text, _ := decode(data)
	return parse(text, shown)
}

// parse reads every rule whose own block is sound.
func parse(text, shown string) document {
	doc := parseBlocks(text, shown, false)
	if len(doc.syntax) == 0 {
		return doc
	}
	ours, theirs, conflict := sides(text)
	if conflict == 0 {
		if mended := parseBlocks(text, shown, true); len(mended.syntax) > 0 {
			return mended
		}
		return doc
	}
	doc = parseBlocks(ours, shown, true)
	doc.entries = append(doc.entries, parseBlocks(theirs, shown, true).entriesMissingFrom(doc)...)
	doc.syntax = append(doc.syntax, Problem{File: shown, Line: conflict, Text: conflictText})
	return doc
}

func parseBlocks(text, shown string, mend bool) document {
	var doc document
	blocks := outline(text, mend)
	if len(blocks) > maxRules {
		doc.syntax = []Problem{{File: shown, Line: blocks[maxRules].line, Text: fmt.Sprintf(
			"a file holds at most %d rules, and the rest is not read; merge rules by giving their keys lists", maxRules)}}
		blocks = blocks[:maxRules]
	}
	for _, b := range blocks {
		values, problem := b.parse(text)
		switch {
		case problem != nil && b.kind == inlineTable: // the key that holds it fails too
		case problem != nil:
			problem.File = shown
			doc.syntax = append(doc.syntax, *problem)
		case b.kind == ruleTable, b.kind == inlineTable:
			doc.entries = append(doc.entries, newEntry(b, text, onlyTable(values), shown))
		default:
			if fault := strayFault(b, values); fault != "" {
				doc.strays = append(doc.strays, Problem{File: shown, Line: b.line, Text: fault})
			}
		}
	}
	if !slices.ContainsFunc(blocks, aboutRules) {
		return doc.withoutQuotes()
	}
	assignIDs(doc.entries)
	return doc
}

// onlyTable returns the keys under the header of a block.
func onlyTable(values map[string]any) map[string]any {
	if len(values) != 1 { // [[rule]] and then [Rule.x]
		return values
	}
	for _, value := range values {
		switch table := value.(type) {
		case map[string]any:
			return table
		case []map[string]any:
			return table[0]
		}
	}
	return nil
}

// strayFault says what is wrong with a block that is no rule, or "".
func strayFault(b *block, values map[string]any) string {
	switch {
	case b.kind == otherTable:
		return "the table " + quoted(b.name) + " is ignored; a rule starts with the line [[rule]]"
	case b.name == "$schema", namesRules(b.name) && holdsOnlyTables(values[b.name]):
		return ""
	case namesRules(b.name):
		return "this is not a list of rules; start each rule with the line [[rule]]"
	}
	return "the key " + quoted(b.name) + " belongs to no rule; put the line [[rule]] above it"
}

func holdsOnlyTables(value any) bool {
	list, ok := value.([]any)
	return ok && !slices.ContainsFunc(list, func(item any) bool {
		_, ok := item.(map[string]any)
		return !ok
	})
}

// aboutRules reports whether a block looks like an attempt at a rule.
func aboutRules(b *block) bool {
	return nearest(strings.ToLower(b.name), []string{"rule", "rules"}) != "" || knownAs(b.name, keyNames) != ""
}

// withoutQuotes reports a file that has nothing to do with rules in one line that repeats none of it. A cloned
// repository can link its rules file to a private one.
func (d document) withoutQuotes() document {
	plain := func(first Problem) []Problem {
		first.Text = "this does not look like a rules file; write TOML in which each rule starts with the line [[rule]]"
		return []Problem{first}
	}
	switch {
	case len(d.syntax) > 0:
		return document{syntax: plain(d.syntax[0])}
	case len(d.strays) > 0:
		return document{strays: plain(d.strays[0])}
	}
	return d
}

func (d document) entriesMissingFrom(other document) []*entry {
	present := make(map[string]bool, len(other.entries))
	for _, e := range other.entries {
		present[e.rule.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(d.entries), func(e *entry) bool { return present[e.rule.ID] })
}

func (d document) rules() []rules.Rule {
	var all []rules.Rule
	for _, e := range d.entries {
		if rule, ok := e.inForce(); ok {
			all = append(all, rule)
		}
	}
	return all
}

func (d document) problems() []Problem {
	all := slices.Concat(d.syntax, d.strays)
	for _, e := range d.entries {
		all = append(all, e.problems()...)
	}
	return InOrder(all)
}
