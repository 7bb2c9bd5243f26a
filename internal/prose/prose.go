// Package prose turns the sentences of an instruction file, such as AGENTS.md, into rules.
package prose

import (
	"worldmodel/internal/grammar"
	"worldmodel/internal/rules"
)

// Facts is what the reader may ask about the project.
type Facts struct {
	// Exists looks up a path from the file's folder. It may be nil.
	Exists func(path string) (isDir, ok bool)
}

// Statement is one sentence that instructs.
type Statement struct {
	Line  int          // where the sentence starts
	Text  string       // on one line, after its heading or lead-in if it makes no sense alone
	Rules []rules.Rule // without ID, Message or level; globs are from the file's folder; none for advice
	Why   string       // why advice is not enforced
}

// Read returns the instructions in a Markdown text in their order. The text is UTF-8 and has no front matter.
func Read(markdown []byte, facts Facts) []Statement {
	d := parse(markdown)
	d.facts, d.reader = facts, grammar.NewReader(facts.Exists)
	d.readBlocks(d.root, grammar.Context{})
	var found []Statement
	for _, instruction := range d.reader.Instructions() {
		found = append(found, Statement(instruction))
	}
	return found
}
