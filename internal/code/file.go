package code

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"worldmodel/internal/changeset"
	"worldmodel/internal/outline"
	"worldmodel/internal/source"
	"worldmodel/internal/syntax"
	"worldmodel/internal/sysfile"
	"worldmodel/kv"
)

// Reasons for which a file has no outline, beside those of changeset.
const (
	minified  changeset.Skip = "minified"
	slow      changeset.Skip = "slow"
	installed changeset.Skip = "installed"
	longPath  changeset.Skip = "long_path"
)

const (
	maxFileSize  = 1 << 20
	minifiedSize = 4 << 10
	minifiedLine = 300 // the mean length
)

// File is the entry of one source file in one worktree.
type File struct {
	Path      string         // from the root, with slashes
	Language  string         // its outline.Language.Name; "" if it was skipped
	Skip      changeset.Skip // why it has no outline
	Lines     int
	Broken    bool // it has syntax errors, so its outline may lack something
	Generated bool // or vendored, by its path or its first lines

	symbols int
	hash    string // of its grammar and text
	stamp   string // "" if a further write might have left it the same
}

func (f File) encode() string {
	return strings.Join([]string{
		f.Language, string(f.Skip), strconv.Itoa(f.Lines), strconv.Itoa(f.symbols), flag(f.Broken), flag(f.Generated), f.hash, f.stamp,
	}, "\t")
}

func flag(set bool) string {
	if set {
		return "1"
	}
	return ""
}

func decodeFile(name, value string) File {
	r := row(value)
	f := File{Path: name, Language: r.text(), Skip: changeset.Skip(r.text()), Lines: r.number(), symbols: r.number(), Broken: r.text() != "", Generated: r.text() != "", hash: r.text()}
	f.stamp = string(r)
	return f
}

func stampOf(root, name string) (stamp string, exists bool) {
	var s sysfile.Stamp
	if exists = s.Add(filepath.Join(root, name), time.Now()); s.Unsettled {
		return "", exists
	}
	return string(s.Bytes), exists
}

// examine reads a file, and makes all of its entry that needs no parser.
func examine(root, name string) (f File, language *outline.Language, text string) {
	f.Path = name
	f.stamp, _ = stampOf(root, name) // before the text, so that a write in between shows
	text, f.Skip = changeset.ReadOnDisk(filepath.Join(root, name))
	text = strings.TrimPrefix(text, "\ufeff")
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + min(len(text), 1)
	switch language = outline.Dialect(name, text); {
	case f.Skip != "":
	case language == nil:
		f.Skip = changeset.Unreadable // it was a link or a folder a moment ago
	case len(text) > minifiedSize && len(text)/lines > minifiedLine, strings.Contains(path.Base(name), ".min."):
		f.Skip = minified
	case len(text) > maxFileSize:
		f.Skip = changeset.Large
	default:
		if !utf8.ValidString(text) {
			text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte has a meaning there
		}
		sum := sha256.Sum256([]byte(string(language.Grammar) + "\x00" + text))
		f.Language, f.Lines, f.Generated, f.hash = language.Name, lines, source.IsMade(name, text), hex.EncodeToString(sum[:12])
	}
	return f, language, text
}

// reading is what has become of one path.
type reading struct {
	File
	gone   bool
	values map[string]string // its content by key, unless the index has that already
	err    error
}

func (r reading) size() (size int) {
	for _, value := range r.values {
		size += len(value)
	}
	return size
}

// read examines a file, and parses it unless its content is known.
func read(root, name string, known contents) reading {
	f, language, text := examine(root, name)
	content, isKnown := known[f.hash]
	if f.Broken, f.symbols = content.broken, content.symbols; f.Skip != "" || isKnown {
		return reading{File: f}
	}
	o, err := language.Read(text)
	if errors.Is(err, syntax.ErrTooSlow) {
		return reading{File: File{Path: name, Skip: slow, stamp: f.stamp}}
	} else if err != nil {
		return reading{err: fmt.Errorf("%q: %w", name, err)}
	}
	symbols, imports, references := encodeSymbols(o, true), encodeImports(o), encodeReferences(o)
	if len(symbols) > kv.MaxValue {
		symbols = encodeSymbols(o, false)
	}
	if max(len(symbols), len(imports), len(references)) > kv.MaxValue {
		return reading{File: File{Path: name, Skip: changeset.Large, stamp: f.stamp}}
	}
	f.Broken, f.symbols = o.Broken, len(o.Symbols)
	return reading{File: f, values: map[string]string{symbolsPrefix + f.hash: symbols, importsPrefix + f.hash: imports, referencesPrefix + f.hash: references}}
}

// contents has each text that the index holds, by its hash.
type contents map[string]content

type content struct {
	broken  bool
	symbols int
}

func (x *Index) contents() contents {
	known := contents{}
	x.scan(symbolsPrefix, func(key string, value []byte) {
		value, broken := bytes.CutPrefix(value, []byte(brokenMark))
		known[key[len(symbolsPrefix):]] = content{broken, bytes.Count(value, []byte("\n"))}
	})
	return known
}
