package grammar

// Known is what the vocabulary says of a word that may be a name.
type Known struct {
	Program, Package, Code, Path bool
	Concept                      bool // it stands for something that is spelt otherwise, as "force push" does
	Common                       bool // sound code is full of it
	English                      bool // it may be an ordinary word
	Broad                        bool // of a program: it has many uses
	Subcommand                   bool
}

// Know looks a word up, for readers of text that has no code spans.
func Know(text string) Known {
	e := knownName(text)
	return Known{
		Program: e.runs(), Package: e.kind() == anImport, Code: e.kind() == someCode, Path: e.kind() == aPath,
		Concept: e.class != 0 && e.kind() == "", Common: e.kind() == common, English: e.class&english != 0, Broad: e.class&broad != 0,
		Subcommand: wordIs(text, subcommand),
	}
}
