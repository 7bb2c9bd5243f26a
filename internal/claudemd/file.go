package claudemd

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/instructions"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/textfile"
)

const maxFile = 16 << 20

// WriteTo puts the document in place of our block in a file, or else at its end, and reports whether the file changed.
// Every other byte stays.
func (d Document) WriteTo(path string) (changed bool, err error) {
	target, err := atomicfile.Target(path)
	if err != nil {
		return false, err
	}
	kind := strings.ToLower(filepath.Ext(target))
	if !slices.Contains([]string{".md", ".mdc", ".markdown", ".txt"}, kind) && !strings.HasSuffix(kind, "rules") {
		return false, fmt.Errorf("%s is no Markdown file; name one such as CLAUDE.md, or leave --output out to print", target)
	}
	if !sysfile.IsDir(filepath.Dir(target)) {
		return false, fmt.Errorf("there is no folder %s; make it first", filepath.Dir(target))
	}
	old, err := sysfile.Read(target, maxFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	fresh, err := spliceBytes(old, d.String())
	if err != nil {
		return false, fmt.Errorf("%s %w. It was not changed", path, err)
	} else if bytes.Equal(old, fresh) {
		return false, nil
	}
	return true, atomicfile.Write(target, fresh, 0o644)
}

func spliceBytes(old []byte, block string) ([]byte, error) {
	saved := textfile.Guess(old)
	text := saved.Decode(old)
	isASCII := utf8.RuneCountInString(block) == len(block)
	if !bytes.Equal(saved.Encode(text), old) || strings.Contains(text, "\x00") || !utf8.ValidString(text) && !isASCII {
		return nil, errors.New("is neither UTF-8 nor UTF-16; save it as UTF-8")
	}
	spliced, err := splice(text, block)
	if err != nil {
		return nil, err
	}
	return saved.Encode(spliced), nil
}

func splice(text, block string) (string, error) {
	end := "\n"
	if i := strings.IndexAny(text, "\r\n"); i >= 0 && strings.HasPrefix(text[i:], "\r\n") {
		end = "\r\n"
	} else if i >= 0 {
		end = text[i : i+1]
	}
	block = strings.ReplaceAll(block, "\n", end)
	switch had := blocksIn(text); {
	case len(had) > 1:
		return "", fmt.Errorf("has our block twice, at lines %d and %d; delete one", had[0].First+1, had[1].First+1)
	case len(had) == 1 && !had[0].IsClosed:
		return "", fmt.Errorf("has our block from line %d, but not its end; put the line %s after it", had[0].First+1, instructions.EndGenerated)
	case len(had) == 1:
		first, last := lineStart(text, had[0].First), lineStart(text, had[0].Last)
		from := first + strings.Index(text[first:], instructions.BeginGenerated)
		to := last + strings.Index(text[last:], instructions.EndGenerated) + len(instructions.EndGenerated)
		if from < first || to < last+len(instructions.EndGenerated) {
			return "", errors.New("has a hidden character in one of our markers; type that line again")
		}
		return text[:from] + block + text[to:], nil
	}
	for range 2 {
		if strings.TrimPrefix(text, textfile.Mark) != "" && !strings.HasSuffix(text, end+end) {
			text += end
		}
	}
	if text += block + end; len(blocksIn(text)) == 0 {
		return "", errors.New("ends inside a code fence or a comment; close that")
	}
	return text, nil
}

func blocksIn(text string) []instructions.Block {
	return instructions.Generated(strings.NewReplacer("\r\n", "\n", "\r", "\n", textfile.Mark, "").Replace(text))
}

// lineStart is the offset of a line that the text has.
func lineStart(text string, line int) (offset int) {
	for range line {
		if offset += strings.IndexAny(text[offset:], "\r\n") + 1; strings.HasPrefix(text[offset-1:], "\r\n") {
			offset++
		}
	}
	return offset
}
