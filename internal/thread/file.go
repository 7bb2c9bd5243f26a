package thread

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/conversation"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

const maxFileSize = 4 << 20

// File is where a conversation's work is kept. It needs no lock: whoever saves it also saves how far the steps were read.
type File struct {
	store project.Store
	name  string
}

// Of returns the file that goes with a conversation's main thread.
func Of(store project.Store, main conversation.File) File {
	return File{store, filepath.Base(string(main))}
}

func (f File) path() string { return filepath.Join(f.store.Threads(), f.name) }

func (f File) conversation() conversation.File {
	return conversation.File(filepath.Join(f.store.Conversations(), f.name))
}

// Load returns the work with the steps since it was saved taken in. If the file is missing or damaged, those are all that it has.
func (f File) Load(root string, failed func(conversation.Step) bool) *Work {
	w := f.read()
	w.Root = root
	f.catchUp(w, failed)
	return w
}

func (f File) read() *Work {
	var w Work
	data, err := sysfile.Read(f.path(), maxFileSize)
	if err != nil || json.Unmarshal(data, &w) != nil || slices.ContainsFunc(w.Failures, failure.isDamaged) {
		return &Work{}
	}
	return &w
}

func (f failure) isDamaged() bool {
	return len(f.Parts) == 0 || slices.ContainsFunc(f.Parts, func(p part) bool { return len(p.Args) == 0 })
}

func (f File) catchUp(w *Work, failed func(conversation.Step) bool) {
	var steps []conversation.Step
	steps, w.Read = f.conversation().StepsFrom(w.Read)
	w.Take(steps, failed)
}

// Save replaces the file.
func (f File) Save(w *Work) error {
	data, err := json.Marshal(w)
	if err != nil {
		return err
	}
	_ = os.Mkdir(f.store.Threads(), 0o700) // if it matters, the write fails too
	return atomicfile.WriteCache(f.path(), data)
}

// End forgets the user's words, and the place in steps that are about to be dropped.
func (w *Work) End() {
	w.Phase, w.Read = Ended, 0
	w.Conditions.Texts, w.Conditions.Fresh = nil, 0
	if w.Compacted != nil {
		w.Compacted.Conditions = nil
	}
}
