package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"worldmodel/internal/sysfile"
)

// Store is the folder that holds a project's data. docs/architecture.md describes each file in it.
type Store string

// Create makes the folder, readable by its owner alone, unless it exists.
func (s Store) Create() error {
	if err := os.MkdirAll(filepath.Dir(string(s)), 0o700); err != nil {
		return err
	}
	err := os.Mkdir(string(s), 0o700)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	// A store inside a work tree must never be committed.
	return os.WriteFile(s.join(".gitignore"), []byte("*\n"), 0o600)
}

// Database is the folder of the key-value store.
func (s Store) Database() string { return s.join("db") }

// Lock is the file whose lock a process holds while it has the database open.
func (s Store) Lock() string { return s.join("lock") }

// Spool is the folder in which hooks leave events for the database.
func (s Store) Spool() string { return s.join("spool") }

// MemorySnapshot is the file from which hooks brief memories.
func (s Store) MemorySnapshot() string { return s.join("memory.snapshot") }

// FileMemories is the folder from which hooks brief the memories of a file. It exists only while a file has some.
func (s Store) FileMemories() string { return s.join("files") }

// Fired names the marks that say in which conversations tasks and reminders have come up.
func (s Store) Fired() string {
	if s == "" {
		return ""
	}
	return s.join("fired")
}

// Waiting is the file from which the status line knows how much waits for review. It exists only while something does.
func (s Store) Waiting() string { return s.join("waiting.snapshot") }

// Standings is the file from which hooks learn which rules are confirmed or muted.
func (s Store) Standings() string { return s.join("standings.snapshot") }

// Backtests is the file that says how often recent commits break each inferred rule.
func (s Store) Backtests() string { return s.join("backtests.snapshot") }

// Learned is the file from which hooks have the learned rules compiled.
func (s Store) Learned() string { return s.join("learned.snapshot") }

// Lessons is the file from which hooks offer what cured an error before.
func (s Store) Lessons() string { return s.join("lessons.snapshot") }

// Fixes is the file from which the check after an edit knows the bug fixes among the memories.
func (s Store) Fixes() string { return s.join("fixes.snapshot") }

// Pending is the folder of what was learned while the database could not be written. It exists only then.
func (s Store) Pending() string { return s.join("pending") }

// Model is the folder of what waits for the optional model, and of what came of it. It exists only once one is set.
func (s Store) Model() string { return s.join("model") }

// ModelQueue is the folder with a file for each text that the model has yet to read.
func (s Store) ModelQueue() string { return filepath.Join(s.Model(), "queue") }

// CommandMark stands in a line of News for our command, which each harness starts in its own way.
const CommandMark = "\x00"

// News is the folder with a file for each line that the user has yet to be told.
func (s Store) News() string { return s.join("news") }

// Mined is the file that says how far each transcript has been read.
func (s Store) Mined() string { return s.join("mined.snapshot") }

// Reviews is the file that says how far each repository's review comments have been read.
func (s Store) Reviews() string { return s.join("reviews.snapshot") }

// Edits is the file that lists what the user has replaced in agents' code.
func (s Store) Edits() string { return s.join("edits") }

// Breaches is the file in which hooks count the calls that broke a rule which only warns.
func (s Store) Breaches() string { return s.join("breaches") }

// Rules is the folder of compiled rules, and of the last good copy of each rules file.
func (s Store) Rules() string { return s.join("rules") }

// Slow is the file whose time says when world-model last failed to compile rules in time.
func (s Store) Slow() string { return s.join("slow") }

// Linters is the folder with a file for each linter that is left out after edits for a while.
func (s Store) Linters() string { return s.join("linters") }

// Conversations is the folder with one small file for each conversation.
func (s Store) Conversations() string { return s.join("conversations") }

// Threads is the folder with each conversation's working state.
func (s Store) Threads() string { return s.join("threads") }

// Calls is the folder in which a call's start leaves a note for its end.
func (s Store) Calls() string { return s.join("calls") }

// Faults is the file that lists what went wrong in hooks.
func (s Store) Faults() string { return s.join("faults.jsonl") }

// DebugLog is the file that WORLD_MODEL_DEBUG asks for.
func (s Store) DebugLog() string { return s.join("debug.log") }

// Vectors is the folder of the memories' embeddings. It exists only once an endpoint is set.
func (s Store) Vectors() string { return s.join("vectors") }

// ID is the file by which the list of projects knows the store after a move.
func (s Store) ID() string { return s.join("id") }

// Paused is the file that exists while the hooks are paused.
func (s Store) Paused() string { return s.join("paused") }

func (s Store) join(name string) string { return string(s) + string(filepath.Separator) + name }

// HasDatabase reports whether anything has ever been stored.
// A rewrite that was killed between its two renames leaves only the database that it had moved aside.
func (s Store) HasDatabase() bool {
	return s != "" && (sysfile.Exists(s.Database()) || sysfile.Exists(s.Database()+".replaced"))
}

// IsPaused reports whether the user has switched guarding and recording off.
func (s Store) IsPaused() bool { return s != "" && sysfile.Exists(s.Paused()) }

// Ready makes the folder if it is missing, and reports whether files can be written in it.
func (s Store) Ready() bool {
	return s != "" && (sysfile.IsWritableDir(string(s)) || s.Create() == nil && sysfile.IsWritableDir(string(s)))
}
