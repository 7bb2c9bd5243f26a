package consult

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/conversation"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
)

const (
	maxQueued   = 200
	maxWords    = 2000 // bytes; half of a longer text could mean something else
	maxFileSize = 1 << 20
	// maxUnusable is how often a text is paid for in vain before only a command sends it again.
	maxUnusable = 3
)

// item is one text for the model. All of it is redacted.
type item struct {
	Words    string           `json:"words"`
	Deeds    []deed           `json:"deeds,omitempty"`
	Evidence learned.Evidence `json:"evidence"`
	Tried    time.Time        `json:"tried,omitzero"`
	Unusable int              `json:"unusable,omitempty"`

	path   string
	advice *rules.Rule // the sentence of an instruction file that it is, if any
}

// Enqueue keeps words that looked like a lasting correction, with the steps before them. Without a model it keeps nothing.
func Enqueue(p project.Project, env project.Env, words string, steps []conversation.Step, evidence learned.Evidence) error {
	if all, _ := models(p, env); len(all) == 0 || len(words) > maxWords {
		return nil
	}
	return add(p.Store, item{Words: redact.Text(words), Deeds: deedsOf(steps, p, env), Evidence: evidence.Fitted()})
}

func add(store project.Store, it item) error {
	it.path = filepath.Join(store.ModelQueue(), fingerprint.Of(it.Evidence.Occasion, it.Words)+".json")
	if isFull(store) {
		return fmt.Errorf("%d texts wait for the model, which is the limit", maxQueued)
	}
	if err := errors.Join(store.Create(), os.MkdirAll(store.ModelQueue(), 0o700)); err != nil {
		return err
	}
	return it.write()
}

func isFull(store project.Store) bool {
	entries, _ := os.ReadDir(store.ModelQueue()) // a missing folder is empty
	return len(entries) >= maxQueued
}

func (it item) write() error {
	data, err := json.Marshal(it)
	if err != nil {
		return err
	}
	return atomicfile.Write(it.path, data, 0o600)
}

// readQueue puts what was tried last at the back, so that a text on which a model hangs holds up no other.
func readQueue(store project.Store) (queue []item) {
	entries, _ := os.ReadDir(store.ModelQueue()) // mostly there is no folder
	for _, entry := range entries {
		it := item{path: filepath.Join(store.ModelQueue(), entry.Name())}
		data, err := sysfile.Read(it.path, maxFileSize)
		if err == nil && filepath.Ext(it.path) == ".json" && json.Unmarshal(data, &it) == nil && it.Words != "" {
			queue = append(queue, it)
		}
	}
	slices.SortFunc(queue, func(a, b item) int { return cmp.Or(a.Tried.Compare(b.Tried), a.Evidence.At.Compare(b.Evidence.At)) })
	return queue
}

func (it item) isSetAside() bool { return it.Unusable >= maxUnusable }

func (it item) remove() { _ = os.Remove(it.path) } // if it stays, its evidence is known next time

func (it item) putBack(unusable bool) {
	if it.Tried = time.Now(); unusable {
		it.Unusable++
	}
	if sysfile.Exists(it.path) { // unless the user has cleared the queue meanwhile
		_ = it.write() // or else it is as it was
	}
}

func changeOfMindPath(store project.Store) string { return filepath.Join(store.Model(), "allowed") }

// NoteChangeOfMind follows a message that allows something, which may be what a waiting text forbids.
func NoteChangeOfMind(store project.Store) {
	if len(readQueue(store)) > 0 {
		_ = os.WriteFile(changeOfMindPath(store), []byte(time.Now().Format(time.RFC3339Nano)), 0o600) // the rule is still announced, with its undo
	}
}

func (it item) isOvertaken(store project.Store) bool {
	data, _ := sysfile.Read(changeOfMindPath(store), maxFileSize) // mostly there is none
	at, err := time.Parse(time.RFC3339Nano, string(data))
	return err == nil && at.After(it.Evidence.At)
}

// Waiting returns what would be sent for each text in the queue, besides the fixed instructions.
func Waiting(store project.Store) (questions []string) {
	for _, it := range readQueue(store) {
		questions = append(questions, it.question())
	}
	return questions
}

// Clear drops the queue, and what is known of past failures and of the advice that has been read.
func Clear(store project.Store) error {
	return errors.Join(os.RemoveAll(store.ModelQueue()), os.RemoveAll(ledgerPath(store)))
}
