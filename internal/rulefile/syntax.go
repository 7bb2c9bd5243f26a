package rulefile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"worldmodel/internal/terminal"
)

// parse gives one block to the TOML library. A problem that it returns has no File yet.
func (b *block) parse(text string) (values map[string]any, problem *Problem) {
	if b.excessAt > 0 {
		return nil, &Problem{Line: b.excessAt, Text: fmt.Sprintf(
			`this is no key of at most %d bytes, or is nested more than %d deep; write key = "value", and put # before a comment`, maxKeyLength, maxDepth)}
	}
	source := standard(text[b.start:b.end]) + "\n"
	if b.kind == inlineTable {
		source = "rule = " + source
	}
	err := decodeTOML(source, &values)
	if err == nil {
		return values, nil
	}
	failed, _ := errors.AsType[toml.ParseError](err)
	// The library's own line is one off when the fault is next to a line's end.
	at := min(max(failed.Position.Start, 0), len(source)-1)
	line := source[lineStart(source, at):lineEnd(source, at)]
	return nil, &Problem{Line: b.line + strings.Count(source[:at], "\n"), Text: explain(failed.Message, line)}
}

func decodeTOML(source string, values *map[string]any) (err error) {
	defer func() {
		if recover() != nil { // the library panics where it finds its own state wrong
			err = toml.ParseError{Message: "this cannot be read"}
		}
	}()
	_, err = toml.Decode(source, values)
	return err
}

var (
	smartQuote = regexp.MustCompile(`[=\[,]\s*[“”‘’„«]|^[^"']*["'][^"']*[“”‘’»][\s\],]*$`)
	oddSpace   = regexp.MustCompile(`^[^"']*[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]`)
	yamlKey    = regexp.MustCompile(`^[\s-]*[\w-]+\s*:`)
	bareValue  = regexp.MustCompile(`^\s*[\w-]+\s*=[\s\[]*[^\s\d"'\[{#]`)
)

// explain turns the library's message about a line into a cause and a fix.
func explain(message, line string) string {
	switch {
	case strings.Contains(line, "\x00"):
		return "this line holds NUL bytes; save the whole file as UTF-8"
	case conflictMarker(line) != 0:
		return conflictText
	case smartQuote.MatchString(line):
		return `TOML does not take typographic quotes; put straight ones (") around the value`
	case oddSpace.MatchString(line):
		return "this line holds a no-break or invisible space; retype its spaces"
	case strings.Contains(message, "escape"), strings.Contains(message, "hexadecimal digits"):
		return `a backslash in double quotes starts an escape; use single quotes, as in '\d+', or double the backslash`
	case strings.Contains(message, "already been defined"):
		return `this key is set twice; use a list such as ["a", "b"], or start another rule with [[rule]]`
	case yamlKey.MatchString(line):
		return `TOML sets a key with =, not a colon; write key = "value"`
	case bareValue.MatchString(line):
		return `this value has no quotes; write key = "value"`
	case strings.Contains(message, "cannot contain newlines"), strings.Contains(message, "unexpected EOF"), strings.Contains(message, "end of file"):
		return "a string or a list is not closed; add the missing quote or bracket"
	}
	return "this is not valid TOML (" + terminal.Clip(message, maxCause/2) + "); correct the line"
}
