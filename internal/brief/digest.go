// Package brief writes the text that tells a model a project's rules and memories.
package brief

import (
	"encoding/json"
	"io/fs"

	"worldmodel/internal/project"
	"worldmodel/kv/snapshot"
)

// DigestSize is the most memories that a digest holds, which is more than any brief has room for.
const DigestSize = 200

// Digest is the part of the memory that a hook can brief without opening the store.
type Digest struct {
	Generation uint64 `json:"generation"`        // of the store when the digest was made
	Total      int    `json:"total"`             // current memories, in the digest or not
	Lessons    int    `json:"lessons,omitempty"` // those of them that wait for their error, and are in no brief
	Memories   []Line `json:"memories"`          // strongest first
}

// Line is one rule or memory in a brief.
type Line struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Publish makes the digest the one that hooks read.
func (d Digest) Publish(store project.Store) error {
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return snapshot.Write(store.MemorySnapshot(), data)
}

// ReadDigest returns the digest last published. The error matches fs.ErrNotExist if there is none.
func ReadDigest(store project.Store) (Digest, error) {
	var digest Digest
	data, err := snapshot.Read(store.MemorySnapshot())
	if err != nil {
		return digest, err
	}
	if err := json.Unmarshal(data, &digest); err != nil {
		return Digest{}, &fs.PathError{Op: "read", Path: store.MemorySnapshot(), Err: err}
	}
	return digest, nil
}
