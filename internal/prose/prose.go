// Package prose turns the sentences of an instruction file, such as AGENTS.md, into rules.
package prose

import (
	"context"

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

// Reading is what a text says.
type Reading struct {
	Statements []Statement // in their order
	Skipped    []int       // the lines that may forbid something, and are past a limit
}

// Read finds the instructions in a Markdown text, which is UTF-8 and has no front matter. It fails only when ctx ends.
func Read(ctx context.Context, markdown []byte, facts Facts) (reading Reading, err error) {
	defer func() {
		if cause := recover(); cause == (timeIsUp{}) {
			reading, err = Reading{}, ctx.Err()
		} else if cause != nil {
			panic(cause)
		}
	}()
	d := &document{facts: facts, reader: grammar.NewReader(facts.Exists), clock: clock{ctx.Done()}}
	d.parse(markdown)
	d.readBlocks(d.root, grammar.Context{})
	for instruction := range d.reader.All() {
		d.clock.check()
		reading.Statements = append(reading.Statements, Statement(instruction))
	}
	reading.Skipped = d.skipped
	return reading, nil
}
