// Package instructions finds the rules in the files that people already write for agents: AGENTS.md and its kin.
// docs/reference/instructions.md says which files are read, and how.
package instructions

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
)

const (
	maxImportDepth = 5
	maxFiles       = 1000   // for one folder
	maxRules       = 20_000 // that are declared, and as many from sentences
	maxLateFile    = 64 << 10
)

// Reader reads a project's folders, each after those above it. A rule that is written twice is given once.
type Reader struct {
	root     string
	watched  map[string]bool
	known    map[string]bool // the ids of the sentences, and the folders and names of the declared rules
	counts   map[rules.Origin]int
	deadline time.Time // for reading sentences; zero for none
	pending  Pending
}

// NewReader returns a reader for the project at root.
func NewReader(root string) *Reader {
	return &Reader{root: root, watched: map[string]bool{}, known: map[string]bool{}, counts: map[rules.Origin]int{}, pending: unchanged{}}
}

// Allow limits the time, from now, in which sentences are read. A file whose sentences take too long is reported.
func (r *Reader) Allow(d time.Duration) { r.deadline = time.Now().Add(d) }

// isTooLateFor reports whether there is no time left even for the declared rules of a file.
func (r *Reader) isTooLateFor(path string) bool {
	if r.deadline.IsZero() || time.Now().Before(r.deadline) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Size() > maxLateFile
}

// Watched returns the paths on which what was read depends, and whether each was there.
func (r *Reader) Watched() map[string]bool { return r.watched }

func (r *Reader) watch(path string) {
	if _, known := r.watched[path]; !known {
		_, err := os.Stat(path)
		r.watched[path] = err == nil
	}
}

// visit is the reading of one folder.
type visit struct {
	*Reader
	folder   string
	files    []rulefile.File
	read     map[string]*contents // by the file's real path
	families map[string][]string  // by the id of a rule
}

// contents is what a file says, whether or not another file has said it first.
type contents struct {
	ids, imports []string
	loadedAs     map[string]bool
}

// Folder reads the instruction files of a folder, given from the root with slashes, and what they import.
func (r *Reader) Folder(folder string) []rulefile.File {
	v := visit{Reader: r, folder: folder, read: map[string]*contents{}, families: map[string][]string{}}
	for queue := r.sources(folder); len(queue) > 0 && len(v.read) < maxFiles; queue = queue[1:] {
		queue = append(queue, v.take(queue[0])...)
	}
	for _, file := range v.files {
		for i := range file.Rules {
			file.Rules[i].Families = v.families[file.Rules[i].ID]
		}
	}
	return v.files
}

// take reads a file unless it has been read under another name, and returns what it imports.
func (v *visit) take(s source) (imports []source) {
	v.watch(s.path)
	target, err := filepath.EvalSymlinks(s.path)
	root, _ := filepath.EvalSymlinks(v.root)
	if _, changes := v.pending.Text(s.path); changes {
		way, _ := filepath.Rel(v.root, s.path)
		target, err = filepath.Join(root, way), nil
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !isInside(root, target) && (s.depth > 0 || !isMarkdown(target)) {
		return nil
	}
	said, again := v.read[target]
	if !again {
		said = v.readFile(s.path)
		v.read[target] = said
	}
	isNews := !again
	for _, family := range s.families {
		if !said.loadedAs[family] {
			said.loadedAs[family], isNews = true, true
			for _, id := range said.ids {
				v.families[id] = appendNew(v.families[id], family)
			}
		}
	}
	for _, name := range said.imports {
		if imported, ok := v.importedBy(s, name); ok && isNews {
			imports = append(imports, imported)
		}
	}
	return imports
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (v *visit) readFile(path string) *contents {
	said := &contents{loadedAs: map[string]bool{}}
	if sysfile.IsDir(path) {
		return said
	}
	shown, _ := filepath.Rel(v.root, path)
	file := rulefile.File{Path: path, Shown: terminal.Line(filepath.ToSlash(shown)), Exists: true}
	if v.isTooLateFor(path) {
		file.Problems = []rulefile.Problem{{Text: "large instruction files used up the time, so this one is not read; shorten them"}}
	} else if data, err := v.text(path); err != nil {
		file.Problems = []rulefile.Problem{{Text: err.Error()}}
	} else {
		doc := parse(decode(data))
		within := scope{root: v.root, folder: v.folder, globs: doc.globs()}
		said.imports, file.Problems = doc.imports[:min(len(doc.imports), maxFiles)], doc.problems
		said.ids = v.addDeclared(&file, doc.declared, within)
		if doc.isOnDemand(filepath.Base(path)) {
			said.imports = nil
		} else {
			said.ids = append(said.ids, v.addSentences(&file, doc.prose, within)...)
		}
	}
	for i := range file.Problems {
		file.Problems[i].File = file.Shown
	}
	if file.Problems = rulefile.InOrder(file.Problems); len(file.Rules)+len(file.Problems) > 0 {
		v.files = append(v.files, file)
	}
	return said
}

// addDeclared lets the first rule of a name win.
func (v *visit) addDeclared(file *rulefile.File, all []declaration, within scope) (ids []string) {
	file.Labels = map[string]rulefile.Label{}
	for _, declared := range all {
		rule, ok, problems := declared.read(file.Shown)
		key := func(folder string) string { return folder + "\x00" + rule.ID }
		if ids = append(ids, rule.ID); ok && v.knows(key) {
			continue
		}
		if ok {
			file.Labels[rule.ID] = declared.label()
		}
		if file.Problems = append(file.Problems, problems...); ok && !v.add(file, key(v.folder), within.confine(rule)) {
			break
		}
	}
	return ids
}

// knows reports whether this folder or one above it has given the rule that has these keys.
func (v *visit) knows(keyIn func(folder string) string) bool {
	for folder := v.folder; folder != "" && folder != "."; folder = path.Dir(folder) {
		if v.known[keyIn(folder)] {
			return true
		}
	}
	return v.known[keyIn("")]
}

// add reports false if there is no more room.
func (v *visit) add(file *rulefile.File, key string, parts []rules.Rule) bool {
	origin := parts[0].Origin
	if v.counts[origin]++; v.counts[origin] > maxRules {
		file.Problems = append(file.Problems, rulefile.Problem{Line: parts[0].Source.Line,
			Text: "instruction files give at most " + strconv.Itoa(maxRules) + " rules, and the rest is not read; shorten them"})
		return false
	}
	v.known[key], file.Rules = true, append(file.Rules, parts...)
	return true
}
