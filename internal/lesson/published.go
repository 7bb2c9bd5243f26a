package lesson

import (
	"errors"
	"io/fs"
	"strings"

	"worldmodel/internal/project"
	"worldmodel/internal/terminal"
	"worldmodel/kv/snapshot"
)

const (
	// MaxPublished is how many of the newest lessons hooks can offer.
	MaxPublished = 200
	maxText      = 1000
	maxField     = 128
)

// Entry is a stored lesson, as hooks know it.
type Entry struct {
	Signature string // of its error
	ID        string // of its memory
	Cure      string
	Failed    string // the event from which it was learned
	Text      string
}

// Published is a line for each entry. A failing call searches it, so it is no JSON.
type Published string

// Publish makes these the entries that hooks read.
func Publish(store project.Store, entries []Entry) error {
	var text []byte
	for _, e := range entries {
		text = append(text, '\n')
		for _, field := range [...]string{e.Signature, e.ID, e.Cure, e.Failed} {
			text = append(append(text, terminal.Flat(field, maxField)...), '\t')
		}
		text = append(text, terminal.Flat(e.Text, maxText)...)
	}
	return snapshot.Write(store.Lessons(), text)
}

// Read returns what the store last published, which is nothing if it never has.
func Read(store project.Store) (Published, error) {
	data, err := snapshot.Read(store.Lessons())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return Published(data), err
}

// Find returns the lesson about an error.
func (p Published) Find(signature string) (Entry, bool) {
	_, rest, found := strings.Cut(string(p), "\n"+signature+"\t")
	line, _, _ := strings.Cut(rest, "\n")
	fields := strings.Split(line, "\t")
	if !found || len(fields) != 4 {
		return Entry{}, false
	}
	return Entry{signature, fields[0], fields[1], fields[2], fields[3]}, true
}
