package action

// Tool is what a call does, whatever its harness names it.
type Tool uint8

// The tools that can break a rule. Any other is Other.
const (
	Other Tool = iota
	Write
	Edit
	EditNotebook
	Patch
	Delete
	ReadFile
	Search // shows lines of the file, or of the files in the folder, at Path
	Shell
	PowerShell
)

// Call is a tool call in the same terms for every harness. Nothing in it was read from the disk.
type Call struct {
	Tool  Tool
	Dir   string // absolute; a relative Path, and a command, start here
	Path  string // as the model gave it: absolute, relative, or starting with ~/
	Text  string // the content of a Write, the source of a notebook's cell, the patch, or the command line
	Edits []Replacement
	Cell  Cell
}

// IsCommandLine reports whether the call runs Text in a shell of any kind.
func (c Call) IsCommandLine() bool { return c.Tool == Shell || c.Tool == PowerShell }

// Replacement is one step of an Edit.
type Replacement struct {
	Old, New string
	All      bool
}

// Cell says which cell of a notebook an EditNotebook changes, and how.
type Cell struct {
	ID   string
	Type string // "code", "markdown", or "" to keep the cell's own
	Mode string // "replace" (also ""), "insert" or "delete"
}
