package store

import (
	"errors"

	"worldmodel/internal/memory"
	"worldmodel/kv"
)

// ApplyWhole is Apply that makes all of its changes or none, even if the process is killed. Changes that are too large
// for one transaction cost a copy of the database.
func (w *Writer) ApplyWhole(action, who string, memories ...memory.Memory) error {
	layer := &overlay{w.db, map[string][]byte{}}
	future := &Writer{Reader{dir: w.dir, db: layer}, w.engine, w.now}
	if _, err := future.Apply(action, who, memories...); err != nil || len(layer.changes) == 0 {
		return err
	}
	err := w.update(layer.applyTo)
	if errors.Is(err, kv.ErrTooLarge) {
		return w.engine.Rewrite(layer, func() error { return nil })
	}
	return err
}

// UnusedID returns an id that follows from a text, and that no memory has.
func (r *Reader) UnusedID(text string) (id string, err error) {
	err = r.view(func(tx kv.Reader) error {
		id, err = memory.NewID(tx, text)
		return err
	})
	return id, err
}
