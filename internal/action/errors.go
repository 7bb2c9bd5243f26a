package action

import "errors"

// Reasons why only a part of a call was foreseen.
var (
	// ErrLimit is for a call past a stated limit. The user should hear of it once.
	ErrLimit = errors.New("past a limit")
	// ErrSyntax is for a command or patch that does not parse. The tool will say so itself.
	ErrSyntax = errors.New("does not parse")
)
