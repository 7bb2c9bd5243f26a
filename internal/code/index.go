// Package code keeps the index of a project's code: each worktree's files, what they hold, and when each symbol existed.
// It has a database of its own, which can always be made again. docs/architecture.md lists its files and keys.
package code

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"worldmodel/internal/outline"
	"worldmodel/internal/project"
	"worldmodel/kv"
	"worldmodel/kv/badgerkv"
)

// ErrNotSeeded says that there is no index that this release can read.
var ErrNotSeeded = errors.New("the code is not indexed; run `world-model seed`")

// Index is one worktree's view of the index, for one goroutine. Close it soon, since a refresh waits for that.
// After a fault its methods return nothing, and Close returns the fault.
type Index struct {
	Project project.Project
	Behind  int // the changed files that Current could not take in

	db       *badgerkv.DB
	tree     string
	files    []File            // all of them, once they have been read
	unstored map[string]string // the values that Current could not write
	err      error
}

// Open opens the index as it is, writing and parsing nothing. When ctx ends before a writer has done, the error is kv.ErrBusy.
func Open(ctx context.Context, p project.Project) (*Index, error) {
	if !p.Store.IsSeeded() {
		return nil, ErrNotSeeded
	}
	db, err := badgerkv.OpenReadOnly(ctx, databaseDir(p), databaseLock(p))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotSeeded
	} else if err != nil {
		return nil, err
	}
	x := &Index{Project: p, db: db, tree: treeID(p)}
	if x.get(versionKey) != version() {
		return nil, cmp.Or(x.Close(), ErrNotSeeded)
	}
	return x, nil
}

// Close may be called twice.
func (x *Index) Close() error { return cmp.Or(x.err, x.db.Close()) }

// Verify checks every checksum. Close tells the result.
func (x *Index) Verify() { x.err = cmp.Or(x.err, x.db.Verify()) }

// Files returns the worktree's source files, also the skipped ones, sorted by path. The caller must not change them.
func (x *Index) Files() []File {
	if x.files == nil {
		x.files = x.below("")
	}
	return x.files
}

// File returns the entry of a path, given from the root with slashes.
func (x *Index) File(name string) (File, bool) {
	if x.files == nil {
		value := x.get(fileKey(x.tree, name))
		return decodeFile(name, value), value != ""
	}
	at, found := slices.BinarySearchFunc(x.files, name, func(f File, name string) int { return strings.Compare(f.Path, name) })
	if !found {
		return File{}, false
	}
	return x.files[at], true
}

// Folder returns the files directly in a folder. The root is ".".
func (x *Index) Folder(dir string) []File {
	files, dir := x.files, path.Clean(dir)
	if files == nil {
		files = x.below(strings.TrimPrefix(dir+"/", "./"))
	}
	var inside []File
	for _, f := range files {
		if path.Dir(f.Path) == dir {
			inside = append(inside, f)
		}
	}
	return inside
}

// Symbols returns what a file declared when it was indexed.
func (x *Index) Symbols(f File) []outline.Symbol { return x.SymbolsNamed(f, nil) }

// SymbolsNamed is Symbols for the names that wanted accepts. It spends little on the others.
func (x *Index) SymbolsNamed(f File, wanted func(name string) bool) []outline.Symbol {
	return decodeSymbols(x.content(symbolsPrefix, f), wanted)
}

// Imports returns the packages that a file declares and what it imports.
func (x *Index) Imports(f File) (packages []string, imports []outline.Import) {
	return decodeImports(x.content(importsPrefix, f))
}

// References returns a file's uses of the names that wanted accepts, or of all if it is nil.
func (x *Index) References(f File, wanted func(name string) bool) []outline.Reference {
	return decodeReferences(x.content(referencesPrefix, f), wanted)
}

func (x *Index) content(prefix string, f File) string {
	if f.Skip != "" || f.hash == "" {
		return ""
	}
	return x.get(prefix + f.hash)
}

func (x *Index) below(prefix string) []File {
	files, start := []File{}, len(fileKey(x.tree, ""))
	x.scan(fileKey(x.tree, prefix), func(key string, value []byte) {
		files = append(files, decodeFile(key[start:], string(value)))
	})
	return files
}

func (x *Index) setFiles(byPath map[string]File) {
	x.files = slices.AppendSeq([]File{}, maps.Values(byPath))
	slices.SortFunc(x.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

func (x *Index) get(key string) (value string) {
	if value, found := x.unstored[key]; found {
		return value
	}
	x.view(func(r kv.Reader) error {
		data, err := r.Get(key)
		if value = string(data); errors.Is(err, kv.ErrNotFound) {
			return nil
		}
		return err
	})
	return value
}

func (x *Index) scan(prefix string, visit func(key string, value []byte)) {
	x.view(func(r kv.Reader) error {
		return r.Scan(kv.Range{Prefix: prefix}, func(key string, value []byte) (bool, error) {
			visit(key, value)
			return true, nil
		})
	})
}

func (x *Index) view(read func(kv.Reader) error) {
	if x.err == nil {
		x.err = x.db.View(context.Background(), read)
	}
}
