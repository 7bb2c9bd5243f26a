package rulefile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
)

// lastGood is the copy of a rules file from when it last parsed. Losing it costs nothing while the file is sound,
// so no failure to read or write it is reported.
type lastGood struct {
	path  string        // "" if there is nowhere to keep it
	store project.Store // "" for the user's file
}

// projectLastGood names the copy after the way from the store to the project. That tells apart projects which share a
// store, and does not change when a project is renamed with its store inside.
func projectLastGood(p project.Project) lastGood {
	if p.Store == "" {
		return lastGood{}
	}
	owner := cmp.Or(p.CommonDir, p.Root)
	if way, err := filepath.Rel(string(p.Store), owner); err == nil {
		owner = way
	}
	return lastGood{path: filepath.Join(p.Store.Rules(), copyName(owner+"\x00"+p.Worktree)), store: p.Store}
}

// LastGoodPath is where the copy of a worktree's rules file is kept, or "".
func LastGoodPath(p project.Project) string { return projectLastGood(p).path }

func userLastGood(env project.Env) lastGood {
	if env.UserStateDir() == "" {
		return lastGood{}
	}
	return lastGood{path: filepath.Join(env.UserStateDir(), "rules", copyName(env.UserRulesFile()))}
}

func copyName(owner string) string {
	sum := sha256.Sum256([]byte(owner))
	return "last-good-" + hex.EncodeToString(sum[:8]) + ".toml"
}

// keep saves a file that parsed. One without rules is not copied, since it may be a link to something private.
func (l lastGood) keep(data []byte, doc document) {
	if l.path == "" || len(doc.entries) == 0 {
		l.drop()
		return
	}
	if old, err := Read(l.path); err == nil && bytes.Equal(old, data) {
		return
	}
	if l.store != "" && l.store.Create() != nil {
		return
	}
	if os.MkdirAll(filepath.Dir(l.path), 0o700) == nil {
		_ = atomicfile.WriteCache(l.path, data)
	}
}

// drop keeps deleted rules from coming back when a later file has a syntax error.
func (l lastGood) drop() {
	if l.path != "" {
		_ = os.Remove(l.path)
	}
}

func (l lastGood) rulesMissingFrom(doc document, shown string) []rules.Rule {
	data, err := Read(l.path)
	if err != nil {
		return nil
	}
	old := parseData(data, shown)
	if len(old.syntax) > 0 {
		return nil
	}
	old.entries = old.entriesMissingFrom(doc)
	return old.rules()
}
